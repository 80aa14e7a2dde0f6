#include "libqm/mqi/find.h"

#include <algorithm>

#include "libqm/queues/group_scan.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/scan.h"

namespace qm::mqi {
namespace {

constexpr MQLONG whole_options = MQGMO_COMPLETE_MSG | MQGMO_ALL_SEGMENTS_AVAILABLE | MQGMO_ALL_MSGS_AVAILABLE;

using Test = std::function<bool(const Batch&)>;

/// The first free message that is selected, stands at `from` or later, and passes the test.
std::optional<Batch> first_free(Transaction& tx, const std::string& queue, Selection selection,
                                const std::optional<Place>& from = {}, const Test& passes = {}) {
    Scan scan{tx, free_lanes(tx, queue), std::move(selection), Scan::Purpose::take};
    if (from) {
        std::vector<storage::Cursor> cursors = scan.place();
        std::erase_if(cursors, [&](const storage::Cursor& cursor) { return cursor.lane < from->lane; });
        if (!cursors.empty() && cursors.front().lane == from->lane) cursors.front().position = from->position;
        scan.go_to(std::move(cursors));
    }
    std::optional<Batch> found;
    while (!found && !scan.done())
        scan.step(tx, 1, [&](Batch& message) {
            if (!passes || passes(message)) found = std::move(message);
            return false;
        });
    if (found) tx.store().load(*found);
    return found;
}

Place just_after(Place place) {
    ++place.position;
    return place;
}

bool continues(const Descriptor& message, const GroupProgress& group) {
    return message.group_id == group.id && message.sequence_number == group.sequence_number &&
           message.segment_offset == group.offset;
}

/// Empty unless they are all there.
std::vector<Batch> segments_from(Transaction& tx, Batch first) {
    tx.store().load(first);
    std::vector<Batch> segments{std::move(first)};
    for (;;) {
        const Batch& last = segments.back();
        const std::size_t length = last.body(last.slots().find(0)).size();
        const GroupProgress progress = GroupProgress::after(last.descriptor, length);
        if (!progress.in_segments) return segments;
        auto next = first_free(tx, last.lane().queue, {.descriptor_test = [&](const Descriptor& other) {
                                   return continues(other, progress);
                               }});
        if (!next || length == 0) return {};
        segments.push_back(std::move(*next));
    }
}

bool is_group_whole(Transaction& tx, const Batch& member) {
    const MessageId group = member.descriptor.group_id;
    GroupScan groups{tx,
                     {member.lane()},
                     {.descriptor_test = [&](const Descriptor& first) { return first.group_id == group; }},
                     [](const Descriptor& message) { return message.due; }};
    while (!groups.done())
        if (!groups.read(tx, 1).empty()) return true;
    return false;
}

/// The match options that ask for something: zeros match anything.
MQLONG matches_of(const MQMD& wanted, const MQGMO& options) {
    MQLONG matches = options.MatchOptions;
    if (id_of(wanted.MsgId).empty()) matches &= ~MQMO_MATCH_MSG_ID;
    if (id_of(wanted.CorrelId).empty()) matches &= ~MQMO_MATCH_CORREL_ID;
    if (id_of(wanted.GroupId).empty()) matches &= ~MQMO_MATCH_GROUP_ID;
    if (std::ranges::count(options.MsgToken, 0) == sizeof options.MsgToken) matches &= ~MQMO_MATCH_MSG_TOKEN;
    return matches;
}

/// Whether a get takes whatever comes first.
bool takes_head(const MQMD& wanted, const MQGMO& options) {
    return matches_of(wanted, options) == MQMO_NONE &&
           (options.Options & (browse_options | cursor_options | MQGMO_LOGICAL_ORDER | whole_options)) == 0;
}

/// One search of a queue, for one MQGET.
class Search {
public:
    Search(Transaction& tx, const Handle& handle, const MQMD& wanted, const MQGMO& options)
        : tx_(tx),
          handle_(handle),
          wanted_(wanted),
          options_(options),
          matches_(matches_of(wanted, options)) {
        if (has(MQGMO_LOGICAL_ORDER) && !has(MQGMO_BROWSE_FIRST))
            group_ = has(browse_options) ? handle.browse.group : handle.groups.get;
    }

    std::optional<Batch> run() const {
        if (has(cursor_options)) return under_cursor();
        if (has(MQGMO_BROWSE_NEXT) && !group_.is_open() && handle_.browse.passed)
            return from(just_after(*handle_.browse.passed));
        if (const auto& taken = handle_.taken;
            taken && takes_head(wanted_, options_) &&
            tx_.store().state(taken->first.lane).history.last_addition == taken->second)
            if (auto next = from(just_after(taken->first))) return next;
        return from(std::nullopt);
    }

    /// For a message that is in no queue yet, so that no other part of its group can be looked up.
    [[nodiscard]] bool suits_unstored(Batch& message) const {
        const Descriptor& descriptor = message.descriptor;
        if (descriptor.expires != Time{} && descriptor.expires <= tx_.now()) return false;
        if (!has(MQGMO_SYNCPOINT) && descriptor.persistence == MQPER_NOT_PERSISTENT) return false;
        if (has(whole_options) &&
            (descriptor.is_in_group() || (descriptor.message_flags & MQMF_SEGMENT) != 0))
            return false;
        Filter{selection()}.apply(tx_, message);
        return !message.empty() && has_wanted_identity(message);
    }

private:
    [[nodiscard]] bool has(MQLONG any_of) const { return (options_.Options & any_of) != 0; }
    [[nodiscard]] bool matches(MQLONG option) const { return (matches_ & option) != 0; }

    [[nodiscard]] Batch under_cursor() const {
        const auto& place = handle_.browse.current;
        auto message = place ? first_free(tx_, handle_.resolved.queue, {}, place) : std::nullopt;
        if (!message || Place::of(*message) != *place) refuse(MQRC_NO_MSG_UNDER_CURSOR);
        return std::move(*message);
    }

    [[nodiscard]] Selection selection() const {
        Selection selection{.typing = Selector::Typing::strict,
                            .descriptor_test = [this](const Descriptor& message) { return suits(message); }};
        if (matches(MQMO_MATCH_MSG_ID)) selection.ids = {id_of(wanted_.MsgId)};
        if (matches(MQMO_MATCH_CORREL_ID)) selection.correl_id = id_of(wanted_.CorrelId);
        if (!handle_.selector.empty() && !group_.is_open()) selection.where = {handle_.selector};
        return selection;
    }

    [[nodiscard]] std::optional<Batch> from(const std::optional<Place>& start) const {
        return first_free(tx_, handle_.resolved.queue, selection(), start,
                          [this](const Batch& message) { return suits(message); });
    }

    [[nodiscard]] bool suits(const Descriptor& message) const {
        if (message.due > tx_.now()) return false;
        if (group_.is_open()) return continues(message, group_);
        if (has(MQGMO_LOGICAL_ORDER) && message.sequence_number != 1) return false;
        if (has(MQGMO_LOGICAL_ORDER | MQGMO_COMPLETE_MSG) && message.segment_offset != 0) return false;
        return (!matches(MQMO_MATCH_GROUP_ID) || message.group_id == id_of(wanted_.GroupId)) &&
               (!matches(MQMO_MATCH_MSG_SEQ_NUMBER) || message.sequence_number == wanted_.MsgSeqNumber) &&
               (!matches(MQMO_MATCH_OFFSET) || message.segment_offset == wanted_.Offset);
    }

    [[nodiscard]] bool has_wanted_identity(const Batch& message) const {
        // A selection also takes an id for the end of a longer one.
        if (matches(MQMO_MATCH_MSG_ID) && message.id(message.slots().find(0)) != id_of(wanted_.MsgId))
            return false;
        if (!matches(MQMO_MATCH_MSG_TOKEN)) return true;
        MQBYTE16 token;
        set_token(token, message);
        return std::ranges::equal(token, options_.MsgToken);
    }

    [[nodiscard]] bool suits(const Batch& message) const {
        const Descriptor& descriptor = message.descriptor;
        if (!has_wanted_identity(message)) return false;
        if (has(MQGMO_UNMARKED_BROWSE_MSG) && handle_.browse.marked.contains(Place::of(message)))
            return false;
        if (has(MQGMO_ALL_MSGS_AVAILABLE) && !group_.is_open() && descriptor.is_in_group() &&
            !is_group_whole(tx_, message))
            return false;
        return !has(whole_options) || !segments_from(tx_, message).empty();
    }

    Transaction& tx_;
    const Handle& handle_;
    const MQMD& wanted_;
    const MQGMO& options_;
    MQLONG matches_;
    GroupProgress group_;
};

}  // namespace

std::vector<Batch> find_message(Transaction& tx, const Handle& handle, const MQMD& wanted,
                                const MQGMO& options) {
    auto found = Search{tx, handle, wanted, options}.run();
    if (!found) return {};
    if ((options.Options & MQGMO_COMPLETE_MSG) != 0) return segments_from(tx, std::move(*found));
    return {std::move(*found)};
}

std::optional<Unit::OwnPut> find_own_put(Transaction& tx, const Unit& unit, const Object& queue,
                                         const Handle& handle, const MQMD& wanted, const MQGMO& options,
                                         const std::vector<Batch>& found) {
    if ((options.Options & (MQGMO_SYNCPOINT | MQGMO_SYNCPOINT_IF_PERSISTENT)) == 0 ||
        (options.Options & cursor_options) != 0 || !unit.has_put_to(queue.name))
        return std::nullopt;
    const bool by_priority = !queue.is("MSGDLVSQ", "FIFO");
    if (!found.empty() && !by_priority) return std::nullopt;
    const Search search{tx, handle, wanted, options};
    // Among equals, what is stored comes first, as it will after the commit.
    return unit.find_put(queue.name, by_priority ? storage::Order::priority : storage::Order::arrival,
                         found.empty() ? -1 : found.front().descriptor.priority,
                         [&](Batch& message) { return search.suits_unstored(message); });
}

void note_taken(Transaction& tx, Handle& handle, const Batch& message, const MQMD& wanted,
                const MQGMO& options) {
    if (takes_head(wanted, options))
        handle.taken = {Place::of(message), tx.store().state(message.lane()).history.last_addition};
}

void set_token(MQBYTE16& token, const Batch& message) {
    const storage::Slot slot = message.slots().find(0);
    const std::array<std::uint64_t, 2> parts{static_cast<std::uint64_t>(message.position(slot)) + 1,
                                             message.id(slot).counter()};
    std::memcpy(token, parts.data(), sizeof token);
}

}  // namespace qm::mqi
