#pragma once

#include <span>

#include "libqm/mqsc/arguments.h"
#include "libqm/mqsc/context.h"

// The command table. A new command is a handler in commands/, declared here, and a line in commands.cpp.

namespace qm::mqsc {

/// Takes a command's parameters, and returns what to do. It must not touch a manager: it also runs for -v
/// and for completion. The action is dropped if the arguments held a mistake.
using Handler = Action(Arguments&);

struct Command {
    std::string_view verb;
    /// Separated by blanks.
    std::string_view objects;
    Handler* handler;
};

std::span<const Command> commands();

// commands/definitions.cpp
Handler define_command, alter_command, delete_command;
// commands/foreign.cpp
Handler define_foreign_object, set_policy;
// commands/display_objects.cpp
Handler display_objects;
// commands/queues.cpp
Handler clear_queue_command, move_queue_command, display_queue_status;
// commands/channels.cpp
Handler start_channel_command, stop_channel_command, reset_channel_command, resolve_channel_command,
    ping_channel_command, display_channel_status;
// commands/topics.cpp
Handler display_topic_status, display_subscription_status, clear_topic_string;
// commands/clusters.cpp
Handler suspend_manager, resume_manager, refresh_cluster_command, reset_cluster_command,
    display_cluster_managers, display_cluster_queues, display_cluster_topics;
// commands/services.cpp
Handler start_service_command, stop_service_command, display_listener_status, display_service_status;
// commands/manager.cpp
Handler ping_manager, display_manager_status, refresh_security, refresh_manager, reset_manager,
    display_pubsub, start_channel_initiator;
// commands/handles.cpp
Handler display_connections;
Action display_handle_status(Arguments& arguments, const std::string& name);
// commands/authorities.cpp
Handler set_authority, delete_authority, display_authorities, display_entity_authorities;
// commands/own_objects.cpp
Handler set_redirect_command, set_task_command, set_template_command, set_map_command;
// commands/channel_rules.cpp
Handler set_channel_rule, display_channel_rules;

}  // namespace qm::mqsc
