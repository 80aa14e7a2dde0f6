#pragma once

#include "storage/model/descriptor.h"

// The members of a message's JSON, listed once for the writer and the reader. Each function calls
// `field(key, member, shown)`; a member that few messages use is shown only where it is set.

namespace qm::cli {

/// A string that JSON shows in hex.
template <class String>
struct InHex {
    String& bytes;
};
template <class T>
InHex(T&) -> InHex<T>;

void descriptor_fields(auto& descriptor, auto&& field) {
    static const Descriptor usual;
    auto& d = descriptor;
    field("correl_id", d.correl_id, true);
    field("priority", d.priority, true);
    field("put_time", d.put_time, true);
    field("expires", d.expires, true);
    field("due", d.due, d.due != Time{});
    field("backout_count", d.backout_count, true);
    field("reply_to", d.reply_to.queue, true);
    field("reply_to_qmgr", d.reply_to.manager, true);
    field("persistence", d.persistence, true);
    field("format", d.format, true);
    field("ccsid", d.ccsid, true);
    field("encoding", d.encoding, true);
    field("message_type", d.message_type, true);
    field("user", d.user, true);
    field("put_appl_name", d.put_appl_name, true);
    field("put_appl_type", d.put_appl_type, d.put_appl_type != usual.put_appl_type);
    field("report", d.report, d.report != usual.report);
    field("feedback", d.feedback, d.feedback != usual.feedback);
    field("accounting_token", InHex{d.accounting_token}, !d.accounting_token.empty());
    field("appl_identity_data", d.appl_identity_data, !d.appl_identity_data.empty());
    field("appl_origin_data", d.appl_origin_data, !d.appl_origin_data.empty());
    field("group_id", d.group_id, !d.group_id.empty());
    field("sequence_number", d.sequence_number,
          d.is_in_group() || d.sequence_number != usual.sequence_number);
    field("segment_offset", d.segment_offset, d.segment_offset != usual.segment_offset);
    field("message_flags", d.message_flags, d.message_flags != usual.message_flags);
    field("original_length", d.original_length, d.original_length != usual.original_length);
    field("ibm_form", InHex{d.ibm_form}, !d.ibm_form.empty());
    field("topic", d.publication.topic, !d.publication.topic.empty());
    field("subscription", d.publication.subscription, !d.publication.subscription.empty());
    field("retries", d.recovery.retries, d.dead_letter || d.recovery.retries > 0);
    field("edited", d.recovery.edited, d.recovery.edited != Time{});
}

void dead_letter_fields(auto& header, auto&& field) {
    field("reason", header.reason, true);
    field("dest_queue", header.destination.queue, true);
    field("dest_qmgr", header.destination.manager, true);
    field("time", header.time, true);
    field("detail", header.detail, true);
    field("put_appl_type", header.put_appl_type, true);
    field("put_appl_name", header.put_appl_name, true);
}

void transmission_fields(auto& header, auto&& field) {
    field("dest_queue", header.destination.queue, true);
    field("dest_qmgr", header.destination.manager, true);
    field("hops", header.hops, true);
}

}  // namespace qm::cli
