#include "libqm/trace/story.h"

#include <algorithm>

#include "libqm/manager/manager.h"
#include "libqm/rights/audit.h"

namespace qm {
namespace {

/// A message's own events come again with each copy of it, and with the entry that destroyed one.
void add_once(Story& story, StoryEvent event) {
    const auto same = [&](const StoryEvent& known) {
        return known.time == event.time && known.action == event.action && known.reason == event.reason &&
               known.place == event.place;
    };
    if (std::ranges::any_of(story, same)) return;
    story.insert(std::ranges::upper_bound(story, event.time, {}, &StoryEvent::time), std::move(event));
}

void add_failure(Story& story, const DeadLetter& failure, const char* action = "fail") {
    add_once(story, {.time = failure.time,
                     .action = action,
                     .detail = failure.detail,
                     .reason = Reason{failure.reason},
                     .destination = failure.destination});
}

}  // namespace

void add_to_story(Story& story, const Descriptor& descriptor) {
    add_once(story, {descriptor.put_time, "put", descriptor.user, descriptor.put_appl_name});
    for (const DeadLetter& failure : descriptor.earlier_failures) add_failure(story, failure);
    if (descriptor.dead_letter) add_failure(story, *descriptor.dead_letter);
    if (descriptor.recovery.last_refusal) add_failure(story, *descriptor.recovery.last_refusal, "refuse");
}

void add_audited(Stories& stories, const IdSet& ids, const Home& home,
                 const std::vector<std::string>& managers, std::vector<Error>& gaps) {
    for (const std::string& name : managers) {
        const auto add_entry = [&](const AuditEntry& entry, const AuditedMessages& messages) {
            messages.list.for_each([&](const IdRange& range, const MessageList::Failures& failures) {
                ids.find(range.first, range.count, [&](std::uint64_t step, std::size_t /*index*/) {
                    Story& story = stories[range.first + step];
                    for (const DeadLetter& failure : failures) add_failure(story, failure);
                    add_once(story, {messages.time,
                                     entry.action,
                                     entry.user,
                                     entry.program,
                                     {entry.object, name},
                                     entry.detail,
                                     entry.selection});
                });
            });
        };
        try {
            Manager manager{home, name, Manager::Need::any_state};
            read_audited_messages(manager, std::nullopt, add_entry);
        } catch (const std::exception&) {
            gaps.push_back(current_error());
        }
    }
}

}  // namespace qm
