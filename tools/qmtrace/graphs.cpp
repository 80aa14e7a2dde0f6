// A topology as a drawing. Nodes are numbered, so names appear only in labels, where they are escaped.

#include <map>

#include "libqm/base/text.h"
#include "tools/common/output.h"
#include "tools/qmtrace/views.h"

namespace qm::cli {
namespace {

/// A drawing in no language yet. A label may have several lines.
struct Drawing {
    struct Node {
        std::string label;
        bool cluster = false;
    };
    struct Edge {
        std::size_t from = 0;
        std::size_t to = 0;
        std::string label;
        bool membership = false;
        bool troubled = false;
    };

    std::vector<Node> nodes;
    std::vector<Edge> edges;
};

std::string channel_label(const ChannelStatus& status) {
    std::string label = fmt::format("{}\n{}", status.channel, to_string(status.state));
    if (status.backlog > 0) label += fmt::format(", {} waiting", status.backlog);
    if (status.unacknowledged > 0) label += fmt::format(", {} in flight", status.unacknowledged);
    return label;
}

Drawing draw(const Topology& topology) {
    Drawing drawing;
    std::map<std::string, std::size_t> managers;
    std::map<std::string, std::size_t> clusters;
    for (const Topology::Node& node : topology.managers) {
        managers[node.name] = drawing.nodes.size();
        drawing.nodes.push_back(
            {printable(node.name) + (node.condition.empty() ? "" : "\n" + node.condition)});
    }
    for (const Topology::Membership& member : topology.memberships) {
        if (clusters.try_emplace(member.cluster, drawing.nodes.size()).second)
            drawing.nodes.push_back({"cluster " + member.cluster, true});
        drawing.edges.push_back({managers.at(member.manager), clusters.at(member.cluster),
                                 fmt::format("{}{}", member.repository ? "full repository" : "member",
                                             member.suspended ? ", suspended" : ""),
                                 true});
    }
    for (const Topology::Link& link : topology.links) {
        const ChannelStatus& status = link.status;
        const bool troubled = status.state > ChannelState::running ||
                              (status.state == ChannelState::inactive && status.backlog > 0);
        drawing.edges.push_back(
            {managers.at(link.from), managers.at(link.to), channel_label(status), false, troubled});
    }
    return drawing;
}

std::string dot_label(std::string_view label) {
    std::string quoted;
    for (const char c : label) {
        if (c == '"' || c == '\\' || c == '\n') quoted += '\\';
        quoted += c == '&' ? "&amp;" : std::string(1, c == '\n' ? 'n' : c);
    }
    return '"' + quoted + '"';
}

std::string mermaid_label(std::string_view label) {
    constexpr std::string_view special = "\"#&<>`|%\\$";
    std::string quoted;
    for (const char c : label) {
        if (c == '\n') {
            quoted += "<br>";
        } else {
            quoted +=
                special.find(c) == std::string_view::npos ? std::string(1, c) : fmt::format("#{};", int{c});
        }
    }
    return '"' + quoted + '"';
}

}  // namespace

void print_dot(const Topology& topology) {
    const Drawing drawing = draw(topology);
    write("digraph qmkit {\n  rankdir=LR;\n");
    for (std::size_t index = 0; const Drawing::Node& node : drawing.nodes)
        println("  n{} [label={}, shape={}];", index++, dot_label(node.label),
                node.cluster ? "ellipse" : "box");
    for (const Drawing::Edge& edge : drawing.edges)
        println("  n{} -> n{} [label={}{}{}];", edge.from, edge.to, dot_label(edge.label),
                edge.membership ? ", style=dashed, arrowhead=none" : "", edge.troubled ? ", color=red" : "");
    write("}\n");
}

void print_mermaid(const Topology& topology) {
    const Drawing drawing = draw(topology);
    write("flowchart LR\n");
    for (std::size_t index = 0; const Drawing::Node& node : drawing.nodes)
        println("  n{}{}{}{}", index++, node.cluster ? "([" : "[", mermaid_label(node.label),
                node.cluster ? "])" : "]");
    for (std::size_t index = 0; index < drawing.edges.size(); ++index) {
        const Drawing::Edge& edge = drawing.edges[index];
        println("  n{} {}|{}| n{}", edge.from, edge.membership ? "-.-" : "-->", mermaid_label(edge.label),
                edge.to);
        if (edge.troubled) println("  linkStyle {} stroke:red", index);
    }
}

}  // namespace qm::cli
