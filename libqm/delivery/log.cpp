#include "libqm/delivery/log.h"

#include <fmt/format.h>
#include <xxhash.h>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/objects/catalog.h"
#include "libqm/routing/lineage.h"
#include "libqm/state/task.h"

namespace qm {
namespace {

/// There is one for each log that holds messages.
struct LogSize {
    static constexpr std::string_view record_kind = "log";

    std::int64_t bytes = 0;

    static void fields(auto& field) { field(1, &LogSize::bytes); }
};

/// What one transaction removes, beyond as much as it added. It keeps other commands' wait short.
constexpr std::int64_t trim_step_bytes = 16 << 20;

std::int64_t first_offset_of(const Batch& batch) {
    return storage::arrival_of(batch.position(batch.slots().find(0)));
}

// A batch's descriptor is counted until its last message goes, so the size comes back to 0 however the
// batches are cut.

std::int64_t message_cost(const Batch& batch) {
    return static_cast<std::int64_t>(batch.weight() / batch.size() + sizeof(std::uint32_t));
}

std::int64_t batch_cost(const Batch& batch) {
    return message_cost(batch) * static_cast<std::int64_t>(batch.size()) +
           std::ssize(storage::encode(batch.descriptor));
}

/// Moves a stopped task past messages that retention takes, and counts those that it would have sent.
void overtake(Task& task, const Batch& going, std::string_view manager) {
    const std::int64_t first = first_offset_of(going);
    const std::int64_t end = first + static_cast<std::int64_t>(going.size());
    if (task.offset >= end) return;
    if (!task.would_echo(going.descriptor.publication, manager)) {
        const auto count = static_cast<std::uint64_t>(end - std::max(first, task.offset));
        task.missed += count;
        task.newly_missed += count;
    }
    task.offset = end;
}

}  // namespace

Lane Log::lane_of(std::string_view topic_name) {
    return {std::string{"log:"}.append(topic_name), Lane::Kind::hidden};
}

Log::Log(Transaction& tx, Object topic) : tx_(tx), topic_(std::move(topic)), lane_(lane_of(topic_.name)) {}

std::int64_t Log::first() const {
    return end() - static_cast<std::int64_t>(tx_.store().state(lane_).depth);
}

std::int64_t Log::end() const {
    return tx_.store().state(lane_).horizon;
}

std::int64_t Log::bytes() const {
    return tx_.find<LogSize>(topic_.name).value_or(LogSize{}).bytes + added_bytes_;
}

std::optional<Batch> Log::batch_at(std::int64_t offset) const {
    storage::Cursor cursor{.lane = lane_, .floor = std::max<std::int64_t>(offset, 0)};
    return tx_.store().next(cursor);
}

std::int64_t Log::first_logged_from(Time time) const {
    std::int64_t low = first();
    for (std::int64_t high = end(); low < high;) {
        const std::int64_t middle = low + (high - low) / 2;
        if (const auto batch = batch_at(middle); batch && batch->descriptor.publication.logged < time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/// Messages logged before this are past the validity period.
Time Log::valid_from() const {
    const std::int64_t seconds = topic_.number("LOGAGE");
    return seconds < 0 ? Time{} : tx_.now() - std::chrono::seconds{seconds} + Duration{1};
}

std::int64_t Log::offset_of(const LogStart& start) const {
    if (const auto* offset = std::get_if<std::int64_t>(&start.place)) {
        if (*offset < 0 || *offset > end()) throw out_of_range(*offset);
        return *offset;
    }
    if (const auto* time = std::get_if<Time>(&start.place)) {
        if (*time > tx_.now())
            throw Error{Exit::refused, fmt::format("{} is in the future", to_string(*time)),
                        "To start with the next publication, give max."};
        return first_logged_from(*time);
    }
    return std::holds_alternative<LogStart::Next>(start.place) ? end() : first_logged_from(valid_from());
}

Error Log::out_of_range(std::int64_t offset) const {
    const std::string held =
        first() == end() ? "is empty" : fmt::format("holds {} to {}", first(), end() - 1);
    return {
        Exit::refused,
        fmt::format("offset {} is out of range: the log of topic '{}' on {} {}, and its next offset is {}",
                    offset, printable(topic_.text("TOPICSTR")), tx_.manager_name(), held, end()),
        "Give one of those, or min for the oldest, or max for the next."};
}

Scan Log::scan(std::int64_t offset, Selection selection) const {
    Scan scan{tx_, {lane_}, std::move(selection), Scan::Purpose::browse};
    std::vector<storage::Cursor> place = scan.place();
    place.front().floor = offset;
    scan.go_to(std::move(place));
    return scan;
}

void Log::stamp_origin(Batch& batch, std::int64_t offset) const {
    Publication& publication = batch.descriptor.publication;
    if (!publication.origin.empty()) return;
    const std::string topic{topic_.text("TOPICSTR")};
    const MessageId& incarnation = tx_.identity().incarnation;
    const auto created = static_cast<std::uint64_t>(topic_.created.time_since_epoch().count());
    publication.origin.push_back(
        {.manager = tx_.manager_name(),
         .topic = topic,
         .epoch = XXH3_64bits_withSeed(incarnation.bytes.data(), incarnation.bytes.size(), created),
         .offset_from_id = static_cast<std::uint64_t>(offset) - batch.id(batch.slots().find(0)).counter(),
         .beneath = publication.topic.substr(topic.size()),
         .logged = publication.logged});
}

void Log::append(std::span<Log* const> logs, const Batch& batch) {
    if (logs.empty()) return;
    logs.front()->tx_.manager().outgoing().await(batch);
    const storage::Bitmap& slots = batch.slots();
    const bool has_gaps = slots.span() - slots.find(0) != batch.size();
    for (storage::Slot start = slots.find(0), stop = 0; start != storage::Bitmap::none;
         start = slots.find(stop)) {
        for (stop = has_gaps ? start : slots.span(); slots.has(stop);) ++stop;
        Batch run = batch.only(storage::Bitmap::range(start, stop));
        // The tasks of all these logs must know it for one message.
        run.descriptor.publication.logged = logs.back()->tx_.now();
        if (logs.size() > 1) logs.back()->stamp_origin(run, logs.back()->end());
        for (Log* log : logs) log->append_run(run);
    }
}

void Log::append_run(Batch& run) {
    // Times must not fall as offsets rise, even if the clock does, or a search by time would go wrong.
    if (!stamp_) {
        const auto newest = batch_at(end() - 1);
        stamp_ = std::max(tx_.now(), newest ? newest->descriptor.publication.logged : Time{});
    }
    run.descriptor.publication.logged = *stamp_;
    tx_.store().append(lane_, run, storage::Order::arrival);
    added_bytes_ += batch_cost(run);
}

/// How many messages of the oldest batch are past the limits, in a log of `size` bytes.
std::int64_t Log::due_to_go(const Batch& oldest, std::int64_t size) const {
    const auto count = static_cast<std::int64_t>(oldest.size());
    if (oldest.descriptor.publication.logged < valid_from()) return count;
    const std::int64_t kibibytes = topic_.number("LOGSIZE");
    const std::int64_t excess = kibibytes < 0 ? 0 : size - kibibytes * 1024;
    return excess <= 0 ? 0 : std::min(count, (excess - 1) / message_cost(oldest) + 1);
}

bool Log::settle() {
    std::vector<Task> tasks = tasks_reading(tx_, topic_.name);
    std::int64_t held_from = end();
    for (const Task& task : tasks)
        if (!task.stopped) held_from = std::min(held_from, task.offset);
    if (added_bytes_ > 0 && held_from < end()) tx_.note_outgoing(lane_);

    const std::int64_t before = bytes();
    const std::int64_t least = before - added_bytes_ - trim_step_bytes;
    std::int64_t size = before;
    for (storage::Cursor cursor{lane_}; size > least;) {
        const auto oldest = tx_.store().next(cursor);
        const std::int64_t count =
            oldest ? std::min(due_to_go(*oldest, size), held_from - first_offset_of(*oldest)) : 0;
        if (count <= 0) break;
        const Batch going = oldest->first(static_cast<std::size_t>(count));
        for (Task& task : tasks) overtake(task, going, tx_.manager_name());
        tx_.store().remove(going);
        const bool whole = going.size() == oldest->size();
        size -= whole ? batch_cost(going) : count * message_cost(going);
        if (!whole) break;
    }
    if (size != before)
        for (const Task& task : tasks)
            if (task.stopped) save_task(tx_, task);
    if (std::exchange(added_bytes_, 0) > 0 || size != before) {
        if (first() == end()) {
            tx_.erase<LogSize>(topic_.name);
        } else {
            tx_.save(topic_.name, LogSize{size});
        }
    }
    return size > least;
}

std::int64_t offset_reached(const Scan& scan, std::int64_t end) {
    const std::vector<storage::Cursor> place = scan.place();
    return place.empty() ? end : std::max(place.front().floor, storage::arrival_of(place.front().position));
}

Object require_logged_topic(Transaction& tx, std::string_view topic) {
    const auto found =
        find_object(tx, ObjectClass::topic, topic_named_by(tx, topic).value_or(std::string{topic}));
    if (found && Log::is_kept_for(*found)) return *found;
    std::vector<std::string> strings;
    for (const Object& other : list_objects(tx, ObjectClass::topic))
        if (Log::is_kept_for(other)) strings.emplace_back(other.text("TOPICSTR"));
    const auto meant = nearest(topic, strings);
    std::string cure = "Define a topic of your own, with DEFINE TOPIC.";
    if (meant) {
        cure = fmt::format("Did you mean {}?", printable(*meant));
    } else if (!found) {
        std::string name = to_upper(topic.substr(0, longest_name));
        std::ranges::replace_if(
            name,
            [](char letter) {
                return letter == '/' || !is_valid_name({&letter, 1});
            },
            '.');
        cure = "To define it: " +
               mqsc_line(tx.manager_name(),
                         fmt::format("DEFINE TOPIC({}) TOPICSTR({})", mqsc_quoted(name), mqsc_quoted(topic)));
    }
    throw Error{Reason::unknown_object_name,
                found ? fmt::format("topic {} keeps no log, as it is a SYSTEM topic", found->name)
                      : fmt::format("topic '{}' is not defined on {}, so it has no log", printable(topic),
                                    tx.manager_name()),
                std::move(cure)};
}

std::optional<Object> nearest_logged_topic(Transaction& tx, std::string_view topic) {
    const Lineage lineage{tx, topic};
    const auto found = std::ranges::find_if(lineage.topics(), Log::is_kept_for);
    return found == lineage.topics().end() ? std::nullopt : std::optional{*found};
}

void trim_log(Manager& manager, std::string_view topic_name) {
    for (bool done = manager.read_only(); !done;) {
        Transaction tx{manager};
        const auto topic = find_object(tx, ObjectClass::topic, topic_name);
        done = !topic || Log{tx, *topic}.settle();
        tx.commit();
    }
}

std::vector<std::string> filled_logs(Transaction& tx) {
    std::vector<std::string> names;
    for (storage::Record& record : tx.store().records(LogSize::record_kind))
        names.push_back(std::move(record.name));
    return names;
}

void forget_log(Transaction& tx, const Object& topic) {
    if (const auto tasks = tasks_reading(tx, topic.name); !tasks.empty())
        throw Error{
            Reason::object_in_use,
            fmt::format("task {} reads the log of topic {}", tasks.front().definition.name, topic.name),
            "Stop and delete the task first, with qmtask."};
    tx.store().erase(Log::lane_of(topic.name));
    tx.erase<LogSize>(topic.name);
}

}  // namespace qm
