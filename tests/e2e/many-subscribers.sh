#!/usr/bin/env bash
# Copies of publications share their descriptors, are stored in short commits, and are each what a lone one would be.
source "$(dirname "$0")/lib.sh"
needs sqlite3 jq
cd "$scratch"
managers QM FAR
connect QM FAR
export QM_NAME=QM
stored() { sqlite3 -readonly "$QM_HOME/qmgrs/QM/store.db" "$1"; }
mqsc FAR <<<'DEFINE QLOCAL(IN)'
{
  echo "ALTER QMGR DEADQ(SYSTEM.DEAD.LETTER.QUEUE)"
  for kind in alone joined; do
    cat <<MQSC
DEFINE TOPIC($kind) TOPICSTR('$kind')
DEFINE QLOCAL($kind.FULL) MAXDEPTH(2)
DEFINE SUB($kind.FULL) TOPICSTR('$kind') DEST($kind.FULL)
DEFINE SUB($kind.FAR) TOPICSTR('$kind') DEST(IN) DESTQMGR(FAR)
MQSC
    while read -r name attributes; do
      echo "DEFINE QLOCAL($kind.$name)"
      echo "DEFINE SUB($kind.$name) TOPICSTR('$kind') DEST($kind.$name) $attributes"
    done <<'SUBS'
PLAIN PSPROP(NONE)
MARKED USERDATA('mine') PUBPRTY(7) DESTCORL(0102)
PICKY SELECTOR('n > 2')
SUBS
  done
  for index in {1..60}; do echo "DEFINE QLOCAL(S$index)" && echo "DEFINE SUB(S$index) TOPICSTR('many') DEST(S$index)"; done
} | mqsc QM

cat >lines <<'JSON'
{"body":"one","correl_id":"01","properties":{"n":1}}
{"body":"","properties":{"n":2,"more":"yes"},"reply_to":"BACK"}
{"body":"three","correl_id":"03","properties":{"n":3}}
{"body":"four","properties":{"n":4,"MQTopicString":"stale"}}
{"body":"five","properties":{"n":5},"priority":1}
{"body":"six","correl_id":"06","properties":{"n":6},"priority":1}
JSON
while read -r line; do qmput --topic alone --json --retain <<<"$line" 2>/dev/null; done <lines
qmput --topic joined --json --retain <lines 2>/dev/null
mqsc QM <<<"DEFINE QLOCAL(ALONE.LATE)
DEFINE SUB(ALONE.LATE) TOPICSTR('alone') DEST(ALONE.LATE)
DEFINE QLOCAL(JOINED.LATE)
DEFINE SUB(JOINED.LATE) TOPICSTR('joined') DEST(JOINED.LATE)"
# shown KIND ARGUMENT...: the messages of that topic, less what differs between two publications.
shown() {
  qmbrowse "${@:2}" --json | jq -c "select(.topic == \"$1\") | del(.id, .put_time, .logged, .origin, .dead_letter.time)" |
    sed "s/$1/KIND/gI"
}
compare() {
  local alone
  alone=$(shown alone "${@//KIND/ALONE}")
  [ -n "$alone" ] || fail "nothing on $*"
  same "$*" "$alone" "$(shown joined "${@//KIND/JOINED}")"
}
for queue in KIND.{PLAIN,MARKED,PICKY,FULL,LATE} SYSTEM.DEAD.LETTER.QUEUE; do compare "$queue"; done
compare IN FAR
same "the log" "$(shown alone --topic alone)" "$(shown joined --topic joined)"

# One that is changed or taken leaves the others as they were.
qmget JOINED.PLAIN --correl-id 01 --exec false 2>/dev/null || true
same "a get by correlation id" three "$(qmget JOINED.PLAIN --correl-id 03)"
same "the others" "5:0 6:0 1:1 2:0 4:0" "$(field JOINED.PLAIN QM '"\(.properties.n):\(.backout_count)"')"

seq 2000 | jq -c '{body: "x", properties: {n: ., padding: ("p" * 100)}}' >padded
before=$(stored 'SELECT sum(length(slices)) FROM segment')
qmput --topic many --json <padded
(($(stored 'SELECT sum(length(slices)) FROM segment') - before < 60 * 2000)) || fail "a copy takes more than a byte"
qmadmin compact 2>/dev/null
qmadmin backup backup >/dev/null 2>&1
says 0 "is sound" qmadmin verify
same "the last subscriber's copies" "$(seq 2000 | xargs)" "$(field S60 QM .properties.n)"

# Messages that cannot share a descriptor make 18,000 copies, which is too many for one commit.
before=$(commits QM)
seq 300 | jq -c '{body: "x", priority: (. % 2)}' | qmput --topic many --json
(($(commits QM) - before >= 3)) || fail "they were stored in $(($(commits QM) - before)) commits"
same "the depth" 2300 "$(depth S1 QM)"
