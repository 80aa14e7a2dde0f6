#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "libqm/base/text.h"
#include "libqm/objects/attribute.h"
#include "libqm/objects/types.h"
#include "tools/common/output.h"
#include "tools/common/table.h"
#include "tools/qmstat/views.h"

namespace qm::cli {
namespace {

constexpr auto right = Table::Align::right;
using Row = std::vector<Table::Cell>;

struct Section {
    std::vector<Table::Column> columns;
    std::vector<Row> rows;
};

/// Turns counters into rates, by what they were in the overviews before.
class Rates {
public:
    explicit Rates(const Overviews* earlier) {
        for (const Overview& view : earlier != nullptr ? *earlier : Overviews{}) {
            for (const QueueOverview& queue : view.queues) {
                before_[{view.manager, "in", queue.name}] = {view.taken, queue.in};
                before_[{view.manager, "out", queue.name}] = {view.taken, queue.out};
            }
            for (const ChannelStatus& channel : view.channels)
                before_[{view.manager, channel.channel, channel.peer}] = {view.taken, channel.messages};
        }
    }

    /// Empty where there is nothing to compare with.
    [[nodiscard]] std::string of(const Overview& view, const std::string& counter, const std::string& name,
                                 std::uint64_t now) const {
        const auto found = before_.find({view.manager, counter, name});
        if (found == before_.end()) return {};
        const auto [time, then] = found->second;
        if (now < then || view.taken <= time) return {};
        const double rate =
            static_cast<double>(now - then) / std::chrono::duration<double>{view.taken - time}.count();
        return fmt::format("{:.{}f}", rate, rate > 0 && rate < 10 ? 1 : 0);
    }

private:
    std::map<std::tuple<std::string, std::string, std::string>, std::pair<Time, std::uint64_t>> before_;
};

std::string age_text(const Overview& view, Time time) {
    return time == Time{} ? "" : to_string(age_in(view, time));
}

Table::Cell fill_bar(const QueueOverview& queue) {
    constexpr std::size_t width = 10;
    const double fill = queue.fill();
    const auto marks = static_cast<std::size_t>(fill * width + 1e-9);
    return {fmt::format("[{:.<{}}] {:3.0f}%", std::string(marks, '#'), width, std::floor(fill * 100 + 1e-9)),
            fill >= 1                            ? Colour::red
            : fill >= QueueOverview::nearly_full ? Colour::yellow
                                                 : Colour::none};
}

Section manager_section(Overviews views) {
    Section section{{{"QMGR"}, {"STATE"}, {"MESSAGES", right}, {"DEAD LETTERS", right}, {"STORE", right}}};
    for (const Overview& view : views) {
        const Table::Cell state{std::string{to_string(view.state)},
                                view.state == Overview::State::running ? Colour::green : Colour::red};
        std::uint64_t messages = 0;
        for (const QueueOverview& queue : view.queues) messages += queue.depth;
        section.rows.push_back(
            view.state == Overview::State::unreadable
                ? Row{view.manager, state, "", "", ""}
                : Row{view.manager,
                      state,
                      std::to_string(messages),
                      {std::to_string(view.dead_letters), view.dead_letters > 0 ? Colour::red : Colour::none},
                      fmt::format("{} KiB", view.store_bytes / 1024)});
    }
    return section;
}

Section queue_section(Overviews views, const Rates& rates) {
    std::vector<std::pair<const Overview*, const QueueOverview*>> queues;
    for (const Overview& view : views)
        for (const QueueOverview& queue : view.queues) queues.emplace_back(&view, &queue);
    std::ranges::stable_sort(queues, std::greater{}, [](const auto& entry) { return entry.second->fill(); });
    Section section{{{"QMGR"},
                     {"QUEUE"},
                     {"DEPTH", right},
                     {"MAXDEPTH", right},
                     {"FILL"},
                     {"OLDEST", right},
                     {"IN/S", right, true},
                     {"OUT/S", right, true}}};
    for (const auto& [view, queue] : queues)
        section.rows.push_back({view->manager, queue->name, std::to_string(queue->depth),
                                std::to_string(queue->max_depth), fill_bar(*queue),
                                age_text(*view, queue->oldest), rates.of(*view, "in", queue->name, queue->in),
                                rates.of(*view, "out", queue->name, queue->out)});
    return section;
}

Section channel_section(Overviews views, const Rates& rates) {
    Section section{{{"QMGR"},
                     {"CHANNEL"},
                     {"TYPE"},
                     {"STATE"},
                     {"PEER"},
                     {"WAITING", right},
                     {"OLDEST", right},
                     {"MSG/S", right, true}}};
    for (const Overview& view : views)
        for (const ChannelStatus& channel : view.channels)
            section.rows.push_back(
                {view.manager,
                 channel.channel,
                 std::string{type_info(channel.type).word},
                 {std::string{to_string(channel.state)}, channel.trouble ? Colour::red : Colour::none},
                 channel.peer,
                 channel.transmission_queue.empty()
                     ? ""
                     : std::to_string(channel.backlog + channel.unacknowledged),
                 age_text(view, channel.oldest),
                 rates.of(view, channel.channel, channel.peer, channel.messages)});
    return section;
}

Section task_section(Overviews views) {
    Section section{
        {{"QMGR"}, {"TASK"}, {"STATE"}, {"SOURCE"}, {"TARGET"}, {"LAG", right}, {"MISSED", right, true}}};
    for (const Overview& view : views)
        for (const TaskStatus& task : view.tasks)
            section.rows.push_back(
                {view.manager,
                 task.name,
                 {std::string{to_string(task.state)}, task.problem ? Colour::red : Colour::none},
                 task.source_topic,
                 task.target_topic + "@" + task.target_unit,
                 std::to_string(task.lag),
                 {task.missed > 0 ? std::to_string(task.missed) : "", Colour::red}});
    return section;
}

Section relay_section(Overviews views) {
    Section section{
        {{"RELAY"}, {"SERVER"}, {"LAST SEEN", right}, {"FILES SENT", right}, {"RECEIVED", right}}};
    const Overview* view = view_with_relay(views);
    if (view == nullptr) return section;
    const auto& [state, report] = view->relay.value();
    section.rows.push_back({{std::string{to_string(state)},
                             report.trouble || state == RelayState::silent ? Colour::red : Colour::none},
                            report.server,
                            age_text(*view, report.time),
                            std::to_string(report.sent),
                            std::to_string(report.received)});
    return section;
}

std::vector<std::string> concern_lines(Overviews views, bool with_cures) {
    std::vector<std::string> lines;
    for (const Overview& view : views) {
        for (const Concern& concern : view.concerns) {
            lines.push_back(
                painted(printable(fmt::format("! {}: {}", view.manager, concern.text)), Colour::red));
            if (!with_cures) continue;
            for (const std::string& line : split(concern.cure, '\n'))
                lines.push_back("    " + printable(line));
        }
    }
    return lines;
}

/// The most rows that each part may have, so that all fit.
std::size_t rows_that_fit(const std::vector<std::size_t>& sizes, std::size_t max_lines) {
    constexpr std::size_t lines_around_rows = 2;
    const auto lines_with = [&](std::size_t rows) {
        std::size_t lines = 0;
        for (const std::size_t size : sizes)
            if (size > 0) lines += std::min(size, rows + 1) + lines_around_rows;
        return lines;
    };
    std::size_t rows = std::min(std::ranges::max(sizes), max_lines);
    while (rows > 1 && lines_with(rows) > max_lines) --rows;
    return rows;
}

/// Calls `print` with the number of rows to show, and says how many that leaves out.
void print_cut(std::size_t size, std::size_t max_rows, const auto& print) {
    const std::size_t shown = size <= max_rows + 1 ? size : max_rows;
    print(shown);
    if (shown < size) println("... and {} more", size - shown);
}

}  // namespace

void print_tables(Overviews views, const Overviews* earlier, std::size_t max_lines) {
    const Rates rates{earlier};
    const std::vector<std::string> concerns = concern_lines(views, max_lines == SIZE_MAX);
    std::vector sections{manager_section(views), queue_section(views, rates), channel_section(views, rates),
                         task_section(views), relay_section(views)};
    std::vector sizes{concerns.size()};
    for (const Section& section : sections) sizes.push_back(section.rows.size());
    const std::size_t max_rows = rows_that_fit(sizes, max_lines);

    print_cut(concerns.size(), max_rows, [&](std::size_t shown) {
        for (const std::string& line : std::span{concerns}.first(shown)) println("{}", line);
    });
    bool needs_gap = !concerns.empty();
    for (Section& section : sections) {
        if (section.rows.empty()) continue;
        if (std::exchange(needs_gap, true)) write("\n");
        print_cut(section.rows.size(), max_rows, [&](std::size_t shown) {
            Table table{section.columns};
            for (Row& row : std::span{section.rows}.first(shown)) table.add(std::move(row));
            table.print();
        });
    }
}

}  // namespace qm::cli
