#include "libqm/manager/manager.h"

#include <fmt/format.h>

#include "libqm/base/environment.h"
#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/manager/user.h"
#include "storage/store.h"

namespace qm {
namespace {

Error unknown_manager(const Home& home, std::string_view name) {
    const auto meant = nearest(name, home.managers());
    return {
        Reason::q_mgr_name_error,
        fmt::format("queue manager {} does not exist in QM_HOME {}", printable(name), home.path().native()),
        meant ? fmt::format("Did you mean {}?", *meant)
              : fmt::format("Check QM_HOME, or create it: crtmqm {}", shell_quoted(name))};
}

}  // namespace

Manager::Manager(Home home, std::string_view name, Need need)
    : home_(std::move(home)), name_(home_.choose_manager(name)), need_(need) {
    if (!home_.has(name_)) throw unknown_manager(home_, name_);
    store_ = std::make_unique<storage::Store>(
        home_.manager_folder(name_),
        duration_from_environment("QM_LOCK_WAIT", storage::Store::usual_patience));
    if (holds_every_right(*this)) return;
    // Checks of rights need these names, and a slow directory service must not be waited for in a
    // transaction.
    current_user_name();
    current_groups();
}

Manager::Manager(Home home, std::string name, std::unique_ptr<storage::Store> store)
    : home_(std::move(home)), name_(std::move(name)), need_(Need::any_state), store_(std::move(store)) {}

Manager::Manager(Manager&& other) noexcept = default;
Manager& Manager::operator=(Manager&& other) noexcept = default;
Manager::~Manager() = default;

}  // namespace qm
