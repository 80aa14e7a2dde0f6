#include "libqm/mqi/open.h"

#include "libqm/base/names.h"
#include "libqm/channels/connection.h"
#include "libqm/define/definitions.h"
#include "libqm/define/dynamic_queue.h"
#include "libqm/messages/work_in_hand.h"
#include "libqm/mqi/callbacks.h"
#include "libqm/mqi/subscribe.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/topic_string.h"
#include "libqm/queues/queue.h"
#include "libqm/routing/workload.h"
#include "libqm/selector/selector.h"
#include "storage/store.h"

namespace qm::mqi {
namespace {

constexpr MQLONG reading_options = input_options | MQOO_BROWSE;
constexpr MQLONG context_open_options =
    MQOO_PASS_IDENTITY_CONTEXT | MQOO_PASS_ALL_CONTEXT | MQOO_SET_IDENTITY_CONTEXT | MQOO_SET_ALL_CONTEXT;

void check_open_options(MQLONG options, MQLONG type) {
    constexpr MQLONG access = reading_options | MQOO_OUTPUT | MQOO_INQUIRE | MQOO_SET;
    constexpr MQLONG highest = MQOO_BIND_ON_GROUP;
    check_options(options, highest | (highest - 1),
                  {input_options, MQOO_BIND_ON_OPEN | MQOO_BIND_NOT_FIXED | MQOO_BIND_ON_GROUP,
                   MQOO_READ_AHEAD | MQOO_NO_READ_AHEAD});
    const auto has = [&](MQLONG any) { return (options & any) != 0; };
    if (!has(access) || (has(MQOO_SAVE_ALL_CONTEXT) && !has(input_options)) ||
        (has(context_open_options) && !has(MQOO_OUTPUT)))
        refuse(MQRC_OPTIONS_ERROR, "the options lack the kind of access that they need");
    if (has(MQOO_CO_OP)) not_supported("cooperative browsing");
    if (type != MQOT_Q && has(access & ~(type == MQOT_TOPIC ? MQOO_OUTPUT : MQOO_INQUIRE)))
        refuse(MQRC_OPTION_NOT_VALID_FOR_TYPE, "only a queue can be opened with these options");
}

Authorities authorities_for(MQLONG options) {
    constexpr std::pair<MQLONG, Authority> needs[] = {
        {input_options, Authority::get},
        {MQOO_BROWSE, Authority::browse},
        {MQOO_INQUIRE, Authority::inq},
        {MQOO_SET, Authority::set},
        {MQOO_PASS_IDENTITY_CONTEXT, Authority::passid},
        {MQOO_PASS_ALL_CONTEXT, Authority::passall},
        {MQOO_SET_IDENTITY_CONTEXT, Authority::setid},
        {MQOO_SET_ALL_CONTEXT, Authority::setall},
    };
    Authorities wanted = 0;
    for (const auto& [option, authority] : needs)
        if ((options & option) != 0) wanted |= authorities(authority);
    return wanted;
}

std::optional<Binding> binding_asked_of(const Handle& handle) {
    if (handle.has(MQOO_BIND_ON_OPEN)) return Binding::open;
    if (handle.has(MQOO_BIND_ON_GROUP)) return Binding::group;
    return handle.has(MQOO_BIND_NOT_FIXED) ? std::optional{Binding::not_fixed} : std::nullopt;
}

/// The handle's kinds of access, with that of input settled.
MQLONG access_of(const Handle& handle, const Object& queue) {
    const MQLONG others = handle.options & (MQOO_BROWSE | MQOO_OUTPUT | MQOO_INQUIRE | MQOO_SET);
    if (!handle.has(input_options)) return others;
    const bool is_exclusive = handle.has(MQOO_INPUT_EXCLUSIVE) || queue.is("SHARE", "NO") ||
                              (handle.has(MQOO_INPUT_AS_Q_DEF) && queue.is("DEFSOPT", "EXCL"));
    return others | (is_exclusive ? MQOO_INPUT_EXCLUSIVE : MQOO_INPUT_SHARED);
}

void attach(Transaction& tx, const Session& session, Handle& handle, const Route& route) {
    const Object& queue = route.queue();
    handle.resolved = resolved_names(tx, route, handle.options);
    handle.created = queue.created;
    if (route.workload)
        handle.binding = std::make_shared<OpenHandle>(OpenHandle{.binding = binding_asked_of(handle)});
    if (route.publishes()) return;
    const MQLONG access = access_of(handle, queue);
    handle.listed = {tx.manager(), handle.address.queue, queue.name, access, session.opener()};
    if ((access & MQOO_INPUT_EXCLUSIVE) != 0)
        handle.exclusive = hold_exclusive_input(tx.manager(), queue.name);
}

void make_dynamic_queue(Session& session, Handle& handle, const Object& model, const std::string& pattern) {
    constexpr std::size_t longest_pattern = 33;
    const bool is_generic = pattern.ends_with('*');
    const std::string stem = pattern.substr(0, pattern.size() - (is_generic ? 1 : 0));
    if (is_generic ? !is_valid_name(stem + '0', longest_pattern) : !is_valid_name(stem))
        refuse(MQRC_DYNAMIC_Q_NAME_ERROR, fmt::format("'{}' cannot name a dynamic queue", pattern));
    Transaction tx{session.manager};
    const bool is_temporary = model.is("DEFTYPE", "TEMPDYN");
    if (is_temporary) handle.temporary = std::make_unique<TemporaryQueue>(tx, model, pattern);
    handle.address = {is_temporary ? handle.temporary->name() : create_dynamic_queue(tx, model, pattern)};
    handle.is_own = true;
    std::vector<std::string> creators;
    for (const ActingUser& user : session.acting_users)
        if (!user.is_administrator()) creators.push_back(user.name());
    note_creators(tx, handle.address.queue, creators);
    attach(tx, session, handle, resolve(tx, handle.address));
    tx.commit(is_temporary ? Sync::later : Sync::now);
}

/// Tells triggering of a new consumer, and backs out what dead ones held, so that even a browse sees true
/// counts.
void greet_reader(Snapshot& look, const Handle& handle, const Object& queue) {
    Manager& manager = look.manager();
    const bool is_triggered_consumer = handle.has(input_options) && is_triggered(queue);
    if (manager.read_only() || !(is_triggered_consumer || has_abandoned(look, queue.name))) return;
    look.commit(Sync::later);
    Transaction tx{manager};
    if (is_triggered_consumer) note_consumer(tx, queue);
    back_out_abandoned(tx, queue.name);
    tx.commit(Sync::later);
}

void open_destination(Session& session, Handle& handle, Passed<MQOD>& descriptor, const std::string& user) {
    handle.address = address_of(session, descriptor);
    if (handle.has(reading_options)) Connection{session.manager}.receive();
    Snapshot tx{session.manager, Sync::later};
    const Route route = authorise(tx, session, handle.address, handle.options, user);
    // An alias or a remote queue can be inquired about and set even if it leads nowhere.
    if (route.failure) return;
    descriptor.ResolvedType = route.publishes() ? MQOT_TOPIC : MQOT_Q;
    if (route.publishes())
        set_text(descriptor.ResObjectString, descriptor.address(),
                 topic_of({route.queue().name}).value_or(""));
    if (route.queue().type != ObjectType::model_queue) {
        attach(tx, session, handle, route);
        if (handle.has(reading_options)) greet_reader(tx, handle, route.queue());
        return;
    }
    tx.commit(Sync::later);
    make_dynamic_queue(session, handle, route.queue(), text_of(descriptor.DynamicQName));
    set_text(descriptor.ObjectName, handle.address.queue);
    set_text(descriptor.ObjectQMgrName, session.manager.name());
}

void open_for_inquiry(Session& session, Handle& handle, const MQOD& descriptor, const std::string& user) {
    const ObjectClass object_class = class_of_type(handle.type);
    const std::string name = text_of(descriptor.ObjectName), manager = text_of(descriptor.ObjectQMgrName);
    Snapshot tx{session.manager, Sync::later};
    if (!manager.empty() && manager != tx.manager_name())
        refuse(MQRC_UNKNOWN_OBJECT_Q_MGR, fmt::format("the connection is not to {}", manager));
    if (object_class != ObjectClass::manager) {
        require_object(tx, object_class, name);
    } else if (!name.empty() && name != tx.manager_name()) {
        refuse(MQRC_UNKNOWN_OBJECT_NAME, fmt::format("the connection is not to {}", name));
    }
    require(tx, session, RequiredAuthority::on(object_class, name, authorities(Authority::inq)), user);
    handle.address = {object_class == ObjectClass::manager ? tx.manager_name() : name};
}

void delete_dynamic_queue(Session& session, const Handle& handle, bool purges) {
    if (handle.temporary) return;
    Transaction tx{session.manager};
    const auto queue = find_object(tx, ObjectClass::queue, handle.address.queue);
    if (handle.type == MQOT_Q && !queue) return;
    if (handle.type != MQOT_Q || queue->type != ObjectType::local_queue || !queue->is("DEFTYPE", "PERMDYN"))
        refuse(MQRC_OPTION_NOT_VALID_FOR_TYPE, "only a permanent dynamic queue is deleted by a close");
    if (queue->created != handle.created) return;
    if (!handle.is_own) require(tx, session, RequiredAuthority::on_queue(queue->name, Authority::dlt));
    if (queue_in_use(tx, queue->name) || (!purges && queue_depth(tx, queue->name) > 0))
        refuse(MQRC_Q_NOT_EMPTY, fmt::format("queue {} has messages", queue->name));
    delete_object(tx, *queue);
    tx.commit();
}

}  // namespace

ObjectClass class_of_type(MQLONG type) {
    switch (type) {
        case MQOT_Q: return ObjectClass::queue;
        case MQOT_TOPIC: return ObjectClass::topic;
        case MQOT_Q_MGR: return ObjectClass::manager;
        case MQOT_NAMELIST: return ObjectClass::namelist;
        case MQOT_PROCESS: return ObjectClass::process;
        default: refuse(MQRC_OBJECT_TYPE_ERROR, fmt::format("objects of type {} cannot be opened", type));
    }
}

std::string topic_string(Transaction& tx, const std::string& object, const std::string& rest) {
    std::string topic{object.empty() ? "" : require_object(tx, ObjectClass::topic, object).text("TOPICSTR")};
    if (!topic.empty() && !rest.empty()) topic += '/';
    check_topic_string(topic += rest);
    return topic;
}

Address address_of(Session& session, Passed<MQOD>& descriptor) {
    if (descriptor.RecsPresent < 0) refuse(MQRC_RECS_PRESENT_ERROR);
    if (descriptor.RecsPresent > 0) not_supported("distribution lists");
    const std::string name = text_of(descriptor.ObjectName);
    if (descriptor.ObjectType == MQOT_Q) {
        if (!is_valid_name(name))
            refuse(MQRC_UNKNOWN_OBJECT_NAME, fmt::format("'{}' is not a queue's name", name));
        return {name, text_of(descriptor.ObjectQMgrName)};
    }
    if (descriptor.ObjectType != MQOT_TOPIC)
        refuse(MQRC_OBJECT_TYPE_ERROR, "only queues and topics take messages");
    Snapshot tx{session.manager, Sync::later};
    return topic_address(topic_string(
        tx, name, text_of(descriptor.ObjectString, descriptor.address(), MQRC_OBJECT_STRING_ERROR)));
}

Route authorise(Transaction& tx, const Session& session, const Address& address, MQLONG options,
                const std::string& alternate_user) {
    Route route = resolve(tx, address);
    if ((options & (reading_options | MQOO_INQUIRE | MQOO_SET)) != 0) {
        if (!address.manager.empty() && address.manager != tx.manager_name())
            refuse(MQRC_OPTION_NOT_VALID_FOR_TYPE,
                   "a queue of another manager can be opened only for output");
        if ((options & reading_options) != 0) {
            resolve_for_input(tx, address.queue);
        } else if ((options & MQOO_SET) != 0 || !route.workload) {
            require_object(tx, ObjectClass::queue, address.queue);
        }
    }
    if ((options & MQOO_OUTPUT) != 0 && route.failure) throw Error{*route.failure};
    if (const auto topic = topic_of(address)) {
        require(tx, session, *topic, Authority::pub, alternate_user);
    } else if ((options & MQOO_OUTPUT) != 0) {
        require(tx, session, authority_to_put(tx, address), alternate_user);
    }
    if (const Authorities wanted = authorities_for(options); wanted != 0)
        require(tx, session, RequiredAuthority::on(ObjectClass::queue, address.queue, wanted),
                alternate_user);
    return route;
}

Address resolved_names(Transaction& tx, const Route& route, MQLONG options) {
    if (route.publishes()) return {};
    if (!route.onward || (options & MQOO_RESOLVE_LOCAL_Q) != 0)
        return {route.queue().name, tx.manager_name()};
    if (route.spreads() && route.workload->candidates.size() == 1)
        return route.workload->onward(route.workload->candidates.front(), true);
    return *route.onward;
}

Handle open_managed_queue(Transaction& tx, const Session& session, const std::string& name) {
    Handle handle{
        .options = MQOO_INPUT_SHARED | MQOO_BROWSE | MQOO_INQUIRE, .address = {name}, .is_own = true};
    const Object queue = resolve_for_input(tx, name);
    handle.resolved = {name, tx.manager_name()};
    handle.created = queue.created;
    handle.listed = {tx.manager(), name, name, handle.options, session.opener()};
    return handle;
}

Warning open(Session& session, void* descriptor, MQLONG options, MQHOBJ& result) {
    result = MQHO_UNUSABLE_HOBJ;
    Passed object{descriptor, od_layout};
    const ObjectClass object_class = class_of_type(object.ObjectType);
    check_open_options(options, object.ObjectType);
    if (session.handles.size() >= session.max_handles)
        refuse(MQRC_HANDLE_NOT_AVAILABLE,
               fmt::format("a connection may have {} handles", session.max_handles),
               "Close those that are no longer used, or raise the manager's MAXHANDS.");
    Handle handle{.type = object.ObjectType, .options = options};
    if (handle.has(reading_options))
        handle.selector = text_of(object.SelectionString, descriptor, MQRC_SELECTION_STRING_ERROR);
    if (handle.selector.find_first_not_of(' ') == std::string::npos) handle.selector.clear();
    if (!handle.selector.empty()) check_selector(handle.selector);
    const std::string user = handle.has(MQOO_ALTERNATE_USER_AUTHORITY) ? text_of(object.AlternateUserId) : "";
    if (object_class == ObjectClass::queue || object_class == ObjectClass::topic) {
        open_destination(session, handle, object, user);
    } else {
        open_for_inquiry(session, handle, object, user);
    }
    set_text(object.ResolvedQName, handle.resolved.queue);
    set_text(object.ResolvedQMgrName, handle.resolved.manager);
    result = session.add(std::move(handle));
    return MQRC_NONE;
}

Warning close(Session& session, MQHOBJ number, MQLONG options) {
    constexpr MQLONG deleting = MQCO_DELETE | MQCO_DELETE_PURGE, ending = MQCO_KEEP_SUB | MQCO_REMOVE_SUB;
    session.handle(number);
    check_options(options, deleting | ending | MQCO_QUIESCE, {deleting, ending});
    forget_consumer(session, number);
    Handle& handle = session.handle(number);
    if (handle.type == MQOT_NONE) {
        close_subscription(session, handle, options);
    } else if ((options & ending) != 0) {
        refuse(MQRC_OPTION_NOT_VALID_FOR_TYPE, "the handle is not a subscription's");
    } else if ((options & deleting) != 0) {
        handle.browse.lock.reset();
        delete_dynamic_queue(session, handle, (options & MQCO_DELETE_PURGE) != 0);
    }
    const Warning warning = handle.groups.last_put.is_logical ? handle.groups.put.unfinished() : MQRC_NONE;
    if (handle.temporary && session.unit.size() > 0) session.pending.has_closed_queue = true;
    session.handles.erase(number);
    return warning;
}

}  // namespace qm::mqi
