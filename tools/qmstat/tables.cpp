#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "libqm/base/text.h"
#include "tools/common/channel_table.h"
#include "tools/common/output.h"
#include "tools/common/table.h"
#include "tools/qmstat/views.h"

namespace qm::cli {
namespace {

constexpr auto right = Table::Align::right;
constexpr auto spare = Table::Fit::spare;
constexpr auto whole = Table::Fit::whole;
using Row = std::vector<Table::Cell>;

struct Section {
    std::string_view noun;
    std::vector<Table::Column> columns;
    std::vector<Row> rows;
};

/// Turns counters into rates, by what they were in the overviews before.
class Rates {
public:
    explicit Rates(Overviews earlier) {
        for (const Overview& view : earlier) {
            for (const QueueOverview& queue : view.queues) {
                before_[{view.manager, "in", queue.name}] = {view.taken, queue.in};
                before_[{view.manager, "out", queue.name}] = {view.taken, queue.out};
            }
            for (const ChannelStatus& channel : view.channels)
                before_[{view.manager, channel.channel, channel.peer}] = {view.taken, channel.messages};
        }
    }

    [[nodiscard]] bool known() const { return !before_.empty(); }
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
                                                 : Colour::none,
            fmt::format("{:3.0f}%", std::floor(fill * 100 + 1e-9))};
}

Section manager_section(Overviews views) {
    Section section{"manager",
                    {{"QMGR"}, {"STATE"}, {"MESSAGES", right}, {"DEAD LETTERS", right}, {"STORE", right}}};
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
    // Where there is no room for both, rates say more than times.
    const Table::Fit times = rates.known() ? spare : whole;
    Section section{"queue",
                    {{"QMGR"},
                     {"QUEUE"},
                     {"DEPTH", right},
                     {"MAXDEPTH", right, false, spare},
                     {.heading = "FILL", .fit = whole},
                     {"OLDEST", right},
                     {"CONSUMERS", right, false, whole, "CONS"},
                     {"LAST PUT", right, false, times, "PUT"},
                     {"LAST GET", right, false, times, "GET"},
                     {"EXPIRED", right, true, whole, "EXP"},
                     {"IN/S", right, true},
                     {"OUT/S", right, true}}};
    for (const auto& [view, queue] : queues)
        section.rows.push_back(
            {view->manager, queue->name, std::to_string(queue->depth), std::to_string(queue->max_depth),
             fill_bar(*queue), age_text(*view, queue->oldest), std::to_string(queue->consumers),
             age_text(*view, queue->last_put), age_text(*view, queue->last_get),
             queue->expired > 0 ? std::to_string(queue->expired) : "",
             rates.of(*view, "in", queue->name, queue->in), rates.of(*view, "out", queue->name, queue->out)});
    return section;
}

Section channel_section(Overviews views, const Rates& rates) {
    Section section{"channel", channel_columns(true)};
    section.columns.push_back({"MSG/S", right, true});
    for (const bool stalled : {true, false})
        for (const Overview& view : views)
            for (const ChannelStatus& channel : view.channels) {
                if (channel.has_stalled() != stalled) continue;
                Row& row = section.rows.emplace_back(channel_row(view.manager, channel, true));
                row.emplace_back(rates.of(view, channel.channel, channel.peer, channel.messages));
            }
    return section;
}

Section task_section(Overviews views) {
    Section section{
        "task",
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
        "relay", {{"RELAY"}, {"SERVER"}, {"LAST SEEN", right}, {"FILES SENT", right}, {"RECEIVED", right}}};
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

std::vector<Section> sections_of(Overviews views, Overviews earlier) {
    const Rates rates{earlier};
    std::vector sections{manager_section(views), queue_section(views, rates), channel_section(views, rates),
                         task_section(views), relay_section(views)};
    std::erase_if(sections, [](const Section& section) { return section.rows.empty(); });
    return sections;
}

void print_section(Section& section, std::size_t rows) {
    Table table{section.columns};
    for (Row& row : std::span{section.rows}.first(rows)) table.add(std::move(row));
    table.print();
}

std::string concern_line(const Overview& view, const Concern& concern) {
    return printable(fmt::format("! {}: {}", view.manager, concern.text));
}

/// A line for each trouble, and how many of them, at the front, are about channels. If those alone would
/// overflow, their names share lines.
std::pair<std::vector<std::string>, std::size_t> screen_concerns(Overviews views, ScreenSize room) {
    std::vector<std::string> lines, others, packed;
    for (const Overview& view : views) {
        for (const Concern& concern : view.concerns) {
            (concern.kind == "channel" ? lines : others).push_back(concern_line(view, concern));
            if (concern.kind != "channel") continue;
            const std::string name = fmt::format(" {}:{}", view.manager, concern.object);
            if (packed.empty() || packed.back().size() + name.size() > room.columns)
                packed.emplace_back("! stalled");
            packed.back() += name;
        }
    }
    if (lines.size() > room.rows) lines = std::move(packed);
    const std::size_t about_channels = lines.size();
    lines.insert(lines.end(), others.begin(), others.end());
    return {std::move(lines), about_channels};
}

/// How many rows of each section fit in the lines. They take one each in turn.
std::vector<std::size_t> share_out(const std::vector<Section>& sections, std::size_t lines) {
    constexpr std::size_t gap_and_heading = 2;
    std::vector<std::size_t> rows(sections.size());
    for (std::size_t before = SIZE_MAX; std::exchange(before, lines) != lines;)
        for (std::size_t i = 0; i < sections.size(); ++i) {
            const std::size_t cost = 1 + (rows[i] == 0 ? gap_and_heading : 0);
            if (rows[i] == sections[i].rows.size() || cost > lines) continue;
            ++rows[i];
            lines -= cost;
        }
    return rows;
}

}  // namespace

bool print_concerns(Overviews views) {
    bool any = false;
    for (const Overview& view : views) {
        for (const Concern& concern : view.concerns) {
            any = true;
            std::string_view indent;
            for (const std::string& line : screen_lines(concern_line(view, concern), 2))
                println("{}{}", std::exchange(indent, "  "), painted(line, Colour::red));
            for (const std::string& line : screen_lines(concern.cure, 4)) println("    {}", line);
        }
    }
    return any;
}

void print_tables(Overviews views, Overviews earlier) {
    bool needs_gap = print_concerns(views);
    for (Section& section : sections_of(views, earlier)) {
        if (std::exchange(needs_gap, true)) write("\n");
        print_section(section, section.rows.size());
    }
}

void print_screen(Overviews views, Overviews earlier, ScreenSize room) {
    --room.rows;  // for the last line
    const auto [concerns, about_channels] = screen_concerns(views, room);
    // Even the top of the screen scrolls away before a stalled channel goes unnamed.
    const std::size_t shown = std::max(about_channels, std::min(concerns.size(), room.rows));
    for (const std::string& line : std::span{concerns}.first(shown))
        println("{}", painted(cut_to_width(line, room.columns), Colour::red));
    std::vector<std::string> left_out;
    if (shown < concerns.size()) left_out.push_back(counted(concerns.size() - shown, "trouble"));

    std::vector<Section> sections = sections_of(views, earlier);
    const std::vector<std::size_t> rows = share_out(sections, room.rows - std::min(shown, room.rows));
    for (std::size_t i = 0; i < sections.size(); ++i) {
        if (rows[i] > 0) write("\n");
        print_section(sections[i], rows[i]);
        if (const std::size_t more = sections[i].rows.size() - rows[i])
            left_out.push_back(counted(more, sections[i].noun));
    }
    if (!left_out.empty())
        println("{}", cut_to_width(fmt::format("Left out: {}", fmt::join(left_out, ", ")), room.columns));
}

}  // namespace qm::cli
