#pragma once

#include <span>

#include "libqm/base/error.h"
#include "libqm/delivery/log_start.h"
#include "libqm/objects/object.h"
#include "libqm/queues/scan.h"

namespace qm {

/// A defined topic's record of the publications at and beneath its string, during one transaction. It is a
/// hidden lane without gaps, so a message's arrival number is its offset.
///
/// Messages leave it oldest first, once they are older than LOGAGE or it is larger than LOGSIZE, but never
/// before every task that is not stopped has handed them over.
class Log {
public:
    /// The SYSTEM topics keep none.
    static bool is_kept_for(const Object& topic) { return !topic.name.starts_with("SYSTEM."); }
    static Lane lane_of(std::string_view topic_name);

    Log(Transaction& tx, Object topic);

    [[nodiscard]] const Object& topic() const { return topic_; }
    /// The offset of the oldest message, which is `end` if there is none.
    [[nodiscard]] std::int64_t first() const;
    /// The offset that the next publication will have.
    [[nodiscard]] std::int64_t end() const;
    /// What counts towards LOGSIZE: about the bytes of the bodies and descriptors.
    [[nodiscard]] std::int64_t bytes() const;

    /// Throws Error (refused) for an offset above `end` or below 0, or a time in the future.
    [[nodiscard]] std::int64_t offset_of(const LogStart& start) const;
    /// The refusal of an offset that the log does not have.
    [[nodiscard]] Error out_of_range(std::int64_t offset) const;
    /// A pass over the messages from `offset` on.
    [[nodiscard]] Scan scan(std::int64_t offset, Selection selection = {}) const;

    /// Gives the messages this log as their origin, unless they have one. `offset` is the first one's, and
    /// the others follow it as their slots do.
    void stamp_origin(Batch& batch, std::int64_t offset) const;

    /// Appends the batch to each log, nearest topic first. Call `settle` before the commit.
    static void append(std::span<Log* const> logs, const Batch& batch);
    /// Records the size, and removes a bounded amount of what retention is due to. Returns whether it has
    /// removed all of that.
    bool settle();

private:
    /// The batch has no gaps.
    void append_run(Batch& run);
    [[nodiscard]] std::optional<Batch> batch_at(std::int64_t offset) const;
    [[nodiscard]] std::int64_t first_logged_from(Time time) const;
    [[nodiscard]] Time valid_from() const;
    [[nodiscard]] std::int64_t due_to_go(const Batch& oldest, std::int64_t size) const;

    Transaction& tx_;
    Object topic_;
    Lane lane_;
    std::int64_t added_bytes_ = 0;
    std::optional<Time> stamp_;
};

/// The offset of the first message that a pass over a log has not reached, or `end` if it is over.
std::int64_t offset_reached(const Scan& scan, std::int64_t end);

/// The topic that has this string, or else this name. Throws Error (2085) unless it is one that keeps a log.
Object require_logged_topic(Transaction& tx, std::string_view topic);
/// The nearest topic at or above the string that keeps a log, if there is one.
std::optional<Object> nearest_logged_topic(Transaction& tx, std::string_view topic);

/// Removes all that retention is due to from a topic's log, in transactions of its own.
void trim_log(Manager& manager, std::string_view topic_name);
/// The names of the topics whose logs hold messages.
std::vector<std::string> filled_logs(Transaction& tx);
/// For `delete_object`. Throws Error (2042) if a task reads the log.
void forget_log(Transaction& tx, const Object& topic);

}  // namespace qm
