#include "libqm/manager/home.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "storage/files/ownership.h"
#include "storage/store.h"

namespace qm {
namespace {

constexpr const char* default_manager_file = "default";

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::filesystem::path home_path() {
    if (const auto home = environment("QM_HOME"); !home.empty()) return home;
    if (const auto data = environment("XDG_DATA_HOME"); data.starts_with('/'))
        return std::filesystem::path{data} / "qmkit";
    if (const auto user = environment("HOME"); !user.empty())
        return std::filesystem::path{user} / ".local/share/qmkit";
    throw Error{Exit::usage, "neither QM_HOME nor HOME is set",
                "Set QM_HOME to the folder in which the managers live."};
}

}  // namespace

Home Home::from_environment() {
    return Home{std::filesystem::absolute(home_path())};
}

std::filesystem::path Home::manager_folder(std::string_view name) const {
    return managers_folder() / to_file_name(name);
}

std::filesystem::path Home::inbox(std::string_view manager) const {
    return spool_folder() / to_file_name(manager);
}

bool Home::has(std::string_view manager) const {
    return is_valid_name(manager) && storage::Store::exists(manager_folder(manager));
}

std::vector<std::string> Home::managers() const {
    std::vector<std::string> names;
    for (const std::string& folder : storage::list_folder(managers_folder()))
        if (std::string name = from_file_name(folder);
            !storage::is_closed_to_user(managers_folder() / folder) && has(name))
            names.push_back(std::move(name));
    std::ranges::sort(names);
    return names;
}

std::optional<std::string> Home::default_manager() const {
    auto name = storage::read_file(path_ / default_manager_file);
    if (name) name->erase(name->find_last_not_of("\r\n") + 1);
    return name;
}

void Home::set_default_manager(std::string_view name) const {
    if (name.empty()) {
        storage::remove_file(path_ / default_manager_file);
    } else {
        storage::write_file(path_ / default_manager_file, fmt::format("{}\n", name));
    }
}

std::string Home::choose_manager(std::string_view name) const {
    if (name.empty()) name = environment("QM_NAME");
    if (!name.empty()) return std::string{name};
    if (auto chosen = default_manager()) return std::move(*chosen);
    throw Error{Reason::q_mgr_name_error,
                fmt::format("no queue manager was named, and QM_HOME {} has no default", path_.native()),
                "Name one, set QM_NAME, or create a default manager with crtmqm -q NAME."};
}

std::string Home::choose_manager_or_only(std::string_view name) const {
    if (name.empty() && environment("QM_NAME").empty() && !default_manager())
        if (std::vector<std::string> names = managers(); names.size() == 1) return std::move(names.front());
    return choose_manager(name);
}

}  // namespace qm
