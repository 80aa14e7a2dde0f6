// Puts, gets and browses.

#include <stdlib.h>
#include <time.h>

#include "tests/mqi/harness.h"

enum { all_ways = MQOO_INPUT_SHARED | MQOO_OUTPUT | MQOO_BROWSE };

static void descriptors(void) {
    const MQHOBJ queue = open_queue(connection, "Q", all_ways);
    Message sent = message(MQPMO_NEW_CORREL_ID), got = message(0);
    sent.md.Expiry = 0;
    SAME(MQRC_EXPIRY_ERROR, put(connection, queue, &sent, "x"));
    sent.md.Expiry = 600;
    sent.md.MsgType = MQMT_REQUEST;
    SAME(MQRC_MISSING_REPLY_TO_Q, put(connection, queue, &sent, "x"));
    FAILS(MQRC_BUFFER_LENGTH_ERROR, MQPUT, connection, queue, &sent.md, &sent.pmo, -1, "x");
    FAILS(MQRC_BUFFER_ERROR, MQPUT, connection, queue, &sent.md, &sent.pmo, 1, NULL);
    FAILS(MQRC_MD_ERROR, MQPUT, connection, queue, &sent.pmo, &sent.pmo, 1, "x");
    SET(sent.md.ReplyToQ, "TWO");
    SET(sent.md.ApplIdentityData, "ignored");
    sent.md.Encoding = 273;
    sent.md.Report = MQRO_COD;
    SAME(MQRC_NONE, put(connection, queue, &sent, "x"));
    SAME(MQRC_NONE, get(connection, queue, &got));
    CHECK(got.md.Expiry > 300 && got.md.Expiry <= 600 && got.md.Encoding == 273 && got.md.Priority == 0);
    CHECK(got.md.CodedCharSetId == 1208 && got.md.Persistence == MQPER_NOT_PERSISTENT);
    SAME(0, memcmp(sent.md.MsgId, got.md.MsgId, 2 * sizeof got.md.MsgId));
    SAME(0, memcmp(sent.md.PutDate, got.md.PutDate, sizeof got.md.PutDate));
    STARTS("QM1 ", got.md.ReplyToQMgr);
    STARTS("mqi_tests ", got.md.PutApplName);
    STARTS("    ", got.md.ApplIdentityData);
    SAME(MQRC_NONE, get(connection, open_queue(connection, "TWO", all_ways), &got));
    SAME(MQFB_COD, got.md.Feedback);
}

/// The sanitizers see any byte that is touched past these.
static void first_versions(void) {
    const MQHOBJ queue = open_queue(connection, "Q", all_ways);
    const MQMD md = {MQMD_DEFAULT};
    const MQGMO gmo = {MQGMO_DEFAULT};
    void *short_md = memcpy(malloc(MQMD_LENGTH_1), &md, MQMD_LENGTH_1),
         *short_gmo = memcpy(malloc(MQGMO_LENGTH_1), &gmo, MQGMO_LENGTH_1);
    Message sent = message(0);
    sent.md.MsgFlags = MQMF_LAST_MSG_IN_GROUP;
    SAME(MQRC_NONE, put(connection, queue, &sent, "x"));
    OK(MQGET, connection, queue, short_md, short_gmo, sizeof sent.data, sent.data, &sent.length);
    SAME(sizeof(MQMDE) + 1, sent.length);
    OK(MQPUT, connection, queue, short_md, &sent.pmo, sent.length, sent.data);
    Message got = message(0);
    SAME(MQRC_NONE, get(connection, queue, &got));
    CHECK(got.length == 1 && got.gmo.GroupStatus == MQGS_LAST_MSG_IN_GROUP);
    free(short_md);
    free(short_gmo);
}

static void bad_descriptors(void) {
    const MQHOBJ queue = open_queue(connection, "Q", MQOO_OUTPUT);
    Message reporting = message(0), dead = message(0);
    reporting.md.Report = 0x80000;
    SAME(MQRC_REPORT_OPTIONS_ERROR, put(connection, queue, &reporting, "x"));
    SET(dead.md.Format, MQFMT_DEAD_LETTER_HEADER);
    SAME(MQRC_DLH_ERROR, put(connection, queue, &dead, "DLH "));
}

static void context(void) {
    const MQHOBJ queue = open_queue(connection, "Q", all_ways | MQOO_SET_ALL_CONTEXT | MQOO_SAVE_ALL_CONTEXT);
    SAME(MQRC_NOT_OPEN_FOR_SET_ALL,
         put_text(open_queue(connection, "Q", MQOO_OUTPUT), MQPMO_SET_ALL_CONTEXT, "x"));
    Message sent = message(MQPMO_SET_ALL_CONTEXT), passed = message(MQPMO_PASS_IDENTITY_CONTEXT),
            got = message(0);
    SET(sent.md.UserIdentifier, "alice");
    SET(sent.md.PutApplName, "orders");
    SAME(MQRC_NONE, put(connection, queue, &sent, "x"));
    passed.pmo.Context = queue;
    SAME(MQRC_CONTEXT_NOT_AVAILABLE, put(connection, queue, &passed, "y"));
    SAME(MQRC_NONE, get(connection, queue, &got));
    STARTS("orders ", got.md.PutApplName);
    SAME(MQRC_NONE, put(connection, queue, &passed, "y"));
    SAME(MQRC_NONE, get(connection, queue, &got));
    STARTS("alice ", got.md.UserIdentifier);
    STARTS("mqi_tests ", got.md.PutApplName);
    SAME(MQRC_NONE, put_text(queue, MQPMO_NO_CONTEXT, "z"));
    SAME(MQRC_NONE, get(connection, queue, &got));
    CHECK(got.md.UserIdentifier[0] == ' ' && got.md.PutApplName[0] == ' ');
}

static void matching_and_order(void) {
    const MQHOBJ queue = open_queue(connection, "Q", all_ways);
    Message sent[4];
    for (int index = 0; index < 4; ++index) {
        sent[index] = message(MQPMO_NEW_CORREL_ID);
        SAME(MQRC_NONE, put(connection, queue, &sent[index], (char[]){(char)('a' + index), 0}));
    }
    Message got = message(0);
    got.gmo.MatchOptions = MQMO_MATCH_CORREL_ID;
    got.md = sent[2].md;
    CHECK(get(connection, queue, &got) == MQRC_NONE && got.data[0] == 'c');
    SAME(MQRC_NO_MSG_AVAILABLE, get(connection, queue, &got));
    got.gmo.MatchOptions = MQMO_MATCH_MSG_ID;
    got.md = sent[1].md;
    CHECK(get(connection, queue, &got) == MQRC_NONE && got.data[0] == 'b');
    // An urgent message comes next, even in the middle of a unit of work.
    got = message(MQGMO_SYNCPOINT);
    CHECK(get(connection, queue, &got) == MQRC_NONE && got.data[0] == 'a');
    sent[0].md.Priority = 9;
    SAME(MQRC_NONE, put(connection, queue, &sent[0], "!"));
    DRAINS("!d", connection, queue, MQGMO_SYNCPOINT);

    struct timespec before, after;
    got = message(MQGMO_WAIT);
    got.gmo.WaitInterval = 100;
    clock_gettime(CLOCK_MONOTONIC, &before);
    SAME(MQRC_NO_MSG_AVAILABLE, get(connection, queue, &got));
    clock_gettime(CLOCK_MONOTONIC, &after);
    CHECK((after.tv_sec - before.tv_sec) * 1000000000 + after.tv_nsec - before.tv_nsec >= 100000000);
}

static void truncation_and_conversion(void) {
    const MQHOBJ queue = open_queue(connection, "Q", all_ways);
    Message sent = message(0), got = message(0);
    SAME(MQRC_NONE, put_text(queue, 0, "abcdef"));
    WARNS(MQRC_TRUNCATED_MSG_FAILED, MQGET, connection, queue, &got.md, &got.gmo, 2, got.data, &got.length);
    CHECK(got.length == 6 && got.gmo.ReturnedLength == 2 && strcmp(got.data, "ab") == 0);
    got.gmo.Options = MQGMO_ACCEPT_TRUNCATED_MSG;
    WARNS(MQRC_TRUNCATED_MSG_ACCEPTED, MQGET, connection, queue, &got.md, &got.gmo, 0, NULL, &got.length);
    DRAINS("", connection, queue, 0);

    sent.md.CodedCharSetId = 37;
    SAME(MQRC_NONE, put(connection, queue, &sent, "\xC8\x89"));
    got = message(MQGMO_CONVERT);
    CHECK(get(connection, queue, &got) == MQRC_NONE && strcmp(got.data, "Hi") == 0 &&
          got.md.CodedCharSetId == 1208);
    SET(sent.md.Format, MQFMT_NONE);
    SAME(MQRC_NONE, put(connection, queue, &sent, "\xC8"));
    CHECK(get(connection, queue, &got) == MQRC_FORMAT_ERROR && got.md.CodedCharSetId == 37);
}

static void browsing(void) {
    const MQHOBJ queue = open_queue(connection, "Q", all_ways), other = open_queue(connection, "Q", all_ways);
    Message got = message(MQGMO_MSG_UNDER_CURSOR);
    SAME(MQRC_NO_MSG_UNDER_CURSOR, get(connection, queue, &got));
    put_text(queue, MQPMO_SYNCPOINT, "a");
    put_text(queue, MQPMO_SYNCPOINT, "b");
    OK(MQCMIT, connection);
    DRAINS("ab", connection, queue, MQGMO_BROWSE_NEXT);
    put_text(queue, 0, "c");
    DRAINS("c", connection, queue, MQGMO_BROWSE_NEXT);
    got.gmo.Options = MQGMO_BROWSE_FIRST | MQGMO_SYNCPOINT;
    SAME(MQRC_OPTIONS_ERROR, get(connection, queue, &got));
    got.gmo.Options = MQGMO_BROWSE_FIRST;
    CHECK(get(connection, queue, &got) == MQRC_NONE && got.data[0] == 'a');
    got.gmo.Options = MQGMO_BROWSE_NEXT | MQGMO_LOCK;
    CHECK(get(connection, queue, &got) == MQRC_NONE && got.data[0] == 'b');
    DRAINS("ac", connection, other, MQGMO_BROWSE_NEXT);
    got.gmo.Options = MQGMO_MSG_UNDER_CURSOR;
    CHECK(get(connection, queue, &got) == MQRC_NONE && got.data[0] == 'b');
    SAME(MQRC_NO_MSG_UNDER_CURSOR, get(connection, queue, &got));
    DRAINS("ac", connection, queue,
           MQGMO_BROWSE_FIRST | MQGMO_UNMARKED_BROWSE_MSG | MQGMO_MARK_BROWSE_HANDLE);
    DRAINS("ac", connection, queue, 0);
}

static void own_puts(void) {
    const MQHOBJ queue = open_queue(connection, "Q", all_ways), two = open_queue(connection, "TWO", all_ways);
    Message stored = message(0), urgent = message(MQPMO_SYNCPOINT), got = message(MQGMO_SYNCPOINT);
    SAME(MQRC_NONE, put(connection, queue, &stored, "s"));
    put_text(queue, MQPMO_SYNCPOINT, "a");
    urgent.md.Priority = 5;
    SAME(MQRC_NONE, put(connection, queue, &urgent, "!"));
    DRAINS("s", connection, queue, MQGMO_BROWSE_NEXT);
    DRAINS("!sa", connection, queue, MQGMO_SYNCPOINT);
    OK(MQBACK, connection);

    // The commit takes the message that was got, and no other of its id, and reports its delivery.
    Message twin = message(MQPMO_SYNCPOINT | MQPMO_NEW_CORREL_ID);
    memcpy(twin.md.MsgId, stored.md.MsgId, sizeof twin.md.MsgId);
    twin.md.Report = MQRO_COD;
    SET(twin.md.ReplyToQ, "TWO");
    put_text(queue, MQPMO_SYNCPOINT, "a");
    SAME(MQRC_NONE, put(connection, queue, &twin, "t"));
    put_text(queue, MQPMO_SYNCPOINT, "b");
    got.md = twin.md;
    got.gmo.MatchOptions = MQMO_MATCH_CORREL_ID;
    CHECK(get(connection, queue, &got) == MQRC_NONE && got.data[0] == 't');
    CHECK(got.md.Priority == 0 && got.md.Persistence == MQPER_NOT_PERSISTENT);
    SAME(MQRC_NO_MSG_AVAILABLE, get(connection, queue, &got));
    OK(MQCMIT, connection);
    DRAINS("sab", connection, queue, 0);
    got = message(0);
    CHECK(get(connection, two, &got) == MQRC_NONE && got.md.Feedback == MQFB_COD);

    // What has been got back takes no room, and a get outside the unit sees none of its puts.
    for (int round = 0; round < 3; ++round) {
        SAME(MQRC_NONE, put_text(two, MQPMO_SYNCPOINT, "x"));
        SAME(MQRC_NONE, put_text(two, MQPMO_SYNCPOINT, "y"));
        DRAINS("", connection, two, MQGMO_NO_SYNCPOINT);
        DRAINS("xy", connection, two, MQGMO_SYNCPOINT);
    }
    OK(MQCMIT, connection);
    DRAINS("", connection, two, 0);
}

static MQLONG put_flagged(MQHOBJ queue, MQLONG flags, const char* text) {
    Message sent = message(MQPMO_LOGICAL_ORDER);
    sent.md.MsgFlags = flags;
    return put(connection, queue, &sent, text);
}

static void groups_and_segments(void) {
    const MQHOBJ queue = open_queue(connection, "Q", all_ways), other = open_queue(connection, "Q", all_ways);
    SAME(MQRC_NONE, put_flagged(queue, MQMF_MSG_IN_GROUP, "1"));
    SAME(MQRC_INCOMPLETE_GROUP, put_flagged(queue, MQMF_NONE, "x"));
    DRAINS("", connection, queue, MQGMO_LOGICAL_ORDER | MQGMO_ALL_MSGS_AVAILABLE);
    put_text(other, 0, "-");
    SAME(MQRC_NONE, put_flagged(queue, MQMF_LAST_MSG_IN_GROUP, "2"));
    DRAINS("12-", connection, queue, MQGMO_LOGICAL_ORDER | MQGMO_BROWSE_NEXT);
    DRAINS("12-", connection, queue, MQGMO_LOGICAL_ORDER | MQGMO_ALL_MSGS_AVAILABLE);

    SAME(MQRC_NONE, put_flagged(queue, MQMF_SEGMENT, "ab"));
    DRAINS("", connection, queue, MQGMO_COMPLETE_MSG);
    SAME(MQRC_NONE, put_flagged(queue, MQMF_LAST_SEGMENT, "c"));
    Message got = message(MQGMO_COMPLETE_MSG);
    CHECK(get(connection, queue, &got) == MQRC_NONE && strcmp(got.data, "abc") == 0);
    DRAINS("", connection, queue, 0);

    for (int index = 0; index < 4; ++index)
        put_flagged(queue,
                    (index < 2 ? MQMF_MSG_IN_GROUP : MQMF_LAST_MSG_IN_GROUP) |
                        (index % 2 == 0 ? MQMF_SEGMENT : MQMF_LAST_SEGMENT),
                    "ab");
    DRAINS("abababab", connection, queue,
           MQGMO_LOGICAL_ORDER | MQGMO_ALL_MSGS_AVAILABLE | MQGMO_COMPLETE_MSG);
}

static void resumed_groups(void) {
    const MQHOBJ queue = open_queue(connection, "Q", all_ways);
    Message third = message(0), fourth = message(MQPMO_LOGICAL_ORDER);
    SET(third.md.GroupId, "G1");
    third.md.MsgSeqNumber = 3;
    third.md.MsgFlags = MQMF_MSG_IN_GROUP;
    third.md.Persistence = MQPER_PERSISTENT;
    SAME(MQRC_NONE, put(connection, queue, &third, "3"));
    fourth.md.MsgFlags = MQMF_LAST_MSG_IN_GROUP;
    fourth.md.Persistence = MQPER_NOT_PERSISTENT;
    SAME(MQRC_INCONSISTENT_PERSISTENCE, put(connection, queue, &fourth, "4"));
    fourth.md.Persistence = MQPER_PERSISTENT;
    fourth.pmo.Options |= MQPMO_SYNCPOINT;
    SAME(MQRC_INCONSISTENT_UOW, put(connection, queue, &fourth, "4"));
    fourth.pmo.Options = MQPMO_LOGICAL_ORDER;
    SAME(MQRC_NONE, put(connection, queue, &fourth, "4"));
    STARTS("G1", fourth.md.GroupId);
    SAME(4, fourth.md.MsgSeqNumber);
    SAME(MQRC_NONE, put_flagged(queue, MQMF_MSG_IN_GROUP, "a"));
    SAME(MQRC_INCOMPLETE_GROUP, put_text(queue, 0, "-"));
    SAME(MQCC_WARNING, completion);
    DRAINS("34a-", connection, queue, 0);
}

/// tests/e2e/mqi.sh watches which of these calls sync.
static void persistence(void) {
    const MQHOBJ queue = open_queue(connection, "Q", all_ways);
    for (MQLONG round = 0; round < 3; ++round) {
        const MQLONG options = round == 1 ? MQPMO_SYNCPOINT : MQPMO_NO_SYNCPOINT;
        Message sent = message(options), got = message(options);
        sent.md.Persistence = round < 2 ? MQPER_PERSISTENT : MQPER_NOT_PERSISTENT;
        SAME(MQRC_NONE, put(connection, queue, &sent, "x"));
        if (round == 1) OK(MQCMIT, connection);
        CHECK(get(connection, queue, &got) == MQRC_NONE && got.md.Persistence == sent.md.Persistence);
        if (round == 1) OK(MQCMIT, connection);
    }
}

const Case message_cases[] = {
    {"persistence", persistence},
    {"descriptors", descriptors},
    {"first_versions", first_versions},
    {"bad_descriptors", bad_descriptors},
    {"context", context},
    {"matching_and_order", matching_and_order},
    {"truncation_and_conversion", truncation_and_conversion},
    {"browsing", browsing},
    {"own_puts", own_puts},
    {"groups_and_segments", groups_and_segments},
    {"resumed_groups", resumed_groups},
    {NULL, NULL},
};
