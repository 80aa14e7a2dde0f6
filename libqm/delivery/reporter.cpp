#include "libqm/delivery/reporter.h"

#include <fmt/format.h>

#include <utility>

#include "libqm/delivery/dead_lettering.h"
#include "libqm/headers/rfh2.h"
#include "libqm/objects/catalog.h"
#include "libqm/queues/history.h"
#include "storage/model/packer.h"

namespace qm {
namespace {

constexpr std::int32_t manager_application_type = 7;
/// An expiry report that inherits its message's expiry would be born dead, so IBM MQ gives it this long.
constexpr std::chrono::seconds expiry_report_life{60};

Reason feedback_for(ReportKind kind, Reason exception) {
    switch (kind) {
        case ReportKind::expiry: return Reason{258};
        case ReportKind::arrival: return Reason{259};
        case ReportKind::delivery: return Reason{260};
        default: return exception;
    }
}

/// The bytes are counted from the end of any MQRFH2, so that the header stays whole.
std::string_view reported_part(const Descriptor& original, std::string_view body, std::size_t bytes) {
    if (bytes >= body.size()) return body;
    return body.substr(0, (original.format == ibm::rfh2_format ? ibm::rfh2_size(body) : 0) + bytes);
}

}  // namespace

std::shared_ptr<Reporter> Reporter::start(Transaction& tx) {
    auto reporter = std::make_shared<Reporter>(tx);
    tx.before_commit([reporter] { reporter->put_all(); });
    return reporter;
}

void Reporter::add(Batch batch, ReportKind kind, Reason reason) {
    // By the commit, the messages may have left the store.
    if (reported_bytes(batch.descriptor, kind) > 0) tx_.store().load(batch);
    causes_.push_back({std::move(batch), kind, feedback_for(kind, reason)});
}

void Reporter::put_all() {
    Delivery delivery{tx_};
    for (const Cause& cause : std::exchange(causes_, {})) put(delivery, cause);
}

Descriptor Reporter::describe(const Cause& cause) const {
    const Descriptor& original = cause.batch.descriptor;
    Descriptor report{.put_time = tx_.now(),
                      .format = original.format,
                      .ccsid = original.ccsid,
                      .encoding = original.encoding,
                      .reply_to = {"", tx_.manager_name()},
                      .user = original.user,
                      .put_appl_name = tx_.manager_name(),
                      .message_type = report_message_type,
                      .feedback = static_cast<std::int32_t>(cause.feedback),
                      .put_appl_type = manager_application_type,
                      .accounting_token = original.accounting_token,
                      .appl_identity_data = original.appl_identity_data,
                      .group_id = original.group_id,
                      .sequence_number = original.sequence_number,
                      .segment_offset = original.segment_offset,
                      .message_flags = original.message_flags};
    if (reported_bytes(original, cause.kind) > 0) {
        report.properties = original.properties;
    } else if (report.format == ibm::rfh2_format) {
        report.format.clear();
    }
    return report;
}

void Reporter::put(Delivery& delivery, const Cause& cause) {
    const Batch& originals = cause.batch;
    const Descriptor& original = originals.descriptor;
    const std::size_t bytes = reported_bytes(original, cause.kind);
    Descriptor report = describe(cause);
    // Publishing to nobody would lose it.
    report.publication.needs_receiver = true;

    storage::Packer packer;
    for (const storage::Slot slot : originals.slots()) {
        const MessageId id = make_answer(report, original, originals.id(slot));
        if (cause.kind == ReportKind::expiry && report.expires != Time{})
            report.expires = tx_.now() + expiry_report_life;
        if (bytes > 0) report.original_length = static_cast<std::int32_t>(originals.body(slot).size());
        packer.describe(report, id);
        packer.add(bytes > 0 ? reported_part(original, originals.body(slot), bytes) : "");
    }
    const DeliveryRules rules{.destination = original.reply_to};
    for (storage::Packed packed = packer.take(); !packed.empty(); packed.pop()) {
        Batch reports = packed.front();
        if (reports.id(0).empty()) reports.number_from(tx_.new_ids(reports.slots().span()));
        const auto stuck = deliver_or_dead_letter(delivery, reports, rules);
        if (stuck && !keep_as_last_resort(delivery, std::move(reports), stuck->cause, original.reply_to))
            tx_.manager().warn(fmt::format("{} has discarded a report, as it has no {}: {}",
                                           tx_.manager_name(), last_resort_queue, stuck->cause.summary()));
    }
}

bool is_progress_report(const Descriptor& descriptor) {
    return descriptor.message_type == report_message_type &&
           (descriptor.feedback == 259 || descriptor.feedback == 260);
}

}  // namespace qm
