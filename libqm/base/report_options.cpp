#include "libqm/base/report_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/base/text.h"

namespace qm {
namespace {

constexpr std::size_t bytes_with_data = 100;

constexpr std::int32_t bits_of(auto option) {
    return static_cast<std::int32_t>(option);
}
constexpr std::int32_t with_data(ReportKind kind) {
    return bits_of(kind) * 3;
}

/// An application makes these two, to say that it has or has not acted on a message.
constexpr std::int32_t positive_action = 1, negative_action = 2;
constexpr std::int32_t any_request =
    with_full_data(ReportKind::arrival) | with_full_data(ReportKind::delivery) |
    with_full_data(ReportKind::expiry) | with_full_data(ReportKind::exception) | positive_action |
    negative_action;

struct ReportWord {
    std::string_view word;
    std::int32_t bits;
};

/// Each comes before any whose bits it includes.
constexpr auto report_words = std::to_array<ReportWord>({
    {"coa-with-full-data", with_full_data(ReportKind::arrival)},
    {"coa-with-data", with_data(ReportKind::arrival)},
    {"coa", bits_of(ReportKind::arrival)},
    {"cod-with-full-data", with_full_data(ReportKind::delivery)},
    {"cod-with-data", with_data(ReportKind::delivery)},
    {"cod", bits_of(ReportKind::delivery)},
    {"expiry-with-full-data", with_full_data(ReportKind::expiry)},
    {"expiry-with-data", with_data(ReportKind::expiry)},
    {"expiry", bits_of(ReportKind::expiry)},
    {"exception-with-full-data", with_full_data(ReportKind::exception)},
    {"exception-with-data", with_data(ReportKind::exception)},
    {"exception", bits_of(ReportKind::exception)},
    {"pan", positive_action},
    {"nan", negative_action},
    {"pass-msg-id", bits_of(ReportOption::pass_message_id)},
    {"pass-correl-id", bits_of(ReportOption::pass_correl_id)},
    {"pass-discard-and-expiry", bits_of(ReportOption::pass_discard_and_expiry)},
    {"discard", bits_of(ReportOption::discard)},
});

std::int32_t parse_report_word(std::string_view given) {
    constexpr std::string_view ibm_prefix = "mqro-", ibm_expiry = "expiration";
    std::string word = to_lower(given);
    std::erase(word, ' ');
    std::ranges::replace(word, '_', '-');
    if (word.starts_with(ibm_prefix)) word.erase(0, ibm_prefix.size());
    if (word.starts_with(ibm_expiry)) word.replace(0, ibm_expiry.size(), "expiry");
    if (word == "discard-msg") word = "discard";
    const auto* known = std::ranges::find(report_words, word, &ReportWord::word);
    if (known != report_words.end()) return known->bits;
    throw Error{
        Exit::usage, fmt::format("'{}' is not a report option", printable(given)),
        "The reports are coa, cod, expiry and exception, each also -with-data or -with-full-data. The "
        "options are pass-msg-id, pass-correl-id, pass-discard-and-expiry and discard."};
}

}  // namespace

std::size_t reported_bytes(const Descriptor& descriptor, ReportKind kind) {
    const std::int32_t asked = descriptor.report & with_full_data(kind);
    if (asked == with_full_data(kind)) return SIZE_MAX;
    return asked == with_data(kind) ? bytes_with_data : 0;
}

bool asks_for_reports(const Descriptor& descriptor) {
    return (descriptor.report & any_request) != 0;
}

void ask_for_no_reports(Descriptor& descriptor) {
    descriptor.report &= ~any_request;
}

void check_report_options(const Descriptor& descriptor) {
    const bool is_copy = descriptor.put_time != Time{} || !descriptor.ibm_form.empty();
    if (!is_copy && asks_for_reports(descriptor) && descriptor.reply_to.queue.empty())
        throw Error{Reason::missing_reply_to_q, "a message asks for reports, and names no queue for them",
                    "Add --reply-to QUEUE."};
}

MessageId make_answer(Descriptor& answer, const Descriptor& original, const MessageId& original_id) {
    answer.priority = original.priority;
    answer.persistence = original.persistence;
    answer.correl_id = has_option(original, ReportOption::pass_correl_id) ? original.correl_id : original_id;
    if (has_option(original, ReportOption::pass_discard_and_expiry)) {
        answer.report |= original.report & bits_of(ReportOption::discard);
        answer.expires = original.expires;
    }
    return has_option(original, ReportOption::pass_message_id) ? original_id : MessageId{};
}

std::int32_t parse_report_options(std::string_view words) {
    std::int32_t report = 0;
    for (std::size_t start = 0; start <= words.size();) {
        const std::size_t end = std::min(words.find(',', start), words.size());
        report |= parse_report_word(words.substr(start, end - start));
        start = end + 1;
    }
    return report;
}

std::string report_option_words(std::int32_t report) {
    std::vector<std::string> words;
    for (const auto& [word, bits] : report_words) {
        if ((report & bits) != bits) continue;
        words.emplace_back(word);
        report &= ~bits;
    }
    if (report != 0) words.push_back(fmt::to_string(report));
    return fmt::format("{}", fmt::join(words, ","));
}

}  // namespace qm
