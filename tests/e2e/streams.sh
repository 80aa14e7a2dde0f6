#!/usr/bin/env bash
# Standard streams that are closed, full or broken give an error, and never harm a store.
source "$(dirname "$0")/lib.sh"

says 74 "No space left" sh -c 'mqrc 2085 >/dev/full'
says 74 "cannot write to standard output" sh -c 'mqrc 2085 >&-'

managers QM1
mqsc QM1 <<<"DEFINE QLOCAL(Q)"
seq -f %01000g 1000 | qmput Q QM1
says 74 "Broken pipe" bash -o pipefail -c 'qmbrowse Q QM1 --bodies | head -c1'

exits 74 sh -c 'qmget Q QM1 <&- >&- 2>&-'
exits 69 sh -c 'qmget MISSING QM1 <&- >&- 2>&-'
exits 74 sh -c 'qmput Q QM1 <&-'
same "depth" 1000 "$(depth Q QM1)"
