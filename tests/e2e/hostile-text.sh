#!/usr/bin/env bash
# Text from messages and definitions stays text, wherever it is shown or passed on.
# labels: faults
source "$(dirname "$0")/lib.sh"
needs jq
mkdir -p "$scratch/work/below"
cd "$scratch/work/below"
managers QM ../B
export QM_NAME=QM

# Run as a command, this makes a file. Shown raw, it sets a terminal's title and starts a line of its own.
phrase="'\"\$(touch PWNED)\`touch PWNED\`;touch PWNED;\\n\\c../../PWNED{0}%s%n"
hostile=$'\e]0;T\a\xc2\x9b\xe2\x80\xae\r\nFORGED '$phrase
quoted=${phrase//\'/\'\'}
brief="'';\$(touch PWNED)\"\\n"

nothing_ran() { same "files made by $1" "" "$(find "$scratch" -name 'PWNED*')"; }
# is_text COMMAND...: whatever its status, it prints no control character and no forged line.
is_text() {
  output=$("$@" 2>&1 </dev/null | tr -d '\0') || true
  [ -n "$output" ] || fail "$* printed nothing"
  local part
  for part in $'\e' $'\a' $'\r' $'\xc2\x9b' $'\xe2\x80\xae' $'\nFORGED'; do lacks "$*" "$part" "$output"; done
}
# shows COMMAND...: the same, and the hostile text is among what it prints.
shows() { is_text "$@"; has "$*" PWNED "$output"; }

mqsc QM <<MQSC
DEFINE QLOCAL(Q) DESCR('$brief')
DEFINE QLOCAL('../../Q')
DEFINE QLOCAL(DLQ)
ALTER QMGR DEADQ(DLQ)
DEFINE TOPIC(T) TOPICSTR('$quoted')
DEFINE TOPIC(U) TOPICSTR(U)
DEFINE SUB('$quoted') TOPICOBJ(T) DEST(Q) USERDATA('$brief')
DEFINE QLOCAL(X) USAGE(XMITQ)
DEFINE CHANNEL('../C') CHLTYPE(SDR) XMITQ(X) CONNAME('$brief')
START CHANNEL('../C')
MQSC
qmtask create t --source-topic T --target-unit QM --target-topic U --start max --description "$phrase" 2>/dev/null
qmput Q@X --body waits 2>/dev/null
jq -cn --arg text "$hostile" '{dest_queue: $text, dest_qmgr: "QM", detail: $text, put_appl_name: $text, reason: 2085} as $failure |
  {body: $text, properties: {($text): $text, k: $text}, reply_to: $text, reply_to_qmgr: $text, user: $text, format: $text,
   put_appl_name: $text, appl_identity_data: $text, topic: $text, dead_letter: $failure, earlier_failures: [$failure]}' >message
for queue in Q DLQ; do qmput $queue --json <message; done

# Tables, listings and errors.
shows qmbrowse Q
shows qmbrowse Q --hex
shows qmdlq list
shows qmdlq summary
shows qmdlq retry --all --dry-run
shows qmreroute plan DLQ --all --to-original
shows qmtask list
shows qmchannel status
shows qmstat
shows qmtrace Q@X
shows qmadmin audit
shows qmput "$hostile" --body b
shows qmput Q "$hostile" --body b
shows qmput Q --file "$hostile"
mqsc QM <<<"DEFINE QLOCAL(KEYED)"
exits 0 qmput KEYED --body x --dedupe-key "$hostile"
shows qmput KEYED --body x --dedupe-key "$hostile"
shows qmadmin purge "$hostile" --yes
shows qmbrowse Q --match "$hostile("
shows qmbrowse Q --id "$hostile"
for command in 'DISPLAY QLOCAL(Q) DESCR' 'DISPLAY SUB(*) ALL' "DISPLAY CHSTATUS('../C') ALL" "DEFINE QLOCAL(A) DESCR('"$'\e[2J'"PWNED')"; do
  shows runmqsc -f <(echo "$command")
done
shows runmqdlq DLQ --once -f <(echo 'ACTION(FWD) FWDQ(&REPLYQ)')
same "JSON" "$hostile" "$(qmbrowse Q --json | jq -r .properties.k)"

# A cure does what it says in the shell that it is pasted into.
cure=$(qmdlq summary --queue DLQ --json | jq -r .command)
same "the command's lines" 1 "$(wc -l <<<"$cure")"
for shell in bash sh; do $shell -c "$cure" >/dev/null 2>&1 || true; done
same "the cure selects the message" 1 "$(bash -c "${cure/retry/list} --json" | wc -l)"
exits 75 qmchannel status
cure=$(grep -o 'qmchannel map .* QMGR\. ' <<<"$output")
exits 0 sh -c "${cure% QMGR. } ../B"
says 75 "../B has no receiver" qmchannel run --resend
nothing_ran cures

# Drawings and metrics keep their shape.
mqsc QM <<<"DEFINE CHANNEL(D) CHLTYPE(SDR) XMITQ(X) CONNAME('$quoted-->]|')"
string='"([^"\\]|\\.)*"'
shows qmtrace --graph dot
same "lines that are not dot" "" "$(grep -vE "^(digraph qmkit \{|  rankdir=LR;|\}|  n[0-9]+( -> n[0-9]+)? \[label=$string(, [a-z]+=[a-z]+)*\];)$" <<<"$output")"
shows qmtrace --graph mermaid
string='"[^"`|$]*"'
same "lines that are not Mermaid" "" "$(grep -vE "^(flowchart LR|  linkStyle .*|  n[0-9]+(\[${string}\]| -->\|$string\| n[0-9]+))$" <<<"$output")"
is_text qmstat --prometheus
same "lines that are not metrics" "" "$(grep -vE '^(# .*|qmkit_[a-z_]+\{([a-z]+="([^"\\]|\\.)*",?)+\} [0-9.e+]+)$' <<<"$output")"

# Completion offers a topic string as one quoted word.
# shellcheck source=completions/qmkit.bash
source "$project/completions/qmkit.bash"
COMP_LINE='qmput --topic ' COMP_POINT=14 COMP_WORDS=(qmput --topic '') COMP_CWORD=2
_qmkit qmput '' --topic
has "what completion offers" "[$phrase]" "$(bash -c "printf '[%s]' ${COMPREPLY[*]}")"
nothing_ran completion

# Dumps load as what was dumped.
for style in '' A T a; do
  dmpmqmsg -i Q -f "dump$style" ${style:+-d $style} 2>/dev/null
  lacks "a dump" $'\nFORGED' "$(cat "dump$style")"
  dmpmqmsg -f "dump$style" -o ../../Q 2>/dev/null
  same "a loaded dump" "$(jq -c '[.body, .properties]' message)" "$(qmget ../../Q --all --json | jq -c '[.body, .properties]')"
done
dmpmqcfg -m QM >configuration
QM_HOME=$scratch/copy managers QM
QM_HOME=$scratch/copy mqsc QM <configuration
same "a loaded configuration" "$(cat configuration)" "$(QM_HOME=$scratch/copy dmpmqcfg -m QM)"

# A consumer gets it as input and in variables, and a folder under the message's id.
# shellcheck disable=SC2016
qmget Q --exec 'cat >body; printf %s "$QM_MSG_PROPERTY_k" >property; printf %s "$QM_MSG_DEAD_LETTER_DETAIL" >detail'
for file in body property detail; do same "the consumer's $file" "$hostile" "$(cat $file)"; done
id=$(qmput ../../Q --json --print-ids <message)
qmget ../../Q --dir saved 2>/dev/null
same "the files saved" "$id" "$(ls -A saved)"
same "the folders in QM_HOME" "qmgrs spool" "$(cd "$QM_HOME" && echo *)"
nothing_ran "any command"
