#!/usr/bin/env bash
# Whatever made a channel's last attempt fail is shown until an attempt succeeds.
. "$(dirname "$0")/lib.sh"
managers A B
connect A B
mqsc B <<<'DEFINE QLOCAL(Q)'

rm -rf "$QM_HOME/spool"
ln -s "$scratch/unmounted/spool" "$QM_HOME/spool"
qmput Q@B A --body first 2>/dev/null
says 75 "A: A.B: " qmchannel status --all-managers
has "the cause" spool "$output"
says 1 "channel A.B is RETRYING, with 1 message waiting" qmstat --trouble
mkdir -p "$scratch/unmounted/spool"
exits 0 qmchannel run
exits 0 qmchannel status A
same "once it is mounted" first "$(bodies Q B)"

qmput Q@B A --body "a body that will be damaged" --no-forward
qmadmin compact A >/dev/null 2>&1
LC_ALL=C sed -i 's/will be damaged/will be dAmaged/' "$QM_HOME/qmgrs/A/store.db"
exits 75 qmchannel run A
says 75 MQRC_OBJECT_DAMAGED qmchannel status A
says 1 "channel A.B is RETRYING" qmstat --trouble
