#include "tools/qmreroute/choices.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/manager/manager.h"
#include "tools/common/values.h"

namespace qm::cli {
namespace {

// In the order of the enums.
constexpr std::array strip_words{"all", "xqh", "dlh", "none"};
constexpr std::array scope_words{"any", "cluster", "local"};

template <class Enum>
void override_word(Enum& value, const auto& words, const std::string& word) {
    if (!word.empty()) value = static_cast<Enum>(std::ranges::find(words, word) - words.begin());
}

template <class T>
void override_with(T& value, const T& given) {
    if (given != T{}) value = given;
}

Selection overridden(Selection selection, const Selection& given) {
    override_with(selection.ids, given.ids);
    override_with(selection.correl_id, given.correl_id);
    override_with(selection.contains, given.contains);
    override_with(selection.match, given.match);
    override_with(selection.properties, given.properties);
    override_with(selection.where, given.where);
    override_with(selection.older_than, given.older_than);
    override_with(selection.newer_than, given.newer_than);
    override_with(selection.reason, given.reason);
    override_with(selection.destination, given.destination);
    override_with(selection.limit, given.limit);
    return selection;
}

/// The usual form is rounded, and a command line must not be.
std::string exact_age(Duration age) {
    std::string rounded = to_string(age);
    if (parse_duration(rounded) == age) return rounded;
    return fmt::format("{:f}s", std::chrono::duration<double>{age}.count());
}

class Words {
public:
    void flag(std::string_view name, bool given) {
        if (given) words_.emplace_back(name);
    }
    void option(std::string_view name, std::string_view value) {
        if (value.empty()) return;
        words_.push_back(
            fmt::format("{}{}{}", name, value.starts_with('-') ? "=" : " ", shell_quoted(value)));
    }
    [[nodiscard]] std::string line() const { return fmt::format("{}", fmt::join(words_, " ")); }

private:
    std::vector<std::string> words_;
};

void add_selection_words(Words& words, const StoredSelection& selection) {
    constexpr std::size_t max_ids_spelled = 20;
    if (selection.id_list.empty() || selection.id_list.size() > max_ids_spelled) {
        words.flag("--id -", selection.by_id);
    } else {
        for (const MessageId& id : selection.id_list) words.option("--id", to_hex(id));
    }
    if (selection.correl_id) words.option("--correl-id", to_hex(*selection.correl_id));
    for (const std::string& text : selection.contains) words.option("--contains", text);
    for (const std::string& pattern : selection.match) words.option("--match", pattern);
    for (const Property& property : selection.properties)
        words.option("--property", property.name + "=" + property.value);
    for (const std::string& selector : selection.where) words.option("--where", selector);
    if (selection.older_than) words.option("--older-than", exact_age(*selection.older_than));
    if (selection.newer_than) words.option("--newer-than", exact_age(*selection.newer_than));
    if (selection.reason) words.option("--reason", std::to_string(static_cast<int>(*selection.reason)));
    if (selection.destination) words.option("--dest", to_string(*selection.destination));
    if (selection.limit) words.option("-n", std::to_string(*selection.limit));
}

}  // namespace

void RerouteChoices::add_to(Command& command) {
    const auto add_switch = [&](Switch& value, const char* on, const char* off, const char* help) {
        command.flag(on, value.on, help)
            .excludes(command.flag(off, value.off, "Turn that off in a template"));
    };
    command.group("Destination");
    command
        .option("--to", "QUEUE[@QMGR]", to_,
                "Send them here. With one of the next two, only the messages that name no place")
        .completes(Completion::queue);
    command
        .flag("--to-original", to_original_,
              "Send each to the place in its dead-letter or transmission header")
        .excludes(command.flag("--to-sender", to_sender_, "Send each to its reply-to queue and manager"));
    command
        .option("--scope", "SCOPE", scope_,
                "Where to look for a queue whose manager is not named. Default: any")
        .one_of({scope_words.begin(), scope_words.end()});
    add_switch(merge_, "--merge", "--no-merge",
               "Let messages whose headers name different places go to one --to");

    command.group("The move");
    command
        .option("--strip", "HEADERS", strip_,
                "The headers to take off: transmission (xqh), dead-letter (dlh), all (the default) or none")
        .one_of({strip_words.begin(), strip_words.end()});
    add_switch(copy_, "--copy", "--no-copy", "Leave the originals");
    command.option("--rate", "N/s", rate_, "At most this many messages a second");
    command.option("--template", "NAME", template_, "Start from these saved options")
        .completes(Completion::reroute_template);

    command.group("Objects that it may borrow where no working route is in place");
    command
        .option("--remote-queue", "QREMOTE", objects_.remote_queue,
                "A remote queue to point at the destination")
        .completes(Completion::queue);
    command.option("--channel", "CHANNEL", objects_.channel, "A sender to point at the destination's manager")
        .completes(Completion::channel);
    command.option("--xmitq", "QUEUE", objects_.transmission_queue, "The transmission queue for the two")
        .completes(Completion::queue);
    command.option("--conname", "CONNAME", objects_.connection,
                   "Where to point the sender, if not at that manager");
    add_switch(keep_definitions_, "--keep-definitions", "--no-keep-definitions",
               "Leave the objects pointed at the destination, and the channel running");

    selection_.add_to(command, SelectionOptions::Use::changing);
    selection_.add_all_to(command, "Every message");
}

RerouteTemplate RerouteChoices::chosen(Manager& manager) const {
    return over(names_template() ? load_template(manager, template_) : RerouteTemplate{});
}

RerouteTemplate RerouteChoices::over(RerouteTemplate base) const {
    base.selection = StoredSelection::of(overridden(base.selection.restored(), selection_.selection()));
    base.all = base.all || selection_.all();
    RerouteOptions& options = base.options;
    if (!to_.empty() || to_original_ || to_sender_) {
        options.to = to_.empty() ? std::nullopt : std::optional{parse_address(to_)};
        options.aim = to_sender_ ? Aim::sender : Aim::given;
        if (to_original_) options.aim = Aim::original;
    }
    override_word(options.strip, strip_words, strip_);
    override_word(options.scope, scope_words, scope_);
    if (!rate_.empty())
        options.messages_an_hour = std::max(std::llround(parse_rate("--rate", rate_) * 3600), 1LL);
    options.copy = copy_.over(options.copy);
    options.merge = merge_.over(options.merge);
    options.keep_definitions = keep_definitions_.over(options.keep_definitions);
    override_with(options.objects.remote_queue, objects_.remote_queue);
    override_with(options.objects.channel, objects_.channel);
    override_with(options.objects.transmission_queue, objects_.transmission_queue);
    override_with(options.objects.connection, objects_.connection);
    return base;
}

bool has_selection(const RerouteTemplate& chosen) {
    return chosen.all || chosen.selection.by_id || chosen.selection.filters() || chosen.selection.limit;
}

bool has_destination(const RerouteTemplate& chosen) {
    return chosen.options.to || chosen.options.aim != Aim::given;
}

RerouteRequest request_for(std::string queue, const RerouteTemplate& chosen) {
    if (!has_selection(chosen)) throw nothing_selected();
    return {std::move(queue), chosen.selection.restored(), chosen.options};
}

std::string option_words(const RerouteTemplate& chosen) {
    const RerouteOptions& options = chosen.options;
    Words words;
    words.flag("--all", chosen.all);
    add_selection_words(words, chosen.selection);
    words.flag("--to-original", options.aim == Aim::original);
    words.flag("--to-sender", options.aim == Aim::sender);
    if (options.to) words.option("--to", to_string(*options.to));
    if (options.scope != Scope::any)
        words.option("--scope", scope_words.at(static_cast<std::size_t>(options.scope)));
    if (options.strip != Strip::all)
        words.option("--strip", strip_words.at(static_cast<std::size_t>(options.strip)));
    words.flag("--merge", options.merge);
    words.flag("--copy", options.copy);
    if (options.messages_an_hour > 0) words.option("--rate", fmt::format("{}/s", options.rate()));
    words.option("--remote-queue", options.objects.remote_queue);
    words.option("--channel", options.objects.channel);
    words.option("--xmitq", options.objects.transmission_queue);
    words.option("--conname", options.objects.connection);
    words.flag("--keep-definitions", options.keep_definitions);
    return words.line();
}

std::string run_line(const Manager& manager, std::string_view queue, const RerouteTemplate& chosen) {
    return fmt::format("qmreroute run {} -m {} {} --yes", shell_quoted(queue), shell_quoted(manager.name()),
                       option_words(chosen));
}

}  // namespace qm::cli
