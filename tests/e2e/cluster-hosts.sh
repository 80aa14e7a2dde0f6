#!/usr/bin/env bash
# A cluster over three homes. Only the full repository is trusted by hand, and it vouches for the others.
source "$(dirname "$0")/lib.sh"
# on QMGR COMMAND...: each manager has a home of its own.
on() { QM_HOME=$scratch/$1 "${@:2}"; }
# carry QMGR...: carries spool files among these hosts until there are none.
carry() {
  local from to file moved=1
  while ((moved)); do
    moved=0
    for from; do
      on "$from" qmchannel run >/dev/null 2>&1 || true
      for to; do
        [ "$from" != "$to" ] || continue
        for file in "$scratch/$from/spool/$to"/*; do
          [ -f "$file" ] || continue
          mkdir -p "$scratch/$to/spool/$to"
          mv "$file" "$scratch/$to/spool/$to/"
          moved=1
        done
      done
    done
  done
}

for host in FR GW M; do
  on $host managers $host
  on $host mqsc $host <<<"DEFINE CHANNEL(TO.$host) CHLTYPE(CLUSRCVR) CONNAME('$host.example(1414)') CLUSTER(C) SHORTTMR(1)"
done
on FR mqsc FR <<<'ALTER QMGR REPOS(C)'
for host in GW M; do
  on FR qmchannel trust $host "$(on $host qmchannel key -m $host)" -m FR
  on $host qmchannel trust FR "$(on FR qmchannel key -m FR)" -m $host
  on $host mqsc $host <<<'DEFINE CHANNEL(TO.FR) CHLTYPE(CLUSSDR) CONNAME(FR) CLUSTER(C)'
done
for host in FR M; do on $host mqsc $host <<<'DEFINE QLOCAL(Q) CLUSTER(C) DEFBIND(NOTFIXED)'; done
carry FR GW M

on GW put Q GW 1 2 3 4
carry FR GW M
same "spread over hosts" "1 3/2 4" "$(on FR qmget Q FR --all | paste -sd' ')/$(on M qmget Q M --all | paste -sd' ')"
on GW says 0 "M is on another host" qmtrace Q GW
on GW exits 3 qmtrace Q GW --strict

# M falls silent. What is in flight to it may have arrived, so it stays; what follows goes to FR.
on GW put Q GW 5 6
retrying() { carry FR GW; on GW runmqsc GW <<<'DISPLAY CHSTATUS(TO.M)' 2>&1 | grep RETRYING >/dev/null; }
eventually retrying
on GW put Q GW 7 8 9
carry FR GW
same "while M is silent" "5 7 8 9/6" "$(on FR bodies Q FR)/$(on GW bodies SYSTEM.CLUSTER.TRANSMIT.QUEUE GW)"
carry FR GW M
same "once, when it is back" "6/0" "$(on M bodies Q M)/$(on GW depth SYSTEM.CLUSTER.TRANSMIT.QUEUE GW)"

# A member that is removed is no longer vouched for.
on GW mqsc GW <<<'DEFINE QLOCAL(REPLIES)'
on GW put Q GW 10 11
on GW put Q@M GW bound
on FR mqsc FR <<<'RESET CLUSTER(C) QMNAME(M) ACTION(FORCEREMOVE)'
carry FR GW
on M put REPLIES@GW M unwelcome
mv "$scratch/M/spool/GW"/* "$scratch/GW/spool/GW/"
has "its packet is set aside" "not trusted" "$(on GW qmchannel run 2>&1 || true)"
same "and not delivered" 0 "$(on GW depth REPLIES GW)"

# What was in flight to it is freed by RESOLVE, and goes to another instance unless it is bound.
on GW says 75 "M has been removed from cluster C" qmchannel run --resend
lacks "the cure" "qmchannel trust" "$output"
has "the cure" "RESOLVE CHANNEL(TO.M) ACTION(BACKOUT)" "$output"
on GW eval "$(grep -o -m1 'echo .* | runmqsc .*' <<<"$output")" >/dev/null 2>&1
carry FR GW
same "after the cure" "10 11/bound" \
  "$(on FR qmget Q FR --all --match '^1' | sort | paste -sd' ')/$(on GW bodies SYSTEM.CLUSTER.TRANSMIT.QUEUE GW)"
on GW says 75 "use qmreroute" qmchannel run --resend

# A get takes a new member's packets, however many stand before the news of that member.
on N managers N
on FR qmchannel trust N "$(on N qmchannel key -m N)" -m FR
on N qmchannel trust FR "$(on FR qmchannel key -m FR)" -m N
on N mqsc N <<<$'DEFINE CHANNEL(TO.N) CHLTYPE(CLUSRCVR) CONNAME(N) CLUSTER(C)
DEFINE CHANNEL(TO.FR) CHLTYPE(CLUSSDR) CONNAME(FR) CLUSTER(C)'
carry FR N
for number in {1..40}; do on N put REPLIES@GW N "$number"; done
mv "$scratch/N/spool/GW"/* "$scratch/GW/spool/GW/"
# Files with other names than qmkit gives are read last.
for file in "$scratch/FR/spool/GW"/*; do mv "$file" "$scratch/GW/spool/GW/news-${file##*/}"; done
same "from a new member" "$(seq 40)" "$(on GW qmget REPLIES GW --all 2>/dev/null)"
