#!/usr/bin/env bash
# A retry is a job: it can be undone and resumed, and it fails if its messages do.
source "$(dirname "$0")/dead-letters.lib.sh"
mqsc QM <<<$'DEFINE QLOCAL(A)\nDEFINE QLOCAL(B)\nDEFINE QLOCAL(SRC)'
jobs_are() { same "the jobs" "$1" "$(qmdlq jobs --json | jq -r '"\(.job) \(.kind) \(.state) \(.moved)/\(.selected)"' | paste -sd,)"; }

dead 2053 A a0 a1
members='"backout_count":3' dead 2362 B b1
dead 2085 NOWHERE lost
dead 2051 A a2
before=$(qmdlq list --json --reason 2053 --reason 2362 --reason 2051)
says 3 "qmdlq undo 1 -m QM" qmdlq retry --all
same "retried" "a0 a1 a2/b1" "$(bodies A QM)/$(bodies B QM)"
exits 3 qmdlq retry --all
lacks "a retry that moves nothing" undo "$output"
jobs_are "1 retry done 4/5"
says 0 "brought 4 messages back to DLQ" qmdlq undo 1
same "the letters, as they were" "$before" "$(qmdlq list --json --dest '[AB]' --dest '?' --dest 'X*')"
empty DLQ

# One that is killed is trouble until it is resumed, and then takes only what it had selected.
dead 2053 A $(seq 40)
dead 2053 B other
qmredirect create A SRC --retry-now --dry-run >/dev/null 2>&1
qmdlq retry --dest A --rate 20/s 2>/dev/null &
eventually eval '! has_depth A 0'
kill -KILL $!
wait $! 2>/dev/null || true
says 1 "qmdlq resume 2 -m QM" qmstat --trouble
says 75 "job 2 is interrupted" qmchannel status
dead 2053 A later
says 0 "retried 40 messages" qmreroute resume 2
same "once each, in order" "$(seq 40 | paste -sd' ')/other later" "$(bodies A QM)/$(bodies DLQ QM)"
empty DLQ A

# Its own messages count, one hop away or two, and those of others do not.
managers HUB FAR
connect QM HUB
connect HUB FAR
mqsc QM <<<"DEFINE QREMOTE(FAR) RNAME(' ') RQMNAME(FAR) XMITQ(HUB)"
for name in HUB FAR; do
  mqsc $name <<<$'DEFINE QLOCAL(DLQ)\nALTER QMGR DEADQ(DLQ)\nDEFINE QLOCAL(TINY) MAXDEPTH(1)\nDEFINE QLOCAL(ROOMY)'
  put SRC QM 1 2 3
  says 3 "2 of them were dead-lettered" qmdlq retry --queue SRC --all --to TINY@$name
  put SRC QM 4
  says 3 "1 of them was dead-lettered" qmreroute run SRC --all --to TINY@$name --rate 1000/s --yes
done
qmput TINY@HUB --body "another's" --no-forward
put SRC QM 5
says 0 "HUB dead-lettered 1 message" qmdlq retry --queue SRC --all --to ROOMY@HUB
