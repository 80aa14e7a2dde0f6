/* Puts one message through the MQI. Usage: put QUEUE QMGR TEXT
 * Build it with: cc put.c $(pkg-config --cflags --libs qmkit-mqi) -o put */
#include <cmqc.h>
#include <stdio.h>
#include <string.h>

static int failed(const char* verb, MQLONG reason) {
    fprintf(stderr, "%s failed with reason %d\n", verb, (int)reason);
    return 1;
}

int main(int count, char** words) {
    MQOD queue = {MQOD_DEFAULT};
    MQMD descriptor = {MQMD_DEFAULT};
    MQPMO options = {MQPMO_DEFAULT};
    MQHCONN connection;
    MQLONG completion, reason;

    if (count != 4 || strlen(words[1]) > sizeof queue.ObjectName) {
        fputs("Usage: put QUEUE QMGR TEXT\n", stderr);
        return 64;
    }
    memcpy(queue.ObjectName, words[1], strlen(words[1]));
    memcpy(descriptor.Format, MQFMT_STRING, sizeof descriptor.Format);

    MQCONN(words[2], &connection, &completion, &reason);
    if (completion == MQCC_FAILED) return failed("MQCONN", reason);
    MQPUT1(connection, &queue, &descriptor, &options, (MQLONG)strlen(words[3]), words[3], &completion,
           &reason);
    if (completion == MQCC_FAILED) return failed("MQPUT1", reason);
    MQDISC(&connection, &completion, &reason);
    return completion == MQCC_FAILED ? failed("MQDISC", reason) : 0;
}
