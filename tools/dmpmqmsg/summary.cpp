#include "tools/dmpmqmsg/summary.h"

#include <algorithm>

#include "libqm/base/clock.h"
#include "libqm/base/text.h"
#include "tools/common/output.h"

namespace qm::cli {

void QueueSummary::Spread::add(const Bounds& bounds, const Example& example) {
    ++counts[static_cast<std::size_t>(std::ranges::upper_bound(bounds, example.value) - bounds.begin())];
    if (!least || example.value < least->value) least = example;
    if (!most || example.value > most->value) most = example;
}

void QueueSummary::add(const Message& message, std::size_t size) {
    const Descriptor& descriptor = message.descriptor;
    bytes_.add({100, 1'000, 10'000, 100'000, 1'000'000},
               {static_cast<std::int64_t>(size), message.id, descriptor.correl_id});
    if (descriptor.put_time == Time{}) return;
    const std::int64_t age = (current_time() - descriptor.put_time) / std::chrono::seconds{1};
    seconds_.add({60, 600, 3600, 86'400, 604'800}, {age, message.id, descriptor.correl_id});
}

void QueueSummary::print(bool with_ids, bool with_correl_ids) const {
    using Headings = std::array<std::string_view, Spread::classes>;
    const auto print_counts = [](std::string_view title, const Headings& headings, const Spread& spread) {
        say(fmt::format("\n{}\n{:=<{}}\n\n{:>9}\n{:>9}\n", title, "", title.size(), fmt::join(headings, " "),
                        fmt::join(spread.counts, " ")));
    };
    const auto print_example = [&](std::string_view label, const Spread::Example& example,
                                   std::string_view value) {
        say(fmt::format("{:<8} Message : {}", label, value));
        if (with_ids) say("     Message Id:" + to_upper(to_hex(example.id)));
        if (with_correl_ids) say("     Correl  Id:" + to_upper(to_hex(example.correl_id)));
    };

    print_counts("Message Ages", {"<1m", "<10m", "<1h", "<1d", "<7d", "older"}, seconds_);
    if (seconds_.least && seconds_.most) {
        print_example("Youngest", *seconds_.least, to_string(std::chrono::seconds{seconds_.least->value}));
        print_example("Oldest", *seconds_.most, to_string(std::chrono::seconds{seconds_.most->value}));
    }
    print_counts("Message Sizes", {"<100B", "<1kB", "<10kB", "<100kB", "<1MB", "larger"}, bytes_);
    if (bytes_.least && bytes_.most) {
        print_example("Smallest", *bytes_.least,
                      counted(static_cast<std::uint64_t>(bytes_.least->value), "byte"));
        print_example("Biggest", *bytes_.most,
                      counted(static_cast<std::uint64_t>(bytes_.most->value), "byte"));
    }
}

}  // namespace qm::cli
