#include "libqm/admin/drift.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>

#include "libqm/admin/life_cycle.h"
#include "libqm/mqsc/dump.h"
#include "libqm/transport/peers.h"

namespace qm {
namespace {

using mqsc::Definition;

std::vector<Definition> whole_configuration(Manager& manager) {
    std::vector<Definition> definitions = mqsc::list_configuration(manager, {.all_attributes = true});
    std::erase_if(definitions, [](const Definition& definition) {
        return definition.verb == "DELETE" || definition.manner == "ACTION(REMOVEALL)";
    });
    return definitions;
}

std::string subject_of(const Definition& definition) {
    return fmt::format("{}{}{}", definition.object, definition.keys.empty() ? "" : " ",
                       fmt::join(definition.keys, " "));
}

/// Settings are paired by keyword, since one side may lack some: a managed subscription has no DEST.
void compare_settings(const Definition& actual, const Definition& wanted, std::vector<Difference>& found) {
    const auto keyword = [](std::string_view setting) {
        const std::size_t open = setting.find('(');
        return open == std::string_view::npos && setting.starts_with("NO") ? setting.substr(2)
                                                                           : setting.substr(0, open);
    };
    std::map<std::string_view, std::pair<std::string, std::string>> pairs;
    for (const std::string& setting : actual.settings) pairs[keyword(setting)].first = setting;
    for (const std::string& setting : wanted.settings) pairs[keyword(setting)].second = setting;
    for (const auto& [name, pair] : pairs)
        if (pair.first != pair.second)
            found.push_back({Difference::Kind::changed, subject_of(actual), pair.first, pair.second});
}

}  // namespace

std::string_view to_string(Difference::Kind kind) {
    constexpr std::array<std::string_view, 3> words{"missing", "extra", "changed"};
    return words.at(static_cast<std::size_t>(kind));
}

void create_model(const Manager& manager, const Home& scratch) {
    create_manager(scratch, manager.name(), {});
    if (std::filesystem::exists(connections_folder(manager.home())))
        std::filesystem::copy(connections_folder(manager.home()), connections_folder(scratch));
}

std::vector<Difference> differences(Manager& manager, Manager& model) {
    std::map<std::string, Definition> wanted;
    for (const Definition& definition : whole_configuration(model))
        wanted[subject_of(definition)] = definition;
    std::vector<Difference> found;
    for (const Definition& actual : whole_configuration(manager)) {
        if (const auto same = wanted.extract(subject_of(actual))) {
            if (actual.settings != same.mapped().settings) compare_settings(actual, same.mapped(), found);
        } else {
            found.push_back({Difference::Kind::extra, subject_of(actual)});
        }
    }
    for (const auto& [subject, definition] : wanted) found.push_back({Difference::Kind::missing, subject});
    return found;
}

}  // namespace qm
