// Moves the messages of one queue to another through the MQI, ten in each unit of work. However the program
// ends, each message is on one of the two queues.
// Build: cc move.c $(pkg-config --cflags --libs qmkit-mqi) -o move
// Usage: move SOURCE TARGET QMGR

#include <cmqc.h>
#include <stdio.h>
#include <stdlib.h>

enum { messages_per_unit = 10, longest_message = 4 << 20 };

static MQHCONN connection;
static MQLONG completion, reason;

// An exit without MQDISC backs the unit of work out.
static void check(const char* verb) {
    if (completion != MQCC_FAILED) return;
    fprintf(stderr, "move: %s failed with reason %d\n", verb, reason);
    exit(EXIT_FAILURE);
}

static MQHOBJ open_queue(const char* name, MQLONG options) {
    MQOD queue = {MQOD_DEFAULT};
    MQHOBJ handle;
    for (size_t i = 0; i < sizeof queue.ObjectName && name[i] != '\0'; ++i) queue.ObjectName[i] = name[i];
    MQOPEN(connection, &queue, options, &handle, &completion, &reason);
    check("MQOPEN");
    return handle;
}

// Returns 0 if the source is empty.
static int move_one(MQHOBJ source, MQHOBJ target) {
    static char body[longest_message];
    MQMD descriptor = {MQMD_DEFAULT};
    MQGMO get_options = {MQGMO_DEFAULT};
    MQPMO put_options = {MQPMO_DEFAULT};
    MQLONG length;

    get_options.Options = MQGMO_SYNCPOINT;
    MQGET(connection, source, &descriptor, &get_options, sizeof body, body, &length, &completion, &reason);
    if (reason == MQRC_NO_MSG_AVAILABLE) return 0;
    if (reason == MQRC_TRUNCATED_MSG_FAILED) completion = MQCC_FAILED;
    check("MQGET");

    put_options.Options = MQPMO_SYNCPOINT;
    MQPUT(connection, target, &descriptor, &put_options, length, body, &completion, &reason);
    check("MQPUT");
    return 1;
}

int main(int count, char** words) {
    if (count != 4) {
        fputs("Usage: move SOURCE TARGET QMGR\n", stderr);
        return EXIT_FAILURE;
    }
    MQCONN(words[3], &connection, &completion, &reason);
    check("MQCONN");
    const MQHOBJ source = open_queue(words[1], MQOO_INPUT_SHARED);
    const MQHOBJ target = open_queue(words[2], MQOO_OUTPUT);

    for (int moved = messages_per_unit; moved == messages_per_unit;) {
        for (moved = 0; moved < messages_per_unit && move_one(source, target);) ++moved;
        MQCMIT(connection, &completion, &reason);
        check("MQCMIT");
    }
    MQDISC(&connection, &completion, &reason);
    check("MQDISC");
    return EXIT_SUCCESS;
}
