// PCF through the command queue, built from the structures of cmqcfc.h.

#include <stddef.h>

#include "harness.h"

typedef struct {
    MQCFH header;
    MQLONG parameters[200];
    MQLONG length;
} Command;

static Command command(MQLONG number) {
    Command made = {.header = {MQCFH_DEFAULT}, .length = MQCFH_STRUC_LENGTH};
    made.header.Command = number;
    return made;
}

static void append(Command* to, const void* structure, MQLONG length) {
    memcpy((char*)to + to->length, structure, (size_t)length);
    to->length += length;
    ++to->header.ParameterCount;
}

static void add_integer(Command* to, MQLONG id, MQLONG value) {
    const MQCFIN integer = {MQCFT_INTEGER, MQCFIN_STRUC_LENGTH, id, value};
    append(to, &integer, integer.StrucLength);
}

/// The name's length is a multiple of 4.
static void add_name(Command* to, const char* name) {
    const MQLONG length = (MQLONG)strlen(name);
    const MQCFST string = {
        MQCFT_STRING, MQCFST_STRUC_LENGTH_FIXED + length, MQCA_Q_NAME, MQCCSI_DEFAULT, length, {0}};
    append(to, &string, MQCFST_STRUC_LENGTH_FIXED);
    memcpy((char*)to + to->length, name, (size_t)length);
    to->length += length;
}

/// Returns the reason in the first reply, and leaves that reply's parameters in `first`.
static MQLONG ask(Command* request, MQLONG (*first)[1000]) {
    MQOD model = queue_named("SYSTEM.DEFAULT.MODEL.QUEUE");
    MQHOBJ replies = MQHO_NONE;
    OK(MQOPEN, connection, &model, MQOO_INPUT_EXCLUSIVE, &replies);
    MQOD commands = queue_named("SYSTEM.ADMIN.COMMAND.QUEUE");
    Message sent = message(MQPMO_NO_SYNCPOINT);
    SET(sent.md.Format, MQFMT_ADMIN);
    sent.md.MsgType = MQMT_REQUEST;
    memcpy(sent.md.ReplyToQ, model.ObjectName, sizeof model.ObjectName);
    OK(MQPUT1, connection, &commands, &sent.md, &sent.pmo, request->length, request);

    MQLONG outcome = MQRC_NONE;
    struct {
        MQCFH header;
        MQLONG parameters[1000];
    } reply = {0};
    for (MQLONG number = 1; reply.header.Control != MQCFC_LAST; ++number) {
        Message got = message(MQGMO_CONVERT);
        OK(MQGET, connection, replies, &got.md, &got.gmo, sizeof reply, &reply, &got.length);
        STARTS(MQFMT_ADMIN, got.md.Format);
        CHECK(memcmp(got.md.CorrelId, sent.md.MsgId, sizeof sent.md.MsgId) == 0);
        SAME(MQCFT_RESPONSE, reply.header.Type);
        SAME(number, reply.header.MsgSeqNumber);
        if (number > 1) continue;
        outcome = reply.header.Reason;
        memcpy(*first, reply.parameters, sizeof *first);
    }
    OK(MQCLOSE, connection, &replies, MQCO_NONE);
    return outcome;
}

static void a_queue_is_administered(void) {
    MQLONG reply[1000];
    Command create = command(MQCMD_CREATE_Q);
    add_name(&create, "MADE");
    add_integer(&create, MQIA_Q_TYPE, MQQT_LOCAL);
    add_integer(&create, MQIA_MAX_Q_DEPTH, 1);
    SAME(MQRC_NONE, ask(&create, &reply));
    SAME(MQRCCF_OBJECT_ALREADY_EXISTS, ask(&create, &reply));

    MQHOBJ made = open_queue(connection, "MADE", MQOO_OUTPUT);
    SAME(MQRC_NONE, put_text(made, 0, "one"));
    SAME(MQRC_Q_FULL, put_text(made, 0, "two"));
    OK(MQCLOSE, connection, &made, MQCO_NONE);

    Command inquire = command(MQCMD_INQUIRE_Q);
    add_name(&inquire, "MAD*");
    const MQCFIL wanted = {MQCFT_INTEGER_LIST, sizeof wanted, MQIACF_Q_ATTRS, 1, {MQIA_CURRENT_Q_DEPTH}};
    append(&inquire, &wanted, wanted.StrucLength);
    SAME(MQRC_NONE, ask(&inquire, &reply));
    const MQCFST* name = (const MQCFST*)reply;
    SAME(MQ_Q_NAME_LENGTH, name->StringLength);
    STARTS("MADE    ", (const char*)reply + offsetof(MQCFST, String));
    const MQCFIN* integers = (const MQCFIN*)((const char*)reply + name->StrucLength);
    SAME(MQQT_LOCAL, integers[0].Value);
    SAME(MQIA_CURRENT_Q_DEPTH, integers[1].Parameter);
    SAME(1, integers[1].Value);

    Command removal = command(MQCMD_DELETE_Q);
    add_name(&removal, "MADE");
    SAME(MQRC_Q_NOT_EMPTY, ask(&removal, &reply));
    add_integer(&removal, MQIACF_PURGE, MQPO_YES);
    SAME(MQRC_NONE, ask(&removal, &reply));
    SAME(MQRC_UNKNOWN_OBJECT_NAME, ask(&inquire, &reply));
    removal.length -= 4;
    SAME(MQRCCF_CFIN_LENGTH_ERROR, ask(&removal, &reply));
}

const Case pcf_cases[] = {{"pcf", a_queue_is_administered}, {NULL, NULL}};
