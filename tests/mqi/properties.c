// Message handles, MQRFH2 headers and selectors.

#include "tests/mqi/harness.h"

static MQHMSG new_handle(void) {
    MQCMHO options = {MQCMHO_DEFAULT};
    MQHMSG handle;
    OK(MQCRTMH, connection, &options, &handle);
    return handle;
}

static MQLONG set(MQHMSG handle, const char* name, MQLONG type, MQLONG length, void* value) {
    MQSMPO options = {MQSMPO_DEFAULT};
    MQPD description = {MQPD_DEFAULT};
    MQCHARV spelled = string_of(name);
    CALL(MQSETMP, connection, handle, &options, &spelled, &description, type, length, value);
    return reason;
}

typedef struct {
    MQLONG type, length;
    char name[40];
    union {
        char text[16];
        MQINT64 whole;
        MQFLOAT64 real;
    };
} Found;

static MQLONG inquire(MQHMSG handle, const char* name, MQLONG chosen, Found* found) {
    MQIMPO options = {MQIMPO_DEFAULT};
    MQPD description = {MQPD_DEFAULT};
    MQCHARV spelled = string_of(name);
    *found = (Found){.type = found->type};
    options.Options = chosen;
    options.ReturnedName.VSPtr = found->name;
    options.ReturnedName.VSBufSize = sizeof found->name;
    CALL(MQINQMP, connection, handle, &options, &spelled, &description, &found->type, sizeof found->text,
         found->text, &found->length);
    return reason;
}

static void handles(void) {
    const MQHOBJ queue = open_queue(connection, "Q", MQOO_INPUT_SHARED | MQOO_OUTPUT);
    Message sent = message(0), got = message(MQGMO_PROPERTIES_IN_HANDLE);
    MQHMSG handle = sent.pmo.OriginalMsgHandle = new_handle();
    Found found = {0};
    SAME(MQRC_PROPERTY_NAME_LENGTH_ERR, set(handle, "", MQTYPE_NULL, 0, NULL));
    SAME(MQRC_PROPERTY_NAME_ERROR, set(handle, "a b", MQTYPE_NULL, 0, NULL));
    SAME(MQRC_PROPERTY_TYPE_ERROR, set(handle, "a", 3, 0, NULL));
    SAME(MQRC_BUFFER_LENGTH_ERROR, set(handle, "a", MQTYPE_INT64, 4, "abcd"));
    SAME(MQRC_NONE, set(handle, "usr.count", MQTYPE_INT16, 2, &(MQINT16){-7}));
    SAME(MQRC_NONE, set(handle, "ratio", MQTYPE_FLOAT64, 8, &(MQFLOAT64){0.1}));
    SAME(MQRC_NONE, set(handle, "note", MQTYPE_STRING, MQVL_NULL_TERMINATED, "longer than sixteen bytes"));
    SAME(MQRC_NONE, put(connection, queue, &sent, "x"));
    SAME(MQRC_HMSG_ERROR, get(connection, queue, &got));
    handle = got.gmo.MsgHandle = new_handle();
    CHECK(get(connection, queue, &got) == MQRC_NONE && got.length == 1);

    CHECK(inquire(handle, "%", MQIMPO_INQ_FIRST, &found) == MQRC_NONE && found.type == MQTYPE_INT16);
    STARTS("count", found.name);
    CHECK(inquire(handle, "%", MQIMPO_INQ_NEXT, &found) == MQRC_NONE && found.real == 0.1);
    CHECK(inquire(handle, "%", MQIMPO_INQ_NEXT, &found) == MQRC_PROPERTY_VALUE_TOO_BIG && found.length == 25);
    CHECK(inquire(handle, "%", MQIMPO_INQ_NEXT | MQIMPO_QUERY_LENGTH, &found) == MQRC_NONE &&
          found.length == 25);
    SAME(MQRC_PROPERTY_NOT_AVAILABLE, inquire(handle, "%", MQIMPO_INQ_NEXT, &found));
    found.type = MQTYPE_INT64;
    CHECK(inquire(handle, "count", MQIMPO_CONVERT_TYPE, &found) == MQRC_NONE && found.whole == -7);
    SAME(MQRC_PROP_CONV_NOT_SUPPORTED, inquire(handle, "ratio", MQIMPO_CONVERT_TYPE, &found));
    SAME(MQRC_PROP_NUMBER_FORMAT_ERROR, inquire(handle, "note", MQIMPO_CONVERT_TYPE, &found));
    SAME(MQRC_NONE, inquire(handle, "Root.MQMD.Format", 0, &found));
    STARTS(MQFMT_STRING, found.text);

    SAME(MQRC_NONE, inquire(handle, "ratio", MQIMPO_INQ_NEXT, &found));
    SAME(MQRC_NONE, inquire(handle, "count", MQIMPO_INQ_NEXT, &found));
    SAME(MQRC_NONE, inquire(handle, "ratio", MQIMPO_INQ_NEXT, &found));

    MQDMPO deleting = {MQDMPO_DEFAULT};
    MQDMHO ending = {MQDMHO_DEFAULT};
    MQCHARV name = string_of("count");
    OK(MQDLTMP, connection, handle, &deleting, &name);
    WARNS(MQRC_PROPERTY_NOT_AVAILABLE, MQDLTMP, connection, handle, &deleting, &name);
    OK(MQDLTMH, connection, &handle, &ending);
    SAME(MQRC_HMSG_ERROR, set(got.gmo.MsgHandle, "a", MQTYPE_NULL, 0, NULL));
}

static void headers_and_selectors(void) {
    const MQHOBJ queue = open_queue(connection, "Q", MQOO_INPUT_SHARED | MQOO_OUTPUT);
    const MQHMSG handle = new_handle();
    MQMHBO writing = {MQMHBO_DEFAULT};
    MQBMHO reading = {MQBMHO_DEFAULT};
    MQCHARV all = {MQPROP_INQUIRE_ALL};
    Message sent = message(0), got = message(0);
    Found found = {0};
    set(handle, "amount", MQTYPE_INT32, 4, &(MQINT32){100});
    FAILS(MQRC_PROPERTY_VALUE_TOO_BIG, MQMHBUF, connection, handle, &writing, &all, &sent.md, 4, sent.data,
          &sent.length);
    OK(MQMHBUF, connection, handle, &writing, &all, &sent.md, sizeof sent.data, sent.data, &sent.length);
    sent.data[sent.length] = 'x';
    put_text(queue, 0, "plain");
    OK(MQPUT, connection, queue, &sent.md, &sent.pmo, sent.length + 1, sent.data);
    SAME(MQRC_RFH_ERROR, put(connection, queue, &sent, "no header"));

    MQOD od = queue_named("Q");
    MQHOBJ selected;
    od.SelectionString = string_of("amount >");
    FAILS(MQRC_SELECTOR_SYNTAX_ERROR, MQOPEN, connection, &od, MQOO_INPUT_SHARED, &selected);
    od.SelectionString = string_of("amount > 99");
    OK(MQOPEN, connection, &od, MQOO_INPUT_SHARED, &selected);
    CHECK(get(connection, selected, &got) == MQRC_NONE && got.length == sent.length + 1);
    const MQHMSG lifted = new_handle();
    OK(MQBUFMH, connection, lifted, &reading, &got.md, got.length, got.data, &got.length);
    CHECK(got.length == 1 && got.data[0] == 'x' && inquire(lifted, "amount", 0, &found) == MQRC_NONE);
    STARTS(MQFMT_STRING, got.md.Format);

    sent = message(0);
    sent.pmo.NewMsgHandle = handle;
    SAME(MQRC_NONE, put(connection, queue, &sent, "y"));
    got = message(MQGMO_BROWSE_FIRST);
    OK(MQOPEN, connection, &od, MQOO_BROWSE, &selected);
    SAME(MQRC_NONE, get(connection, selected, &got));
    STARTS(MQFMT_RF_HEADER_2, got.md.Format);
    DRAINS("plainy", connection, queue, MQGMO_NO_PROPERTIES);
}

/// The folder's length is a multiple of four. The data is one letter in Latin-1.
static Message with_folder(const char* folder) {
    Message sent = message(0);
    MQRFH2 header = {MQRFH2_DEFAULT};
    const MQLONG length = (MQLONG)strlen(folder);
    header.StrucLength += (MQLONG)sizeof length + length;
    header.CodedCharSetId = 819;
    SET(header.Format, MQFMT_STRING);
    SET(sent.md.Format, MQFMT_RF_HEADER_2);
    memcpy(sent.data, &header, sizeof header);
    memcpy(sent.data + sizeof header, &length, sizeof length);
    memcpy(sent.data + sizeof header + sizeof length, folder, (size_t)length);
    sent.data[header.StrucLength] = '\xe9';
    sent.length = header.StrucLength + 1;
    return sent;
}

static void folders_of_a_program(void) {
    const MQHOBJ queue = open_queue(connection, "Q", MQOO_INPUT_SHARED | MQOO_OUTPUT);
    const struct {
        const char* folder;
        MQLONG options;
    } kept[] = {{"<way><to>BANK</to></way>", 0},
                {"<all><i>1</i><i>2</i></all> ", MQGMO_NO_PROPERTIES},
                {"<all><i id='7'>1</i></all>  ", MQGMO_NO_PROPERTIES}};
    for (size_t index = 0; index < sizeof kept / sizeof *kept; ++index) {
        Message sent = with_folder(kept[index].folder), got = message(MQGMO_CONVERT | kept[index].options);
        OK(MQPUT, connection, queue, &sent.md, &sent.pmo, sent.length, sent.data);
        SAME(MQRC_NONE, get(connection, queue, &got));
        MQRFH2 header;
        memcpy(&header, got.data, sizeof header);
        SAME(1208, header.CodedCharSetId);
        STARTS(kept[index].folder, got.data + sizeof header + sizeof(MQLONG));
        CHECK(strcmp(got.data + header.StrucLength, "\xc3\xa9") == 0);
    }
}

const Case property_cases[] = {{"handles", handles},
                               {"headers_and_selectors", headers_and_selectors},
                               {"folders_of_a_program", folders_of_a_program},
                               {NULL, NULL}};
