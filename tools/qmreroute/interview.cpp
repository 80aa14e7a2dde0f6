#include "tools/qmreroute/interview.h"

#include <algorithm>
#include <cstdio>

#include "libqm/base/option_values.h"
#include "libqm/base/text.h"
#include "libqm/base/wildcards.h"
#include "libqm/reroute/offers.h"
#include "tools/common/input.h"
#include "tools/common/output.h"
#include "tools/common/terminal.h"

namespace qm::cli {
namespace {

constexpr std::size_t max_offers = 20;
constexpr std::size_t max_groups_offered = 10;

std::string answer_to(std::string_view question) {
    flush();
    std::fputs(fmt::format("{} ", painted(question, Colour::bold, Stream::error)).c_str(), stderr);
    LineReader lines{Input{}};
    const auto line = lines.next();
    if (!line) throw Error{Exit::refused, "cancelled; nothing was changed"};
    return std::string{*line};
}

/// Lists the offers, and returns the one whose number is typed, or else whatever is typed. The first few may
/// have remarks.
std::string pick(std::string_view question, std::vector<std::string> offers,
                 const std::vector<std::string>& remarks = {}) {
    const std::size_t left_out = offers.size() - std::min(offers.size(), max_offers);
    offers.resize(offers.size() - left_out);
    say("");
    for (std::size_t index = 0; index < offers.size(); ++index)
        say(fmt::format(
            "{:>4}  {}{}", index + 1, offers[index],
            index < remarks.size() && !remarks[index].empty() ? "  (" + remarks[index] + ")" : ""));
    if (left_out > 0) say(fmt::format("      and {} more, which can be typed", left_out));
    std::string answer = answer_to(question);
    const auto number = parse_integer(answer).value_or(0);
    return number >= 1 && std::cmp_less_equal(number, offers.size()) ? offers[number - 1] : answer;
}

/// Repeats a question for as long as its answer is bad usage.
void insist(const std::function<void()>& question) {
    for (;;) {
        try {
            return question();
        } catch (const Error& error) {
            if (error.exit() != Exit::usage) throw;
            report(error);
        }
    }
}

std::string filled(std::string answer) {
    if (answer.empty()) throw Error{Exit::usage, "an answer is needed", "Ctrl-C leaves everything as it is."};
    return answer;
}

void ask_for_selection(std::span<const MessageGroup> groups, RerouteTemplate& chosen) {
    const std::vector<std::string> kinds{"all",
                                         "containing some text",
                                         "older than some age",
                                         "with a dead-letter reason",
                                         "bound for some queue",
                                         "the first few"};
    StoredSelection& selection = chosen.selection;
    std::vector<std::string> offers;
    for (const MessageGroup& group : groups.first(std::min(groups.size(), max_groups_offered)))
        offers.push_back(fmt::format("{} for {}{}", counted(group.count, "message"),
                                     printable(to_string(group.destination)),
                                     group.reason ? ": " + to_string(*group.reason) : ""));
    const auto group_count = std::ssize(offers);
    offers.insert(offers.end(), kinds.begin(), kinds.end());
    const auto choice = std::ranges::find(offers, pick("Which messages?", offers)) - offers.begin();
    if (choice < group_count) {
        const MessageGroup& group = groups[static_cast<std::size_t>(choice)];
        if (group.reason) selection.reasons = {*group.reason};
        selection.destinations = {
            {wildcards_escaped(group.destination.queue), wildcards_escaped(group.destination.manager)}};
    }
    switch (choice - group_count) {
        case 0: chosen.all = true; break;
        case 1: selection.contains = {filled(answer_to("Text:"))}; break;
        case 2:
            add_selection_option(selection, "--older-than", answer_to("Age or time, such as 10m or 09:30:"));
            break;
        case 3: add_selection_option(selection, "--reason", answer_to("Reason, such as 2085:")); break;
        case 4: add_selection_option(selection, "--dest", answer_to("QUEUE[@QMGR]:")); break;
        case 5: selection.limit = parse_number("the count", answer_to("How many:"), 1); break;
        default: break;
    }
    if (!has_selection(chosen)) throw Error{Exit::usage, "that is not one of the choices"};
}

void ask_for_destination(Manager& manager, const std::vector<MessageGroup>& groups, RerouteOptions& options) {
    const std::string original = "their original destinations";
    const std::string sender = "their senders";
    std::vector<std::string> offers{original, sender};
    std::vector<std::string> remarks(offers.size());
    const std::vector<Address> known = known_destinations(manager);
    for (const auto& [address, why] : likely_destinations(manager, groups, known)) {
        offers.push_back(to_string(address));
        remarks.push_back(why);
    }
    for (const Address& address : known)
        if (std::ranges::count(offers, to_string(address)) == 0) offers.push_back(to_string(address));
    const std::string answer = filled(pick("Where to? A number, or QUEUE[@QMGR]:", offers, remarks));
    if (answer == original || answer == sender) {
        options.aim = answer == original ? Aim::original : Aim::sender;
    } else {
        options.to = parse_address(answer);
    }
}

}  // namespace

RerouteTemplate complete_choices(Manager& manager, std::string_view queue, const RerouteChoices& choices,
                                 RerouteTemplate chosen) {
    if (has_selection(chosen) && has_destination(chosen)) return chosen;
    if (const auto names = template_names(manager);
        !names.empty() && !choices.names_template() && !chosen.selection.by_id)
        if (const std::string name = pick("Start from a template? A number, or Enter for none:", names);
            !name.empty())
            chosen = choices.over(load_template(manager, name));
    if (!has_selection(chosen)) insist([&] { ask_for_selection(message_groups(manager, queue), chosen); });
    if (!has_destination(chosen))
        insist([&] {
            ask_for_destination(manager, message_groups(manager, queue, chosen.selection.restored()),
                                chosen.options);
        });
    return chosen;
}

bool choose_objects(Manager& manager, const Plan& plan, Borrowable& objects) {
    if (const auto& only = plan.proposal) {
        if (!ask(fmt::format(
                "No route is in place. Borrow {}, {} and {}, the only objects that could make one?",
                only->remote_queue, only->channel, only->transmission_queue)))
            throw Error{Exit::refused, "cancelled; nothing was changed"};
        objects = *only;
        return true;
    }
    const auto lacks_route = [](const Group& group) {
        const RoutePrediction& prediction = group.way.prediction;
        return prediction.failure && prediction.remote && prediction.next_manager.empty();
    };
    if (objects.complete() || std::ranges::none_of(plan.groups, lacks_route)) return false;
    say("No route is in place. The job can borrow three objects to make one, and put them back afterwards.");
    const BorrowableNames known = borrowable_names(manager);
    const auto ask_for = [&](std::string& name, std::string_view question,
                             const std::vector<std::string>& offers) {
        if (name.empty()) insist([&] { name = filled(pick(question, offers)); });
    };
    ask_for(objects.remote_queue, "Which remote queue?", known.remote_queues);
    ask_for(objects.channel, "Which sender channel?", known.channels);
    ask_for(objects.transmission_queue, "Which transmission queue?", known.transmission_queues);
    return true;
}

}  // namespace qm::cli
