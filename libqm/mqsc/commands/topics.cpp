// Commands about the state of topic strings and subscriptions.

#include "libqm/mqsc/commands/topics.h"

#include <set>

#include "libqm/delivery/copy.h"
#include "libqm/delivery/log.h"
#include "libqm/delivery/retained.h"
#include "libqm/delivery/subscriptions.h"
#include "libqm/manager/transaction.h"
#include "libqm/mqsc/commands.h"
#include "libqm/mqsc/display.h"
#include "libqm/objects/catalog.h"
#include "libqm/rights/audit.h"
#include "libqm/routing/lineage.h"

namespace qm::mqsc {
namespace {

constexpr Amq topic_status_heading{"AMQ8754I", "Display topic status details."};
constexpr Amq topic_string_cleared{"AMQ8755I", "IBM MQ topic string cleared."};
constexpr Amq subscription_status_heading{"AMQ8099I", "IBM MQ subscription status inquired."};

constexpr std::string_view inherited_fields =
    "CLUSTER COMMINFO MDURMDL MNDURMDL CLROUTE DEFPSIST DEFPRTY DEFPRESP DURSUB PUB SUB PMSGDLV NPMSGDLV "
    "MCAST PUBSCOPE SUBSCOPE USEDLQ CAPEXPRY";
constexpr std::string_view counted_fields = "ADMIN RETAINED PUBCOUNT SUBCOUNT LOGFIRST LOGNEXT LOGBYTES";
constexpr std::string_view subscription_fields =
    "SUBUSER RESMDATE RESMTIME LMSGDATE LMSGTIME ACTCONN DURABLE MCASTREL NUMMSGS SUBTYPE TOPICSTR";

std::vector<Object> subscribers_of(Transaction& tx, const std::string& topic) {
    return subscriptions_to(tx, topic, Lineage{tx, topic}.highest_root());
}

/// The topic strings that something is kept for, with those above them. IBM MQ also keeps one for each recent
/// publication, so a string that is named in full counts if a subscription would get what is published there.
std::set<std::string> topic_nodes(Transaction& tx, const TopicFilter& filter) {
    if (filter.root() == filter.text && !filter.text.empty() &&
        (topic_named_by(tx, filter.text) || !subscribers_of(tx, filter.text).empty()))
        return {filter.text};
    std::vector<std::string> leaves = retained_topics(tx, {"#"});
    for (const Object& topic : list_objects(tx, ObjectClass::topic))
        leaves.emplace_back(topic.text("TOPICSTR"));
    for (const SubscriptionState& state : tx.list<SubscriptionState>()) leaves.push_back(state.filter.root());
    std::set<std::string> nodes;
    for (const std::string& leaf : leaves)
        for (const std::string_view node : ancestry_of(leaf))
            if (filter.matches(node)) nodes.emplace(node);
    return nodes;
}

Row topic_status_row(Transaction& tx, const std::string& topic) {
    const Lineage lineage{tx, topic};
    const Object& nearest = lineage.topics().front();
    const bool defined = nearest.is("TOPICSTR", topic);
    Row row;
    row.text("TOPICSTR", topic).text("ADMIN", defined ? nearest.name : "");
    for (const std::string_view name : words_of(inherited_fields))
        row.fields.push_back(
            Field::of(*find_attribute(ObjectType::topic, name), std::string{lineage.text(name)}));
    row.text("RETAINED", retained_publication(tx, topic) ? "YES" : "NO")
        .number("PUBCOUNT", 0)
        .number("SUBCOUNT", subscribers_of(tx, topic).size());
    if (!defined || !Log::is_kept_for(nearest)) return row;
    const Log log{tx, nearest};
    return row.number("LOGFIRST", log.first()).number("LOGNEXT", log.end()).number("LOGBYTES", log.bytes());
}

/// `topic` is the string to show, if it is not the subscription's own.
Row subscription_status_row(Transaction& tx, const Object& subscription,
                            std::optional<std::string_view> topic = {}) {
    const auto state = tx.find<SubscriptionState>(subscription.name).value_or(SubscriptionState{});
    Row row;
    if (topic) row.text("TOPICSTR", *topic);
    row.text("SUB", subscription.name)
        .text("SUBID", subscription.text("SUBID"))
        .text("SUBUSER", subscription.text("SUBUSER"))
        .stamp("RESMDATE", "RESMTIME", subscription.created)
        .stamp("LMSGDATE", "LMSGTIME", state.last_received)
        .text("ACTCONN", is_durable(subscription) ? std::string(48, '0') : subscription.text("SUBID"))
        .text("DURABLE", subscription.text("DURABLE"))
        .text("MCASTREL", " , ")
        .number("NUMMSGS", state.received)
        .text("SUBTYPE", subscription.text("SUBTYPE"));
    return topic ? row : row.text("TOPICSTR", state.filter.text);
}

Transaction& caught_up(Context& context) {
    context.catch_up();
    require_rights(context.tx(), {RequiredAuthority::on_manager(Authority::dsp)});
    end_lapsed_subscriptions(context.tx());
    return context.tx();
}

void show_topic_status(Context& context, const Display& display, std::string_view type) {
    Transaction& tx = caught_up(context);
    std::vector<Row> rows;
    for (const std::string& topic : topic_nodes(tx, {display.pattern().text()})) {
        if (type == "TOPIC") rows.push_back(topic_status_row(tx, topic));
        if (type != "SUB") continue;
        for (const Object& subscription : subscribers_of(tx, topic))
            rows.push_back(subscription_status_row(tx, subscription, topic));
    }
    if (rows.empty()) throw Refusal(amq::not_found, display.pattern().text());
    display.show(context, std::move(rows));
}

Columns topic_status_columns(std::string_view type) {
    Columns columns{.heading = topic_status_heading, .always = "TOPICSTR"};
    if (type == "SUB") {
        columns.usual = "SUB SUBID";
        columns.others = subscription_fields;
    } else if (type == "PUB") {
        // A publisher holds a topic only while it commits, so there is never one to show.
        columns.others = "ACTCONN LPUBDATE LPUBTIME MCASTREL NUMPUBS";
    } else {
        columns.others = counted_fields;
        for (const std::string_view name : words_of(inherited_fields))
            columns.attributes.push_back(find_attribute(ObjectType::topic, name));
    }
    return columns;
}

}  // namespace

Action display_topic_status(Arguments& arguments) {
    Pattern pattern{arguments.name()};
    const std::string type = arguments.choice("TYPE", "TOPIC SUB PUB").value_or("TOPIC");
    const Display display{arguments, std::move(pattern), topic_status_columns(type)};
    return [=](Context& context) { show_topic_status(context, display, type); };
}

Action display_subscription_status(Arguments& arguments) {
    Pattern pattern{arguments.name()};
    const SubscriptionChoice choice{arguments};
    const Display display{
        arguments,
        std::move(pattern),
        {.heading = subscription_status_heading, .always = "SUB SUBID", .others = subscription_fields}};
    return [=](Context& context) {
        Transaction& tx = caught_up(context);
        std::vector<Row> rows;
        for (const Object& subscription : objects_matching(tx, ObjectClass::subscription, display.pattern()))
            if (choice.includes(subscription)) rows.push_back(subscription_status_row(tx, subscription));
        if (rows.empty()) throw context.not_found(ObjectClass::subscription, display.pattern().text());
        display.show(context, std::move(rows));
    };
}

Action clear_topic_string(Arguments& arguments) {
    const TopicFilter filter{arguments.name()};
    // IBM's manual has both spellings.
    arguments.choice("CLRTYPE", "RETAINED");
    arguments.choice("CLTRTYPE", "RETAINED");
    arguments.choice("SCOPE", "LOCAL");
    return [filter](Context& context) {
        context.catch_up_with_traffic();
        Transaction& tx = context.tx();
        const std::vector<std::string> topics = retained_topics(tx, filter);
        for (const std::string& topic : topics)
            require_rights(tx, {Lineage{tx, topic}.need(tx, Authority::clr)});
        if (topics.empty()) return context.unchanged(topic_string_cleared);
        for (const std::string& topic : topics) clear_retained(tx, topic);
        audit(tx, {"clear topicstr", filter.text, "", topics.size()});
        context.changed(topic_string_cleared);
    };
}

SubscriptionChoice::SubscriptionChoice(Arguments& arguments)
    : durable_(arguments.choice("DURABLE", "ALL YES NO").value_or("ALL")),
      type_(arguments.choice("SUBTYPE", "ALL USER ADMIN API PROXY").value_or("ALL")) {}

bool SubscriptionChoice::includes(const Object& subscription) const {
    return (durable_ == "ALL" || subscription.is("DURABLE", durable_)) &&
           (has_word("ALL USER", type_) || subscription.is("SUBTYPE", type_));
}

}  // namespace qm::mqsc
