#include "libqm/messages/respond.h"

#include "libqm/base/report_options.h"

namespace qm {
namespace {

/// The result takes the message's place, so publishing it to nobody would lose both.
Descriptor result_of(const Descriptor& seen) {
    return {.format = seen.format,
            .ccsid = seen.ccsid,
            .encoding = seen.encoding,
            .publication = {.needs_receiver = true}};
}

}  // namespace

void put_reply(UnitOfWork& unit, const Message& seen, std::string_view body) {
    Descriptor reply = result_of(seen.descriptor);
    reply.message_type = reply_message_type;
    const MessageId id = make_answer(reply, seen.descriptor, seen.id);
    unit.put(seen.descriptor.reply_to, body, reply, {.id = id, .dead_letter_if_refused = true});
}

void put_successor(UnitOfWork& unit, const Message& seen, std::string_view body, const Address& destination) {
    const Descriptor& input = seen.descriptor;
    Descriptor output = result_of(input);
    output.priority = input.priority;
    output.persistence = input.persistence;
    output.expires = input.expires;
    output.correl_id = input.correl_id;
    output.reply_to = input.reply_to;
    output.properties = input.properties;
    output.message_type = input.message_type;
    output.feedback = input.feedback;
    output.group_id = input.group_id;
    output.sequence_number = input.sequence_number;
    output.message_flags = input.message_flags;
    output.report = input.report;
    ask_for_no_reports(output);
    unit.put(destination, body, output, {.id = seen.id});
}

}  // namespace qm
