#include "libqm/jobs/template.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "libqm/base/names.h"
#include "libqm/base/option_values.h"
#include "libqm/base/text.h"
#include "libqm/queues/filter.h"
#include "libqm/rights/check.h"

namespace qm {
namespace {

template <class Enum>
Enum named_by(std::span<const char* const> words, const OptionText& option) {
    const auto found = std::ranges::find(words, *option.value);
    if (found == words.end())
        throw Error{Exit::usage, fmt::format("{} cannot be '{}'", option.name, *option.value)};
    return static_cast<Enum>(found - words.begin());
}

/// The options that are plain flags or plain text, for a template that is being read or written.
auto flags_of(auto& saved) {
    return std::array{std::pair{"--merge", &saved.options.merge}, std::pair{"--copy", &saved.options.copy}};
}
auto texts_of(auto& saved) {
    auto& objects = saved.options.objects;
    return std::array{
        std::pair{"--remote-queue", &objects.remote_queue}, std::pair{"--channel", &objects.channel},
        std::pair{"--xmitq", &objects.transmission_queue}, std::pair{"--conname", &objects.connection}};
}

bool add_template_flag(RerouteTemplate& saved, const std::string& name) {
    for (const auto& [flag, value] : flags_of(saved))
        if (name == flag) return *value = true;
    if (name == "--all") return saved.all = true;
    if (name == "--keep-definitions") return saved.options.keep_definitions = true;
    if (name != "--to-original" && name != "--to-sender") return false;
    saved.options.aim = name == "--to-original" ? Aim::original : Aim::sender;
    return true;
}

bool add_template_value(RerouteTemplate& saved, const OptionText& option) {
    const auto& [name, value] = option;
    for (const auto& [text, member] : texts_of(saved))
        if (name == text) return !member->assign(*value).empty();
    if (name == "--to") {
        saved.options.to = parse_address(*value);
    } else if (name == "--scope") {
        saved.options.scope = named_by<Scope>(scope_words, option);
    } else if (name == "--strip") {
        saved.options.strip = named_by<Strip>(strip_words, option);
    } else if (name == "--rate") {
        saved.options.set_rate(parse_rate(name, *value));
    } else {
        return add_selection_option(saved.selection, name, *value);
    }
    return true;
}

void check_template_name(std::string name) {
    const bool like_an_option = name.starts_with('-');
    std::ranges::replace(name, '-', '_');
    if (like_an_option || !is_valid_name(name))
        throw Error{Exit::usage, "that is not a valid name for a template",
                    fmt::format("Use up to {} of the characters A-Z a-z 0-9 . / _ % -", longest_name)};
}

}  // namespace

std::vector<OptionText> template_options(const RerouteTemplate& saved, std::size_t max_ids) {
    const RerouteOptions& options = saved.options;
    std::vector<OptionText> all = selection_options(saved.selection.restored(), max_ids);
    if (saved.all) all.insert(all.begin(), {"--all"});
    if (options.aim != Aim::given)
        all.push_back({options.aim == Aim::original ? "--to-original" : "--to-sender"});
    if (options.to) all.push_back({"--to", to_string(*options.to)});
    if (options.scope != Scope::any)
        all.push_back({"--scope", scope_words.at(static_cast<std::size_t>(options.scope))});
    if (options.strip != Strip::all)
        all.push_back({"--strip", strip_words.at(static_cast<std::size_t>(options.strip))});
    for (const auto& [name, given] : flags_of(saved))
        if (*given) all.push_back({name});
    if (options.messages_an_hour > 0) all.push_back({"--rate", fmt::format("{}/s", options.rate())});
    for (const auto& [name, text] : texts_of(saved))
        if (!text->empty()) all.push_back({name, *text});
    if (options.keep_definitions) all.push_back({"--keep-definitions"});
    return all;
}

RerouteTemplate template_of(std::string name, const std::vector<OptionText>& options) {
    RerouteTemplate saved{std::move(name)};
    for (const OptionText& option : options) {
        if (option.name == "--id" && option.value == "-") {
            saved.selection.ids.emplace();
        } else if (!(option.value ? add_template_value(saved, option)
                                  : add_template_flag(saved, option.name))) {
            throw Error{Exit::usage, fmt::format("a template cannot hold {}", shell_words({option}))};
        }
    }
    saved.selection = StoredSelection::of(saved.selection);
    return saved;
}

bool store_template(Transaction& tx, const RerouteTemplate& saved) {
    check_template_name(saved.name);
    const Filter checked{saved.selection.restored()};
    require_rights(tx, {RequiredAuthority::on_manager(Authority::reroute)});
    if (tx.store().record(RerouteTemplate::record_kind, saved.name) == storage::encode(saved)) return false;
    tx.save(saved.name, saved);
    return true;
}

}  // namespace qm
