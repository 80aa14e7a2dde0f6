// Callbacks, threads and signals.

#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <unistd.h>

#include "tests/mqi/harness.h"

typedef struct {
    /// The bodies, and for each other call its type as a digit.
    char seen[40];
    sem_t suspended;
} Record;

static void note_call(MQHCONN on, PMQVOID md, PMQVOID gmo, PMQVOID data, PMQCBC context) {
    Record* record = context->CallbackArea;
    MQCTLO control = {MQCTLO_DEFAULT};
    const int has_message = context->CallType == MQCBCT_MSG_REMOVED;
    record->seen[strlen(record->seen)] = has_message ? *(char*)data : (char)('0' + context->CallType);
    if (context->Reason == MQRC_NO_MSG_AVAILABLE) OK(MQCTL, on, MQOP_STOP, &control);
    if (!has_message) return;
    CHECK(((MQMD*)md)->Version == MQMD_VERSION_2 && ((MQGMO*)gmo)->ReturnedLength == context->DataLength);
    if (*(char*)data != 's') return;
    OK(MQCTL, on, MQOP_SUSPEND, &control);
    sem_post(&record->suspended);
}

static void consumers(void) {
    MQHCONN other = connect_with(MQCNO_NONE);
    MQHOBJ queue = open_queue(connection, "Q", MQOO_INPUT_SHARED | MQOO_OUTPUT);
    MQCTLO control = {MQCTLO_DEFAULT};
    MQCBD callback = {MQCBD_DEFAULT};
    Message wanted = message(MQGMO_WAIT), sent = message(0);
    Record record = {{0}};
    sem_init(&record.suspended, 0, 0);
    FAILS(MQRC_OPERATION_NOT_ALLOWED, MQCTL, connection, MQOP_SUSPEND, &control);
    FAILS(MQRC_NO_CALLBACKS_ACTIVE, MQCTL, connection, MQOP_START, &control);
    FAILS(MQRC_CALLBACK_NOT_REGISTERED, MQCB, connection, MQOP_DEREGISTER, NULL, queue, NULL, NULL);
    FAILS(MQRC_CALLBACK_ROUTINE_ERROR, MQCB, connection, MQOP_REGISTER, &callback, queue, &wanted.md,
          &wanted.gmo);
    callback.CallbackFunction = __extension__(MQPTR) note_call;
    callback.CallbackArea = &record;
    callback.Options = MQCBDO_REGISTER_CALL | MQCBDO_START_CALL | MQCBDO_STOP_CALL | MQCBDO_DEREGISTER_CALL;
    wanted.gmo.WaitInterval = MQWI_UNLIMITED;
    OK(MQCB, connection, MQOP_REGISTER, &callback, queue, &wanted.md, &wanted.gmo);
    put_text(queue, 0, "a");
    OK(MQCTL, connection, MQOP_START, &control);
    SAME(MQRC_HCONN_ASYNC_ACTIVE, put_text(queue, 0, "x"));
    SAME(MQRC_NONE, put(other, open_queue(other, "Q", MQOO_OUTPUT), &sent, "s"));
    sem_wait(&record.suspended);
    SAME(MQRC_NONE, put_text(queue, 0, "s"));
    OK(MQCTL, connection, MQOP_RESUME, &control);
    sem_wait(&record.suspended);
    OK(MQCTL, connection, MQOP_RESUME, &control);
    OK(MQCTL, connection, MQOP_STOP, &control);

    wanted.gmo.WaitInterval = 20;
    OK(MQCB, connection, MQOP_REGISTER, &callback, queue, &wanted.md, &wanted.gmo);
    put_text(queue, 0, "b");
    OK(MQCTL, connection, MQOP_START_WAIT, &control);
    OK(MQCLOSE, connection, &queue, MQCO_NONE);
    CHECK(strcmp(record.seen, "31ass21b524") == 0);
    OK(MQDISC, &other);
}

static void stop_when_told(MQHCONN on, PMQVOID md, PMQVOID gmo, PMQVOID data, PMQCBC context) {
    MQCTLO control = {MQCTLO_DEFAULT};
    CHECK(md && gmo && data);
    sem_wait(context->CallbackArea);
    OK(MQCTL, on, MQOP_STOP, &control);
}

static void* start_and_end(void* told) {
    const MQHCONN own = connect_with(MQCNO_HANDLE_SHARE_NONE);
    MQCTLO control = {MQCTLO_DEFAULT};
    MQCBD callback = {MQCBD_DEFAULT};
    Message wanted = message(MQGMO_SYNCPOINT);
    callback.CallbackFunction = __extension__(MQPTR) stop_when_told;
    callback.CallbackArea = told;
    const MQHOBJ queue = open_queue(own, "Q", MQOO_INPUT_SHARED);
    OK(MQCB, own, MQOP_REGISTER, &callback, queue, &wanted.md, &wanted.gmo);
    OK(MQCTL, own, MQOP_START, &control);
    return NULL;
}

static void callbacks_of_an_ended_thread(void) {
    const MQHOBJ queue = open_queue(connection, "Q", MQOO_INPUT_SHARED | MQOO_BROWSE | MQOO_OUTPUT);
    static sem_t told;
    pthread_t thread;
    sem_init(&told, 0, 0);
    put_text(queue, 0, "held");
    pthread_create(&thread, NULL, start_and_end, &told);
    pthread_join(thread, NULL);
    for (Message seen = message(MQGMO_BROWSE_FIRST); get(connection, queue, &seen) == MQRC_NONE;)
        usleep(1000);
    sem_post(&told);
    Message got = message(MQGMO_WAIT);
    got.gmo.WaitInterval = 20000;
    SAME(MQRC_NONE, get(connection, queue, &got));
    SAME(1, got.md.BackoutCount);
}

/// With a wait of 0, a consumer is told that it has come to the end.
static void browsing_to_the_end(void) {
    MQHOBJ queue = open_queue(connection, "Q", MQOO_INPUT_SHARED | MQOO_BROWSE | MQOO_OUTPUT);
    MQCTLO control = {MQCTLO_DEFAULT};
    MQCBD callback = {MQCBD_DEFAULT};
    Message wanted = message(MQGMO_WAIT | MQGMO_BROWSE_FIRST | MQGMO_BROWSE_NEXT);
    Record record = {{0}};
    callback.CallbackFunction = __extension__(MQPTR) note_call;
    callback.CallbackArea = &record;
    put_text(queue, 0, "a");
    put_text(queue, 0, "b");
    OK(MQCB, connection, MQOP_REGISTER, &callback, queue, &wanted.md, &wanted.gmo);
    OK(MQCTL, connection, MQOP_START_WAIT, &control);
    OK(MQCTL, connection, MQOP_START_WAIT, &control);
    CHECK(strcmp(record.seen, "7755") == 0);
    DRAINS("ab", connection, queue, 0);
}

static atomic_int has_gone_on, early_calls;

static void note_if_early(MQHCONN on, PMQVOID md, PMQVOID gmo, PMQVOID data, PMQCBC context) {
    if (!has_gone_on) ++early_calls;
    note_call(on, md, gmo, data, context);
}

/// Stands for a thread that a busy machine keeps waiting: it is ready to run, and gets next to nothing done.
static void yield_to_others(void) {
    for (int turn = 0; turn < 20; ++turn) sched_yield();
}

static void head_start(void) {
    cpu_set_t before, one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    SAME(0, sched_getaffinity(0, sizeof before, &before));
    SAME(0, sched_setaffinity(0, sizeof one, &one));
    const MQHOBJ queue = open_queue(connection, "Q", MQOO_INPUT_SHARED | MQOO_OUTPUT);
    MQCTLO control = {MQCTLO_DEFAULT};
    MQCBD callback = {MQCBD_DEFAULT};
    Message wanted = message(0);
    Record record = {{0}};
    sem_init(&record.suspended, 0, 0);
    callback.CallbackFunction = __extension__(MQPTR) note_if_early;
    callback.CallbackArea = &record;
    OK(MQCB, connection, MQOP_REGISTER, &callback, queue, &wanted.md, &wanted.gmo);
    for (int round = 0; round < 10; ++round) {
        put_text(queue, 0, "s");
        has_gone_on = 0;
        OK(MQCTL, connection, round == 0 ? MQOP_START : MQOP_RESUME, &control);
        yield_to_others();
        has_gone_on = 1;
        sem_wait(&record.suspended);
    }
    OK(MQCTL, connection, MQOP_STOP, &control);
    // A virtual machine may count a pause of its own as the thread's work.
    CHECK(early_calls <= 2);
    SAME(0, sched_setaffinity(0, sizeof before, &before));
}

static void* wait_for_one(void* handle) {
    const MQHCONN shared = *(MQHCONN*)handle;
    MQOD od = queue_named("Q");
    MQHOBJ queue;
    Message got = message(MQGMO_WAIT);
    got.gmo.WaitInterval = 60000;
    do CALL(MQOPEN, shared, &od, MQOO_INPUT_SHARED, &queue);
    while (reason == MQRC_CALL_IN_PROGRESS);
    while (get(shared, queue, &got) == MQRC_CALL_IN_PROGRESS) sched_yield();
    SAME(MQRC_NONE, reason);
    return NULL;
}

/// A get that waits holds its connection, and no other.
static void waits_on_a_shared_connection(void) {
    MQHCONN shared = connect_with(MQCNO_HANDLE_SHARE_NO_BLOCK);
    pthread_t waiter;
    pthread_create(&waiter, NULL, wait_for_one, &shared);
    for (int refusals = 0; refusals < 20; usleep(2000)) {
        CALL(MQCMIT, shared);
        refusals = reason == MQRC_CALL_IN_PROGRESS ? refusals + 1 : 0;
    }
    SAME(MQRC_NONE, put_text(open_queue(connection, "Q", MQOO_OUTPUT), 0, "x"));
    pthread_join(waiter, NULL);
    OK(MQDISC, &shared);
}

enum { threads = 4, each = 25 };
static atomic_int times_got[threads * each];

/// Puts on the shared connection, and gets on its own.
static void* exchange(void* first) {
    MQHCONN own = connect_with(MQCNO_NONE);
    const MQHOBJ output = open_queue(connection, "Q", MQOO_OUTPUT),
                 input = open_queue(own, "Q", MQOO_INPUT_SHARED);
    for (int number = *(int*)first; number < *(int*)first + each; ++number) {
        Message got = message(MQGMO_WAIT | MQGMO_SYNCPOINT);
        got.gmo.WaitInterval = 60000;
        SAME(MQRC_NONE, put_text(output, 0, (char[]){(char)(number + 1), 0}));
        SAME(MQRC_NONE, get(own, input, &got));
        ++times_got[got.data[0] - 1];
        if (number % 5 == 0) OK(MQCMIT, own);
    }
    OK(MQDISC, &own);
    return NULL;
}

static void* use_unshared(void* handle) {
    FAILS(MQRC_HCONN_ERROR, MQCMIT, *(MQHCONN*)handle);
    return NULL;
}

static void do_nothing(int number) {
    (void)number;
}

static void threads_and_signals(void) {
    struct sigaction before[NSIG] = {0}, after = {0};
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    for (int number = 1; number < NSIG; ++number) sigaction(number, NULL, &before[number]);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    pthread_t running[threads];
    int firsts[threads];
    for (int index = 0; index < threads; ++index) {
        firsts[index] = index * each;
        pthread_create(&running[index], NULL, exchange, &firsts[index]);
    }
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &alarm, NULL);
    for (int index = 0; index < threads; ++index) pthread_join(running[index], NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0}}, NULL);
    for (int number = 0; number < threads * each; ++number) SAME(1, times_got[number]);
    for (int number = 1; number < NSIG; ++number)
        CHECK(sigaction(number, NULL, &after) != 0 || after.sa_handler == before[number].sa_handler);

    MQHCONN unshared = connect_with(MQCNO_NONE);
    pthread_create(&running[0], NULL, use_unshared, &unshared);
    pthread_join(running[0], NULL);
    OK(MQDISC, &unshared);
}

const Case callback_cases[] = {{"consumers", consumers},
                               {"callbacks_of_an_ended_thread", callbacks_of_an_ended_thread},
                               {"browsing_to_the_end", browsing_to_the_end},
                               {"head_start", head_start},
                               {"waits_on_a_shared_connection", waits_on_a_shared_connection},
                               {"threads_and_signals", threads_and_signals},
                               {NULL, NULL}};
