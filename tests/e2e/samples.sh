#!/usr/bin/env bash
# amqsput, amqsget, amqsgbr and amqsbcg print IBM's lines, and --convert shows other character sets.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
needs jq
cd "$scratch"
managers QM FAR
mqsc QM <<'MQSC'
DEFINE QLOCAL(Q) MAXDEPTH(4)
DEFINE QALIAS(ALIAS) TARGET(Q)
DEFINE QLOCAL(SHUT) PUT(DISABLED)
MQSC
mqsc FAR <<<'DEFINE QLOCAL(IN)'
connect QM FAR
# prints STATUS LINES COMMAND...: its standard output is exactly these lines, joined by |.
prints() {
  local got=0
  "${@:3}" >printed 2>/dev/null || got=$?
  same "${*:3}" "$1 $2" "$got $(paste -sd'|' printed)"
}

printf 'one\r\n\ntwo' | prints 0 "Sample AMQSPUT0 start|target queue is Q|Sample AMQSPUT0 end" amqsput Q QM
prints 0 "Sample AMQSGBR0 (browse) start|QM|Messages for $(printf '%-48s' Q)|1 <one>|2 <two>|no more messages|Sample AMQSGBR0 (browse) end" \
  amqsgbr ALIAS QM
prints 0 "Sample AMQSGET0 start|message <one>|message <two>|no more messages|Sample AMQSGET0 end" amqsget Q QM
echo far | prints 0 "Sample AMQSPUT0 start|target queue is IN|target queue manager is FAR|open  options are 8208|close options are 0|Sample AMQSPUT0 end" \
  amqsput IN QM 8208 0 FAR
same "another manager" far "$(bodies IN FAR)"

prints 99 "Sample AMQSPUT0 start|Required parameter missing - queue name" amqsput
prints 10 "Sample AMQSGET0 start|MQCONNX ended with reason code 2058" amqsget Q NOPE
prints 37 "Sample AMQSPUT0 start|target queue is X|MQOPEN ended with reason code 2085|unable to open queue for output|Sample AMQSPUT0 end" \
  amqsput X QM </dev/null
prints 37 "Sample AMQSGET0 start|MQOPEN ended with reason code 2085|unable to open queue for input|Sample AMQSGET0 end" amqsget X QM
echo x | prints 3 "Sample AMQSPUT0 start|target queue is SHUT|MQPUT ended with reason code 2051|Sample AMQSPUT0 end" amqsput SHUT QM
seq 5 | says 5 "stored 4 messages; go on from line 5" amqsput Q QM
exits 245 amqsget Q QM 8
same "earlier puts stay, and a browse option gets nothing" "1 2 3 4" "$(qmget Q QM --all | paste -sd' ')"

printf 'secret\nmessage\n' | MQSAMP_USER_ID=app says 0 "Enter password: " amqsput Q QM
same "a password is not a message" message "$(qmget Q QM --all)"
head -c 200000 /dev/zero | tr '\0' x | amqsput Q QM >/dev/null
same "a long line is whole" 200011 "$(amqsget Q QM | grep '^message' | wc -c)"

qmput Q QM --json <<<'{"body":"hello, wide world","id":"01","put_time":"2024-01-31T09:30:15.75Z","user":"app"}'
amqsbcg Q QM >listing
for line in " MQOPEN - 'Q'" " MQGET of message number 1, CompCode:0 Reason:0" "  StrucId  : 'MD  '  Version : 2" \
  "  Format : 'MQSTR   '" "  UserIdentifier : 'app         '" "  PutDate  : '20240131'    PutTime  : '09301575'" \
  "  OriginalLength : '-1'" " length - 17 of 17 bytes" " No more messages " " MQDISC" \
  "00000000:  6865 6C6C 6F2C 2077 6964 6520 776F 726C 'hello, wide worl'" \
  "00000010:  64                                      'd               '"; do
  grep -qxF -- "$line" listing || fail "amqsbcg printed no [$line]"
done
says 2 " MQOPEN failed with CompCode:2, Reason:2085" amqsbcg X QM
exits 4 amqsbcg
qmget Q QM >/dev/null

# Conversion changes what is shown, and never what is stored.
put Q QM plain
printf '\xc8\x85\x93\x93\x96' | qmput Q QM --ccsid 500 --file -
printf 'odd' | qmput Q QM --ccsid 4242 --file -
printf 'RFH \2\0\0\0\x3c\0\0\0\x22\2\0\0\x33\3\0\0MQSTR   \0\0\0\0\xb8\4\0\0\x14\0\0\0<usr><k>v</k></usr> caf\xe9' |
  qmput Q QM --format MQHRF2 --file -
qmbrowse Q QM --json >stored.json
says 0 "2111" qmbrowse Q QM --convert
qmbrowse Q QM --convert --json 2>/dev/null >converted.json
same "--convert" 'plain Hello odd café' "$(jq -r .body converted.json | paste -sd' ')"
same "properties" '[1208,"MQSTR",{"k":"v"}]' "$(tail -1 converted.json | jq -c '[.ccsid,.format,.properties]')"
qmbrowse Q QM --json | cmp - stored.json
qmget Q QM --all --convert --json 2>/dev/null | cmp - converted.json
qmput Q QM --json <stored.json
prints 0 "Sample AMQSGET0 start|open  options are 8193|message <plain>|message <Hello>|message <odd>|message <café>|no more messages|Sample AMQSGET0 end" \
  amqsget Q QM 8193

endmqm QM >/dev/null 2>&1
prints 11 "Sample AMQSPUT0 start|MQCONNX ended with reason code 2059" amqsput Q QM </dev/null
