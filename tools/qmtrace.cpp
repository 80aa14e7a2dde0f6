#include <algorithm>

#include "libqm/base/text.h"
#include "libqm/queues/message.h"
#include "tools/common/manager_option.h"
#include "tools/common/output.h"
#include "tools/common/values.h"
#include "tools/qmtrace/views.h"

using namespace qm;
using namespace qm::cli;

namespace {

class Trace {
public:
    explicit Trace(Command& command);
    int run();

private:
    int trace_queue();
    int find_ids();
    /// The manager named, or else all of the home.
    [[nodiscard]] std::vector<std::string> scope(const Home& home) const;

    std::string queue_, graph_, size_ = "0";
    std::vector<MessageId> ids_;
    bool json_ = false, strict_ = false;
    ManagerOption manager_;
};

Trace::Trace(Command& command) {
    auto& queue = command.option("QUEUE", "QUEUE[@QMGR]", queue_, "The queue whose route to explain")
                      .completes(Completion::queue);
    manager_.add_with_argument_to(command);
    auto& id = command.option(
        "--id", "HEX", [this](const std::string& text) { ids_.push_back(parse_id(text)); },
        "Find where this message is now; may be repeated");
    auto& graph = command.option("--graph", "dot|mermaid", graph_, "Draw the managers, channels and clusters")
                      .one_of({"dot", "mermaid"});
    exclusive({&queue, &id, &graph});
    command.option("--size", "BYTES", size_, "Trace a message of this length (default 0)")
        .excludes(id)
        .excludes(graph);
    command.flag("--strict", strict_, "Exit 3 on a warning, or on a hop that cannot be checked")
        .excludes(id)
        .excludes(graph);
    command.flag("--json", json_, "One JSON object for each line").excludes(graph);
}

std::vector<std::string> Trace::scope(const Home& home) const {
    if (manager_.name().empty()) return home.managers();
    return {manager_.open(Manager::Need::any_state).name()};
}

int Trace::trace_queue() {
    const Address address = parse_address(queue_);
    const auto size = static_cast<std::size_t>(parse_number("--size", size_, 0, longest_body));
    Manager manager = manager_.open();
    const std::vector<TraceEvent> events = trace_route(manager, address, size);
    json_ ? print_trace_json(events) : print_trace(events);
    if (const auto broken = std::ranges::find_if(events, &TraceEvent::breaks); broken != events.end())
        return status(std::max(broken->cause->exit(), Exit::refused));
    const bool doubtful = std::ranges::any_of(events, [](const TraceEvent& event) {
        return event.kind == TraceEvent::Kind::warning || event.kind == TraceEvent::Kind::unverified;
    });
    return status(strict_ && doubtful ? Exit::partly_done : Exit::done);
}

int Trace::find_ids() {
    const Home home = Home::from_environment();
    const Search search = find_messages(home, scope(home), ids_);
    for (const Sighting& sighting : search.sightings)
        json_ ? print_sighting_json(sighting) : print_sighting(sighting);
    flush();
    for (const Error& gap : search.gaps) warn("not searched: " + gap.summary());
    for (const MessageId& id : ids_)
        if (std::ranges::count(search.sightings, id, &Sighting::id) == 0)
            throw Error{Reason::no_msg_available,
                        fmt::format("message {} is on no queue that was searched", to_hex(id)),
                        "It has been got, has expired, or has gone to another host."};
    return status(Exit::done);
}

int Trace::run() {
    if (!queue_.empty()) return trace_queue();
    if (!ids_.empty()) return find_ids();
    if (graph_.empty()) throw Error{Exit::usage, "nothing to trace", "Give a QUEUE, --id or --graph."};
    const Home home = Home::from_environment();
    const Topology topology = survey_topology(home, scope(home));
    graph_ == "dot" ? print_dot(topology) : print_mermaid(topology);
    return status(Exit::done);
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"qmtrace", "explain where a message would go, or find where one is"};
    command
        .describe(
            "Follows a put through aliases, remote queues, channels and clusters to its final queue, as far "
            "as "
            "the managers can be read. It shows which cluster instances may be chosen and what ruled out the "
            "others, and where a message would stall or be dead-lettered, with the cure. It sends nothing, "
            "and does not move the round robin.\n\n"
            "--id and --graph cover every manager of QM_HOME, unless -m names one.")
        .example("Check a route in CI", "qmtrace ORDERS GATEWAY")
        .example("Find a message", "qmtrace --id \"$(qmput ORDERS GATEWAY --body test --print-ids)\"")
        .example("Draw the network", "qmtrace --graph dot | dot -Tsvg >network.svg")
        .exits(0, "Every way ends at a queue, or at a manager on another host")
        .exits(1, "--id: a message was not found")
        .exits(3, "--strict: there was a warning, or a hop that could not be checked")
        .exits(65,
               "The route is broken. The status is 69 if an object is unknown, and 75 if it may mend itself");
    Trace trace{command};
    return command.action([&] { return trace.run(); }).run(argc, argv);
}
