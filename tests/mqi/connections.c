// Connections, objects and units of work.

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/mqi/harness.h"

enum { both_ways = MQOO_INPUT_SHARED | MQOO_OUTPUT };

static void connects(void) {
    MQHCONN first, second;
    FAILS(MQRC_Q_MGR_NAME_ERROR, MQCONN, "PRODUCTION", &first);
    SAME(MQHC_UNUSABLE_HCONN, first);
    FAILS(MQRC_Q_MGR_NOT_AVAILABLE, MQCONN, "ENDED", &first);
    FAILS(MQRC_CNO_ERROR, MQCONNX, "QM1", NULL, &first);
    OK(MQCONN, "QM1", &first);
    WARNS(MQRC_ALREADY_CONNECTED, MQCONN, "QM1", &second);
    SAME(first, second);
    OK(MQDISC, &first);
    SAME(MQHC_UNUSABLE_HCONN, first);
    FAILS(MQRC_HCONN_ERROR, MQCMIT, second);
}

static MQLONG connect_client(const char* channel, const char* address, const char* user, MQHCONN* made) {
    MQCNO cno = {MQCNO_DEFAULT};
    MQCD cd = {MQCD_CLIENT_CONN_DEFAULT};
    MQCSP csp = {MQCSP_DEFAULT};
    SET(cd.ChannelName, channel);
    SET(cd.ConnectionName, address);
    csp.AuthenticationType = MQCSP_AUTH_USER_ID_AND_PWD;
    csp.CSPUserIdPtr = (MQPTR)user;
    csp.CSPUserIdLength = (MQLONG)strlen(user);
    cno.Version = MQCNO_VERSION_5;
    cno.Options = MQCNO_CLIENT_BINDING | MQCNO_HANDLE_SHARE_BLOCK;
    cno.ClientConnPtr = &cd;
    cno.SecurityParmsPtr = &csp;
    CALL(MQCONNX, "QM1", &cno, made);
    return reason;
}

static void clients(void) {
    MQHCONN client;
    MQHOBJ queue;
    MQOD od = queue_named("Q");
    SAME(MQRC_HOST_NOT_AVAILABLE, connect_client("ADMIN", "mq.example.com(1414)", "", &client));
    SAME(MQRC_HOST_NOT_AVAILABLE, connect_client("ADMIN", "localhost(1415)", "", &client));
    SAME(MQRC_UNKNOWN_CHANNEL_NAME, connect_client("NONE", "localhost", "", &client));
    SAME(MQRC_CHANNEL_NOT_AVAILABLE, connect_client("STOPPED", "localhost", "", &client));
    SAME(MQRC_NOT_AUTHORIZED, connect_client("ADMIN", "localhost", "stranger", &client));
    // A user that the program gives cannot widen the channel's.
    SAME(MQRC_NONE, connect_client("APP", "mq.example.com,localhost(1414)", "mqm", &client));
    FAILS(MQRC_NOT_AUTHORIZED, MQOPEN, client, &od, MQOO_INPUT_SHARED, &queue);
    OK(MQOPEN, client, &od, MQOO_OUTPUT, &queue);
    Message reporting = message(0);
    reporting.md.Report = MQRO_COA_WITH_FULL_DATA;
    SET(reporting.md.ReplyToQ, "TWO");
    SAME(MQRC_NOT_AUTHORIZED, put(client, queue, &reporting, "x"));
    CHECK(mqsc_shows("DISPLAY CHSTATUS(APP)", "STATUS(RUNNING)"));
    CHECK(mqsc_shows("DISPLAY QSTATUS(Q) TYPE(HANDLE) CHANNEL", "CHANNEL(APP)"));
    FAILS(MQRC_ENVIRONMENT_ERROR, MQBEGIN, client, NULL);
    OK(MQDISC, &client);

    setenv("MQSERVER", "ADMIN/TCP/mq.example.com(1414)", 1);
    FAILS(MQRC_HOST_NOT_AVAILABLE, MQCONN, "QM1", &client);
    setenv("MQSERVER", "ADMIN/TCP/localhost(1414)", 1);
    FAILS(MQRC_Q_MGR_NAME_ERROR, MQCONN, "OTHER", &client);
    OK(MQCONN, "", &client);
    OK(MQDISC, &client);
    unsetenv("MQSERVER");
    setenv("MQCCDTURL", "file:ccdt.json", 1);
    FAILS(MQRC_Q_MGR_NAME_ERROR, MQCONN, "QM1", &client);
    OK(MQCONN, "*GROUP", &client);
    OK(MQDISC, &client);
    unsetenv("MQCCDTURL");
}

/// One program replies to the queue that another has made, as the same user.
static void creators(void) {
    MQHCONN requester, responder;
    MQHOBJ replies, output;
    SAME(MQRC_NONE, connect_client("APP", "localhost", "", &requester));
    SAME(MQRC_NONE, connect_client("APP", "localhost", "", &responder));
    const MQHCONN makers[] = {requester, connection};
    for (int index = 0; index < 2; ++index) {
        MQOD model = queue_named("TEMPORARY"), made = queue_named("REPLIES");
        strcpy(model.DynamicQName, "REPLIES");
        OK(MQOPEN, makers[index], &model, MQOO_INPUT_SHARED, &replies);
        CALL(MQOPEN, responder, &made, MQOO_OUTPUT, &output);
        SAME(index == 0 ? MQRC_NONE : MQRC_NOT_AUTHORIZED, reason);
        OK(MQCLOSE, makers[index], &replies, MQCO_NONE);
    }
    OK(MQDISC, &requester);
    OK(MQDISC, &responder);
}

static void asynchronous_puts(void) {
    MQHCONN client;
    MQSTS status = {MQSTS_DEFAULT};
    SAME(MQRC_NONE, connect_client("ADMIN", "localhost", "", &client));
    const MQHOBJ queue = open_queue(client, "TWO", both_ways);
    Message sent = message(MQPMO_ASYNC_RESPONSE);
    for (int count = 0; count < 3; ++count) SAME(MQRC_NONE, put(client, queue, &sent, "a"));
    OK(MQSTAT, client, MQSTAT_TYPE_ASYNC_ERROR, &status);
    CHECK(status.PutSuccessCount == 2 && status.PutFailureCount == 1 && status.Reason == MQRC_Q_FULL);
    STARTS("TWO ", status.ObjectName);
    OK(MQSTAT, client, MQSTAT_TYPE_ASYNC_ERROR, &status);
    SAME(0, status.PutFailureCount);
    FAILS(MQRC_STAT_TYPE_ERROR, MQSTAT, client, 9, &status);
    DRAINS("aa", client, queue, 0);

    sent = message(MQPMO_ASYNC_RESPONSE | MQPMO_SYNCPOINT);
    sent.md.Persistence = MQPER_PERSISTENT;
    for (int count = 0; count < 3; ++count) SAME(MQRC_NONE, put(client, queue, &sent, "a"));
    FAILS(MQRC_BACKED_OUT, MQCMIT, client);
    DRAINS("", client, queue, 0);
    SAME(MQRC_NONE, put(client, queue, &sent, "own"));
    DRAINS("own", client, queue, MQGMO_SYNCPOINT);
    OK(MQDISC, &client);
}

static void opens(void) {
    MQHOBJ queue, other;
    MQOD od = queue_named("NONE");
    FAILS(MQRC_UNKNOWN_OBJECT_NAME, MQOPEN, connection, &od, MQOO_OUTPUT, &queue);
    od = queue_named("REMOTE");
    FAILS(MQRC_OPTION_NOT_VALID_FOR_TYPE, MQOPEN, connection, &od, MQOO_BROWSE, &queue);
    od = queue_named("ALIAS");
    FAILS(MQRC_OPTIONS_ERROR, MQOPEN, connection, &od, MQOO_INPUT_SHARED | MQOO_INPUT_EXCLUSIVE, &queue);
    OK(MQOPEN, connection, &od, MQOO_INPUT_EXCLUSIVE, &queue);
    STARTS("Q  ", od.ResolvedQName);
    FAILS(MQRC_OBJECT_IN_USE, MQOPEN, connection, &od, MQOO_INPUT_SHARED, &other);
    SAME(0, system("qmget Q QM1 2>&1 | grep -q 2042"));
    SAME(0, system("dmpmqmsg -m QM1 -I Q -o TWO 2>&1 | grep -q 2042"));
    SAME(0, system("qmreroute run Q QM1 --all --to TWO --yes 2>&1 | grep -q 2042"));
    SAME(0, system("qmdlq retry QM1 --queue Q --all --to TWO 2>&1 | grep -q 2042"));
    CHECK(mqsc_shows("MOVE QLOCAL(Q) TOQLOCAL(TWO)", "2042"));
    CHECK(mqsc_shows("DISPLAY QSTATUS(Q) TYPE(HANDLE) INPUT", "INPUT(EXCL)"));
    SAME(MQRC_NOT_OPEN_FOR_OUTPUT, put_text(queue, 0, "x"));
    other = queue;
    OK(MQCLOSE, connection, &queue, MQCO_NONE);
    FAILS(MQRC_HOBJ_ERROR, MQCLOSE, connection, &other, MQCO_NONE);
    OK(MQOPEN, connection, &od, MQOO_INPUT_SHARED, &queue);
    FAILS(MQRC_OBJECT_IN_USE, MQOPEN, connection, &od, MQOO_INPUT_EXCLUSIVE, &other);
    od.RecsPresent = 1;
    FAILS(MQRC_FUNCTION_NOT_SUPPORTED, MQOPEN, connection, &od, MQOO_OUTPUT, &other);
    od.Version = 5;
    FAILS(MQRC_OD_ERROR, MQOPEN, connection, &od, MQOO_OUTPUT, &other);
}

static void dynamic_queues(void) {
    MQHOBJ queue;
    MQOD od = queue_named("TEMPORARY");
    OK(MQOPEN, connection, &od, both_ways, &queue);
    STARTS("AMQ.", od.ObjectName);
    Message sent = message(0);
    SAME(MQRC_NONE, put(connection, queue, &sent, "x"));
    sent.md.Persistence = MQPER_PERSISTENT;
    SAME(MQRC_PERSISTENT_NOT_ALLOWED, put(connection, queue, &sent, "x"));
    OK(MQCLOSE, connection, &queue, MQCO_NONE);
    FAILS(MQRC_UNKNOWN_OBJECT_NAME, MQOPEN, connection, &od, both_ways, &queue);

    od = queue_named("TEMPORARY");
    OK(MQOPEN, connection, &od, both_ways, &queue);
    SAME(MQRC_NONE, put_text(queue, 0, "held"));
    DRAINS("held", connection, queue, MQGMO_SYNCPOINT);
    OK(MQCLOSE, connection, &queue, MQCO_NONE);
    OK(MQBACK, connection);
    FAILS(MQRC_UNKNOWN_OBJECT_NAME, MQOPEN, connection, &od, both_ways, &queue);

    od = queue_named("PERMANENT");
    FAILS(MQRC_Q_TYPE_ERROR, MQPUT1, connection, &od, &sent.md, &sent.pmo, 0, NULL);
    OK(MQOPEN, connection, &od, both_ways, &queue);
    SAME(MQRC_NONE, put(connection, queue, &sent, "x"));
    FAILS(MQRC_Q_NOT_EMPTY, MQCLOSE, connection, &queue, MQCO_DELETE);
    OK(MQCLOSE, connection, &queue, MQCO_DELETE_PURGE);
    FAILS(MQRC_UNKNOWN_OBJECT_NAME, MQOPEN, connection, &od, both_ways, &queue);
}

static void changes_before_a_commit(void) {
    const MQHOBJ queue = open_queue(connection, "Q", MQOO_INPUT_SHARED);
    const MQHOBJ alias = open_queue(connection, "ALIAS", MQOO_OUTPUT);
    SAME(MQRC_NONE, put_text(alias, MQPMO_SYNCPOINT, "a"));
    DRAINS("a", connection, queue, MQGMO_SYNCPOINT);
    SAME(MQRC_NONE, put_text(alias, MQPMO_SYNCPOINT, "b"));
    CHECK(mqsc_shows("ALTER QALIAS(ALIAS) TARGET(TWO)", "AMQ8008I"));

    MQHCONN requester = connect_with(MQCNO_HANDLE_SHARE_BLOCK);
    MQHOBJ replies;
    MQOD od = queue_named("TEMPORARY");
    SET(od.DynamicQName, "MINE.*");
    OK(MQOPEN, requester, &od, both_ways, &replies);
    OK(MQOPEN, connection, &od, MQOO_OUTPUT, &replies);
    SAME(MQRC_NONE, put_text(replies, MQPMO_SYNCPOINT, "late"));
    OK(MQDISC, &requester);

    OK(MQCMIT, connection);
    CHECK(mqsc_shows("ALTER QALIAS(ALIAS) TARGET(Q)", "AMQ8008I"));
    DRAINS("b", connection, queue, 0);
    SAME(0, system("qmget SYSTEM.DEAD.LETTER.QUEUE QM1 | grep -qx late"));
}

static void cluster_queues(void) {
    const MQHOBJ queue = open_queue(connection, "SHARED", MQOO_OUTPUT | MQOO_INQUIRE | MQOO_BIND_ON_OPEN);
    Message sent = message(0);
    for (int count = 0; count < 4; ++count) SAME(MQRC_NONE, put(connection, queue, &sent, "x"));
    STARTS("FULL", sent.pmo.ResolvedQMgrName);
    char command[100];
    snprintf(command, sizeof command, "qmget SHARED %.5s --all | wc -l | grep -qx 4",
             sent.pmo.ResolvedQMgrName);
    SAME(0, system(command));
    MQLONG selectors[] = {MQIA_Q_TYPE, MQIA_DEF_BIND, MQIA_CURRENT_Q_DEPTH}, numbers[3];
    WARNS(MQRC_SELECTOR_NOT_FOR_TYPE, MQINQ, connection, queue, 3, selectors, 3, numbers, 0, NULL);
    CHECK(numbers[0] == MQQT_CLUSTER && numbers[1] == MQBND_BIND_NOT_FIXED &&
          numbers[2] == MQIAV_NOT_APPLICABLE);
}

static void* get_and_end(void* unused) {
    const MQHCONN own = connect_with(MQCNO_HANDLE_SHARE_NONE);
    DRAINS("held", own, open_queue(own, "Q", MQOO_INPUT_EXCLUSIVE), MQGMO_SYNCPOINT);
    pthread_cancel(pthread_self());
    return unused;
}

static void disconnect_own(void* own) {
    OK(MQDISC, own);
}

static void* put_and_leave_to_key(void* key) {
    static MQHCONN own;
    own = connect_with(MQCNO_HANDLE_SHARE_NONE);
    pthread_key_create(key, disconnect_own);
    pthread_setspecific(*(pthread_key_t*)key, &own);
    Message sent = message(0);
    sent.pmo.Options = MQPMO_SYNCPOINT;
    SAME(MQRC_NONE, put(own, open_queue(own, "Q", MQOO_OUTPUT), &sent, "kept"));
    return NULL;
}

static void ended_threads(void) {
    put_text(open_queue(connection, "Q", MQOO_OUTPUT), 0, "held");
    pthread_t thread;
    pthread_create(&thread, NULL, get_and_end, NULL);
    pthread_join(thread, NULL);
    Message got = message(0);
    SAME(MQRC_NONE, get(connection, open_queue(connection, "Q", MQOO_INPUT_SHARED), &got));
    SAME(1, got.md.BackoutCount);

    pthread_key_t key;
    pthread_create(&thread, NULL, put_and_leave_to_key, &key);
    pthread_join(thread, NULL);
    DRAINS("kept", connection, open_queue(connection, "Q", MQOO_INPUT_SHARED), 0);
}

static void restores(void) {
    MQHCONN other;
    OK(MQCONN, "RESTORED", &other);
    const MQHOBJ queue = open_queue(other, "SYSTEM.DEFAULT.LOCAL.QUEUE", MQOO_OUTPUT | MQOO_INPUT_EXCLUSIVE);
    SAME(0, system("(qmadmin backup old -m RESTORED --force && qmadmin restore old --force) 2>/dev/null"));
    Message sent = message(0);
    SAME(MQRC_CONNECTION_BROKEN, put(other, queue, &sent, "x"));
    OK(MQCONN, "RESTORED", &other);
    open_queue(other, "SYSTEM.DEFAULT.LOCAL.QUEUE", MQOO_INPUT_EXCLUSIVE);
    OK(MQDISC, &other);

    OK(MQCONN, "RESTORED", &other);
    SAME(0, system("qmadmin restore old --force 2>/dev/null"));
    FAILS(MQRC_CONNECTION_BROKEN, MQDISC, &other);
}

static void triggers(void) {
    const MQHOBJ monitor = open_queue(connection, "INIT", MQOO_INPUT_SHARED);
    put_text(open_queue(connection, "TRIGGERED", MQOO_OUTPUT), 0, "job");
    Message trigger = message(0);
    SAME(MQRC_NONE, get(connection, monitor, &trigger));
    SAME(MQRC_NO_MSG_AVAILABLE, get(connection, monitor, &trigger));
    // The program fails before its first get.
    MQHOBJ queue = open_queue(connection, "TRIGGERED", MQOO_INPUT_SHARED);
    OK(MQCLOSE, connection, &queue, MQCO_NONE);
    trigger = message(MQGMO_WAIT);
    trigger.gmo.WaitInterval = 20000;
    SAME(MQRC_NONE, get(connection, monitor, &trigger));
    DRAINS("job", connection, open_queue(connection, "TRIGGERED", MQOO_INPUT_SHARED), 0);
}

static void inquires_and_sets(void) {
    const MQHOBJ queue = open_queue(connection, "TWO", both_ways | MQOO_INQUIRE | MQOO_SET);
    MQLONG selectors[] = {MQIA_MAX_Q_DEPTH, MQCA_Q_NAME, MQIA_OPEN_INPUT_COUNT, MQCA_BASE_Q_NAME}, numbers[2];
    MQCHAR names[96];
    OK(MQINQ, connection, queue, 3, selectors, 2, numbers, 48, names);
    CHECK(numbers[0] == 2 && numbers[1] == 1 && names[47] == ' ');
    STARTS("TWO ", names);
    WARNS(MQRC_INT_ATTR_COUNT_TOO_SMALL, MQINQ, connection, queue, 3, selectors, 1, numbers, 48, names);
    WARNS(MQRC_CHAR_ATTRS_TOO_SHORT, MQINQ, connection, queue, 3, selectors, 2, numbers, 2, names);
    WARNS(MQRC_SELECTOR_NOT_FOR_TYPE, MQINQ, connection, queue, 4, selectors, 2, numbers, 96, names);
    FAILS(MQRC_SELECTOR_ERROR, MQSET, connection, queue, 1, selectors, 1, numbers, 0, NULL);

    MQLONG inhibit[] = {MQIA_INHIBIT_PUT, MQIA_INHIBIT_GET};
    FAILS(MQRC_INHIBIT_VALUE_ERROR, MQSET, connection, queue, 2, inhibit, 2, ((MQLONG[]){1, 7}), 0, NULL);
    SAME(MQRC_NONE, put_text(queue, 0, "x"));
    OK(MQSET, connection, queue, 2, inhibit, 2, ((MQLONG[]){1, 1}), 0, NULL);
    Message got = message(0);
    SAME(MQRC_PUT_INHIBITED, put_text(queue, 0, "y"));
    SAME(MQRC_GET_INHIBITED, get(connection, queue, &got));
    OK(MQSET, connection, queue, 2, inhibit, 2, ((MQLONG[]){0, 0}), 0, NULL);
    DRAINS("x", connection, queue, 0);

    MQOD od = {MQOD_DEFAULT};
    MQHOBJ manager;
    od.ObjectType = MQOT_Q_MGR;
    OK(MQOPEN, connection, &od, MQOO_INQUIRE, &manager);
    OK(MQINQ, connection, manager, 1, (MQLONG[]){MQCA_Q_MGR_NAME}, 0, NULL, 48, names);
    STARTS("QM1 ", names);
}

static void units_of_work(void) {
    MQHCONN other = connect_with(MQCNO_HANDLE_SHARE_BLOCK);
    const MQHOBJ queue = open_queue(connection, "TWO", both_ways);
    const MQHOBJ seen = open_queue(other, "TWO", both_ways | MQOO_BROWSE);
    WARNS(MQRC_NO_EXTERNAL_PARTICIPANTS, MQBEGIN, connection, NULL);
    FAILS(MQRC_UOW_IN_PROGRESS, MQBEGIN, connection, NULL);
    SAME(MQRC_NONE, put_text(queue, MQPMO_SYNCPOINT, "lost"));
    OK(MQBACK, connection);
    SAME(MQRC_NONE, put_text(queue, MQPMO_SYNCPOINT, "a"));
    SAME(MQRC_NONE, put_text(queue, MQPMO_SYNCPOINT, "b"));
    SAME(MQRC_Q_FULL, put_text(queue, MQPMO_SYNCPOINT, "c"));
    DRAINS("", other, seen, 0);
    OK(MQCMIT, connection);

    // The queue's BOTHRESH is 1, and is for the program to act on.
    for (MQLONG backouts = 0; backouts < 3; ++backouts) {
        Message got = message(MQGMO_SYNCPOINT);
        SAME(MQRC_NONE, get(connection, queue, &got));
        CHECK(got.data[0] == 'a' && got.md.BackoutCount == backouts);
        OK(MQBACK, connection);
    }
    DRAINS("ab", connection, queue, MQGMO_SYNCPOINT);
    DRAINS("", other, seen, MQGMO_BROWSE_NEXT);
    OK(MQCMIT, connection);

    Message sent = message(MQPMO_SYNCPOINT);
    SAME(MQRC_NONE, put(other, seen, &sent, "kept"));
    OK(MQDISC, &other);
    DRAINS("kept", connection, queue, 0);
}

static void deaths_and_forks(void) {
    const MQHOBJ queue = open_queue(connection, "TWO", both_ways);
    Message got = message(MQGMO_SYNCPOINT);
    int status, to_child[2];
    SAME(MQRC_NONE, put_text(queue, 0, "a"));
    if (fork() == 0) {
        FAILS(MQRC_HCONN_ERROR, MQCMIT, connection);
        connection = connect_with(MQCNO_NONE);
        const MQHOBJ own = open_queue(connection, "TWO", both_ways);
        SAME(MQRC_NONE, put_text(own, 0, "b"));
        SAME(MQRC_NONE, get(connection, own, &got));
        SAME(MQRC_NONE, put_text(own, MQPMO_SYNCPOINT, "lost"));
        raise(SIGKILL);
    }
    wait(&status);
    CHECK(WIFSIGNALED(status));
    SAME(MQRC_NONE, get(connection, queue, &got));
    CHECK(got.data[0] == 'a' && got.md.BackoutCount == 1);

    // A child that lives on does not keep its parent's messages.
    SAME(0, pipe(to_child));
    const pid_t child = fork();
    if (child == 0 && write(to_child[1], "x", 1) == 1) pause();
    SAME(1, read(to_child[0], got.data, 1));
    OK(MQBACK, connection);
    const char* left = drain(connection, queue, 0);
    kill(child, SIGKILL);
    wait(&status);
    CHECK(strcmp(left, "ab") == 0);
}

static void commands(void) {
    MQHOBJ replies;
    MQOD model = queue_named("TEMPORARY"), server = queue_named("SYSTEM.ADMIN.COMMAND.QUEUE");
    OK(MQOPEN, connection, &model, MQOO_INPUT_EXCLUSIVE, &replies);
    MQCFH header = {MQCFH_DEFAULT};
    header.Command = MQCMD_INQUIRE_Q_MGR;
    Message request = message(MQPMO_SYNCPOINT), reply = message(0);
    request.md.MsgType = MQMT_REQUEST;
    SET(request.md.Format, MQFMT_ADMIN);
    memcpy(request.md.ReplyToQ, model.ObjectName, sizeof model.ObjectName);
    OK(MQPUT1, connection, &server, &request.md, &request.pmo, sizeof header, &header);
    SAME(MQRC_NO_MSG_AVAILABLE, get(connection, replies, &reply));
    OK(MQCMIT, connection);
    reply.gmo.Options = MQGMO_ACCEPT_TRUNCATED_MSG;
    WARNS(MQRC_TRUNCATED_MSG_ACCEPTED, MQGET, connection, replies, &reply.md, &reply.gmo, sizeof header,
          &header, &reply.length);
    CHECK(header.Type == MQCFT_RESPONSE && header.Reason == MQRC_NONE && header.ParameterCount > 10);
    SAME(0, memcmp(request.md.MsgId, reply.md.CorrelId, sizeof request.md.MsgId));
}

const Case connection_cases[] = {
    {"connects", connects},
    {"clients", clients},
    {"creators", creators},
    {"asynchronous_puts", asynchronous_puts},
    {"opens", opens},
    {"dynamic_queues", dynamic_queues},
    {"changes_before_a_commit", changes_before_a_commit},
    {"cluster_queues", cluster_queues},
    {"ended_threads", ended_threads},
    {"restores", restores},
    {"triggers", triggers},
    {"inquires_and_sets", inquires_and_sets},
    {"units_of_work", units_of_work},
    {"deaths_and_forks", deaths_and_forks},
    {"commands", commands},
    {NULL, NULL},
};
