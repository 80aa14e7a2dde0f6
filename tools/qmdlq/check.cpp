// A monitoring plug-in, by the conventions of Nagios: one line of output, and the state as the exit status.

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "libqm/base/option_values.h"
#include "libqm/base/text.h"
#include "libqm/dead_letters/summary.h"
#include "tools/common/output.h"
#include "tools/common/preview.h"
#include "tools/qmdlq/subcommands.h"

namespace qm::cli {
namespace {

enum class Health { ok, warning, critical, unknown };

int announce_health(Health health, std::string_view text, std::string_view figures = {}) {
    constexpr std::array<std::string_view, 4> words{"OK", "WARNING", "CRITICAL", "UNKNOWN"};
    std::string line = printable(text);
    std::ranges::replace(line, '|', '/');
    println("DLQ {} - {}{}{}", words.at(static_cast<std::size_t>(health)), line, figures.empty() ? "" : " | ",
            figures);
    flush();
    return static_cast<int>(health);
}

std::string places_text(const std::vector<std::string>& places) {
    constexpr std::size_t max_named = 4;
    return places.empty() || places.size() > max_named ? counted(places.size(), "queue")
                                                       : fmt::to_string(fmt::join(places, ", "));
}

std::uint64_t threshold(std::string_view option, const std::string& text) {
    return text.empty() ? UINT64_MAX : static_cast<std::uint64_t>(parse_number(option, text, 0));
}

}  // namespace

Check::Check(Command& command, DeadLetterSource& source) : source_(source) {
    Command& check = command.subcommand("check", "count the unresolved messages, as a monitoring plug-in");
    check
        .describe(
            "Without --queue it covers every queue, as summary does. With no limit given, it warns of any "
            "unresolved message.")
        .usage_status(static_cast<int>(Health::unknown))
        .exits(0, "OK.")
        .exits(1, "Warning.")
        .exits(2, "Critical.")
        .exits(3, "Unknown: any error, such as a manager without a dead-letter queue.");
    check.option("-w,--warn", "N", warn_, "Warn at this many messages, or more");
    check.option("-c,--crit", "N", critical_, "Be critical at this many, or more");
    check.option("--max-age", "AGE", max_age_, "Be critical if one failed this long ago, such as 1h");
    source.add_selection_to(check);
    check.action([this] {
        try {
            return run();
        } catch (const std::exception&) {
            return announce_health(Health::unknown, current_error().summary());
        }
    });
}

int Check::run() {
    if (warn_.empty() && critical_.empty() && max_age_.empty()) warn_ = "1";
    const std::uint64_t warn_at = threshold("--warn", warn_);
    const std::uint64_t critical_at = threshold("--crit", critical_);
    const Duration max_age = max_age_.empty() ? Duration::max() : parse_duration(max_age_);

    FailureCount found;
    std::vector<std::string> looked_at, holding;
    const bool complete =
        source_.read(DeadLetterSource::Reach::every_queue, [&](const FailedMessages& messages) {
            const FailureCount here = count_failures(messages);
            found.add(here);
            looked_at.push_back(to_string(Address{messages.queue(), messages.manager().name()}));
            if (here.count > 0) holding.push_back(looked_at.back());
        });
    const Duration age = found.count > 0 ? age_of(found.oldest) : Duration{0};
    Health health = found.count >= warn_at ? Health::warning : Health::ok;
    if (found.count >= critical_at || (found.count > 0 && age >= max_age)) health = Health::critical;
    if (!complete && health == Health::ok) health = Health::unknown;
    return announce_health(health,
                           fmt::format("{} on {}{}{}", counted(found.count, "unresolved message"),
                                       places_text(holding.empty() ? looked_at : holding),
                                       found.count > 0 ? ", oldest " + to_string(age) : "",
                                       complete ? "" : "; some managers could not be read"),
                           fmt::format("unresolved={};{};{};0 oldest={}s", found.count, warn_, critical_,
                                       age / std::chrono::seconds{1}));
}

}  // namespace qm::cli
