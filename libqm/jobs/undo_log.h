#pragma once

#include "libqm/jobs/job_record.h"
#include "libqm/rights/message_list.h"

// A job's undo log says which messages it moved, where they landed and what headers they had: all that it
// takes to bring them back. It costs a few bytes for each batch, and is stored in pages, one for each commit.

namespace qm {

/// What a move changed or lost about some messages.
struct Origin {
    std::string lane_tag;
    Address destination;
    std::optional<DeadLetter> dead_letter;
    std::optional<Transmission> transmission;
    std::vector<DeadLetter> earlier_failures;
    Recovery recovery;
    std::int32_t backout_count = 0;
    Time expires;
    std::vector<Publication::Source> sources;
    /// The header is now the last of the messages' earlier failures, and the others are as they were. So
    /// neither is kept here, and messages with headers of their own share an origin.
    bool header_in_history = false;

    bool operator==(const Origin&) const = default;
    static void fields(auto& field) {
        field(1, &Origin::lane_tag);
        field(2, &Origin::destination);
        field(3, &Origin::dead_letter);
        field(4, &Origin::transmission);
        field(5, &Origin::earlier_failures);
        field(6, &Origin::recovery);
        field(7, &Origin::backout_count);
        field(8, &Origin::expires);
        field(9, &Origin::sources);
        field(10, &Origin::header_in_history);
    }
};

/// A batch, or a run of single messages: the ids `first + slot`.
struct UndoEntry {
    MessageId first;
    storage::Bitmap slots;
    /// An index into the page's origins.
    std::uint32_t origin = 0;

    static void fields(auto& field) {
        field(1, &UndoEntry::first);
        field(2, &UndoEntry::slots);
        field(3, &UndoEntry::origin);
    }
};

struct UndoPage {
    static constexpr std::string_view record_kind = "job-trail";

    /// The arrivals in each lane that are the job's own, so that no search reads a whole queue.
    std::vector<Mark> landings;
    std::vector<Origin> origins;
    /// In the order of the move.
    std::vector<UndoEntry> undo_entries;

    static void fields(auto& field) {
        field(1, &UndoPage::landings);
        field(2, &UndoPage::origins);
        field(3, &UndoPage::undo_entries);
    }
};

/// Writes the page of one transaction after another.
class UndoLogWriter {
public:
    /// Call it before anything is put to the address in the transaction.
    void expect_at(Transaction& tx, const Address& entry);
    /// `batch` is as it was read from the source.
    void add(const Batch& batch, const Address& destination);
    /// The same for a batch that has gone through `mark_retried`.
    void add_retried(const Batch& batch, const Address& destination);
    /// Stores the page, if it has anything, and returns how many messages it has.
    std::uint64_t close(Transaction& tx, JobRecord& job);

private:
    void add(const Batch& batch, Origin origin);
    void note_floors(Transaction& tx, const std::string& queue);

    std::set<Address> entries_;
    /// For each queue, the horizons of its free lanes when the transaction began, by tag.
    std::map<std::string, std::map<std::string, std::int64_t>> floors_;
    UndoPage page_;
    std::uint64_t count_ = 0;
    /// That of the last batch.
    std::int32_t priority_ = 0;
};

UndoPage load_undo_page(Transaction& tx, JobNumber job, std::uint64_t index);
/// Gives every entry, with no lock held.
void visit_undo_entries(Manager& manager, const JobRecord& job,
                        const std::function<void(const UndoEntry&, const Origin&)>& visit);
void erase_undo_log(Transaction& tx, const JobRecord& job);

/// Puts those of a page's messages that are still free where they landed at the head of the source, as
/// they were; or removes them, if they are copies. No limit of the source refuses them. Adds them to
/// `returned`, and returns how many. To keep their order, take the pages from last to first.
std::uint64_t bring_back(Transaction& tx, const JobRecord& job, std::uint64_t index, MessageList& returned);

}  // namespace qm
