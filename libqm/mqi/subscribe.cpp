#include "libqm/mqi/subscribe.h"

#include "libqm/base/text.h"
#include "libqm/channels/connection.h"
#include "libqm/define/definitions.h"
#include "libqm/define/subscribing.h"
#include "libqm/delivery/copy.h"
#include "libqm/delivery/retained.h"
#include "libqm/delivery/subscriptions.h"
#include "libqm/mqi/open.h"
#include "libqm/objects/attribute.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/types.h"

namespace qm::mqi {
namespace {

constexpr Layout<MQSD> sd_layout{"MQSD", {MQSD_DEFAULT}, MQRC_SD_ERROR};
constexpr Layout<MQSRO> sro_layout{"MQSRO", {MQSRO_DEFAULT}, MQRC_SRO_ERROR};

void check_subscription_options(const MQSD& wanted) {
    constexpr MQLONG actions = MQSO_CREATE | MQSO_RESUME | MQSO_ALTER,
                     users = MQSO_FIXED_USERID | MQSO_ANY_USERID,
                     wildcards = MQSO_WILDCARD_CHAR | MQSO_WILDCARD_TOPIC,
                     read_ahead = MQSO_READ_AHEAD | MQSO_NO_READ_AHEAD,
                     retained = MQSO_NEW_PUBLICATIONS_ONLY | MQSO_PUBLICATIONS_ON_REQUEST,
                     missing = MQSO_GROUP_SUB | MQSO_SET_IDENTITY_CONTEXT;
    check_options(wanted.Options,
                  actions | users | wildcards | read_ahead | retained | missing | MQSO_DURABLE |
                      MQSO_MANAGED | MQSO_NO_MULTICAST | MQSO_FAIL_IF_QUIESCING |
                      MQSO_ALTERNATE_USER_AUTHORITY | MQSO_SET_CORREL_ID | MQSO_SCOPE_QMGR,
                  {users, wildcards, read_ahead, retained});
    if ((wanted.Options & actions) == 0)
        refuse(MQRC_OPTIONS_ERROR, "give MQSO_CREATE, MQSO_RESUME or MQSO_ALTER");
    if ((wanted.Options & missing) != 0)
        not_supported("grouped subscriptions, or an identity for their publications");
    if (wanted.SubLevel != sd_layout.initial.SubLevel) not_supported("subscription levels");
}

/// One call of MQSUB.
class Subscribing {
public:
    Subscribing(Transaction& tx, Session& session, Passed<MQSD>& wanted, MQHOBJ queue)
        : tx_(tx), session_(session), wanted_(wanted), queue_(queue) {}

    /// The subscription as it now is.
    Object run() {
        std::string name = text(wanted_.SubName, MQRC_SUB_NAME_ERROR);
        if (name.empty() && (has(MQSO_DURABLE) || !has(MQSO_CREATE)))
            refuse(MQRC_SUB_NAME_ERROR, "the subscription needs a name");
        if (name.empty()) name = fmt::format("SYSTEM.NDURABLE.{:016X}", tx_.store().reserve_numbers(1));
        if (has_control_characters(name) || name.size() > longest_topic_string) refuse(MQRC_SUB_NAME_ERROR);
        const auto existing = find_object(tx_, ObjectClass::subscription, name);
        if (existing && !has(MQSO_RESUME | MQSO_ALTER))
            refuse(MQRC_SUB_ALREADY_EXISTS, fmt::format("subscription {} exists", name));
        if (!existing && !has(MQSO_CREATE))
            refuse(MQRC_NO_SUBSCRIPTION, fmt::format("there is no subscription {}", name));
        existing ? resume(*existing) : create(name);
        return require_object(tx_, ObjectClass::subscription, name);
    }

private:
    [[nodiscard]] bool has(MQLONG any_of) const { return (wanted_.Options & any_of) != 0; }
    [[nodiscard]] std::string text(const MQCHARV& string, MQLONG reason) const {
        return text_of(string, wanted_.address(), reason);
    }
    [[nodiscard]] std::string topic() const {
        return topic_string(tx_, text_of(wanted_.ObjectName),
                            text(wanted_.ObjectString, MQRC_OBJECT_STRING_ERROR));
    }

    static void set(Object& subscription, std::string_view attribute, std::string_view value, MQLONG reason) {
        try {
            subscription.set(attribute, value);
        } catch (const Error& refusal) {
            refuse(reason, refusal.what());
        }
    }

    void require_right(const TopicFilter& filter, Authority authority) const {
        require(tx_, session_, filter.root(), authority,
                has(MQSO_ALTERNATE_USER_AUTHORITY) ? text_of(wanted_.AlternateUserId) : "");
    }

    void set_alterable(Object& subscription) const {
        set(subscription, "USERDATA", text(wanted_.SubUserData, MQRC_SUB_USER_DATA_ERROR),
            MQRC_SUB_USER_DATA_ERROR);
        set(subscription, "EXPIRY",
            wanted_.SubExpiry == MQEI_UNLIMITED ? "UNLIMITED" : std::to_string(wanted_.SubExpiry),
            MQRC_EXPIRY_ERROR);
        set(subscription, "PUBPRTY",
            wanted_.PubPriority == MQPRI_PRIORITY_AS_PUBLISHED ? "ASPUB"
            : wanted_.PubPriority == MQPRI_PRIORITY_AS_Q_DEF   ? "ASQDEF"
                                                               : std::to_string(wanted_.PubPriority),
            MQRC_PRIORITY_ERROR);
        subscription.set("REQONLY", has(MQSO_PUBLICATIONS_ON_REQUEST) ? "YES" : "NO");
        subscription.set("VARUSER", has(MQSO_ANY_USERID) ? "ANY" : "FIXED");
        if (has(MQSO_SET_CORREL_ID)) subscription.set("DESTCORL", to_hex(id_of(wanted_.SubCorrelId)));
        if (subscription.is("DESTCLAS", "MANAGED") || queue_ == MQHO_NONE) return;
        const Handle& destination = session_.handle(queue_);
        if (destination.type != MQOT_Q)
            refuse(MQRC_HOBJ_ERROR, "a subscription's destination must be a queue");
        if (destination.temporary && is_durable(subscription))
            refuse(MQRC_INVALID_DESTINATION, "a durable subscription cannot use a temporary queue");
        if (!destination.is_own) require(tx_, session_, authority_to_put(tx_, destination.address));
        subscription.set("DEST", destination.address.queue);
        subscription.set("DESTQMGR", destination.address.manager);
    }

    void create(const std::string& name) const {
        if (!has(MQSO_MANAGED)) session_.handle(queue_);
        require_right({topic(), has(MQSO_WILDCARD_CHAR)}, Authority::sub);
        Object made{.type = ObjectType::subscription, .name = name};
        made.set("TOPICOBJ", text_of(wanted_.ObjectName));
        made.set("TOPICSTR", text(wanted_.ObjectString, MQRC_OBJECT_STRING_ERROR));
        set(made, "SELECTOR", text(wanted_.SelectionString, MQRC_SELECTION_STRING_ERROR),
            MQRC_SELECTOR_SYNTAX_ERROR);
        made.set("WSCHEMA", has(MQSO_WILDCARD_CHAR) ? "CHAR" : "TOPIC");
        made.set("DESTCLAS", has(MQSO_MANAGED) ? "MANAGED" : "PROVIDED");
        made.set("DURABLE", has(MQSO_DURABLE) ? "YES" : "NO");
        made.set("DESTCORL", to_hex(tx_.new_ids(1)));
        made.set("SUBTYPE", "API");
        made.set("SUBUSER", session_.user);
        set_alterable(made);
        check_subscribing(tx_, made, nullptr);
        // Only a subscription that has no state yet is sent the retained publications.
        if (has(MQSO_NEW_PUBLICATIONS_ONLY | MQSO_PUBLICATIONS_ON_REQUEST))
            tx_.save(name, SubscriptionState{name});
        save_object(tx_, made);
    }

    void resume(const Object& existing) const {
        const TopicFilter filter = tx_.find<SubscriptionState>(existing.name).value().filter;
        require_right(filter, has(MQSO_ALTER) ? Authority::sub : Authority::resume);
        if (existing.is("VARUSER", "FIXED") && !existing.is("SUBUSER", session_.user))
            refuse(MQRC_IDENTITY_MISMATCH,
                   fmt::format("the subscription belongs to {}", existing.text("SUBUSER")));
        if (!has(MQSO_ALTER)) return;
        if (has(MQSO_DURABLE) != is_durable(existing)) refuse(MQRC_DURABILITY_NOT_ALTERABLE);
        if (has(MQSO_MANAGED) != existing.is("DESTCLAS", "MANAGED")) refuse(MQRC_DEST_CLASS_NOT_ALTERABLE);
        if ((!text_of(wanted_.ObjectName).empty() ||
             !text(wanted_.ObjectString, MQRC_OBJECT_STRING_ERROR).empty()) &&
            topic() != filter.text)
            refuse(MQRC_TOPIC_NOT_ALTERABLE);
        if (const std::string selector = text(wanted_.SelectionString, MQRC_SELECTION_STRING_ERROR);
            !selector.empty() && !existing.is("SELECTOR", selector))
            refuse(MQRC_SELECTOR_NOT_ALTERABLE);
        Object altered = existing;
        set_alterable(altered);
        check_subscribing(tx_, altered, &existing);
        save_object(tx_, altered);
    }

    Transaction& tx_;
    Session& session_;
    Passed<MQSD>& wanted_;
    MQHOBJ queue_;
};

/// A program that resumes a subscription is told what it is.
void describe_resumed(Passed<MQSD>& wanted, const Object& subscription) {
    const auto option = [&](MQLONG bit, const char* attribute, const char* value) {
        wanted.Options = subscription.is(attribute, value) ? wanted.Options | bit : wanted.Options & ~bit;
    };
    option(MQSO_DURABLE, "DURABLE", "YES");
    option(MQSO_MANAGED, "DESTCLAS", "MANAGED");
    option(MQSO_PUBLICATIONS_ON_REQUEST, "REQONLY", "YES");
    option(MQSO_WILDCARD_CHAR, "WSCHEMA", "CHAR");
    option(MQSO_WILDCARD_TOPIC, "WSCHEMA", "TOPIC");
    option(MQSO_FIXED_USERID, "VARUSER", "FIXED");
    option(MQSO_ANY_USERID, "VARUSER", "ANY");
    // The words UNLIMITED and ASQDEF read as the numbers that stand for them.
    wanted.SubExpiry = static_cast<MQLONG>(subscription.number("EXPIRY"));
    wanted.PubPriority = subscription.is("PUBPRTY", "ASPUB")
                             ? MQPRI_PRIORITY_AS_PUBLISHED
                             : static_cast<MQLONG>(subscription.number("PUBPRTY"));
    if (wanted.SubUserData.VSBufSize > 0)
        set_text(wanted.SubUserData, wanted.address(), subscription.text("USERDATA"));
    if (wanted.SelectionString.VSBufSize > 0)
        set_text(wanted.SelectionString, wanted.address(), subscription.text("SELECTOR"));
}

/// Nothing if it has been deleted.
std::optional<Object> subscription_of(Transaction& tx, const Handle& handle) {
    auto subscription = find_object(tx, ObjectClass::subscription, handle.address.queue);
    return subscription && subscription->created == handle.created ? subscription : std::nullopt;
}

}  // namespace

Warning subscribe(Session& session, void* descriptor, MQHOBJ& queue, MQHOBJ& subscription) {
    subscription = MQHO_UNUSABLE_HOBJ;
    Passed wanted{descriptor, sd_layout};
    check_subscription_options(wanted);
    if (session.handles.size() + 2 > session.max_handles) refuse(MQRC_HANDLE_NOT_AVAILABLE);
    // What is on its way was published before this subscription began.
    Connection{session.manager}.receive();
    Transaction tx{session.manager};
    end_lapsed_subscriptions(tx);
    const Object made = Subscribing{tx, session, wanted, queue}.run();
    Handle handle{.type = MQOT_NONE, .address = {made.name}, .created = made.created};
    handle.exclusive = hold_subscription(tx, made);
    if (!handle.exclusive)
        refuse(MQRC_SUBSCRIPTION_IN_USE, fmt::format("subscription {} is open already", made.name));
    std::optional<Handle> managed;
    if (made.is("DESTCLAS", "MANAGED"))
        managed = open_managed_queue(tx, session, std::string{made.text("DEST")});
    set_id(wanted.SubCorrelId, parse_id(made.text("DESTCORL")));
    set_text(wanted.ResObjectString, descriptor, tx.find<SubscriptionState>(made.name).value().filter.text);
    if ((wanted.Options & MQSO_RESUME) != 0) describe_resumed(wanted, made);
    Connection{session.manager}.commit(tx);
    if (managed) queue = session.add(std::move(*managed));
    subscription = session.add(std::move(handle));
    return MQRC_NONE;
}

Warning request_publications(Session& session, MQHOBJ number, MQLONG action, void* options) {
    const Handle& handle = session.handle(number);
    if (handle.type != MQOT_NONE) refuse(MQRC_HOBJ_ERROR, "the handle is not a subscription's");
    MQSRO none = sro_layout.initial;
    Passed chosen{options != nullptr ? options : &none, sro_layout};
    check_options(chosen.Options, MQSRO_FAIL_IF_QUIESCING);
    if (action != MQSR_ACTION_PUBLICATION) refuse(MQRC_FUNCTION_ERROR);
    Transaction tx{session.manager};
    const auto subscription = subscription_of(tx, handle);
    if (!subscription) refuse(MQRC_NO_SUBSCRIPTION, "the subscription has been deleted");
    const std::uint64_t sent =
        send_retained(tx, *subscription, tx.find<SubscriptionState>(subscription->name).value().filter);
    chosen.NumPubs = static_cast<MQLONG>(sent);
    if (sent == 0) refuse(MQRC_NO_RETAINED_MSG);
    count_received(tx, subscription->name, sent);
    Connection{session.manager}.commit(tx);
    return MQRC_NONE;
}

namespace {

/// What has come to a managed queue can still be got after its subscription, until the queue's handle closes.
void leave_queue_to_its_reader(Transaction& tx, Session& session, const std::string& subscription) {
    SubscriptionState state = tx.find<SubscriptionState>(subscription).value();
    const auto queue = find_object(tx, ObjectClass::queue, state.managed_queue);
    if (!queue) return;
    for (auto& [number, handle] : session.handles) {
        if (!handle.is_own || handle.address.queue != queue->name) continue;
        handle.temporary = std::make_unique<TemporaryQueue>(tx, *queue);
        state.managed_queue.clear();
        return tx.save(subscription, state);
    }
}

}  // namespace

void close_subscription(Session& session, Handle& handle, MQLONG options) {
    Transaction tx{session.manager, Manager::Need::any_state};
    const auto subscription = subscription_of(tx, handle);
    if (!subscription) return;
    if ((options & (MQCO_DELETE | MQCO_DELETE_PURGE)) != 0 ||
        ((options & MQCO_KEEP_SUB) != 0 && !is_durable(*subscription)))
        refuse(MQRC_OPTION_NOT_VALID_FOR_TYPE, "this subscription cannot be closed with these options");
    if (is_durable(*subscription) && (options & MQCO_REMOVE_SUB) == 0) return;
    if (!is_durable(*subscription)) leave_queue_to_its_reader(tx, session, subscription->name);
    delete_object(tx, *subscription);
    tx.commit();
}

}  // namespace qm::mqi
