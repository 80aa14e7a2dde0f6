#!/usr/bin/env bash
# labels: faults
# Tasks in both directions between two homes, through kills and a carrier that mishandles files.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/hosts.lib.sh"
needs jq
RANDOM=${SEED:-1}
rounds=${ROUNDS:-12}
other() { [ "$1" = EAST ] && echo WEST || echo EAST; }

for here in EAST WEST; do on $here managers $here; done
for here in EAST WEST; do
  there=$(other $here)
  on $here qmchannel trust "$there" "$(on "$there" qmchannel key -m "$there")" -m $here
  on $here mqsc $here <<MQSC
DEFINE TOPIC(T) TOPICSTR('t')
DEFINE QLOCAL(SEEN) MAXDEPTH(999999)
DEFINE SUB(SEEN) TOPICSTR('t/$there') DEST(SEEN)
DEFINE QLOCAL($there) USAGE(XMITQ) MAXDEPTH(300)
DEFINE CHANNEL($there.$here) CHLTYPE(RCVR)
DEFINE CHANNEL($here.$there) CHLTYPE(SDR) CONNAME('$there') XMITQ($there)
START CHANNEL($here.$there)
MQSC
  says 0 unverified on $here qmtask create sync -m $here --source-topic t --target-unit "$there" --target-topic t --start min
done

# A confirmation waits for what a task has handed over.
says 75 "has not accepted" on EAST qmput --topic t/first EAST --body x --confirm 10ms

# killed MANAGER COMMAND...: runs it, and kills it at some point of its work.
killed() {
  QM_HOME=$scratch/$1 "${@:2}" >/dev/null 2>&1 &
  sleep "0.0$((RANDOM % 5))$((RANDOM % 10))"
  kill -KILL $! 2>/dev/null || true
  wait $! 2>/dev/null || true
}

for ((round = 0; round < rounds; round++)); do
  for here in EAST WEST; do
    seq $((round * 100 + 1)) $((round * 100 + 100)) >"$scratch/input"
    put=(qmput --topic "t/$here" "$here" --dedupe-key "$round")
    killed $here bash -c 'exec "${@:2}" <"$1"' - "$scratch/input" "${put[@]}"
    on $here "${put[@]}" --no-forward <"$scratch/input" 2>/dev/null
    killed $here qmchannel run --resend
    mishandle $here "$(other $here)" "$(other $here)"
  done
done

caught_up() {
  for here in EAST WEST; do
    on $here qmchannel run --resend >/dev/null 2>&1 || true
    carry $here "$(other $here)" "$(other $here)"
  done
  for here in EAST WEST; do
    [ "$(on $here qmtask list -m $here --json | jq .lag) $(on $here depth "$(other $here)" $here)" = "0 0" ] || return
  done
}
eventually caught_up
expected=$(seq $((rounds * 100)) | cksum)
for here in EAST WEST; do
  for origin in EAST WEST; do
    same "$origin's messages in the log of $here" "$expected" "$(on $here qmbrowse --topic "t/$origin" $here --bodies | cksum)"
  done
  same "the subscriber on $here" "$expected" "$(on $here qmbrowse SEEN $here --bodies | cksum)"
done
