#include "libqm/mqsc/commands.h"

#include <array>

namespace qm::mqsc {
namespace {

constexpr std::string_view definable =
    "QLOCAL QALIAS QREMOTE QMODEL CHANNEL LISTENER NAMELIST PROCESS TOPIC SUB SERVICE AUTHINFO COMMINFO";

constexpr auto command_table = std::to_array<Command>({
    {"DEFINE", definable, define_command},
    {"DEFINE", "STGCLASS CFSTRUCT", define_foreign_object},
    {"ALTER", definable, alter_command},
    {"ALTER", "QMGR", alter_command},
    {"DELETE", definable, delete_command},
    {"DISPLAY", definable, display_objects},
    {"DISPLAY", "QMGR QUEUE", display_objects},

    {"CLEAR", "QLOCAL", clear_queue_command},
    {"MOVE", "QLOCAL", move_queue_command},
    {"DISPLAY", "QSTATUS", display_queue_status},

    {"START", "CHANNEL", start_channel_command},
    {"STOP", "CHANNEL", stop_channel_command},
    {"RESET", "CHANNEL", reset_channel_command},
    {"RESOLVE", "CHANNEL", resolve_channel_command},
    {"PING", "CHANNEL", ping_channel_command},
    {"DISPLAY", "CHSTATUS", display_channel_status},

    {"DISPLAY", "TPSTATUS", display_topic_status},
    {"DISPLAY", "TCLUSTER", display_cluster_topics},
    {"DISPLAY", "SBSTATUS", display_subscription_status},
    {"CLEAR", "TOPICSTR", clear_topic_string},

    {"SUSPEND", "QMGR", suspend_manager},
    {"RESUME", "QMGR", resume_manager},
    {"REFRESH", "CLUSTER", refresh_cluster_command},
    {"RESET", "CLUSTER", reset_cluster_command},
    {"DISPLAY", "CLUSQMGR", display_cluster_managers},
    {"DISPLAY", "QCLUSTER", display_cluster_queues},

    {"START", "LISTENER SERVICE", start_service_command},
    {"STOP", "LISTENER SERVICE", stop_service_command},
    {"DISPLAY", "LSSTATUS", display_listener_status},
    {"DISPLAY", "SVSTATUS", display_service_status},

    {"PING", "QMGR", ping_manager},
    {"DISPLAY", "QMSTATUS", display_manager_status},
    {"DISPLAY", "CONN", display_connections},
    {"REFRESH", "SECURITY", refresh_security},
    {"REFRESH", "QMGR", refresh_manager},
    {"RESET", "QMGR", reset_manager},
    {"DISPLAY", "PUBSUB", display_pubsub},
    {"START", "CHINIT", start_channel_initiator},

    {"SET", "AUTHREC", set_authority},
    {"DELETE", "AUTHREC", delete_authority},
    {"DISPLAY", "AUTHREC", display_authorities},
    {"DISPLAY", "ENTAUTH", display_entity_authorities},
    {"SET", "POLICY", set_policy},
    {"SET", "CHLAUTH", set_channel_rule},
    {"DISPLAY", "CHLAUTH", display_channel_rules},

    {"SET", "REDIRECT", set_redirect_command},
    {"SET", "TASK", set_task_command},
    {"SET", "TEMPLATE", set_template_command},
    {"SET", "CONNMAP", set_map_command},
});

}  // namespace

std::span<const Command> commands() {
    return command_table;
}

}  // namespace qm::mqsc
