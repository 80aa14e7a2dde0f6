#include "libqm/dead_letters/summary.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/base/wildcards.h"
#include "libqm/delivery/delivery.h"
#include "libqm/delivery/redirects.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/cures.h"
#include "libqm/queues/history.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/scan.h"
#include "libqm/queues/selection_text.h"

namespace qm {
namespace {

/// So many groups get a search for the queue that was meant.
constexpr std::size_t max_groups_searched = 50;

/// What a cure needs to know of the first batch of a group.
struct Sample {
    MessageId id;
    std::size_t longest = 0;
    std::string subscription;
};

/// "qmdlq VERB -m QM", with no selection.
std::string bare_command(Transaction& tx, const FailedMessages& messages, std::string_view verb) {
    std::string line = fmt::format("qmdlq {} -m {}", verb, shell_quoted(tx.manager_name()));
    if (!messages.queue().empty() && !manager_object(tx).is("DEADQ", messages.queue()))
        line += " --queue " + shell_quoted(messages.queue());
    return line;
}

/// The options that select the group, each after a space.
std::string options_for(const FailedMessages& messages, const FailureGroup& group) {
    // The group's reason and destination are narrower than the selection's.
    Selection asked = messages.selection();
    if (group.reason) asked.reasons.clear();
    if (!group.destination.queue.empty()) asked.destinations.clear();
    if (asked.limit) asked.limit = group.count;
    std::string options;
    if (const auto range = asked.range)
        options = fmt::format(" --range {}..{}", range->first,
                              range->last == UINT64_MAX ? "" : std::to_string(range->last));
    if (!selection_options(asked).empty()) options += " " + to_string(asked);
    if (group.reason) options += fmt::format(" --reason {}", static_cast<std::int32_t>(*group.reason));
    if (!group.destination.queue.empty())
        options += " --dest " + shell_quoted(wildcards_escaped(to_string(group.destination)));
    return options;
}

std::string command_to_list(Transaction& tx, const FailedMessages& messages, const FailureGroup& group) {
    const std::string line = bare_command(tx, messages, "list") + options_for(messages, group);
    return messages.state() == FailureState::unresolved
               ? line
               : fmt::format("{} --state {}", line, to_string(messages.state()));
}

/// A command that acts on the group. Only a listing takes a range.
std::string command_for(Transaction& tx, const FailedMessages& messages, std::string_view verb,
                        const FailureGroup& group) {
    const std::string line = bare_command(tx, messages, verb);
    return messages.selection().range
               ? fmt::format("{} --ids | {} --id -", command_to_list(tx, messages, group), line)
               : line + options_for(messages, group);
}

/// Why a retry of the sample would be refused now.
std::optional<Error> present_obstacle(Transaction& tx, Delivery& delivery, const Address& target,
                                      const Sample& sample) {
    if (auto barrier = delivery.never_takes(target, 1)) return barrier;
    if (sample.longest > delivery.length_limit(target)) return delivery.too_long(target, sample.longest);
    return delivery.never_takes(target, queue_depth(tx, delivery.route(target).queue().name) + 1);
}

/// The queue that a missing one is most likely a slip for.
std::optional<std::string> queue_meant_by(Transaction& tx, const Address& missing) {
    if (!relative_to(tx.manager_name(), missing).manager.empty() ||
        find_object(tx, ObjectClass::queue, missing.queue))
        return std::nullopt;
    std::vector<std::string> names;
    for (Object& queue : list_objects(tx, ObjectClass::queue))
        if (queue.type != ObjectType::model_queue) names.push_back(std::move(queue.name));
    return nearest(missing.queue, names);
}

/// It makes room for all the dead letters, and as much again as the queue had.
std::string cure_for_full_queue(Transaction& tx, const Object& queue, const std::string& dead_letter_queue) {
    constexpr std::uint64_t deepest = 999'999'999;
    const std::uint64_t wanted = 2 * tx.store().depth(queue.name) + tx.store().depth(dead_letter_queue);
    return "Take messages off it, or let it hold more: " +
           alter_line(tx.manager_name(), queue, fmt::format("MAXDEPTH({})", std::min(wanted, deepest)));
}

/// A subscriber that does not keep up would have every later publication dead-lettered too.
std::string cure_for_slow_subscriber(Transaction& tx, const Object& queue, const Sample& sample,
                                     const std::string& discard) {
    const std::string& subscription = sample.subscription;
    if (subscription.empty() || !find_object(tx, ObjectClass::subscription, subscription)) return {};
    return fmt::format(
        "\nSubscription {} keeps filling {}. If nobody needs it any more: {} && {} --where {} --yes",
        printable(subscription), queue.name, mqsc_line(tx.manager_name(), "DELETE SUB", subscription),
        discard, shell_quoted("MQSubName = " + string_literal(subscription)));
}

/// For a group that has a destination, and whose command is a retry. `may_search` allows a look at every
/// queue's name.
void prescribe_retry(Transaction& tx, const FailedMessages& messages, const Sample& sample, bool may_search,
                     FailureGroup& group) {
    const Address target = Redirector{}.target(tx, group.destination);
    Delivery delivery{tx};
    const std::optional<Error> obstacle = present_obstacle(tx, delivery, target, sample);
    if (!obstacle) {
        if (group.reason == Reason::backout_threshold_reached)
            group.cure = "Correct the consumer, or the messages: " + command_for(tx, messages, "edit", group);
        if (group.reason == Reason::msg_too_big_for_channel) group.cure = find_reason(*group.reason)->cure;
        return;
    }
    group.cure = obstacle->cure();
    if (obstacle->reason() == Reason::q_full && !delivery.route(target).publishes()) {
        const Object& queue = delivery.route(target).queue();
        group.cure = cure_for_full_queue(tx, queue, messages.queue()) +
                     cure_for_slow_subscriber(tx, queue, sample, command_for(tx, messages, "discard", group));
    }
    if (obstacle->exit() != Exit::unknown || target != group.destination) return;
    const auto meant = may_search ? queue_meant_by(tx, target) : std::nullopt;
    if (meant) {
        group.cure =
            fmt::format("Did you mean {}? Check that they belong there, and correct the sender.", *meant);
        group.command += " --to " + shell_quoted(*meant);
    }
    if (is_valid_name(target.queue))
        group.cure += fmt::format("\n{}: qmredirect create {} {} -m {}",
                                  meant ? "To send later retries there too" : "Or send them elsewhere",
                                  shell_quoted(to_string(relative_to(tx.manager_name(), target))),
                                  shell_quoted(meant.value_or("TARGET")), shell_quoted(tx.manager_name()));
}

void prescribe(Transaction& tx, const FailedMessages& messages, const Sample& sample, bool may_search,
               FailureGroup& group) {
    const auto command = [&](std::string_view verb) {
        // Nothing selects the messages that have no header, so the command is for the first.
        return group.reason ? command_for(tx, messages, verb, group)
                            : bare_command(tx, messages, verb) + " --id " + to_hex(sample.id);
    };
    if (messages.state() == FailureState::pending || group.other_reasons) {
        group.command = command_to_list(tx, messages, group);
    } else if (messages.state() == FailureState::archived) {
        group.command = command("restore");
    } else if (!group.reason || *group.reason == Reason::xmit_q_msg_error) {
        group.cure = "Choose the queue that they belong on.";
        group.command = command("retry") + " --to QUEUE";
    } else {
        group.command = command("retry");
        if (!group.destination.queue.empty()) prescribe_retry(tx, messages, sample, may_search, group);
    }
}

std::string meaning_of(std::optional<Reason> reason) {
    if (!reason) return "The message has no dead-letter header, so nothing says where it was going.";
    const ReasonInfo* info = find_reason(*reason);
    if (info == nullptr) return "The reason is an application's own.";
    return std::string{info->meaning.empty() ? "The reason comes from IBM MQ or from an application."
                                             : info->meaning};
}

}  // namespace

void FailureCount::add(const Batch& batch) {
    add({batch.size(), failure_time(batch.descriptor)});
}

void FailureCount::add(const FailureCount& more) {
    if (more.count > 0 && (count == 0 || more.oldest < oldest)) oldest = more.oldest;
    count += more.count;
}

std::vector<FailureGroup> summarize(const FailedMessages& messages) {
    std::map<std::pair<std::optional<Reason>, Address>, std::pair<FailureGroup, Sample>> groups;
    auto entry = groups.end();
    FailureGroup others{
        .manager = messages.manager().name(),
        .queue = messages.queue(),
        .other_reasons = true,
        .meaning = "Applications have given these more reasons of their own than can be listed."};
    messages.survey([&](Transaction& tx, const Batch& batch) {
        const DeadLetter* failure = batch.descriptor.dead_letter || messages.state() == FailureState::pending
                                        ? latest_failure(batch.descriptor)
                                        : nullptr;
        std::pair<std::optional<Reason>, Address> key;
        if (failure != nullptr) key = {Reason{failure->reason}, failure->destination};
        if (groups.size() >= max_failure_groups && !groups.contains(key)) {
            key.second = {};
            if (key.first && find_reason(*key.first) == nullptr && !groups.contains(key))
                return others.add(batch);
        }
        if (entry == groups.end() || entry->first != key) entry = groups.try_emplace(key).first;
        auto& [group, sample] = entry->second;
        if (group.count == 0) {
            std::tie(group.reason, group.destination) = key;
            group.manager = tx.manager_name();
            group.queue = messages.queue();
            group.meaning = meaning_of(group.reason);
            if (failure != nullptr) group.detail = failure->detail;
            sample = {batch.id(*batch.slots().begin()), batch.longest(),
                      batch.descriptor.publication.subscription};
        }
        group.add(batch);
    });
    std::vector<std::pair<FailureGroup, Sample>> sorted;
    sorted.reserve(groups.size());
    for (auto& [key, sampled] : groups) sorted.push_back(std::move(sampled));
    if (others.count > 0) sorted.emplace_back(std::move(others), Sample{});
    std::ranges::stable_sort(sorted, std::greater{}, [](const auto& sampled) { return sampled.first.count; });
    Snapshot tx{messages.manager()};
    std::vector<FailureGroup> summary;
    for (auto& [group, sample] : sorted) {
        prescribe(tx, messages, sample, summary.size() < max_groups_searched, group);
        summary.push_back(std::move(group));
    }
    return summary;
}

FailureCount count_failures(const FailedMessages& messages) {
    FailureCount total;
    messages.survey([&](Transaction& /*tx*/, const Batch& batch) { total.add(batch); });
    return total;
}

FailureCount glance_at_dead_letters(Transaction& tx, std::string_view queue, bool is_deadq) {
    FailureCount total;
    Scan scan{
        tx, is_deadq ? free_lanes(tx, queue) : lanes_with_dead_letters(tx, queue), {}, Scan::Purpose::browse};
    do {
        scan.step(tx, UINT64_MAX, [&](const Batch& batch) {
            if (is_deadq || batch.descriptor.dead_letter) total.add(batch);
            return true;
        });
    } while (!is_deadq && !scan.done());
    if (is_deadq) total.count = queue_depth(tx, queue);
    return total;
}

}  // namespace qm
