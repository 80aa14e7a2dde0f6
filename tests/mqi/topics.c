// Publications and subscriptions.

#include "tests/mqi/harness.h"

static MQLONG publish(const char* topic, MQLONG options, const char* text) {
    MQOD od = queue_named("");
    Message sent = message(options);
    sent.pmo.PubLevel = 1;  // The lowest that reaches a subscription.
    od.ObjectType = MQOT_TOPIC;
    od.ObjectString = string_of(topic);
    CALL(MQPUT1, connection, &od, &sent.md, &sent.pmo, (MQLONG)strlen(text), (void*)text);
    return reason;
}

static MQSD subscription(const char* name, const char* topic, MQLONG options) {
    MQSD sd = {MQSD_DEFAULT};
    sd.Options = options;
    sd.SubName = string_of(name);
    sd.ObjectString = string_of(topic);
    return sd;
}

static void subscriptions(void) {
    MQHOBJ queue = MQHO_NONE, handle, second;
    SAME(MQRC_NO_SUBS_MATCHED, publish("news/a", MQPMO_WARN_IF_NO_SUBS_MATCHED, "unheard"));
    SAME(MQRC_NO_SUBS_MATCHED, publish("news/a", MQPMO_WARN_IF_NO_SUBS_MATCHED | MQPMO_SYNCPOINT, "unheard"));
    OK(MQCMIT, connection);
    MQSD sd = subscription("", "news/#", MQSO_CREATE | MQSO_MANAGED);
    OK(MQSUB, connection, &sd, &queue, &handle);
    SAME(MQRC_NONE, publish("news/a", MQPMO_WARN_IF_NO_SUBS_MATCHED | MQPMO_SYNCPOINT, "a"));
    DRAINS("", connection, queue, 0);
    OK(MQCMIT, connection);
    Message got = message(0);
    CHECK(get(connection, queue, &got) == MQRC_NONE && strcmp(got.data, "a") == 0);
    SAME(0, memcmp(sd.SubCorrelId, got.md.CorrelId, sizeof sd.SubCorrelId));
    publish("news/a", 0, "in time");
    OK(MQCLOSE, connection, &handle, MQCO_NONE);
    SAME(MQRC_NO_SUBS_MATCHED, publish("news/a", MQPMO_WARN_IF_NO_SUBS_MATCHED, "unheard"));
    DRAINS("in time", connection, queue, 0);
    OK(MQCLOSE, connection, &queue, MQCO_NONE);

    queue = open_queue(connection, "Q", MQOO_INPUT_SHARED | MQOO_OUTPUT);
    sd = subscription("S", "news/+", MQSO_RESUME | MQSO_DURABLE);
    FAILS(MQRC_NO_SUBSCRIPTION, MQSUB, connection, &sd, &queue, &handle);
    sd.Options = MQSO_CREATE | MQSO_DURABLE;
    OK(MQSUB, connection, &sd, &queue, &handle);
    FAILS(MQRC_SUB_ALREADY_EXISTS, MQSUB, connection, &sd, &queue, &second);
    sd.Options |= MQSO_RESUME;
    FAILS(MQRC_SUBSCRIPTION_IN_USE, MQSUB, connection, &sd, &queue, &second);
    OK(MQCLOSE, connection, &handle, MQCO_NONE);
    publish("news/b", 0, "kept");
    sd = subscription("S", "", MQSO_RESUME);
    OK(MQSUB, connection, &sd, &queue, &handle);
    SAME(MQSO_RESUME | MQSO_DURABLE | MQSO_WILDCARD_TOPIC | MQSO_FIXED_USERID, sd.Options);
    OK(MQCLOSE, connection, &handle, MQCO_KEEP_SUB);
    sd = subscription("S", "sport", MQSO_ALTER | MQSO_DURABLE);
    FAILS(MQRC_TOPIC_NOT_ALTERABLE, MQSUB, connection, &sd, &queue, &handle);
    sd.ObjectString = string_of("");
    OK(MQSUB, connection, &sd, &queue, &handle);
    OK(MQCLOSE, connection, &handle, MQCO_REMOVE_SUB);
    publish("news/b", 0, "unheard");
    DRAINS("kept", connection, queue, 0);
}

static void retained_publications(void) {
    MQHOBJ usual = MQHO_NONE, only_new = MQHO_NONE, on_request = MQHO_NONE, handle;
    MQSRO request = {MQSRO_DEFAULT};
    SAME(MQRC_NONE, publish("price", MQPMO_RETAIN, "1"));
    MQSD sd = subscription("", "price", MQSO_CREATE | MQSO_MANAGED);
    OK(MQSUB, connection, &sd, &usual, &handle);
    sd.Options |= MQSO_NEW_PUBLICATIONS_ONLY;
    OK(MQSUB, connection, &sd, &only_new, &handle);
    sd.Options ^= MQSO_NEW_PUBLICATIONS_ONLY | MQSO_PUBLICATIONS_ON_REQUEST;
    OK(MQSUB, connection, &sd, &on_request, &handle);
    SAME(MQRC_NONE, publish("price", MQPMO_RETAIN, "2"));
    DRAINS("12", connection, usual, 0);
    DRAINS("2", connection, only_new, 0);
    DRAINS("", connection, on_request, 0);
    OK(MQSUBRQ, connection, handle, MQSR_ACTION_PUBLICATION, &request);
    SAME(1, request.NumPubs);
    DRAINS("2", connection, on_request, 0);
}

const Case topic_cases[] = {
    {"subscriptions", subscriptions}, {"retained_publications", retained_publications}, {NULL, NULL}};
