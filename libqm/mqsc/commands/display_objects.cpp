// DISPLAY for definitions.

#include <algorithm>

#include "libqm/define/temporary_queue.h"
#include "libqm/manager/transaction.h"
#include "libqm/mqsc/commands.h"
#include "libqm/mqsc/commands/clusters.h"
#include "libqm/mqsc/commands/kinds.h"
#include "libqm/mqsc/commands/topics.h"
#include "libqm/mqsc/display.h"
#include "libqm/objects/catalog.h"

namespace qm::mqsc {
namespace {

using TypeInfos = std::vector<const TypeInfo*>;

Columns columns_of(const TypeInfos& infos) {
    const TypeInfo& first = *infos.front();
    const Wording wording = wording_of(first.object_class);
    Columns columns{.heading = wording.displayed, .always = wording.name_field};
    switch (first.object_class) {
        case ObjectClass::queue:
            columns.always = "QUEUE TYPE";
            columns.selectors = "CLUSTER CLUSNL TARGTYPE";
            columns.others = cluster_queue_fields;
            break;
        case ObjectClass::channel: columns.always = "CHANNEL CHLTYPE"; break;
        case ObjectClass::listener: columns.selectors = "TRPTYPE"; break;
        case ObjectClass::authinfo: columns.always = "AUTHINFO AUTHTYPE"; break;
        case ObjectClass::subscription: columns.always = "SUB SUBID"; break;
        case ObjectClass::topic:
            columns.always = "TOPIC TYPE";
            columns.selectors = "CLUSTER";
            break;
        default: break;
    }
    for (const Attribute& attribute : attributes_of(first.object_class))
        if (std::ranges::any_of(infos,
                                [&](const TypeInfo* info) { return attribute.belongs_to(info->type); }))
            columns.attributes.push_back(&attribute);
    return columns;
}

/// Takes the parameters that narrow a DISPLAY to one type, and drops the others. Returns whether the queues
/// that clusters advertise are wanted.
bool narrow_types(Arguments& arguments, TypeInfos& infos) {
    const TypeInfo& first = *infos.front();
    if (first.object_class != ObjectClass::queue && infos.size() == 1) return false;
    auto word = arguments.choice(type_field(first), type_words(first.object_class));
    if (!word && first.selector == "CHLTYPE") word = arguments.choice("TYPE", type_words(first.object_class));
    if (word && word != "ALL")
        std::erase_if(infos, [&](const TypeInfo* info) { return info->word != *word; });
    return first.object_class == ObjectClass::queue && (arguments.flag("CLUSINFO") || word == "QCLUSTER");
}

/// Takes the parameters that only one class has, and that choose nothing here.
void take_particulars(Arguments& arguments, ObjectClass object_class) {
    if (object_class == ObjectClass::topic) arguments.flag("CLUSINFO");
    if (object_class == ObjectClass::subscription) {
        arguments.choice("DISTYPE", "RESOLVED DEFINED");
        arguments.flag("SUMMARY");
    }
}

/// DISPLAY QMGR's words for groups of attributes.
std::vector<FieldGroup> manager_groups() {
    return {
        {"CHINIT",
         "CHAD CHADEV CHADEXIT CHLAUTH CHLEV DEFXMITQ IPADDRV MONCHL REVDNS SCHINIT SSLCRLNL SSLEV SSLFIPS "
         "SSLKEYR SSLRKEYC STATCHL"},
        {"CLUSTER",
         "CLWLDATA CLWLEXIT CLWLLEN CLWLMRUC CLWLUSEQ DEFCLXQ MONACLS QMID REPOS REPOSNL STATACLS"},
        {"EVENT",
         "AUTHOREV CHADEV CHLEV CMDEV CONFIGEV INHIBTEV LOCALEV LOGGEREV PERFMEV REMOTEEV SSLEV STRSTPEV"},
        {"PUBSUB", "PARENT PSCLUS PSMODE PSNPMSG PSNPRES PSRTYCNT PSSYNCPT TREELIFE"},
        {"SYSTEM",
         "CCSID CMDLEVEL COMMANDQ CONNAUTH DEADQ DESCR MAXHANDS MAXMSGL MAXPRTY MAXUMSGS PLATFORM SYNCPT "
         "TRIGINT VERSION"},
    };
}

std::vector<Object> objects_to_show(Transaction& tx, ObjectClass object_class, const Pattern& pattern) {
    if (object_class == ObjectClass::manager) return {manager_object(tx)};
    auto objects = objects_matching(tx, object_class, pattern);
    if (object_class == ObjectClass::channel)
        std::ranges::move(objects_matching(tx, ObjectClass::client_channel, pattern),
                          std::back_inserter(objects));
    return objects;
}

void show_objects(Context& context, ObjectClass object_class, const TypeInfos& infos, const Display& display,
                  const std::optional<SubscriptionChoice>& subscriptions, bool clustered) {
    std::vector<Row> advertised =
        clustered ? cluster_queue_rows(context, display.pattern()) : std::vector<Row>{};
    if (object_class == ObjectClass::queue &&
        (display.wants("CURDEPTH") || has_orphaned_queues(context.tx().manager())))
        context.catch_up_with_traffic();
    Transaction& tx = context.tx();
    const Pattern& pattern = display.pattern();
    const auto objects = objects_to_show(tx, object_class, pattern);
    if (objects.empty() && advertised.empty() && !pattern.is_generic())
        throw context.not_found(object_class, pattern.text());
    std::optional<OpenHandles> handles;
    if (object_class == ObjectClass::queue) handles.emplace(tx.manager());
    std::vector<Row> rows;
    for (const Object& object : objects) {
        const TypeInfo& info = type_info(object.type);
        if (std::ranges::count(infos, &info) == 0) continue;
        if (subscriptions && !subscriptions->includes(object)) continue;
        Row& row = rows.emplace_back().text(wording_of(object_class).name_field, object.name);
        if (!type_field(info).empty()) row.text(type_field(info), info.word);
        add_attributes(row, tx, object, display, handles ? &*handles : nullptr);
        if (object.type == ObjectType::subscription) std::swap(row.fields[0], row.fields[1]);
    }
    std::ranges::move(advertised, std::back_inserter(rows));
    display.show(context, std::move(rows));
}

}  // namespace

Action display_objects(Arguments& arguments) {
    TypeInfos infos = types_called(arguments.object());
    const ObjectClass object_class = infos.front()->object_class;
    if (object_class == ObjectClass::topic && arguments.choice("TYPE", "ALL LOCAL CLUSTER") == "CLUSTER")
        return display_cluster_topics(arguments);
    Columns columns = columns_of(infos);
    const bool clustered = narrow_types(arguments, infos);
    take_particulars(arguments, object_class);
    std::optional<SubscriptionChoice> subscriptions;
    if (object_class == ObjectClass::subscription) subscriptions.emplace(arguments);

    if (object_class == ObjectClass::manager) columns.groups = manager_groups();
    const Display display{arguments, Pattern{object_class == ObjectClass::manager ? "" : arguments.name()},
                          columns};
    return [=](Context& context) {
        show_objects(context, object_class, infos, display, subscriptions, clustered);
    };
}

}  // namespace qm::mqsc
