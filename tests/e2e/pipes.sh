#!/usr/bin/env bash
# A message is removed only once the reader of the pipe has taken it.
# shellcheck disable=SC2016  # The commands are for another shell.
source "$(dirname "$0")/lib.sh"
cd "$scratch"
managers QM
mqsc QM <<<'DEFINE QLOCAL(Q) MAXDEPTH(999999999)'
export QM_NAME=QM
refill() { mqsc QM <<<'CLEAR QLOCAL(Q)'; seq "$@" | qmput Q; }
piped() { bash -o pipefail -c "$1"; }
depth_is() { [ "$(depth Q QM)" = "$1" ]; }

# Whatever a reader that stops early has not shown is still on the queue.
for reader in 'head -1' 'head -40' 'sed 7q' 'grep -m1 -B99 ^30$' '{ read -r a; read -r b; echo $a; echo $b; }'; do
  refill 2000
  says 74 "stay on Q" piped "qmget Q --all | $reader >shown"
  has "$reader" "; $(depth Q QM) stay" "$output"
  same "after $reader" "$(seq 2000)" "$(qmbrowse Q --bodies | sort -nu - shown)"
done
for getter in 'qmget Q --all -0' 'qmget Q --all --raw' 'qmget Q --all --json' 'qmget Q' 'amqsget Q' 'dmpmqmsg -I Q -f stdout'; do
  refill 50
  ! piped "$getter | sleep .1" 2>said || fail "$getter succeeded with no reader"
  has "$getter" "removed 0 messages; 50 stay on Q" "$(cat said)"
done
qmput Q --priority 9 --body $'one\ntwo'
exits 74 piped 'qmget Q | head -1'
depth_is 51
says 0 "use --json or -0" piped 'qmget Q --all | cat'
put Q QM only
exits 0 piped 'qmget Q --all | head -1'
put Q QM last
says 74 "removed 1 message; 0 stay" piped 'qmget Q --follow | head -1'
qmput Q --body $'one\ntwo'
exits 0 qmget Q --all
lacks "a single message" warning "$output"

# A parent that waits before it reads, over a pipe or a socket.
mkfifo pipe
head -c 2000000 /dev/zero | qmput Q --file -
exec 3<>pipe
says 75 "nothing has read standard output" bash -c 'QM_PIPE_WAIT=0.2 qmget Q >pipe'
exec 3<&-
same "a body that is larger than the pipe" 2000000 "$(qmget Q --raw | wc -c)"
has "a message that is cut off" "ends inside a message" "$output"
qmput Q --body $'two\nlines'
exec 3<>pipe
exits 75 bash -c 'QM_PIPE_WAIT=0.2 qmget Q -0 >pipe'
IFS= read -r -d '' -t 5 -u 3 body
exec 3<&-
same "what a get leaves in the pipe as it gives up" $'two\nlines two\nlines' "$body $(qmget Q)"
if command -v python3 >/dev/null; then
  over_socket() {
    python3 -c 'import socket, subprocess, sys
ours, theirs = socket.socketpair()
child = subprocess.Popen(["qmget", "Q", "--all"], stdout=theirs)
theirs.close()
with ours, ours.makefile() as lines:
    for _, line in zip(range(int(sys.argv[1])), lines): print(line, end="")
sys.exit(child.wait())' "$1" >shown
  }
  refill 2000
  exits 74 over_socket 10
  same "after a socket's reader" "$(seq 2000)" "$(qmbrowse Q --bodies | sort -nu - shown)"
  exits 0 over_socket 9999
  depth_is 0
fi

# A slow reader frees room as it goes, others get the rest, and SIGTERM ends on a whole message.
refill -f %0100g 3000
while read -r line; do echo "$line"; sleep .005; done <pipe >handled &
reader=$!
qmget Q --follow >pipe &
has_freed() { (($(depth Q QM) < 2970)); }
eventually has_freed
qmget Q -n 2000 >others
kill -TERM $!
wait $! $reader
same "each message once" "$(seq -f %0100g 3000)" "$(qmget Q --all | sort - handled others)"

head -c 300000 /dev/zero | tr '\0' x >big
qmput Q --file big big big
{ head -c 1 && touch begun && sleep .3 && cat; } <pipe >handled &
reader=$!
qmget Q --all >pipe &
eventually test -e begun
kill -TERM $!
exits 143 wait $!
wait $reader
same "a large message is finished" "300001 2" "$(wc -c <handled) $(depth Q QM)"

# Getters that share a pipe do not write into each other's lines.
refill 20000
same "a shared pipe" "$(seq 20000 | cksum)" "$({ for _ in 1 2 3 4; do qmget Q --all & done; wait; } | sort -n | cksum)"
