#include "libqm/mqi/commands.h"

#include <algorithm>

#include "libqm/base/report_options.h"
#include "libqm/channels/connection.h"
#include "libqm/delivery/dead_lettering.h"
#include "libqm/mqi/log.h"
#include "libqm/pcf/command_server.h"
#include "storage/model/packer.h"

namespace qm::mqi {

void authorise_command(Transaction& tx, const Session& session, const Outbound& command) {
    // The handlers check the rights of the process's user alone.
    if (!std::ranges::all_of(session.acting_users, &ActingUser::is_administrator))
        refuse(MQRC_NOT_AUTHORIZED, "a connection whose rights are narrowed cannot send PCF commands",
               "Connect with no MCAUSER and no user, or as mqm or admin.");
    require_reply_queue(tx, session, command.descriptor.reply_to);
}

void run_command(Session& session, const Outbound& command) {
    const Address& reply_to = command.descriptor.reply_to;
    const std::vector<std::string> replies = pcf::answer(session.manager, command.body);
    if (reply_to.queue.empty()) return;

    Transaction tx{session.manager, Manager::Need::any_state};
    Descriptor descriptor{.put_time = tx.now(),
                          .format = "MQADMIN",
                          .reply_to = {"", tx.manager_name()},
                          .user = session.user,
                          .put_appl_name = tx.manager_name(),
                          .message_type = MQMT_REPLY,
                          .put_appl_type = MQAT_QMGR};
    const MessageId passed_id = make_answer(descriptor, command.descriptor, command.id);
    Delivery delivery{tx};
    for (const std::string& reply : replies) {
        storage::Packer packer;
        packer.describe(descriptor, passed_id.empty() ? tx.new_ids(1) : passed_id);
        packer.add(reply);
        Batch message = packer.take().front();
        if (const auto stuck = deliver_or_dead_letter(delivery, message, {reply_to}))
            log_warning("a reply to a command could not be put: " + stuck->cause.summary());
    }
    Connection{session.manager}.commit(tx);
}

}  // namespace qm::mqi
