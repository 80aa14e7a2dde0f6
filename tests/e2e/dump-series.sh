#!/usr/bin/env bash
# dmpmqmsg with a file for each message: the files are synced together, and before their messages are removed.
# labels: faults
source "$(dirname "$0")/lib.sh"
needs strace
strace -o /dev/null true 2>/dev/null || skip "may not trace processes"
cd "$scratch"
managers QM
export QM_NAME=QM
mqsc QM <<<$'DEFINE QLOCAL(A)\nDEFINE QLOCAL(B)'
seq 300 | qmput A
mkdir all some failed

(ulimit -n 200 && strace -f -qq -y -o trace -e trace=fsync dmpmqmsg -q -i A -f all/%n)
same "each file is synced" 300 "$(grep -c '/all/[0-9]*>' trace)"
same "and the folder once for each 128" 3 "$(grep -c '/all>' trace)"
dmpmqmsg -q -f all/%n -o B
same "they load" "$(seq 300 | paste -sd' ')" "$(bodies B QM)"

echo mine >some/5
says 65 "some/5 exists" dmpmqmsg -q -I A -f some/%n </dev/null
same "the files before a failure are whole" "4 mine 300" "$(cat some/[1-4] | grep -c qmkit-end) $(cat some/5) $(depth A QM)"

says 54 "cannot sync failed/" strace -f -o /dev/null -e trace=fsync -e inject=fsync:error=EIO dmpmqmsg -q -I A -f failed/%n
same "after a failed sync the files are empty, and no message is removed" "0 300" "$(cat failed/* | wc -c) $(depth A QM)"
