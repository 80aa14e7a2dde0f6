#!/usr/bin/env bash
# Rights and shared managers, as real unprivileged users.
source "$(dirname "$0")/lib.sh"
needs setpriv jq
needs_other_users

# No account has these numbers. The owner, member1 and member2 are in the team; member1 is also in ops.
team=61000 ops=61001
as() { setpriv --reuid "$1" --regid "$1" --groups "$2" "${@:3}"; }
owner() { as 61010 $team "$@"; }
member1() { as 61011 $team,$ops "$@"; }
member2() { as 61012 $team "$@"; }
outsider() { as 61013 $ops "$@"; }
grant() { owner setmqaut -m QM1 "$@" >/dev/null || fail "setmqaut $*"; }
run() { "$1" runmqsc "${3:-QM1}" <<<"$2"; }

install -d -o 61010 -g 61010 -m 700 "$QM_HOME"
umask 077

# A home that is in use, and then gets a shared manager.
owner crtmqm -z PRIVATE
says 119 "not in group" owner crtmqm --group $ops QM1
says 39 "no group" owner crtmqm --group no-such-group QM1
says 77 2035 member1 qmbrowse Q PRIVATE
owner crtmqm -z -q --group $team QM1
owner crtmqm -z --group $team QM2
says 71 "only one" crtmqm --group $ops QM3
exits 0 run owner "DEFINE QLOCAL(APP.IN)
DEFINE QLOCAL(APP.PAY.IN)
DEFINE QLOCAL(SECRET)
DEFINE QALIAS(DROP) TARGET(SECRET)"
exits 0 run owner "DEFINE QLOCAL(Q)" PRIVATE

# Outsiders and private managers are kept apart by file permissions.
says 77 2035 outsider qmbrowse APP.IN QM1
exits 1 outsider cat "$QM_HOME/qmgrs/QM1/store.db"
exits 1 member1 cat "$QM_HOME/qmgrs/PRIVATE/store.db"
says 77 2035 member1 qmput Q PRIVATE --body x
same "the managers that a member sees" "QM1 QM2" "$(member1 dspmq | sed 's/QMNAME(\([^)]*\)).*/\1/' | paste -sd' ')"

# A member holds nothing, and the refusal's own line cures it.
says 77 "user 61011 lacks put on queue APP.IN (2035" member1 qmput APP.IN --body one
cure=$(grep -o 'setmqaut .*' <<<"$output")
same "the cure" "setmqaut -m QM1 -n APP.IN -t queue -p 61011 +put" "$cure"
same "the depth after a refusal" 0 "$(depth APP.IN QM1)"
says 119 "only root and the owner" member1 bash -c "$cure"
says 10 AMQ8135E run member1 "SET AUTHREC PROFILE(APP.IN) OBJTYPE(QUEUE) PRINCIPAL('61011') AUTHADD(PUT)"
says 0 "completed successfully" owner bash -c "$cure"
member1 qmput APP.IN --body one
says 77 "lacks put" member2 qmput APP.IN --body two
says 77 "lacks get" member1 qmget APP.IN
says 77 "lacks browse" member1 qmbrowse APP.IN
says 77 "lacks browse" member1 qmbrowse APP.IN --count
says 243 "reason code 2035" member1 amqsget APP.IN
grant -t q -n APP.IN -p 61011 +inq
same "a count with inq" 1 "$(member1 qmbrowse APP.IN --count)"
says 77 "lacks browse" member1 qmbrowse APP.IN --count --contains one

# Groups and profiles: for each user or group the most specific profile counts, and they add up.
grant -t queue -n 'APP.**' -g $team +browse +get
grant -t queue -n 'APP.PAY.*' -g $team +none
grant -t queue -n '**' -g $ops +browse
same "a member's get" one "$(member2 qmget APP.IN)"
says 77 "lacks browse" member2 qmbrowse APP.PAY.IN
exits 0 member1 qmbrowse APP.PAY.IN
grant -t queue -n 'APP.PAY.*' -g $team -remove
exits 0 member2 qmbrowse APP.PAY.IN
grant -t queue -n '**' -g $ops -all
same "one's own rights" "get browse put inq" "$(member1 dspmqaut -t q -n APP.IN -p 61011 --json | jq -r '.authorities|join(" ")')"
says 119 "lacks dsp" member1 dspmqaut -t q -n APP.IN -p 61012

# Rights go by the name that is used, so an alias can be a drop box.
grant -t queue -n DROP -p 61012 +put
member2 qmput DROP --body tip
says 77 "lacks put" member2 qmput SECRET --body tip
says 77 "lacks get" member2 qmget DROP

# Names, which the static commands cannot look up for themselves.
if getent passwd nobody >/dev/null; then
  nobody() { as "$(id -u nobody)" "$team,$(id -g nobody)" "$@"; }
  grant -t queue -n SECRET -p nobody +put
  grant -t queue -n SECRET -g "$(id -gn nobody)" +get
  nobody qmput SECRET --body named
  same "a get by a group's name" "tip named" "$(nobody qmget SECRET --all | paste -sd' ')"
  # PATH has no say in who the user is.
  install -d -m 755 fake
  printf '#!/bin/sh\necho nobody\n' >fake/id
  chmod 755 fake/id
  says 77 "user 61012 lacks" member2 env PATH="$scratch/fake:$PATH" qmput SECRET --body x
fi

# MQSC. Each command is refused, and then works with exactly the right that the refusal named.
connect QM1 QM2
while IFS='|' read -r command right; do
  says 10 "lacks $right (2035" run member2 "$command"
  has "$command" AMQ8135E "$output"
  cures=$(grep -o 'setmqaut .*' <<<"$output")
  owner bash -c "$cures" >/dev/null 2>&1
  exits 0 run member2 "$command"
  owner bash -c "${cures//+/-}" >/dev/null
done <<'CASES'
DEFINE QLOCAL(NEW)|crt on queue NEW
DEFINE QLOCAL(NEW) REPLACE|chg on queue NEW
DEFINE QLOCAL(COPY) LIKE(SECRET)|crt on queue COPY; dsp on queue SECRET
ALTER QL(NEW) MAXDEPTH(7)|chg on queue NEW
DISPLAY QLOCAL(NEW)|dsp on queue NEW
DIS QS(NEW)|dsp on queue NEW
CLEAR QLOCAL(NEW)|clr on queue NEW
MOVE QLOCAL(NEW) TOQLOCAL(COPY)|move on queue NEW; move on queue COPY
DELETE QLOCAL(NEW) AUTHREC(NO)|dlt on queue NEW
STOP CHANNEL(QM1.QM2)|ctrl on channel QM1.QM2
START CHANNEL(QM1.QM2)|ctrl on channel QM1.QM2
RESET CHANNEL(QM1.QM2)|ctrlx on channel QM1.QM2
DISPLAY CHSTATUS(*)|dsp on channel QM1.QM2
ALTER QMGR DESCR('x')|chg on the manager
DISPLAY QMGR|dsp on the manager
DISPLAY AUTHREC|dsp on the manager
REFRESH SECURITY|chg on the manager
CASES
grant -t queue -n 'APP.*' -p 61012 +dsp
says 0 "QUEUE(APP.IN)" run member2 "DISPLAY QLOCAL(*)"
lacks "a generic DISPLAY" SECRET "$output"
has "a generic DISPLAY" "not shown" "$output"
exits 0 owner dmpmqcfg -m QM1
member2 dmpmqcfg -m QM1 >dump 2>/dev/null && fail "dmpmqcfg without dsp"
[ ! -s dump ] || fail "a refused dmpmqcfg printed definitions"

# Channels act with the manager's authority, and every file stays usable by everyone who shares them.
exits 0 run owner "DEFINE QLOCAL(FAR)" QM2
says 77 "-n QM2 -t rqmname -p 61012 +put" member2 qmput FAR@QM2 --body x
grant -t rqmname -n QM2 -p 61012 +put
grant -t queue -n QM2 -p 61011 +put
owner setmqaut -m QM2 -t queue -n FAR -g $team +get >/dev/null
for mask in 077 777 000; do
  (umask $mask && member2 qmput FAR@QM2 --body "b$mask" --confirm 10s && member1 qmput FAR@QM2 --body "a$mask" --no-forward)
  qmput FAR@QM2 --body "r$mask" --no-forward
  same "across a channel" "b$mask a$mask r$mask" "$(member2 qmget FAR QM2 --all | paste -sd' ')"
done
echo junk >"$QM_HOME/spool/QM2/junk.qmp"
chmod 660 "$QM_HOME/spool/QM2/junk.qmp"
exits 1 member2 qmget FAR QM2
# A second consumer makes a file for its claims.
put APP.IN QM1 first second third
member2 qmget APP.IN --exec "qmget APP.IN" >/dev/null
exits 0 owner qmget APP.IN
same "files that the group cannot use" "" \
  "$(find "$QM_HOME"/{spool,qmgrs/{QM1,QM2,.backlog}} \( ! -group $team -o ! -perm -660 \) -print)"
same "files that others can use" "" "$(find "$QM_HOME" -perm /007)"
same "private files that the group can use" "" "$(find "$QM_HOME/qmgrs/PRIVATE" -perm /070)"

# What a member sends to a private manager waits for that manager's owner.
connect QM1 PRIVATE
grant -t rqmname -n PRIVATE -p 61012 +put
exits 0 member2 qmput Q@PRIVATE --body late
same "a member's message to a private manager" late "$(owner qmget Q PRIVATE)"

# The life cycle and upkeep.
says 119 "lacks ctrl on the manager" member2 endmqm QM1
grant -t qmgr -p 61012 +all
exits 0 member2 endmqm -i QM1
says 119 "only root and the owner" member2 dltmqm QM1
exits 0 member2 strmqm QM1
install -d -m 777 out
for job in "backup out/b" verify compact; do
  # shellcheck disable=SC2086  # A job is several words.
  says 77 "only root and the owner" member2 qmadmin $job -m QM1
done
put APP.IN QM1 kept
says 77 "clr on queue APP.IN; clr on queue APP.PAY.IN" member2 qmadmin purge 'APP.*' -m QM1 --yes
says 77 "only root and the owner" member2 qmchannel trust FAR "$(qmchannel key -m PRIVATE)" -m QM1
says 77 "lacks chg" member1 qmchannel map host QM2 -m QM1
says 77 "lacks dsp" member1 qmchannel status -m QM1
says 77 "lacks dsp" member1 qmstat -m QM1
says 3 "APP.IN" member2 qmstat
lacks "a member's qmstat" "PRIVATE  running" "$output"
says 77 "lacks dsp" member1 qmadmin audit -m QM1
same "who ended it" "61012 endmqm" "$(member2 qmadmin audit -m QM1 --json | jq -r 'select(.action=="end")|.user+" "+.command')"
owner qmadmin backup out/b -m QM1 2>/dev/null
same "a shared manager's backup" 600 "$(stat -c %a out/b)"
chmod 644 out/b
says 77 "only root and the owner" member2 qmadmin restore out/b --force

# It stays shared through a compaction and a restore, whoever runs them.
for job in "owner qmadmin compact" "qmadmin compact" "owner qmadmin restore out/b --force" "qmadmin restore out/b --force"; do
  # shellcheck disable=SC2086  # A job is several words.
  exits 0 $job
  same "after $job" kept "$(member2 qmbrowse APP.IN --bodies)"
  member1 qmput APP.IN --body new
  same "the owner's get after $job" new "$(owner qmget APP.IN --contains new)"
done
owner dltmqm -z QM1 2>/dev/null || { owner endmqm -i QM1 && owner dltmqm -z QM1; } 2>/dev/null
exits 0 owner qmadmin restore out/b --group $team
same "after a restore with --group" kept "$(member2 qmget APP.IN QM1)"

says 0 "members cannot reach" env QM_HOME="$scratch/closed/home" crtmqm --group $team QM1
