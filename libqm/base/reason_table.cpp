// What the reasons that users meet mean, and how to cure them. Names and numbers are in mqi_constants.tsv.

#include <algorithm>
#include <vector>

#include "libqm/base/mqi_constants.h"
#include "libqm/base/reason.h"

namespace qm {
namespace {

using enum Exit;

struct Explanation {
    std::string_view name;
    std::string_view meaning;
    std::string_view cure;
    Exit exit;
};

// clang-format off
constexpr Explanation explanations[] = {
    {"MQRC_NONE", "Nothing went wrong.", "", done},
    {"MQFB_QUIT", "The reading application is asked to end.", "", done},
    {"MQFB_EXPIRATION", "The message expired before anyone got it.",
     "Give it a longer expiry, or read the queue sooner.", refused},
    {"MQFB_COA", "The message arrived on its destination queue.", "", done},
    {"MQFB_COD", "An application got the message.", "", done},
    {"MQFB_CHANNEL_COMPLETED", "The channel ended normally.", "", done},
    {"MQFB_CHANNEL_FAIL_RETRY", "The channel failed and will retry.",
     "See why with qmchannel status.", try_later},
    {"MQFB_CHANNEL_FAIL", "The channel failed and has stopped.",
     "See why with qmchannel status, then START CHANNEL.", try_later},
    {"MQFB_APPL_CANNOT_BE_STARTED", "A triggered application could not be started.",
     "Check the APPLICID of the process.", refused},
    {"MQFB_TM_ERROR", "A trigger message is malformed.",
     "Put only trigger messages on an initiation queue.", refused},
    {"MQFB_APPL_TYPE_ERROR", "A trigger message names an application type that cannot run here.",
     "Check the APPLTYPE of the process.", refused},
    {"MQFB_XMIT_Q_MSG_ERROR", "A message on a transmission queue has no transmission header.",
     "Put to a remote queue or to QUEUE@QMGR, not to the transmission queue itself.", refused},
    {"MQFB_PAN", "The application carried out the request.", "", done},
    {"MQFB_NAN", "The application could not carry out the request.",
     "See the application's own log.", refused},
    {"MQFB_BIND_OPEN_CLUSRCVR_DEL", "The cluster channel to which the message was bound has been deleted.",
     "Send the message again with qmdlq retry.", refused},
    {"MQFB_MAX_ACTIVITIES", "The message made too many hops, so its route is probably a loop.",
     "Find the loop with qmtrace, and correct a remote queue or manager alias on it.", refused},
    {"MQFB_NOT_DELIVERED", "A trace message was not delivered to its queue, as it asked.", "", done},
    {"MQRC_ALIAS_BASE_Q_TYPE_ERROR", "An alias points at something that cannot be its target, such as another alias.",
     "Point the alias at a local or remote queue: ALTER QALIAS(name) TARGET(queue).", refused},
    {"MQRC_BACKED_OUT", "The unit of work was undone.",
     "Run it again.", try_later},
    {"MQRC_CONNECTION_BROKEN", "The connection to the queue manager was lost.",
     "Check with dspmq that the manager is running, and try again.", try_later},
    {"MQRC_DATA_LENGTH_ERROR", "The length of the data is not valid.",
     "Send a shorter message, or raise MAXMSGL.", refused},
    {"MQRC_EXPIRY_ERROR", "The expiry time is not valid.",
     "Give an expiry above zero, or none.", refused},
    {"MQRC_GET_INHIBITED", "Gets from the queue are disabled.",
     "Allow them: ALTER QLOCAL(name) GET(ENABLED).", try_later},
    {"MQRC_SYNCPOINT_LIMIT_REACHED", "One unit of work holds too many messages.",
     "Commit more often, or ALTER QMGR MAXUMSGS(n).", refused},
    {"MQRC_MD_ERROR", "The message descriptor is not valid.",
     "Correct the field that the error names.", refused},
    {"MQRC_MISSING_REPLY_TO_Q", "The message needs a reply-to queue and has none.",
     "Put it with --reply-to QUEUE.", refused},
    {"MQRC_MSG_TOO_BIG_FOR_Q", "The message is longer than the queue allows.",
     "Raise the limit: ALTER QLOCAL(name) MAXMSGL(bytes).", refused},
    {"MQRC_MSG_TOO_BIG_FOR_Q_MGR", "The message is longer than the queue manager allows.",
     "Raise the limit: ALTER QMGR MAXMSGL(bytes).", refused},
    {"MQRC_NO_MSG_AVAILABLE", "The queue holds no message that matches.",
     "Wait for one with --wait, or see what is there with qmbrowse.", no_message},
    {"MQRC_NOT_AUTHORIZED", "The user lacks the authority for this.",
     "Have the manager's owner grant it with setmqaut.", not_authorised},
    {"MQRC_NOT_OPEN_FOR_OUTPUT", "The queue was not opened for putting.",
     "Add MQOO_OUTPUT (16) to the open options.", refused},
    {"MQRC_OBJECT_CHANGED", "The object's definition changed while it was in use.",
     "Run the command again.", try_later},
    {"MQRC_OBJECT_IN_USE", "Something else is using the object.",
     "Try again when it has finished.", try_later},
    {"MQRC_OPTION_NOT_VALID_FOR_TYPE", "This kind of object does not allow that: a remote queue cannot be read, say.",
     "Name a local queue, on the manager that holds the messages.", refused},
    {"MQRC_OPTIONS_ERROR", "The options are not valid, or contradict each other.",
     "See the command's --help.", refused},
    {"MQRC_PERSISTENT_NOT_ALLOWED", "The queue cannot hold persistent messages.",
     "Use a permanent queue.", refused},
    {"MQRC_PRIORITY_EXCEEDS_MAXIMUM", "The priority is above the manager's highest.",
     "Use a priority from 0 to 9.", refused},
    {"MQRC_PRIORITY_ERROR", "The priority is not valid.",
     "Use a priority from 0 to 9.", refused},
    {"MQRC_PUT_INHIBITED", "Puts to the queue are disabled.",
     "Allow them: ALTER QLOCAL(name) PUT(ENABLED).", try_later},
    {"MQRC_Q_DELETED", "The queue was deleted while it was in use.",
     "Define it again, and run the command again.", unknown},
    {"MQRC_Q_FULL", "The queue holds as many messages as it may.",
     "Get some of them, or raise the limit: ALTER QLOCAL(name) MAXDEPTH(n).", try_later},
    {"MQRC_Q_NOT_EMPTY", "The queue still holds messages.",
     "Move or get them first, or delete them with it: DELETE QLOCAL(name) PURGE.", refused},
    {"MQRC_Q_SPACE_NOT_AVAILABLE", "There is no room on disk for the queue.",
     "Free some disk space, or get some messages.", io_error},
    {"MQRC_Q_TYPE_ERROR", "The queue is of the wrong type for this.",
     "Check its type: DISPLAY QUEUE(name) TYPE.", refused},
    {"MQRC_Q_MGR_NAME_ERROR", "There is no queue manager of that name.",
     "List the managers with dspmq, or create one with crtmqm.", unknown},
    {"MQRC_Q_MGR_NOT_AVAILABLE", "The queue manager has been ended.",
     "Start it with strmqm.", try_later},
    {"MQRC_TRUNCATED_MSG_ACCEPTED", "The message was longer than the reader's buffer, and was cut.",
     "Read with a larger buffer.", refused},
    {"MQRC_TRUNCATED_MSG_FAILED", "The message is longer than the reader's buffer, and stays on the queue.",
     "Read with a larger buffer.", refused},
    {"MQRC_UNKNOWN_ALIAS_BASE_Q", "The target of an alias does not exist.",
     "Define the target, or ALTER QALIAS(name) TARGET(queue).", unknown},
    {"MQRC_UNKNOWN_OBJECT_NAME", "There is no object of that name.",
     "Check the name and its case (MQSC folds unquoted names to upper case), or define it.", unknown},
    {"MQRC_UNKNOWN_OBJECT_Q_MGR", "The object cannot be opened on the manager that was named.",
     "Run the command on the manager that owns the object.", unknown},
    {"MQRC_UNKNOWN_REMOTE_Q_MGR", "There is no route to the destination manager.",
     "Define a transmission queue or a manager alias of that name, or ALTER QMGR DEFXMITQ(queue).", unknown},
    {"MQRC_XMIT_Q_TYPE_ERROR", "The transmission queue is not a local queue.",
     "Name a local queue with USAGE(XMITQ) as the XMITQ.", refused},
    {"MQRC_XMIT_Q_USAGE_ERROR", "The queue used for transmission is not a transmission queue.",
     "Make it one: ALTER QLOCAL(name) USAGE(XMITQ).", refused},
    {"MQRC_OBJECT_ALREADY_EXISTS", "An object of that name exists already.",
     "Choose another name, or replace the object.", refused},
    {"MQRC_OBJECT_DAMAGED", "Stored data is damaged.",
     "qmadmin verify shows what is damaged, and qmadmin salvage keeps all the rest.", io_error},
    {"MQRC_RESOURCE_PROBLEM", "The system could not carry out a read, a write or an allocation.",
     "Check the disk, the file system and the process's limits, then try again.", io_error},
    {"MQRC_FORMAT_ERROR", "The body cannot be converted, because its format is not text.",
     "Put text with --format MQSTR, or read the message unconverted.", refused},
    {"MQRC_NOT_CONVERTED", "The body could not be converted to the character set asked for.",
     "Check the message's CCSID, or read it unconverted.", refused},
    {"MQRC_DLH_ERROR", "The dead-letter header is not valid.",
     "Correct the program that wrote the message.", refused},
    {"MQRC_OBJECT_NAME_ERROR", "The name is not valid.",
     "Use 1 to 48 of the characters A-Z a-z 0-9 . / _ % (at most 20 for a channel).", refused},
    {"MQRC_Q_MGR_QUIESCING", "The queue manager is ending, and takes no new work.",
     "Start it again with strmqm.", try_later},
    {"MQRC_Q_MGR_STOPPING", "The queue manager is stopping.",
     "Start it again with strmqm.", try_later},
    {"MQRC_REMOTE_Q_NAME_ERROR", "The remote queue definition names no queue.",
     "Give it one: ALTER QREMOTE(name) RNAME(queue).", refused},
    {"MQRC_CLUSTER_RESOLUTION_ERROR", "The cluster cannot say where the queue is.",
     "Check the channels to the full repositories with qmchannel status.", try_later},
    {"MQRC_STORAGE_MEDIUM_FULL", "The disk is full.",
     "Free some disk space, or drain a queue: messages can still be read and removed.", io_error},
    {"MQRC_UNEXPECTED_ERROR", "Something failed that should not have.",
     "Check the manager with qmadmin verify, and report the message as a bug.", io_error},
    {"MQRC_UNKNOWN_XMIT_Q", "The transmission queue does not exist.",
     "Define it: DEFINE QLOCAL(name) USAGE(XMITQ).", unknown},
    {"MQRC_UNKNOWN_DEF_XMIT_Q", "The manager's default transmission queue does not exist.",
     "Define it, or ALTER QMGR DEFXMITQ(queue).", unknown},
    {"MQRC_DEF_XMIT_Q_TYPE_ERROR", "The default transmission queue is not a local queue.",
     "Name a local queue: ALTER QMGR DEFXMITQ(queue).", refused},
    {"MQRC_DEF_XMIT_Q_USAGE_ERROR", "The default transmission queue is not a transmission queue.",
     "Make it one: ALTER QLOCAL(name) USAGE(XMITQ).", refused},
    {"MQRC_MSG_TOO_BIG_FOR_CHANNEL", "The message is longer than the channel allows.",
     "Raise MAXMSGL on both ends of the channel.", refused},
    {"MQRC_XQH_ERROR", "The transmission header is not valid.",
     "Put to a remote queue or to QUEUE@QMGR, not to the transmission queue itself.", refused},
    {"MQRC_CLUSTER_PUT_INHIBITED", "Puts are disabled on every instance of the cluster queue.",
     "Allow them on one: ALTER QLOCAL(name) PUT(ENABLED).", try_later},
    {"MQRC_BACKOUT_THRESHOLD_REACHED", "The message failed as many times as the queue's BOTHRESH allows.",
     "Correct the message or its consumer, then send it again with qmdlq retry.", refused},
    {"MQRC_TOPIC_STRING_ERROR", "The topic string is not valid.",
     "Give a topic string that is not empty, and has no control characters.", refused},
    {"MQRC_NO_SUBSCRIPTION", "There is no subscription of that name.",
     "List the subscriptions: DISPLAY SUB(*).", unknown},
    {"MQRC_SUB_ALREADY_EXISTS", "A subscription of that name exists already.",
     "Choose another name, or add REPLACE.", refused},
    {"MQRC_DURABILITY_NOT_ALLOWED", "The topic allows no durable subscriptions.",
     "Allow them: ALTER TOPIC(name) DURSUB(YES).", refused},
    {"MQRC_SELECTOR_SYNTAX_ERROR", "The selector is not valid.",
     "Write a JMS selector, such as: amount > 99 AND region = 'north'", usage},
    {"MQRC_PUBLICATION_FAILURE", "A subscriber's queue could not take the publication.",
     "Make room on that queue, allow puts to it, or delete the subscription.", try_later},
    {"MQRC_SUB_INHIBITED", "Subscriptions to the topic are disabled.",
     "Allow them: ALTER TOPIC(name) SUB(ENABLED).", try_later},
    {"MQRC_CHANNEL_NOT_AVAILABLE", "The channel is stopped or cannot run.",
     "See why with qmchannel status, then START CHANNEL.", try_later},
    {"MQRC_HOST_NOT_AVAILABLE", "The channel's CONNAME leads to no manager.",
     "Say which manager it means: qmchannel map CONNAME QMGR.", try_later},
    {"MQRC_CHANNEL_CONFIG_ERROR", "The two ends of the channel do not fit together.",
     "Check the CHLTYPE of both ends, and the sender's XMITQ.", refused},
    {"MQRC_UNKNOWN_CHANNEL_NAME", "The receiving manager has no channel of that name.",
     "Define it there: DEFINE CHANNEL(name) CHLTYPE(RCVR).", unknown},
    {"MQRC_NO_SUBS_MATCHED", "No subscription matches the publication, and no topic keeps it.",
     "Check the topic string, or define a subscription or a topic for it.", unknown},
};
// clang-format on
std::vector<ReasonInfo> collect_reasons() {
    std::vector<ReasonInfo> table;
    for (const auto& [name, meaning, cure, exit] : explanations)
        table.push_back({Reason{mqi_value(name).value()}, name, meaning, cure, exit});
    for (const std::string_view family : {"MQRC_", "MQRCCF_", "MQFB_"})
        for (const MqiConstant& constant : mqi_constants(family))
            // These two mark the ends of a range, and name no code.
            if (!constant.name().ends_with("_FIRST") && !constant.name().ends_with("_LAST"))
                table.push_back({Reason{constant.value}, constant.name(), "", "", refused});
    // Where a number has several names, the first of them stays.
    std::ranges::stable_sort(table, {}, &ReasonInfo::reason);
    const auto same = [](const ReasonInfo& one, const ReasonInfo& other) {
        return one.reason == other.reason;
    };
    table.erase(std::unique(table.begin(), table.end(), same), table.end());
    return table;
}

}  // namespace

std::span<const ReasonInfo> reasons() {
    // Made on first use, so that a command which meets no error pays nothing.
    static const std::vector<ReasonInfo> table = collect_reasons();
    return table;
}

}  // namespace qm
