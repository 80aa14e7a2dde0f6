#!/usr/bin/env bash
# Whatever can be put can cross a channel, and its acknowledgement can come back.
# labels: faults
source "$(dirname "$0")/limits.lib.sh"
managers B
connect QM B
mqsc B <<<'DEFINE QLOCAL(IN)'

# A message with each list and each of its texts at the limit.
failure="{\"dest_queue\":\"$(text 11264)\",\"dest_qmgr\":\"$(text 1024)\",\"detail\":\"$(text 4096)\",\"put_appl_name\":\"$(text 1024)\"}"
cat >largest <<JSON
{"body":"b","dead_letter":$failure,"last_refusal":$failure,"earlier_failures":[$(repeated 16 "$failure" | paste -sd,)],"reply_to":"$(text 11264)","user":"$(text 1024)","properties":{$(seq -f "\"%04.0f\":\"$(text 60)\"" 4096 | paste -sd,)}}
JSON
fits qmput IN@B --json --confirm 30s <largest
sizes='[.earlier_failures, .properties, .dead_letter.detail, .reply_to] | map(length) | join(" ")'
same "it arrives whole" "16 4096 4096 11264" "$(field IN B "$sizes")"
fits dmpmqmsg -m B -i IN -f largest.dump
fits dmpmqmsg -f largest.dump -o Q
same "its dump loads" "16 4096 4096 11264" "$(field Q QM "$sizes")"

# Memory follows the size of descriptors as well as that of bodies.
mqsc QM <<<'DEFINE QLOCAL(MANY)'
memory=96 fits qmput MANY --json < <(seq -f "{\"body\":\"\",\"feedback\":%.0f,\"dead_letter\":$failure,\"last_refusal\":$failure}" 2500)

# The receiver's refusal quotes a destination whose every byte is shown as four.
unprintable=$(text 11000 '\1')
qmput B --json <<<"$(jq -cn --arg queue "$unprintable" '{body: "lost", transmission: {dest_queue: $queue, dest_qmgr: "B"}}')" 2>/dev/null
says 75 MQRC_ qmchannel status -m QM
lacks "the refusal is read" "set aside" "$output"
mqsc B <<<'ALTER QMGR DEADQ(SYSTEM.DEAD.LETTER.QUEUE)'
exits 0 qmchannel run --resend
same "it is dead-lettered" lost "$(bodies SYSTEM.DEAD.LETTER.QUEUE B)"
same "and acknowledged" 0 "$(depth B QM)"
qmbrowse SYSTEM.DEAD.LETTER.QUEUE B --json >dead
fits qmput Q --json <dead

truncate -s 100G "$QM_HOME/spool/B/huge.qmp"
exits 0 capped qmchannel run
has "a huge packet" "larger than any packet" "$output"
truncate -s 128M "$QM_HOME/spool/B/largest.qmp"
exits 0 capped qmchannel run
has "the largest packet" "set aside" "$output"
lacks "it is opened" "larger than any packet" "$output"

# A journey: H0 on QM leads to H1 on B, that to H2 on QM, and so on to the local queue H34.
connect B QM 2>/dev/null
for ((hop = 0; hop < 34; hop += 2)); do
  echo "DEFINE QREMOTE(H$hop) RNAME(H$((hop + 1))) RQMNAME(B)" >>QM.mqsc
  echo "DEFINE QREMOTE(H$((hop + 1))) RNAME(H$((hop + 2))) RQMNAME(QM)" >>B.mqsc
done
mqsc B <B.mqsc
mqsc QM < <(cat QM.mqsc; printf '%s\n' 'DEFINE QLOCAL(H34)' 'ALTER QMGR DEADQ(SYSTEM.DEAD.LETTER.QUEUE)')
qmget SYSTEM.DEAD.LETTER.QUEUE B --all >/dev/null
fits qmput H2 --body 32
fits qmput H1 B --body 33
same "32 channels" 32 "$(bodies H34 QM)"
same "33 channels" "33 282" "$(field SYSTEM.DEAD.LETTER.QUEUE B '.body, .dead_letter.reason')"

# A chain of routing tasks from T0 to T33, the last of which leads to B.
seq 0 33 | sed 's/.*/DEFINE TOPIC(T&) TOPICSTR(T&)/' | tee topics.mqsc | mqsc QM
mqsc B < <(cat topics.mqsc; echo 'DEFINE QLOCAL(END)'; echo 'DEFINE SUB(S) TOPICOBJ(T33) DEST(END)')
for link in {0..32}; do
  qmtask create "t$link" --source-topic "T$link" --target-topic "T$((link + 1))" --start max \
    --target-unit "$( ((link < 32)) && echo QM || echo B)" 2>/dev/null
done
qmget SYSTEM.DEAD.LETTER.QUEUE B --all >/dev/null
fits qmput --topic T0 --body 33
fits qmput --topic T1 --body 32
same "32 tasks" 32 "$(bodies END B)"
same "33 tasks" "33 282" "$(field SYSTEM.DEAD.LETTER.QUEUE B '.body, .dead_letter.reason')"
