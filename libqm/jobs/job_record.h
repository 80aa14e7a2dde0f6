#pragma once

#include "libqm/jobs/borrowed_route.h"
#include "libqm/jobs/headers.h"
#include "libqm/jobs/job.h"
#include "libqm/jobs/mark.h"
#include "libqm/manager/transaction.h"
#include "libqm/rights/check.h"

// A job as it is stored: its orders, which never change, and its progress.

namespace qm {

/// The messages for one destination.
struct Consignment {
    std::vector<NamedPlace> places;
    /// What they are put to, and where that leads.
    Address entry;
    Address destination;
    std::uint64_t count = 0;

    static void fields(auto& field) {
        field(1, &Consignment::places);
        field(2, &Consignment::entry);
        field(3, &Consignment::destination);
        field(4, &Consignment::count);
    }
};

/// One pass over the source. A destination has one to itself if it borrows objects or takes only some of its
/// messages.
struct Leg {
    std::vector<Consignment> consignments;
    /// Longer messages stay.
    std::optional<std::uint64_t> max_length;
    /// What it borrows, and where it points the remote queue.
    std::optional<Borrowable> objects;
    Address remote;

    [[nodiscard]] std::uint64_t count() const;
    static void fields(auto& field) {
        field(1, &Leg::consignments);
        field(2, &Leg::max_length);
        field(3, &Leg::objects);
        field(4, &Leg::remote);
    }
};

struct StoredAuthority : RequiredAuthority {
    static void fields(auto& field) {
        field(1, &StoredAuthority::object_type);
        field(2, &StoredAuthority::name);
        field(3, &StoredAuthority::wanted);
    }
};

struct RetryOrders {
    std::uint32_t max_retries = UINT32_MAX;
    /// Narrows the selection to the messages to which a redirect from here applies.
    std::optional<Address> bound_for;

    static void fields(auto& field) {
        field(1, &RetryOrders::max_retries);
        field(2, &RetryOrders::bound_for);
    }
};

struct JobOrders {
    static constexpr std::string_view record_kind = "job-orders";

    RerouteOptions options;
    StoredSelection selection;
    /// When the messages were counted. Their ages are measured from then.
    Time planned;
    Time source_created;
    std::vector<Mark> lanes;
    std::vector<Leg> legs;
    /// What it takes to resume or undo the job.
    std::vector<StoredAuthority> rights;
    /// Set if the job is a retry.
    std::optional<RetryOrders> retry;

    static void fields(auto& field) {
        field(1, &JobOrders::options);
        field(2, &JobOrders::selection);
        field(3, &JobOrders::planned);
        field(4, &JobOrders::source_created);
        field(5, &JobOrders::lanes);
        field(6, &JobOrders::legs);
        field(7, &JobOrders::rights);
        field(8, &JobOrders::retry);
    }
};

struct ConsignmentProgress {
    std::uint64_t moved = 0;
    /// Why it takes no more. Its later messages stay too, so that none overtakes another.
    std::optional<UnmovedMessages> barred;

    static void fields(auto& field) {
        field(1, &ConsignmentProgress::moved);
        field(2, &ConsignmentProgress::barred);
    }
};

struct LegProgress {
    Time began;
    /// Where the pass stands. Empty once it is over.
    std::vector<Mark> place;
    /// The messages that the pass has met.
    std::uint64_t met = 0;
    std::vector<ConsignmentProgress> consignments;
    std::optional<BorrowedRoute> borrowed;
    /// The leg's part of the undo log starts here.
    std::uint64_t first_undo_page = 0;
    Time last_move;
    /// The next manager put some of the messages on its dead-letter queue.
    bool dead_lettered = false;

    static void fields(auto& field) {
        field(1, &LegProgress::began);
        field(2, &LegProgress::place);
        field(3, &LegProgress::met);
        field(4, &LegProgress::consignments);
        field(5, &LegProgress::borrowed);
        field(6, &LegProgress::first_undo_page);
        field(7, &LegProgress::last_move);
        field(8, &LegProgress::dead_lettered);
    }
};

/// A channel that serves the source, and is kept stopped so that it does not send what the job is moving.
struct HeldChannel {
    std::string name;
    ChannelMode mode = ChannelMode::inactive;

    static void fields(auto& field) {
        field(1, &HeldChannel::name);
        field(2, &HeldChannel::mode);
    }
};

struct JobRecord : Job {
    static constexpr std::string_view record_kind = "job";

    std::vector<HeldChannel> held;
    /// It has asked for messages in flight back, and has moved nothing yet.
    bool recalling = false;
    std::uint64_t legs_done = 0;
    /// Set while a leg is under way.
    std::optional<LegProgress> leg;
    /// How many pages its undo log has.
    std::uint64_t undo_pages = 0;

    [[nodiscard]] const Job& summary() const { return *this; }
    /// A retry that ends having moved nothing is not kept. From cron, it would push out the jobs that can be
    /// undone.
    [[nodiscard]] bool is_forgotten() const { return is_retry && has_ended() && undo_pages == 0; }
    [[nodiscard]] Job without_number() const {
        Job job = summary();
        job.number = 0;
        return job;
    }
    static void fields(auto& field) {
        field(1, &JobRecord::number);
        field(2, &JobRecord::state);
        field(3, &JobRecord::source);
        field(4, &JobRecord::destination);
        field(5, &JobRecord::copy);
        field(6, &JobRecord::user);
        field(7, &JobRecord::started);
        field(8, &JobRecord::ended);
        field(9, &JobRecord::selected);
        field(10, &JobRecord::moved);
        field(11, &JobRecord::undone);
        field(12, &JobRecord::unmoved);
        field(13, &JobRecord::waiting_for);
        field(14, &JobRecord::undoing);
        field(15, &JobRecord::held);
        field(16, &JobRecord::recalling);
        field(17, &JobRecord::legs_done);
        field(18, &JobRecord::leg);
        field(19, &JobRecord::undo_pages);
        field(20, &JobRecord::is_retry);
    }
};

/// A job, and the file lock that makes it this process's own.
struct OwnedJob {
    JobRecord record;
    JobOrders orders;
    storage::RangeLock lock;
};

/// Numbers and stores a new job, and forgets the oldest that have ended.
OwnedJob create_job(Transaction& tx, JobRecord record, JobOrders orders);
/// Throws Error (unknown).
JobRecord load_job(Transaction& tx, JobNumber number);
JobOrders load_orders(Transaction& tx, JobNumber number);
/// Nothing if another process has it.
std::optional<OwnedJob> try_to_own(Transaction& tx, JobNumber number);
void save_job(Transaction& tx, const JobRecord& record);

/// Oldest first, with the interrupted ones told from the running.
std::vector<Job> stored_jobs(Transaction& tx);
std::vector<JobNumber> waiting_jobs(Transaction& tx);
/// A number as part of a record's name, so that names sort as numbers do.
std::string sortable(std::uint64_t number);

}  // namespace qm
