#include "libqm/topics/log_reader.h"

#include <fmt/format.h>

#include "libqm/base/text.h"
#include "libqm/channels/arrivals.h"
#include "libqm/channels/connection.h"
#include "libqm/delivery/log.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/topic_string.h"
#include "libqm/queues/batches.h"
#include "libqm/routing/lineage.h"
#include "storage/system.h"

namespace qm {

struct LogReader::State {
    Chunk read() {
        Snapshot tx{manager};
        const Log log{tx, require_object(tx, ObjectClass::topic, topic_name)};
        if (scan.done()) {
            scan.extend(tx, {Log::lane_of(topic_name)});
            end = log.end();
        }
        const std::int64_t first = std::min(log.first(), end);
        Chunk chunk = scan.read(tx, reading.bodies == Bodies::wanted);
        tx.commit();
        if (offset < first && reading.on_gap) reading.on_gap(offset, first - 1);
        offset = offset_reached(scan, end);
        chunk.batches().from_log = true;
        return chunk;
    }

    Manager& manager;
    std::string topic_name;
    LogReading reading;
    Scan scan;
    /// The next offset to read, and the one at which the present pass ends.
    std::int64_t offset;
    std::int64_t end;
    Arrivals arrivals{manager};
};

LogReader::LogReader(Manager& manager, std::string_view topic, LogReading reading) {
    check_topic_string(topic);
    std::optional<TopicFilter> filter{{std::string{topic}}};
    const std::string stem = filter->root();
    if (stem == topic) filter.reset();
    Snapshot finding = Connection{manager}.read();
    const auto above = nearest_logged_topic(finding, stem);
    if (filter && !above)
        throw Error{Reason::unknown_object_name,
                    fmt::format("no one topic's log holds all of '{}'", printable(topic)),
                    "Start it with the string of a topic that is defined, and put the wildcards below that."};
    const Object logged = above ? *above : require_logged_topic(finding, stem);
    const std::string root{above ? std::string_view{stem} : logged.text("TOPICSTR")};
    require_rights(finding, {Lineage{finding, root}.need(finding, Authority::sub)});
    finding.commit();
    trim_log(manager, logged.name);

    Selection selection = std::move(reading.selection);
    selection.descriptor_test = [root, filter,
                                 other = std::move(selection.descriptor_test)](const Descriptor& descriptor) {
        return is_within(descriptor.publication.topic, root) &&
               (!filter || filter->matches(descriptor.publication.topic)) &&
               !descriptor.expired(storage::system().now()) && (!other || other(descriptor));
    };
    Snapshot tx{manager};
    const Log log{tx, logged};
    const std::int64_t offset = log.offset_of(reading.start);
    state_ = std::make_unique<State>(State{manager, logged.name, std::move(reading),
                                           log.scan(offset, std::move(selection)), offset, log.end()});
    state_->arrivals.only_for(Log::lane_of(logged.name).queue);
    state_->arrivals.begin(Duration::max());
}

LogReader::~LogReader() = default;

Chunk LogReader::next() {
    State& log = *state_;
    Chunk chunk;
    while (chunk.empty() && !log.scan.exhausted() &&
           (!log.scan.done() || (log.reading.follow && log.arrivals.wait())))
        chunk = log.read();
    return chunk;
}

}  // namespace qm
