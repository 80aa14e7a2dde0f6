#!/usr/bin/env bash
# The limits that are costly to reach, each at its value and past it. scripts/faults runs this. It needs about
# 1 GiB of memory and 2 GiB of disk.
# shellcheck source-path=SCRIPTDIR/../e2e
source "$(dirname "$0")/../e2e/limits.lib.sh"
mib=$((1 << 20))
body=$((100 * mib))
managers B
connect QM B
for manager in QM B; do mqsc $manager <<<"ALTER QMGR MAXMSGL($body)"; done
mqsc QM <<MQSC
ALTER QLOCAL(Q) MAXMSGL($body)
ALTER QLOCAL(B) MAXMSGL($body)
ALTER CHANNEL(QM.B) CHLTYPE(SDR) MAXMSGL($body)
MQSC
mqsc B <<<"DEFINE QLOCAL(IN) MAXMSGL($body)"$'\n'"ALTER CHANNEL(QM.B) CHLTYPE(RCVR) MAXMSGL($body)"
status=10 refused $body runmqsc <<<"ALTER QLOCAL(Q) MAXMSGL($((body + 1)))"
# holds QUEUE QMGR FILE: the queue's next message, which this removes, is that file.
holds() { capped qmget "$1" "$2" --raw | cmp - "$3" || fail "$1 does not hold $3"; }

echo "A body of 100 MiB"
memory=512
head -c $body /dev/urandom >random
text $body >plain
fits qmput Q --file random
holds Q QM random
for command in qmput amqsput; do
  fits $command Q <plain
  holds Q QM plain
done
refused MAXMSGL qmput Q --file - < <(cat random; echo)
refused MAXMSGL qmput Q < <(endless)
fits qmput IN@B --file random --confirm 60s
holds IN B random

echo "Its line of JSON, with each byte escaped"
memory=1536
text $body '\1' >controls
fits qmput Q --json < <(printf '{"body":"'; repeated $((body / 1024)) "$(repeated 1024 '\u0001' | tr -d '\n')" | tr -d '\n'; echo '"}')
holds Q QM controls
refused "longer than" qmput Q --json < <(endless)
rm controls

echo "Its dump"
memory=1024
fits qmput Q --file random --property "large=$(text 100000)"
fits dmpmqmsg -I Q -f dump
fits dmpmqmsg -f dump -o Q
holds Q QM random
rm dump
# dump_of BYTES LINE_LENGTH: one message in one line, which blanks fill up.
dump_of() { printf '* DMPMQMSG\nN\nX '; text $((2 * $1)) 7; text $(($2 - 2 * $1 - 2)) ' '; echo; }
says 0 "Bytes:$((101 * mib))" capped dmpmqmsg -f stdin -d s < <(dump_of $((101 * mib)) $((204 * mib)))
refused "limit of 100 MB" dmpmqmsg -f stdin -d s < <(dump_of $((101 * mib + 1)) $((204 * mib)))
refused "limit of $((204 * mib))" dmpmqmsg -f stdin -d s < <(dump_of 1 $((204 * mib + 1)))
heading=$'* DMPMQMSG\nN\n'
refused "limit of" dmpmqmsg -f stdin -o Q < <(echo -n "$heading"; endless)
memory=512 refused "limit of 100 MB" dmpmqmsg -f stdin -o Q < <(echo -n "$heading"; endless "T $(text 60000)")

echo "The largest packet: the largest message, after others"
memory=512
mqsc QM <<<'STOP CHANNEL(QM.B)'
for _ in {1..30}; do text $mib; echo; done | qmput IN@B --no-forward
qmput IN@B --file random --no-forward
fits runmqsc <<<'START CHANNEL(QM.B)'
same "all arrived" 31 "$(depth IN B)"
qmget IN B -n 30 >/dev/null
holds IN B random

echo "4,000,000 ids"
memory=512
id=$(qmput Q --body chosen --print-ids)
ids() { seq -f '%048.0f' $(($1 - 1)); echo "$id"; }
says 1 "nor with 3999998 other ids" capped qmget Q --id - < <(ids 4000000)
has "the one that is there" chosen "$output"
refused "at most 4000000 ids" qmget Q --id - < <(endless "$id")

echo "A group of 100,000 messages"
mqsc QM <<<'DEFINE QLOCAL(GROUPS) MAXDEPTH(999999)'
fits qmput GROUPS --group-id 01 < <(seq 100000)
refused "at most 100000 messages" qmput GROUPS --group-id 02 < <(seq 100001)
# Another program can still number a larger one itself.
seq 100001 | jq -c '{body: tostring, group_id: "02", sequence_number: ., message_flags: (if . == 100001 then 24 else 8 end)}' |
  qmput GROUPS --json
put GROUPS QM after
capped qmget GROUPS --groups | cmp - <(seq 100000) || fail "the largest group was not got whole"
refused "over 100000 messages" qmget GROUPS --groups
capped qmget GROUPS --all --where "$(grep -o "JMSXGroupID = '[^']*'" <<<"$output")" | cmp - <(seq 100001) ||
  fail "the cure did not get the larger group"
same "what was behind it" after "$(qmget GROUPS --groups)"

echo "A dry run of 50,000 definitions"
memory=512
fits runmqsc -e --dry-run < <(seq -f "DEFINE QLOCAL(Q%.0f) MAXDEPTH(100) DESCR('one of many')" 50000)

echo "A reroute to 10,000 destinations"
mqsc QM <<<'DEFINE QLOCAL(DLQ) MAXDEPTH(999999)'
seq -f '{"body":"b","dead_letter":{"reason":2085,"dest_queue":"D%.0f","dest_qmgr":"QM"}}' 100000 | qmput DLQ --json
refused "more than 10000 destinations" qmreroute plan DLQ --all --to-original
refused "more than 10000 destinations" qmreroute plan DLQ -n 10001 --to-original
seq -f 'DEFINE QLOCAL(D%.0f)' 10000 | mqsc QM
fits qmreroute run DLQ -n 10000 --to-original --yes
same "the last of them" 1 "$(depth D10000 QM)"

echo "1,000 routing tasks"
memory=256
mqsc QM <<<$'DEFINE TOPIC(T) TOPICSTR(T)\nDEFINE TOPIC(U) TOPICSTR(U)\nDEFINE QLOCAL(COPIES)'
mqsc QM <<<"DEFINE SUB(S) TOPICSTR('U/#') DEST(COPIES)"
task=(--source-topic T --target-unit QM --start max --target-topic)
for number in {1..1000}; do fits qmtask create "t$number" "${task[@]}" "U/$number"; done
refused "1000 tasks" qmtask create t1001 "${task[@]}" U/1001
fits qmput --topic T --body b
same "each made its copy" 1000 "$(depth COPIES QM)"
says 0 "is sound" qmadmin verify
