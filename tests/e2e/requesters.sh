#!/usr/bin/env bash
# A requester starts the server or sender at the other end, in one QM_HOME or across hosts.
source "$(dirname "$0")/lib.sh"
source "$(dirname "$0")/hosts.lib.sh"

managers S R OTHER
for name in R OTHER; do
  mqsc $name <<<$'DEFINE QLOCAL(IN)\nDEFINE CHANNEL(C) CHLTYPE(RQSTR) CONNAME(S)'
done
says 0 "S has no server or sender channel C" runmqsc R <<<'START CHANNEL(C)'
same "a call that is refused" RETRYING "$(channel R C .state)"
mqsc S <<<$'DEFINE QLOCAL(R) USAGE(XMITQ)\nDEFINE CHANNEL(C) CHLTYPE(SVR) XMITQ(R)'
same "once the server exists" "RUNNING RUNNING" "$(channel R C .state) $(channel S C .state)"
put IN@R S one
same "a started pair" one "$(bodies IN R)"
mqsc S <<<'STOP CHANNEL(C) STATUS(INACTIVE)'
mqsc R <<<'START CHANNEL(C)'
same "a second call" RUNNING "$(channel S C .state)"
says 0 "is sending to R" runmqsc OTHER <<<'START CHANNEL(C)'
mqsc OTHER <<<'STOP CHANNEL(C) STATUS(INACTIVE)'

mqsc R <<<'STOP CHANNEL(C)' 2>/dev/null
put IN@R S two 2>/dev/null
same "a stopped requester" one "$(bodies IN R)"
mqsc R <<<'START CHANNEL(C)'
same "started again" "one two" "$(bodies IN R)"

mqsc R <<<'STOP CHANNEL(C) STATUS(INACTIVE)'
mqsc S <<<'STOP CHANNEL(C)'
says 0 "channel C on S is stopped" runmqsc R <<<'START CHANNEL(C)'
says 20 AMQ9999E runmqchl -c C -m R
mqsc R <<<'DELETE CHANNEL(C)'

# A server that nobody has called says what it waits for.
mqsc S <<<$'DELETE CHANNEL(C)\nDEFINE CHANNEL(C) CHLTYPE(SVR) XMITQ(R)'
says 0 "no requester has called" qmput IN@R S --body three
says 0 "no requester has called" runmqsc S <<<'START CHANNEL(C)'

# A sender calls back its own CONNAME.
mqsc S <<<$'DELETE CHANNEL(C)\nDEFINE CHANNEL(C) CHLTYPE(SDR) CONNAME(R) XMITQ(R)'
mqsc R <<<'DEFINE CHANNEL(C) CHLTYPE(RQSTR) CONNAME(S)'
mqsc OTHER <<<'START CHANNEL(C)'
same "a call back" "one two three/" "$(bodies IN R)/$(bodies IN OTHER)"

on a managers A
on b managers B
introduce
on a mqsc A <<<$'DEFINE QLOCAL(B) USAGE(XMITQ)\nDEFINE CHANNEL(C) CHLTYPE(SVR) XMITQ(B)'
on a put IN@B A far 2>/dev/null
on b mqsc B <<<$'DEFINE QLOCAL(IN)\nDEFINE CHANNEL(C) CHLTYPE(RQSTR) CONNAME(A)\nSTART CHANNEL(C)'
same "before the answer" REQUESTING "$(on b channel B C .state)"
on b qmchannel run --resend
same "a repeated call replaces its file" 1 "$(find "$scratch/b/spool/A" -type f | wc -l)"
rm "$scratch"/b/spool/A/*
on b qmchannel run --resend
exchange
exchange
same "across hosts, after a lost call" "far RUNNING 0" "$(on b bodies IN B) $(on b channel B C .state) $(on a depth B A)"
