#!/usr/bin/env bash
# amqspub and amqssub, and the life of a non-durable subscription.
. "$(dirname "$0")/lib.sh"
managers A
subscriptions() { runmqsc A <<<"DISPLAY SBSTATUS(*) DURABLE(NO)" | grep -c AMQ8099I || true; }
managed_queues() { runmqsc A <<<"DISPLAY QLOCAL(SYSTEM.MANAGED.*)" | grep -c AMQ8409I || true; }
listen() {
  QM_GET_WAIT=60 amqssub "$1" A >"$scratch/heard" &
  eventually grep -qs Calling "$scratch/heard"
}

listen 'news/#'
same amqspub "Sample AMQSPUBA start
target topic is news/sport
Sample AMQSPUBA end" "$(printf 'one\r\n\ntwo' | amqspub news/sport A)"
eventually grep -q two "$scratch/heard"
same "while it runs" "1 1" "$(subscriptions) $(managed_queues)"
lacks dump NDURABLE.0 "$(dmpmqcfg -m A)"
kill -TERM $!
wait $! || true
same heard "message <one> message <two>" "$(grep ^message "$scratch/heard" | paste -sd' ')"
same "after it has ended" "0 0" "$(managed_queues) $(subscriptions)"

: >"$scratch/heard"
listen news
kill -KILL $!
wait $! 2>/dev/null || true
says 0 "nobody received" amqspub news A <<<late
same "after it was killed" 0 "$(managed_queues)"

has retain "publish options are 2097152" "$(amqspub price A 2097152 <<<42)"
same amqssub "Sample AMQSSUBA start
Calling MQGET : 0 seconds wait time
message <42>
Calling MQGET : 0 seconds wait time
no more messages
Sample AMQSSUBA end" "$(amqssub price A)"

mqsc A <<<"DEFINE TOPIC(SHUT) TOPICSTR('shut') PUB(DISABLED) SUB(DISABLED)"
says 199 $'MQSUB ended with reason code 2503\nunable to subscribe to topic' amqssub shut/x A
says 3 "MQPUT ended with reason code 2051" amqspub shut/x A <<<x
says 10 "MQCONN ended with reason code 2058" amqssub x NONE
says 99 "Required parameter missing - topic string" amqspub
