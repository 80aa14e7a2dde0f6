#include "libqm/base/text.h"
#include "libqm/predict/route_trace.h"
#include "tools/common/output.h"
#include "tools/common/server_command.h"

namespace qm::cli {
namespace {

/// One manager on the way that the next message takes.
struct RouteHop {
    std::string manager;
    std::string opened;
    /// The queue that would hold the message there, if that is known, and the channel that would take it on.
    std::string queue;
    std::string channel;
};

struct NextRoute {
    std::vector<RouteHop> hops;
    TraceEvent end;
};

NextRoute next_route(const std::vector<TraceEvent>& events) {
    using enum TraceEvent::Kind;
    NextRoute route;
    for (const TraceEvent& event : events) {
        if (!event.next) continue;
        // A cluster queue's local instance is opened a second time.
        if (event.kind == open && (route.hops.empty() || !route.hops.back().channel.empty()))
            route.hops.push_back({event.manager, event.object});
        RouteHop& hop = route.hops.back();
        if (event.kind == channel) hop = {hop.manager, hop.opened, event.transmission_queue, event.object};
        if (!event.ends()) continue;
        if (event.kind == stalls && event.manager != hop.manager) route.hops.pop_back();
        if (event.kind != unverified)
            route.hops.back() = {event.manager, route.hops.back().opened, event.object};
        route.end = event;
        break;
    }
    return route;
}

void print_operation(std::string_view type, const RouteHop& hop,
                     std::initializer_list<std::pair<std::string_view, std::string_view>> fields) {
    println("\n Operation:\n  OperationType: {}\n  QMgrName: '{:48}'", type, hop.manager);
    for (const auto& [name, value] : fields)
        println("  {}: '{:{}}'", name, printable(value), name == "ChannelName" ? 20 : 48);
}

void print_outline(const std::vector<RouteHop>& hops) {
    const auto start_activity = [] { println("{:-<80}\nActivity:", ""); };
    const RouteHop* before = nullptr;
    for (const RouteHop& hop : hops) {
        start_activity();
        if (before != nullptr)
            print_operation("Receive", hop,
                            {{"RemoteQMgrName", before->manager}, {"ChannelName", before->channel}});
        print_operation("Put", hop, {{"QName", hop.opened}, {"ResolvedQName", hop.queue}});
        before = &hop;
        if (hop.channel.empty()) continue;
        start_activity();
        print_operation("Get", hop, {{"QName", hop.queue}});
        print_operation("Send", hop, {{"ChannelName", hop.channel}, {"XmitQName", hop.queue}});
    }
    println("{:-<80}", "");
}

}  // namespace
}  // namespace qm::cli

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;
    constexpr int not_as_expected = 10;

    Address target;
    std::string view = "summary";
    std::string deliver;
    std::vector<std::string> further_words;
    ServerCommand command{"dspmqrte", "show the route to a queue", ServerCommand::Naming::option};
    command
        .describe(
            "Shows the queues through which the next message would pass. The route is predicted, as by "
            "qmtrace, so no message is sent and there is nothing to wait for.")
        .example("Show the way to a queue on another manager", "dspmqrte -m QM1 -q ORDERS -qm QM2")
        .exits(not_as_expected,
               "The message would stall or be dead-lettered, or its route leaves this host.");
    command.option("-q", "QUEUE", target.queue, "The queue.").required().completes(Completion::queue);
    command.option("-qm", "QMGR", target.manager, "Its manager.").completes(Completion::manager);
    command.option("-v", "VIEW", view, "A line for each queue, each operation as well, or nothing.")
        .one_of({"summary", "outline", "all", "none"});
    command.group(no_effect_heading);
    command.option("WORD", "", further_words, "Further words after -v outline or -ro.");
    command.option("-d", "yes|no", deliver, "Whether to deliver the trace message.").one_of({"yes", "no"});
    command.ignore_flag("-ac,-ar,-c,-o", "How to connect, open the queue and collect the route.");
    command.ignore_option("-f,-l,-p,-ro,-rq,-rqm,-s,-t,-w,-xp,-xs", "VALUE",
                          "The trace message's descriptor, its reports and the wait for them.");

    command.serve(Manager::Need::running, [&](Manager& manager) {
        println("AMQ8653I: DSPMQRTE command started with options '{}'.",
                printable(fmt::to_string(fmt::join(argv + 1, argv + argc, " "))));
        if (deliver == "yes") warn("-d yes has no effect: no message is sent");
        const auto [hops, end] = next_route(trace_route(manager, target));
        if (end.kind == TraceEvent::Kind::refused) throw Error{*end.cause};
        println("AMQ8659I: DSPMQRTE command successfully put a message on queue '{}', queue manager '{}'.",
                hops.front().queue, manager.name());
        println("AMQ8674I: DSPMQRTE command is now waiting for information to display.");
        if (view == "outline" || view == "all") print_outline(hops);
        for (const RouteHop& hop : hops)
            if (view == "summary" && !hop.queue.empty())
                println("AMQ8666I: Queue '{}' on queue manager '{}'.", hop.queue, hop.manager);
        println("AMQ8652I: DSPMQRTE command has finished.");
        if (end.kind == TraceEvent::Kind::delivered) return;
        warn(end.text);
        if (end.cause) report(*end.cause);
        command.end_with(not_as_expected);
    });
    return command.run(argc, argv);
}
