#include "libqm/state/dead_letter_notice.h"

#include <string>

#include "libqm/base/report_options.h"

namespace qm {
namespace {

struct LatestNotice {
    static constexpr std::string_view record_kind = "dead-letter-latest";
    std::uint64_t number = 0;

    static void fields(auto& field) { field(1, &LatestNotice::number); }
};

/// Names come round again, so each notice replaces the oldest.
std::string notice_name(std::uint64_t number) {
    return std::to_string(number % DeadLetterNotice::kept);
}

}  // namespace

void DeadLetterNotice::add(const Batch& dead, const StoredError& cause) {
    constexpr std::size_t max_entries = 256;
    partial = entries.size() == max_entries;
    if (partial) return;
    entries.push_back({dead.id(0), dead.slots(), dead.descriptor.put_time, cause,
                       has_option(dead.descriptor, ReportOption::discard)});
}

void post_notice(Transaction& tx, DeadLetterNotice notice) {
    if (notice.entries.empty()) return;
    notice.number = latest_notice(tx) + 1;
    tx.save("", LatestNotice{notice.number});
    tx.save(notice_name(notice.number), notice);
}

std::uint64_t latest_notice(Transaction& tx) {
    return tx.find<LatestNotice>("").value_or(LatestNotice{}).number;
}

std::optional<DeadLetterNotice> find_notice(Transaction& tx, std::uint64_t number) {
    auto notice = tx.find<DeadLetterNotice>(notice_name(number));
    return notice && notice->number == number ? notice : std::nullopt;
}

}  // namespace qm
