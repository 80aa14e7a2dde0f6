#include "libqm/manager/manager.h"

#include <fmt/format.h>

#include "libqm/base/environment.h"
#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/manager/manager_store.h"
#include "libqm/manager/outgoing.h"
#include "libqm/manager/user.h"
#include "storage/system.h"

namespace qm {
namespace {

Error unknown_manager(const Home& home, std::string_view name) {
    return {
        Reason::q_mgr_name_error,
        fmt::format("queue manager {} does not exist in QM_HOME {}", printable(name), home.path().native()),
        did_you_mean(name, home.managers(),
                     fmt::format("Check QM_HOME, or create it: crtmqm {}", shell_quoted(name)))};
}

/// "QMK ", the time, and random bytes, the last eight of which count on.
MessageId first_of_new_series() {
    MessageId id{{'Q', 'M', 'K', ' '}};
    const std::uint64_t now = htobe64(storage::system().now().time_since_epoch().count());
    std::memcpy(&id.bytes[4], &now, sizeof now);
    storage::system().randomize(std::span{id.bytes}.subspan(4 + sizeof now));
    id.bytes[MessageId::counter_offset] &= 0x7f;  // So that the count never wraps.
    return id;
}

void (*warning_handler)(const std::string&) = nullptr;

}  // namespace

Manager::Manager(Home home, std::string_view name, Need need)
    : home_(std::move(home)),
      name_(home_.choose_manager(name)),
      need_(need),
      outgoing_(std::make_unique<Outgoing>()) {
    if (!home_.has(name_)) throw unknown_manager(home_, name_);
    store_ = std::make_unique<ManagerStore>(
        home_.manager_folder(name_),
        duration_from_environment("QM_LOCK_WAIT", storage::Store::usual_patience));
    if (holds_every_right(*this)) return;
    // Checks of rights need these names, and a slow directory service must not be waited for in a
    // transaction.
    current_user_name();
    current_groups();
}

Manager::Manager(Home home, std::string name, std::unique_ptr<ManagerStore> store)
    : home_(std::move(home)),
      name_(std::move(name)),
      need_(Need::any_state),
      store_(std::move(store)),
      outgoing_(std::make_unique<Outgoing>()) {}

Manager::Manager(Manager&& other) noexcept = default;
Manager& Manager::operator=(Manager&& other) noexcept = default;
Manager::~Manager() = default;

bool Manager::read_only() const {
    return store_->read_only();
}

MessageId Manager::new_ids(std::uint64_t count) {
    if (next_id_.empty()) next_id_ = first_of_new_series();
    return std::exchange(next_id_, next_id_ + count);
}

std::vector<std::string> Manager::take_warnings() {
    return std::exchange(warnings_, {});
}

void Manager::handle_warnings(void (*handler)(const std::string&)) {
    warning_handler = handler;
}

void Manager::warn(std::string warning) {
    constexpr std::size_t max_kept = 1000;
    if (warning_handler != nullptr) return warning_handler(warning);
    if (warnings_.size() == max_kept) warnings_.erase(warnings_.begin());
    warnings_.push_back(std::move(warning));
}

}  // namespace qm
