// Usage: mqi_tests [CASE]

#include "tests/mqi/harness.h"

#include <cmqstrc.h>
#include <stdio.h>
#include <stdlib.h>

_Thread_local MQLONG completion, reason;
MQHCONN connection;

void check_at(const char* file, int line, const char* what, long expected, long got) {
    if (expected == got) return;
    fprintf(stderr, "FAIL: %s:%d: %s is %ld %s, not %ld\n", file, line, what, got,
            got > 2000 ? MQRC_STR((MQLONG)got) : "", expected);
    _Exit(1);
}

Message message(MQLONG options) {
    Message made = {{MQMD_DEFAULT}, {MQPMO_DEFAULT}, {MQGMO_DEFAULT}};
    made.md.Version = MQMD_VERSION_2;
    made.pmo.Version = MQPMO_VERSION_3;
    made.gmo.Version = MQGMO_VERSION_4;
    made.pmo.Options = made.gmo.Options = options;
    made.gmo.MatchOptions = MQMO_NONE;
    SET(made.md.Format, MQFMT_STRING);
    return made;
}

MQOD queue_named(const char* name) {
    MQOD od = {MQOD_DEFAULT};
    od.Version = MQOD_VERSION_4;
    SET(od.ObjectName, name);
    return od;
}

MQCHARV string_of(const char* text) {
    return (MQCHARV){(MQPTR)text, 0, 0, MQVS_NULL_TERMINATED, MQCCSI_APPL};
}

MQHCONN connect_with(MQLONG options) {
    MQCNO cno = {MQCNO_DEFAULT};
    MQHCONN made;
    cno.Options = options;
    OK(MQCONNX, "QM1", &cno, &made);
    return made;
}

MQHOBJ open_queue(MQHCONN on, const char* name, MQLONG options) {
    MQOD od = queue_named(name);
    MQHOBJ queue;
    OK(MQOPEN, on, &od, options, &queue);
    return queue;
}

MQLONG put(MQHCONN on, MQHOBJ queue, Message* with, const char* text) {
    CALL(MQPUT, on, queue, &with->md, &with->pmo, (MQLONG)strlen(text), (void*)text);
    return reason;
}

MQLONG get(MQHCONN on, MQHOBJ queue, Message* into) {
    memset(into->data, 0, sizeof into->data);
    CALL(MQGET, on, queue, &into->md, &into->gmo, sizeof into->data - 1, into->data, &into->length);
    return reason;
}

MQLONG put_text(MQHOBJ queue, MQLONG options, const char* text) {
    Message with = message(options);
    return put(connection, queue, &with, text);
}

int mqsc_shows(const char* command, const char* text) {
    char line[200];
    snprintf(line, sizeof line, "echo '%s' | runmqsc -e QM1 2>&1 | grep -qF '%s'", command, text);
    return system(line) == 0;
}

const char* drain(MQHCONN on, MQHOBJ queue, MQLONG options) {
    static _Thread_local char joined[4000];
    joined[0] = '\0';
    for (Message next = message(options); get(on, queue, &next) == MQRC_NONE;)
        strncat(joined, next.data, sizeof joined - strlen(joined) - 1);
    SAME(MQRC_NO_MSG_AVAILABLE, reason);
    return joined;
}

int main(int count, char** arguments) {
    const Case* const lists[] = {connection_cases, message_cases,  property_cases,
                                 topic_cases,      callback_cases, pcf_cases};
    int run = 0;
    for (size_t list = 0; list < sizeof lists / sizeof *lists; ++list)
        for (const Case* next = lists[list]; next->name != NULL; ++next) {
            if (count > 1 && strcmp(arguments[1], next->name) != 0) continue;
            connection = connect_with(MQCNO_HANDLE_SHARE_BLOCK);
            next->run();
            OK(MQDISC, &connection);
            ++run;
        }
    return run > 0 ? 0 : 64;
}
