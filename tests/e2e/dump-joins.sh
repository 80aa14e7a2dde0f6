#!/usr/bin/env bash
# Dumps that pass through pipes, or are joined to others, lose no message and change none.
source "$(dirname "$0")/lib.sh"
needs jq
cd "$scratch"
managers M
export QM_NAME=M
mqsc M <<<$'DEFINE QLOCAL(Q)\nDEFINE QLOCAL(OUT)'
loaded() { dmpmqmsg -m M -o OUT -f "$1" -q && qmget OUT --all --json | jq -c .body | paste -sd' '; }

# A pipe with a name.
put Q M a b
mkfifo pipe
sh -c 'sleep 0.2' <pipe &
exits 74 dmpmqmsg -m M -I Q -q -f pipe
same "what its reader has not read" "a b" "$(bodies Q M)"
cat pipe >piped.dump &
dmpmqmsg -m M -I Q -q -f pipe
wait $!
same "what it has read" '"a" "b"' "$(loaded piped.dump)"

# From a pipe to a file that fails.
for file in no/such/folder/q.dump /dev/full; do
  says 0 "saved what was read" sh -c "! cat piped.dump | dmpmqmsg -f stdin -F $file"
  same "saved from $file" '"a" "b"' "$(loaded "$QM_HOME"/unsent/*)"
  rm "$QM_HOME"/unsent/*
done

printf '* DMPMQMSG\nN\nT old' >unended.dump
put Q M new
dmpmqmsg -m M -I Q -f unended.dump -aa -q
same "appended to a file with no last newline" '"old\n" "new"' "$(loaded unended.dump)"

put Q M listed
{ amqsbcg Q M && cat piped.dump; } >both.txt
same "a dump after a listing" '"listed" "a" "b"' "$(loaded both.txt)"

qmput Q --body odd --property 'a b=1'
qmget Q -n 1 >/dev/null
for letters in H HN Hi HT; do
  dmpmqmsg -m M -i Q -F headless.dump -d$letters -q
  same "-d$letters" '"odd"' "$(loaded headless.dump)"
done

printf '\xef\xbb\xbf* DMPMQMSG\r\nN\r\nS "w"\r\n' >windows.dump
cat windows.dump windows.dump >joined.dump
same "two byte-order marks" '"w" "w"' "$(loaded joined.dump)"
