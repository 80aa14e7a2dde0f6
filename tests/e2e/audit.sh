#!/usr/bin/env bash
# The audit trail, and qmadmin purge.
source "$(dirname "$0")/lib.sh"
needs jq
managers QM1
seen=1
# Prints the entries since the last call.
news() {
  qmadmin audit -m QM1 --json --after $seen >"$scratch/news"
  seen=$((seen + $(wc -l <"$scratch/news")))
  output=$(jq -r '[.action, .object, .messages, .detail] | join("|")' "$scratch/news")
}

same "the first entry" "create QM1 crtmqm $(id -u)" "$(qmadmin audit -m QM1 --json | jq -r '"\(.action) \(.object) \(.command) \(.uid)"')"
mqsc QM1 2>/dev/null <<'MQSC'
DEFINE QLOCAL(T.A) DESCR('It''s new')
def ql(t.b) maxdepth(999999)
ALTER QLOCAL(T.A) MAXDEPTH(9)
ALTER QLOCAL(T.A) MAXDEPTH(9)
DISPLAY QLOCAL(*)
DEFINE CHANNEL(C) CHLTYPE(SVRCONN)
DEFINE AUTHINFO(L) AUTHTYPE(CRLLDAP) CONNAME(h) LDAPPWD('hunter2')
MQSC
setmqaut -m QM1 -t q -n 'T.*' -g 61000 +put >/dev/null
news
same "definitions and rights" "define qlocal|T.A|0|DESCR('It''s new')
define qlocal|T.B|0|MAXDEPTH(999999)
alter qlocal|T.A|0|MAXDEPTH(9) was MAXDEPTH(5000)
define channel|C|0|CHLTYPE(SVRCONN)
define authinfo|L|0|AUTHTYPE(CRLLDAP) CONNAME(H) LDAPPWD(********)
set authrec|T.*|0|-t queue -g 61000 +put" "$output"

# Neither ordinary traffic nor what changes nothing is recorded.
put T.A QM1 private1 private2 private3
qmget T.A QM1 >/dev/null
exits 10 runmqsc QM1 <<<"DELETE QLOCAL(T.A)"
exits 0 runmqsc QM1 --dry-run <<<"DELETE QLOCAL(T.A) PURGE"
news
same "no change" "" "$output"

mqsc QM1 <<<$'MOVE QLOCAL(T.A) TOQLOCAL(T.B)\nCLEAR QLOCAL(T.B)'
news
same "messages" $'move|T.A|2|to T.B\nclear|T.B|2|' "$output"

mqsc QM1 <<<$'DEFINE QLOCAL(KEEP)\nDEFINE QALIAS(T.ALIAS) TARGET(KEEP)'
put T.A QM1 a b
put KEEP QM1 k
put SYSTEM.DEAD.LETTER.QUEUE QM1 dead
seq 300000 | qmput T.B QM1
news
says 64 "--yes" qmadmin purge 'T.*' -m QM1 </dev/null
same "a dry run" "T.A 2 T.B 300000" "$(qmadmin purge 'T.*' -m QM1 --dry-run | tail -n +2 | xargs)"
says 1 "found no message on T.A with id ffff" qmadmin purge T.A -m QM1 --id ffff --yes
says 69 "Did you mean KEEP" qmadmin purge keep -m QM1 --yes
says 65 "not a local queue" qmadmin purge T.ALIAS -m QM1 --yes
says 0 "no local queue" qmadmin purge 'X*' -m QM1
exits 64 qmadmin purge '' -m QM1 --yes
same "before the purge" 300000 "$(depth T.B QM1)"

# A message that a consumer holds stays, and is counted.
exits 0 qmget T.A QM1 --exec "qmadmin purge 'T.*' -m QM1 --yes --json >$scratch/purged; test \$? = 3"
same "the counts" "T.A 1 1 T.B 300000 0" "$(jq -r '.queue, .purged, .held' "$scratch/purged" | xargs)"
same "the other queue" k "$(bodies KEEP QM1)"
news
same "a purge of many steps" $'purge|T.A|1|\npurge|T.B|300000|' "$output"
exits 0 qmadmin purge '*' -m QM1 --yes
same "after *" "0 1" "$(depth KEEP QM1) $(depth SYSTEM.DEAD.LETTER.QUEUE QM1)"
exits 0 qmadmin purge 'SYSTEM.DEAD*' -m QM1 --yes
same "after SYSTEM.DEAD*" 0 "$(depth SYSTEM.DEAD.LETTER.QUEUE QM1)"

# More queues than share a transaction. Only the subscribers among them hold a message.
managers WIDE
for n in {100..399}; do
  echo "DEFINE QLOCAL(W.$n)"
  ((n % 3 == 0)) || echo "DEFINE SUB(S.$n) TOPICSTR('w') DEST(W.$n)"
done | mqsc WIDE
qmput --topic w WIDE --body x
same "many queues" "300 200" "$(qmadmin purge 'W.*' -m WIDE --yes --json | jq -s 'length, (map(.purged) | add)' | xargs)"
same "what they hold" 0 "$(qmadmin purge 'W.*' -m WIDE --dry-run --json | jq -s 'map(.found) | add')"
same "their entries" 200 "$(qmadmin audit -m WIDE | grep -c ' purge ')"

key=$(QM_HOME=$scratch/far bash -c 'crtmqm -z FAR && qmchannel key -m FAR')
news
{ qmchannel trust FAR "$key" -m QM1 && qmchannel map host FAR -m QM1 && qmchannel untrust FAR -m QM1; } 2>/dev/null
news
same "trust" "trust|FAR|0|key $key"$'\nmap|host|0|to FAR\nuntrust|FAR|0|' "$output"

endmqm -i QM1 2>/dev/null
exits 0 qmadmin audit -m QM1
lacks "the trail" private "$output"
lacks "the trail" hunter2 "$output"
same "--object" "define qlocal purge" "$(qmadmin audit -m QM1 --object KEEP --user "$(id -u)" --since 1h --json | jq -r .action | xargs)"
same "--user" "" "$(qmadmin audit -m QM1 --user no-such-user)"
same "--since" "" "$(qmadmin audit -m QM1 --since 0s)"
strmqm QM1 2>/dev/null

# The oldest entries make way.
seq -f "ALTER CHANNEL(C) CHLTYPE(SVRCONN) SSLPEER('%01000.0f')" 8500 | runmqsc -e QM1 >/dev/null 2>&1
read -r first last count < <(qmadmin audit -m QM1 --json | jq -rs '"\(.[0].number) \(.[-1].number) \(length)"')
((first > 100 && last > 8500 && count == last - first + 1)) || fail "the trail holds $count entries, from $first to $last"
