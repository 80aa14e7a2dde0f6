// The operator's verbs for a cluster, and what a manager knows of one.

#include "libqm/mqsc/commands/clusters.h"

#include <fmt/format.h>

#include "libqm/define/membership.h"
#include "libqm/mqsc/commands.h"
#include "libqm/mqsc/display.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/table/rows.h"
#include "libqm/objects/types.h"
#include "libqm/routing/resolve.h"
#include "libqm/state/link.h"
#include "libqm/state/repository.h"
#include "libqm/state/roster.h"

namespace qm::mqsc {
namespace {

constexpr Amq manager_resumed{"AMQ8556I", "RESUME QUEUE MANAGER accepted."};
constexpr Amq manager_suspended{"AMQ8557I", "SUSPEND QUEUE MANAGER accepted."};
constexpr Amq cluster_refreshed{"AMQ8558I", "REFRESH CLUSTER accepted."};
constexpr Amq cluster_reset{"AMQ8559I", "RESET CLUSTER accepted."};

/// An action that applies `change` in the clusters that CLUSTER or CLUSNL names: in all or in none.
Action in_named_clusters(Arguments& arguments, Amq accepted,
                         const std::function<bool(Transaction&, const std::string&)>& change) {
    const auto cluster = arguments.value(table::object_name("CLUSTER"));
    const auto namelist = arguments.value(table::object_name("CLUSNL"));
    if (cluster && namelist) arguments.reject("CLUSNL", "CLUSTER and CLUSNL cannot both be given");
    if (!namelist) arguments.require("CLUSTER");
    return [=](Context& context) {
        const std::vector<std::string> clusters =
            cluster ? std::vector{*cluster}
                    : context.require(ObjectClass::namelist, *namelist).items("NAMES");
        for (const std::string& name : clusters) require_membership(context.tx(), name);
        bool changed = false;
        for (const std::string& name : clusters) changed = change(context.tx(), name) || changed;
        changed ? context.changed(accepted) : context.unchanged(accepted);
    };
}

/// The roster, once the manager has told and heard all that it can.
Roster settled_roster(Context& context) {
    context.catch_up();
    publish_adverts(context.tx());
    return load_roster(context.tx());
}

std::string_view sender_definition_type(Transaction& tx, const Member& member, const std::string& channel) {
    if (member.manager == tx.manager_name()) return "CLUSRCVR";
    const auto defined = find_object(tx, ObjectClass::channel, channel);
    return defined && defined->type == ObjectType::cluster_sender ? "CLUSSDRB" : "CLUSSDRA";
}

ChannelState state_towards(const std::vector<ChannelStatus>& statuses, std::string_view channel) {
    ChannelState state = ChannelState::inactive;
    for (const ChannelStatus& status : statuses)
        if (status.channel == channel) state = std::max(state, status.state);
    return state;
}

Row member_row(Transaction& tx, const Member& member, const Object& receiver, const Display& display,
               ChannelState state) {
    Row row;
    row.text("CLUSQMGR", member.manager);
    add_attributes(row, tx, receiver, display);
    // An advert has the member's times, not the channel's, and is of one cluster.
    std::erase_if(row.fields, [](const Field& field) {
        return has_word("ALTDATE ALTTIME CLUSNL CLUSTER RESETSEQ", field.name);
    });
    row.text("CHANNEL", receiver.name).text("CLUSTER", member.cluster);
    row.stamp("ALTDATE", "ALTTIME", Time{Duration{member.version}})
        .stamp("CLUSDATE", "CLUSTIME", member.heard);
    row.text("DEFTYPE", sender_definition_type(tx, member, receiver.name)).text("QMID", member.qmid);
    row.text("QMTYPE", member.repository ? "REPOS" : "NORMAL").text("STATUS", to_string(state));
    row.text("SUSPEND", member.suspended ? "YES" : "NO").text("XMITQ", cluster_transmit_queue);
    std::ranges::sort(row.fields.begin() + 1, row.fields.end(), {}, &Field::name);
    return row;
}

Row instance_row(const Instance& instance, const Member& host) {
    const Object& queue = instance.definition;
    Row row;
    row.text("QUEUE", queue.name).text("TYPE", "QCLUSTER");
    row.stamp("ALTDATE", "ALTTIME", Time{Duration{host.version}}).stamp("CLUSDATE", "CLUSTIME", host.heard);
    row.text("CLUSTER", instance.cluster).text("CLUSQMGR", instance.manager);
    row.text("CLUSQT", is_manager_alias(queue) ? "QMGR" : type_info(queue.type).word);
    for (const std::string_view name : words_of("CLWLPRTY CLWLRANK DEFBIND DEFPRTY DEFPSIST DESCR PUT"))
        row.fields.push_back(Field::of(*find_attribute(queue.type, name), std::string{queue.text(name)}));
    return row.text("QMID", host.qmid);
}

}  // namespace

Action suspend_manager(Arguments& arguments) {
    const bool force = arguments.choice("MODE", "QUIESCE FORCE") == "FORCE";
    return in_named_clusters(arguments, manager_suspended,
                             [force](Transaction& tx, const std::string& cluster) {
                                 return suspend_in_cluster(tx, cluster, force);
                             });
}

Action resume_manager(Arguments& arguments) {
    return in_named_clusters(arguments, manager_resumed, resume_in_cluster);
}

Action refresh_cluster_command(Arguments& arguments) {
    const std::string name = arguments.name();
    const bool repositories = arguments.choice("REPOS", "NO YES") == "YES";
    if (name == "*" && repositories) arguments.reject("REPOS", "REPOS(YES) needs the name of one cluster");
    return [=](Context& context) {
        publish_adverts(context.tx());
        for (const std::string& cluster :
             name == "*" ? load_roster(context.tx()).clusters : std::vector{name})
            refresh_cluster(context.tx(), cluster, repositories);
        context.changed(cluster_refreshed);
    };
}

Action reset_cluster_command(Arguments& arguments) {
    const std::string cluster = arguments.name();
    const auto name = arguments.text("QMNAME");
    const auto qmid = arguments.text("QMID");
    if (name && qmid) arguments.reject("QMID", "QMNAME and QMID cannot both be given");
    if (!qmid) arguments.require("QMNAME");
    arguments.choice("ACTION", "FORCEREMOVE");
    arguments.require("ACTION");
    // A member's queues always go with it.
    arguments.choice("QUEUES", "NO YES");
    return [=](Context& context) {
        context.catch_up();
        remove_from_cluster(context.tx(), cluster, name ? *name : *qmid);
        context.changed(cluster_reset);
    };
}

Action display_cluster_managers(Arguments& arguments) {
    Pattern pattern{arguments.name()};
    Columns columns{.heading = {"AMQ8441I", "Display Cluster Queue Manager details."},
                    .always = "CLUSQMGR CHANNEL CLUSTER",
                    .others = "CLUSDATE CLUSTIME DEFTYPE QMID QMTYPE STATUS SUSPEND VERSION XMITQ",
                    .selectors = "CHANNEL CLUSTER"};
    for (const Attribute& attribute : attributes_of(ObjectClass::channel))
        if (attribute.belongs_to(ObjectType::cluster_receiver) && attribute.name != "CLUSTER")
            columns.attributes.push_back(&attribute);
    return [display = Display{arguments, std::move(pattern), columns}](Context& context) {
        const Roster roster = settled_roster(context);
        Transaction& tx = context.tx();
        const std::vector<ChannelStatus> statuses = channel_statuses(tx);
        std::vector<Row> rows;
        for (const Member& member : members_from(tx, display.pattern().prefix())) {
            if (!member.present() || !roster.is_in(member.cluster) ||
                !display.pattern().matches(member.manager))
                continue;
            for (const Object& receiver : member.receivers)
                rows.push_back(
                    member_row(tx, member, receiver, display, state_towards(statuses, receiver.name)));
        }
        display.show(context, std::move(rows));
    };
}

std::vector<Row> cluster_queue_rows(Context& context, const Pattern& pattern) {
    const Roster roster = settled_roster(context);
    Transaction& tx = context.tx();
    std::vector<Row> rows;
    for (const Instance& instance : instances_from(tx, pattern.prefix()))
        if (roster.is_in(instance.cluster) && pattern.matches(instance.definition.name))
            rows.push_back(
                instance_row(instance, find_member(tx, instance.manager, instance.cluster).value()));
    return rows;
}

Action display_cluster_queues(Arguments& arguments) {
    const Display display{
        arguments,
        Pattern{arguments.name()},
        {.heading = {"AMQ8409I", "Display Queue details."},
         .always = "QUEUE TYPE",
         .others = "ALTDATE ALTTIME CLUSDATE CLUSTIME CLUSTER CLUSQMGR CLUSQT CLWLPRTY CLWLRANK "
                   "DEFBIND DEFPRTY DEFPSIST DESCR PUT QMID",
         .selectors = "CLUSTER"}};
    return [display](Context& context) {
        display.show(context, cluster_queue_rows(context, display.pattern()));
    };
}

/// Members do not tell each other of topics, so there is never one to show.
Action display_cluster_topics(Arguments& arguments) {
    const Display display{arguments,
                          Pattern{arguments.name()},
                          {.always = "TOPIC TYPE",
                           .others = "CLROUTE CLSTATE CLUSDATE CLUSQMGR CLUSTER CLUSTIME QMID TOPICSTR",
                           .selectors = "CLUSTER"}};
    return [display](Context& /*context*/) { throw Refusal(amq::not_found, display.pattern().text()); };
}

}  // namespace qm::mqsc
