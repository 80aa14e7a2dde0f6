#!/usr/bin/env bash
# The language of runmqdlq's rules table: its errors, and what each pattern matches.
source "$(dirname "$0")/dead-letters.lib.sh"

members='"user":"alice","put_appl_name":"pay ments","appl_identity_data":"id7","format":"MQSTR   ","reply_to":"R.1@RQM","message_type":1,"persistence":1,"feedback":259,"put_appl_type":28' \
  dead 2053 APP.IN body

refused() { says 65 "$2" runmqdlq --once <<<$'* A comment.\nACTION(DISCARD)\n'"$1"; has "the place" "line 3" "$output"; }
refused 'DESTQ(A)' "no ACTION"
refused 'ACTOIN(RETRY)' "did you mean ACTION?"
refused 'ACTION(RESEND)' "DISCARD or IGNORE or RETRY or FWD"
refused 'ACTION(RETRY) ACTION(RETRY)' twice
refused 'ACTION(FWD)' FWDQ
refused 'ACTION(FWD) FWDQ(A*)' wildcards
refused 'ACTION(FWD) FWDQ(A) FWDQM(&DESTQ)' "&DESTQM"
refused 'ACTION(RETRY) FWDQ(A)' "only with ACTION(FWD)"
refused 'ACTION(RETRY) RETRY(0)' "from 1 to 999999999"
refused 'REASON(20*) ACTION(RETRY)' MQRC_Q_FULL
refused 'MSGTYPE(MQRC_Q_FULL) ACTION(RETRY)' MQMT_REQUEST
refused "FORMAT('') ACTION(RETRY)" "needs a value"
refused 'FORMAT() ACTION(RETRY)' "needs a value"
refused "DESTQ('A) ACTION(RETRY)" "never closed"
refused 'WAIT(NO)' "only the first entry"
refused 'ACTION(RETRY); ACTION(IGNORE)' semicolon
refused 'ACTION(RETRY) +' "goes on"
refused 'END' "not a keyword"
says 65 "no rule" runmqdlq <<<'WAIT(NO)'
says 65 "cannot stand with control data" runmqdlq <<<'WAIT(NO) ACTION(DISCARD)'
says 65 "has 2 errors" runmqdlq <<<$'WAIT(SOON)\nACTION(DISCARD) PUTAUT(ME)'
says 65 "at most 1000 rules" runmqdlq < <(yes 'ACTION(DISCARD)')
says 0 "line 2, column 1: no message gets this far" runmqdlq --check <<<$'ACTION(DISCARD)\nACTION(RETRY)'
QM_NAME=NOBODY exits 0 runmqdlq --check <<<'ACTION(DISCARD)'

verdict() { runmqdlq --dry-run --json <<<"$1 ACTION(DISCARD)" | jq -r .result; }
for pattern in '' 'destq(app.in)' 'DESTQ(APP.*)' "DESTQ ( 'A??.*N ' )," 'DESTQM(QM) REASON(2053)' 'REASON(MQRC_Q_FULL)' "REASON('*')" \
  "USERID('alice') APPLNAME('pay m*') APPLIDAT('id?')" 'FORMAT(MQSTR) REPLYQ(R.1) REPLYQM(RQM)' \
  'MSGTYPE(MQMT_REQUEST) PERSIST(MQPER_PERSISTENT) FEEDBACK(MQFB_COA) APPLTYPE(MQAT_JAVA)' \
  $'DESTQ(AP+\n   P.IN) -\n'; do
  same "$pattern" due "$(verdict "$pattern")"
done
for pattern in 'DESTQ(APP)' "DESTQ('app.in')" 'DESTQ(APP.IN?)' 'FORMAT(MQSTR?)' "FORMAT(' ')" 'USERID(alice)' \
  'DESTQ(APP.IN) REASON(2085)' 'MSGTYPE(8)' 'PERSIST(0)' 'FEEDBACK(MQFB_NONE)' 'APPLTYPE(MQAT_UNIX)' 'REPLYQM(QM)'; do
  same "$pattern" unmatched "$(verdict "$pattern")"
done
same "as Windows saves it" 4 "$(printf '\xef\xbb\xbfWAIT(NO)\r\n\r\nREASON(2085)\tACTION(IGNORE)\r\nREASON(2053) +\r\n ACTION(RETRY)' |
  runmqdlq --dry-run --json | jq .rule_line)"
says 0 "RETRY to APP.IN@QM, attempt 1 of 3" runmqdlq --dry-run <<<'ACTION(RETRY) RETRY(3)'
same "nothing was touched" "body null" "$(field DLQ QM '.body, .last_refusal')"

QM_NAME=NOBODY exits 0 runmqdlq --dry-run <<<$'INPUTQ(DLQ) INPUTQM(QM)\nACTION(IGNORE)'
exits 0 runmqdlq DLQ QM --dry-run <<<$'INPUTQ(NO) INPUTQM(NO)\nACTION(IGNORE)'
exits 69 runmqdlq --dry-run <<<$'INPUTQ(NO)\nACTION(IGNORE)'
