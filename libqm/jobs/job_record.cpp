#include "libqm/jobs/job_record.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/jobs/undo_log.h"
#include "storage/store.h"

namespace qm {
namespace {

/// Names a job. One kind holds the latest, and the other lets a command that forwards find the waiting jobs
/// without reading the rest.
struct JobReference {
    JobNumber number = 0;

    static void fields(auto& field) { field(1, &JobReference::number); }
};
struct LatestJob : JobReference {
    static constexpr std::string_view record_kind = "job-latest";
};
struct WaitingJob : JobReference {
    static constexpr std::string_view record_kind = "job-waiting";
};

storage::Path job_locks(Transaction& tx) {
    return tx.manager().store().folder() / "jobs.lock";
}

std::optional<storage::RangeLock> try_job_lock(Transaction& tx, JobNumber number) {
    return storage::RangeLock::try_byte(job_locks(tx), static_cast<std::int64_t>(number));
}

/// It takes no lock, so a look at a job never makes it seem taken.
bool is_owned(Transaction& tx, JobNumber number) {
    const auto file = storage::File::open(job_locks(tx), storage::File::Access::read);
    return file && storage::find_lock(*file, {static_cast<std::int64_t>(number), 1});
}

void forget_old_jobs(Transaction& tx, JobNumber latest) {
    constexpr std::int64_t oldest_few = 16;
    if (latest <= max_remembered_jobs) return;
    for (const storage::Record& stored : tx.store().records(JobRecord::record_kind, {}, {}, oldest_few)) {
        const auto job = storage::decode<JobRecord>(stored.value);
        if (job.number + max_remembered_jobs > latest) return;
        if (!job.has_ended() || !try_job_lock(tx, job.number)) continue;
        erase_undo_log(tx, job);
        tx.erase<JobOrders>(stored.name);
        tx.erase<JobRecord>(stored.name);
    }
}

}  // namespace

std::string_view to_string(JobState state) {
    switch (state) {
        case JobState::running: return "running";
        case JobState::waiting: return "waiting";
        case JobState::interrupted: return "interrupted";
        case JobState::done: return "done";
        case JobState::undone: return "undone";
    }
    return {};
}

std::string Job::command(std::string_view verb, std::string_view manager) const {
    return fmt::format("{} {} {} -m {}", is_retry ? "qmdlq" : "qmreroute", verb, number,
                       shell_quoted(manager));
}

std::uint64_t Job::left() const {
    std::uint64_t total = 0;
    for (const UnmovedMessages& those : unmoved) total += those.count;
    return total;
}

std::uint64_t Leg::count() const {
    std::uint64_t total = 0;
    for (const Consignment& consignment : consignments) total += consignment.count;
    return total;
}

std::string sortable(std::uint64_t number) {
    return fmt::format("{:012}", number);
}

OwnedJob create_job(Transaction& tx, JobRecord record, JobOrders orders) {
    record.number = tx.find<LatestJob>("").value_or(LatestJob{}).number;
    // After a restore, a process from before it may still hold the next number's lock.
    std::optional<storage::RangeLock> lock;
    while (!lock) lock = try_job_lock(tx, ++record.number);
    tx.save("", LatestJob{{record.number}});
    forget_old_jobs(tx, record.number);
    tx.save(sortable(record.number), orders);
    save_job(tx, record);
    return {std::move(record), std::move(orders), std::move(*lock)};
}

JobRecord load_job(Transaction& tx, JobNumber number) {
    if (auto record = tx.find<JobRecord>(sortable(number))) return std::move(*record);
    throw Error{Exit::unknown, fmt::format("{} has no job {}", tx.manager_name(), number),
                fmt::format("It remembers the last {}: qmreroute jobs -m {}", max_remembered_jobs,
                            shell_quoted(tx.manager_name()))};
}

JobOrders load_orders(Transaction& tx, JobNumber number) {
    auto orders = tx.find<JobOrders>(sortable(number));
    if (!orders) storage::codec::malformed();
    return std::move(*orders);
}

std::optional<OwnedJob> try_to_own(Transaction& tx, JobNumber number) {
    JobRecord record = load_job(tx, number);
    auto lock = try_job_lock(tx, number);
    if (!lock) return std::nullopt;
    return OwnedJob{std::move(record), load_orders(tx, number), std::move(*lock)};
}

void save_job(Transaction& tx, const JobRecord& record) {
    const std::string name = sortable(record.number);
    if (record.is_forgotten()) {
        tx.erase<JobOrders>(name);
        tx.erase<JobRecord>(name);
        if (tx.find<LatestJob>("").value_or(LatestJob{}).number == record.number)
            tx.save("", LatestJob{{record.number - 1}});
        return;
    }
    tx.save(name, record);
    if (record.state == JobState::waiting) return tx.save(name, WaitingJob{{record.number}});
    tx.erase<WaitingJob>(name);
}

std::vector<Job> stored_jobs(Transaction& tx) {
    std::vector<Job> jobs;
    for (const Job& job : tx.list<JobRecord>()) {
        jobs.push_back(job);
        if (job.state == JobState::running && !is_owned(tx, job.number))
            jobs.back().state = JobState::interrupted;
    }
    return jobs;
}

std::vector<JobNumber> waiting_jobs(Transaction& tx) {
    std::vector<JobNumber> numbers;
    for (const WaitingJob& job : tx.list<WaitingJob>()) numbers.push_back(job.number);
    return numbers;
}

}  // namespace qm
