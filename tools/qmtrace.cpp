#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "libqm/base/option_values.h"
#include "libqm/base/text.h"
#include "libqm/queues/message.h"
#include "tools/common/json.h"
#include "tools/common/manager_option.h"
#include "tools/common/output.h"
#include "tools/common/selection_options.h"
#include "tools/common/table.h"
#include "tools/qmtrace/views.h"

using namespace qm;
using namespace qm::cli;

namespace {

class Trace {
public:
    explicit Trace(Command& command);
    int run();

private:
    /// By manager, queue and state.
    using Counts = std::map<std::tuple<std::string, std::string, std::string>, std::uint64_t>;

    int trace_queue();
    int find(const Selection& selection);
    void print_counts(const Counts& counts) const;
    /// The manager named, or else all of the home.
    [[nodiscard]] std::vector<std::string> scope(const Home& home) const;

    std::string queue_, graph_, size_ = "0";
    SelectionOptions selection_;
    bool json_ = false, strict_ = false, count_ = false;
    ManagerOption manager_;
};

Trace::Trace(Command& command) {
    command.option("QUEUE", "QUEUE[@QMGR]", queue_, "The queue whose route to explain")
        .completes(Completion::queue);
    manager_.add_with_argument_to(command);
    auto& graph = command.option("--graph", "dot|mermaid", graph_, "Draw the managers, channels and clusters")
                      .one_of({"dot", "mermaid"});
    auto& count = command.flag("--count", count_, "With a selection: only how many are in each place");
    count.excludes(graph);
    command.option("--size", "BYTES", size_, "Trace a message of this length (default 0)").excludes(graph);
    command.flag("--strict", strict_, "Exit 3 on a warning, or on a hop that cannot be checked")
        .excludes(graph);
    command.flag("--json", json_, "One JSON object for each line").excludes(graph);
    selection_.add_to(command, SelectionOptions::Use::changing);
    selection_.add_all_to(command, "Every message");
}

std::vector<std::string> Trace::scope(const Home& home) const {
    // Where no route is traced, the only argument is the manager.
    if (!queue_.empty() && !manager_.name().empty())
        throw Error{Exit::usage, "a QUEUE cannot be used with a selection or --graph"};
    if (!queue_.empty()) return {Manager{home, queue_, Manager::Need::any_state}.name()};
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

void Trace::print_counts(const Counts& counts) const {
    Table table{{{"COUNT", Table::Align::right}, {"QMGR"}, {"QUEUE"}, {"STATE"}}};
    for (const auto& [place, count] : counts) {
        const auto& [manager, queue, state] = place;
        json_ ? JsonLine{}
                    .number("count", count)
                    .text("qmgr", manager)
                    .text("queue", queue)
                    .text("state", state)
                    .print()
              : table.add({std::to_string(count), manager, queue, state});
    }
    table.print();
}

int Trace::find(const Selection& selection) {
    const Home home = Home::from_environment();
    IdChecklist ids{selection};
    Counts counts;
    bool any = false;
    Search search{.managers = scope(home), .selection = selection, .with_stories = !count_};
    search.found = [&](const Sighting& sighting, const Story& story) {
        any = true;
        ids.tick(sighting.id);
        if (!count_) return (json_ ? print_sighting_json : print_sighting)(sighting, story);
        ++counts[{sighting.manager, sighting.queue, std::string{to_string(sighting.state)}}];
    };
    search.gone = [&](const MessageId& id, const Story& story) {
        if (!count_) return (json_ ? print_gone_json : print_gone)(id, story);
        const StoryEvent& last = story.back();
        ++counts[{last.place.manager, last.place.queue, "gone after " + last.action}];
    };
    std::set<std::string> gaps;
    for (const Error& gap : find_messages(home, search)) gaps.insert(gap.summary());
    print_counts(counts);
    flush();
    for (const std::string& gap : gaps) warn("not searched: " + gap);
    ids.require_all("any queue that was searched");
    if (!any)
        throw Error{Reason::no_msg_available, "no selected message is on any queue that was searched",
                    "One that has left can be traced by its id: qmadmin audit --ids lists those that "
                    "operators moved."};
    return status(Exit::done);
}

int Trace::run() {
    const Selection selection = selection_.selection();
    const bool selects = selection.filters() || selection.limit || selection_.all();
    if (selects && (!graph_.empty() || strict_ || size_ != "0"))
        throw Error{Exit::usage, "a selection cannot be used with --graph, --size or --strict"};
    if (selects) return find(selection);
    if (count_) throw Error{Exit::usage, "--count needs a selection, or --all"};
    if (!queue_.empty() && graph_.empty()) return trace_queue();
    if (graph_.empty())
        throw Error{Exit::usage, "nothing to trace", "Give a QUEUE, a selection such as --id, or --graph."};
    const Home home = Home::from_environment();
    const Topology topology = survey_topology(home, scope(home));
    graph_ == "dot" ? print_dot(topology) : print_mermaid(topology);
    return status(Exit::done);
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"qmtrace", "explain where a message would go, or find messages and tell their story"};
    command
        .describe(
            "Follows a put through aliases, remote queues, channels and clusters to its final queue, as far "
            "as the managers can be read. It shows which cluster instances may be chosen and what ruled out "
            "the others, and where a message would stall or be dead-lettered, with the cure. It sends "
            "nothing, and does not move the round robin.\n\n"
            "With a selection, it finds the messages on any queue, and shows when each was put and failed, "
            "and who retried, edited, rerouted or discarded it. Given only ids, it also tells of messages "
            "that have gone.\n\n"
            "A selection and --graph cover every manager of QM_HOME, unless -m names one.")
        .example("Check a route in CI", "qmtrace ORDERS GATEWAY")
        .example("Find a message", "qmtrace --id \"$(qmput ORDERS GATEWAY --body test --print-ids)\"")
        .example("See where the parts of a batch are", "qmtrace --property batch=42 --count")
        .example("Draw the network", "qmtrace --graph dot | dot -Tsvg >network.svg")
        .exits(0, "Every way ends at a queue, or at a manager on another host")
        .exits(1, "A selected message is on no queue")
        .exits(3, "--strict: there was a warning, or a hop that could not be checked")
        .exits(65,
               "The route is broken. The status is 69 if an object is unknown, and 75 if it may mend itself");
    Trace trace{command};
    return command.action([&] { return trace.run(); }).run(argc, argv);
}
