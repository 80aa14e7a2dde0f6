#!/usr/bin/env bash
# What moves no message is bounded: sending to a full queue, sending again to a silent peer, and clearing stray files.
source "$(dirname "$0")/lib.sh"
source "$(dirname "$0")/hosts.lib.sh"
needs strace

# posted COMMAND...: how many packets and acknowledgements it wrote.
posted() {
  strace -f -qq -e trace=/^rename -o "$scratch/calls" "$@" >/dev/null 2>&1 || true
  grep -cE '\.(qmp|ack)"' "$scratch/calls" || true
}
files() { find "$1" -type f | wc -l; }
bytes() { find "$1" -type f -exec cat {} + | wc -c; }
seq -f '%0100g' 20000 >"$scratch/lines"

# A full queue in this home: nothing is sent until there is room, and then little more than fits.
managers A B
connect A B
mqsc B <<<$'DEFINE QLOCAL(IN) MAXDEPTH(10)\nALTER QMGR DEADQ(\' \')'
says 0 2053 qmput IN@B A <"$scratch/lines"
before=$(commits A B)
sleep 1.1
same "while it is full" "0 0" "$(posted qmchannel run) $(posted qmbrowse IN B)"
same "the commits meanwhile" "$before" "$(commits A B)"
qmget IN B -n 10 >"$scratch/got"
same "once there is room" 10 "$(depth IN B)"
mqsc B <<<'ALTER QLOCAL(IN) MAXDEPTH(99999)'
qmget IN B --all >>"$scratch/got"
cmp "$scratch/lines" "$scratch/got"

# On another host, a small packet asks whether there is room. The window then opens again.
two_hosts
on b mqsc B <<<$'ALTER QLOCAL(IN) MAXDEPTH(10)\nALTER QMGR DEADQ(\' \')'
on a qmput IN@B A <"$scratch/lines"
exchange
on a qmchannel run --resend 2>/dev/null || true
asking=$(bytes "$scratch/a/spool/B")
((asking > 0 && asking < 32768)) || fail "$asking bytes ask for room"
on b mqsc B <<<'ALTER QLOCAL(IN) MAXDEPTH(99999)'
for _ in 1 2 3; do exchange; done
on b qmget IN B --all | cmp - "$scratch/lines"

# A silent peer: each put sends a few packets again, and together they send all.
for number in {1..20}; do on a put IN@B A "$number"; done
rm "$scratch"/a/spool/B/*
on a mqsc A <<<'ALTER CHANNEL(A.B) CHLTYPE(SDR) SHORTTMR(2)'
sleep 2.1
rm -f "$scratch"/a/spool/B/*
on a put IN@B A 21 2>/dev/null
same "the first put's packets" 9 "$(files "$scratch/a/spool/B")"
on a mqsc A <<<'ALTER CHANNEL(A.B) CHLTYPE(SDR) SHORTTMR(60)'
on a put IN@B A 22 2>/dev/null
same "after two more commands" 22 "$(files "$scratch/a/spool/B")"
exchange
same "what arrives" "$(seq -s' ' 22)" "$(on b bodies IN B)"

# A receiver that waits for room keeps its packets, so only the first goes again.
on b mqsc B <<<$'ALTER QLOCAL(IN) PUT(DISABLED)\nALTER CHANNEL(A.B) CHLTYPE(RCVR) MRRTY(999)'
for number in {23..26}; do on a put IN@B A "$number"; done
exchange
on a mqsc A <<<'ALTER CHANNEL(A.B) CHLTYPE(SDR) SHORTTMR(1)'
sleep 1.1
on a qmchannel run 2>/dev/null || true
same "to a paused receiver" 1 "$(files "$scratch/a/spool/B")"
on b mqsc B <<<'ALTER QLOCAL(IN) PUT(ENABLED)'
exchange
same "after the pause" "$(seq -s' ' 26) 0" "$(on b bodies IN B) $(on a depth B A)"

# Stray files: a command clears a few, and still finds the packets among them.
strays() { (cd "$1" && touch stray-{1..1000} stray-{1..100}.qmp); }
strays "$QM_HOME/spool/B"
says 0 "qmchannel run -m B" qmput IN@B A --body near
same "what a put leaves" 1068 "$(files "$QM_HOME/spool/B")"
strays "$scratch/b/spool/B"
on a put IN@B A far
carry a b B
same "the messages among them" "near far" "$(qmget IN B 2>/dev/null) $(on b qmget IN B --all 2>/dev/null | tail -1)"
says 0 "in all that it could not use" qmchannel run
same "what qmchannel run leaves" "0 512" "$(files "$QM_HOME/spool/B") $(files "$QM_HOME/spool/.set-aside")"
