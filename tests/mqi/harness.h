#pragma once

#include <cmqc.h>
#include <cmqcfc.h>
#include <cmqxc.h>
#include <string.h>

// The cases use manager QM1, as tests/e2e/mqi.sh defines it, and leave its queues empty.

extern _Thread_local MQLONG completion, reason;
extern MQHCONN connection;

void check_at(const char* file, int line, const char* what, long expected, long got);

#define SAME(expected, got) check_at(__FILE__, __LINE__, #got, (long)(expected), (long)(got))
#define CHECK(condition) SAME(1, !!(condition))
/// A fixed-length field, or a buffer, starts with the text.
#define STARTS(text, field) CHECK(memcmp(field, text, strlen(text)) == 0)
#define ENDED(code, why) (SAME(why, reason), SAME(code, completion))
#define CALL(verb, ...) verb(__VA_ARGS__, &completion, &reason)
#define OK(...) (CALL(__VA_ARGS__), ENDED(MQCC_OK, MQRC_NONE))
#define WARNS(why, ...) (CALL(__VA_ARGS__), ENDED(MQCC_WARNING, why))
#define FAILS(why, ...) (CALL(__VA_ARGS__), ENDED(MQCC_FAILED, why))
#define SET(field, text) memcpy(field, text, strlen(text))

/// A message, and the options with which it is put or got.
typedef struct {
    MQMD md;
    MQPMO pmo;
    MQGMO gmo;
    MQLONG length;
    char data[1000];
} Message;

/// With the latest versions, the format MQSTR and no matching.
Message message(MQLONG options);
MQOD queue_named(const char* name);
MQCHARV string_of(const char* text);
MQHCONN connect_with(MQLONG options);
MQHOBJ open_queue(MQHCONN on, const char* name, MQLONG options);

/// These return the reason. A get ends the data with a NUL.
MQLONG put(MQHCONN on, MQHOBJ queue, Message* with, const char* text);
MQLONG get(MQHCONN on, MQHOBJ queue, Message* into);
MQLONG put_text(MQHOBJ queue, MQLONG options, const char* text);
/// Whether runmqsc prints the text for the command.
int mqsc_shows(const char* command, const char* text);
/// Gets until none is left, and returns the bodies joined.
const char* drain(MQHCONN on, MQHOBJ queue, MQLONG options);
#define DRAINS(text, on, queue, options) CHECK(strcmp(text, drain(on, queue, options)) == 0)

typedef struct {
    const char* name;
    void (*run)(void);
} Case;

/// Each ends with a case that has no name.
extern const Case connection_cases[], message_cases[], property_cases[], topic_cases[], callback_cases[],
    pcf_cases[];
