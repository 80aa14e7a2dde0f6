#include "tools/qmreroute/choices.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "libqm/base/option_values.h"
#include "libqm/base/text.h"
#include "libqm/manager/manager.h"

namespace qm::cli {
namespace {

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
    if (given.older_than || given.before)
        std::tie(selection.older_than, selection.before) = std::tie(given.older_than, given.before);
    if (given.newer_than || given.since)
        std::tie(selection.newer_than, selection.since) = std::tie(given.newer_than, given.since);
    override_with(selection.reasons, given.reasons);
    override_with(selection.destinations, given.destinations);
    override_with(selection.limit, given.limit);
    return selection;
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
    if (!rate_.empty()) options.set_rate(parse_rate("--rate", rate_));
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
    return shell_words(template_options(chosen));
}

std::string run_line(const Manager& manager, std::string_view queue, const RerouteTemplate& chosen) {
    return fmt::format("qmreroute run {} -m {} {} --yes", shell_quoted(queue), shell_quoted(manager.name()),
                       option_words(chosen));
}

}  // namespace qm::cli
