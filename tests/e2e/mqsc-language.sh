#!/usr/bin/env bash
# labels: mqsc
# How runmqsc reads a script, what it prints around the results, and its exit statuses.
source "$(dirname "$0")/lib.sh"
cd "$scratch"
managers QM

# shown COMMAND FILTER: what jq picks from the attributes of each result.
shown() { runmqsc --json QM <<<"$1" | jq -r ".attributes | $2" | paste -sd'|'; }

same "the transcript" "Starting MQSC for queue manager QM.


       : * a comment
     1 : DEFINE QLOCAL(A) +
       :   REPLACE
AMQ8006I: IBM MQ queue created.
     2 : end
One MQSC command read.
No commands have a syntax error.
All valid MQSC commands were processed." "$(runmqsc QM <<<$'* a comment\nDEFINE QLOCAL(A) +\n  REPLACE\nend\nDEFINE QLOCAL(LATE)' | tail -n +2)"
says 10 "AMQ8147E: IBM MQ object LATE not found." runmqsc QM <<<'DIS Q(LATE)'
says 0 "No MQSC commands read." runmqsc QM </dev/null
exits 0 runmqsc -e QM <<<'DIS Q(A) MAXDEPTH'
lacks "-e" "DIS Q" "$output"

mqsc QM <<'MQSC'
def ql ( folded ) , descr('It''s; kept')   ; DEFINE QLOCAL(IGNORED)
	DEFINE QLOCAL('Mixed.Case') DESCR('Fr+
    ed -
  and') MAXDE+
*  a comment's own + does nothing +

   PTH(007) +
;
    * an indented comment
define qa(alias) targq(folded)
MQSC
same "folding and quotes" "It's; kept" "$(shown 'DIS Q(FOLDED)' .DESCR)"
same "continuations" "Fred   and|7" "$(shown "DIS Q('Mixed.Case')" '.DESCR, .MAXDEPTH')"
same "a synonym" FOLDED "$(shown 'dis qa(alias) targq' .TARGET)"
exits 10 runmqsc QM <<<'DIS Q(IGNORED)'
says 0 "what follows the ;" runmqsc QM <<<'PING QMGR; PING QMGR'

script=$'* note\nDEFINE QLOCAL(SAVED) +\n\tMAXDEPTH(3) REPLACE\n\nDISPLAY QLOCAL(SAVED) MAXDEPTH'
printf '%s\n' "$script" >clean
printf '%s' "$script" >unended
sed 's/$/\r/' clean >crlf
tr '\n' '\r' <clean >cr
{ printf '\xef\xbb\xbf'; cat crlf; } >marked
for file in unended crlf cr marked; do same "$file" "$(runmqsc QM <clean)" "$(runmqsc QM -f $file)"; done
printf '\xff\xfeD\0E\0F\0\n\0' >wide
says 20 "UTF-16" runmqsc QM -f wide
says 20 "cannot read missing" runmqsc QM -f missing

printf 'DEFINE QLOCAL(B) +\n  MAXDEPHT(5) REPLACE\nDEFINE QLOCAL(C)\nDEFINE QLOCAL(C)\n' >typo.mqsc
says 10 "typo.mqsc:2:3: MAXDEPHT is not a parameter of this DEFINE QLOCAL; did you mean MAXDEPTH?" runmqsc QM -f typo.mqsc
has "the segment" $'below:-\nDEFINE QLOCAL(B) MAXDEPHT(5)\n\nAMQ8427I' "$output"
has "the totals" $'3 MQSC commands read.\nOne command has a syntax error.\nOne valid MQSC command could not be processed.' "$output"

while IFS='|' read -r id hint command; do
  says 10 "$id" runmqsc QM <<<"$command"
  has "$command" "$hint" "$output"
  has "$command" "One command has a syntax error." "$output"
done <<'CASES'
AMQ8426I|did you mean DEFINE?|DEFIEN QLOCAL(X)
AMQ8426I|did you mean QLOCAL?|DEFINE QLOCL(X)
AMQ8426I|needs the kind of object|DISPLAY
AMQ8426I|comment starts with *|# a shell comment
AMQ8426I|no command here|,
AMQ8405I|needs one name|DEFINE QLOCAL
AMQ8405I|takes no name|ALTER QMGR(QM)
AMQ8405I|given twice|DEFINE QLOCAL(X) PUT(ENABLED) PUT(DISABLED)
AMQ8405I|contradict|DEFINE QLOCAL(X) REPLACE NOREPLACE
AMQ8405I|is empty|DEFINE QLOCAL(X) DESCR()
AMQ8405I|takes one value|DEFINE QLOCAL(X) DESCR(two words)
AMQ8405I|needs a value|DEFINE QLOCAL(X) MAXDEPTH
AMQ8405I|takes no value|DEFINE QLOCAL(X) TRIGGER(YES)
AMQ8405I|did you mean XMITQ?|DEFINE QLOCAL(X) USAGE(XMIT)
AMQ8405I|not a parameter|DEFINE QLOCAL(X) CURDEPTH(1)
AMQ8405I|not a parameter|DEFINE QREMOTE(X) GET(ENABLED)
AMQ8405I|not a parameter|DISPLAY QLOCAL(A) COLOUR
AMQ8405I|quote is never closed|DEFINE QLOCAL(X) DESCR('open)
AMQ8405I|parenthesis is never closed|DEFINE QLOCAL(X
AMQ8405I|not with "|DEFINE QLOCAL("X")
AMQ8405I|is not ASCII|DEFINE QLOCAL(‘X’)
AMQ8405I|between ' quotes|DEFINE CHANNEL(X) CHLTYPE(SDR) XMITQ(X) CONNAME(host(1414))
AMQ8405I|needs CHLTYPE|DEFINE CHANNEL(X) CONNAME(HOST)
AMQ8405I|needs XMITQ|DEFINE CHANNEL(X) CHLTYPE(SDR) CONNAME(HOST)
AMQ8405I|the script ends|DEFINE QLOCAL(X) +
AMQ8413E|up to 64 bytes|DEFINE QLOCAL(X) DESCR('12345678901234567890123456789012345678901234567890123456789012345')
AMQ8424E|not a valid queue name|DEFINE QLOCAL('a b')
AMQ8424E|1 to 20|DEFINE CHANNEL(A23456789012345678901) CHLTYPE(RCVR)
AMQ8425E|0 to 9|DEFINE QLOCAL(X) DEFPRTY(10)
AMQ8425E|0 to 999999999|DEFINE QLOCAL(X) MAXDEPTH(99999999999999999999999)
AMQ8569E|is a number|DISPLAY QLOCAL(*) WHERE(CURDEPTH GT MANY)
AMQ8569E|EQ or NE|DISPLAY QLOCAL(*) WHERE(USAGE GT XMITQ)
AMQ8569E|did you mean CURDEPTH?|DISPLAY QLOCAL(*) WHERE(CURDEPHT GT 0)
CASES
exits 10 runmqsc QM <<<'DISPLAY QUEUE(X)'

says 10 "longer than the limit" runmqsc -e QM < <(echo 'DEFINE QLOCAL(X) +'; seq -f '%0100g +' 3000; echo REPLACE)
exits 10 runmqsc QM < <(printf 'DEFINE QLOCAL(X) DESCR(\x27\e[2J\x27)\n')
lacks "control characters" $'\e' "$output"

exits 10 runmqsc QM <<'MQSC'
DEFINE CHANNEL(P) CHLTYPE(CLNTCONN) CONNAME(H) password ('hun+
ter2') DESCR('PASSWORD(plain)')
* PASSWORD('hunter2')
ALTER QMGR DESCR('it's') KEYRPWD('hunter2')
ALTER QMGR NONSENSE KEYRPWD(hunter2)
DEFINE AUTHINFO(L) AUTHTYPE(IDPWLDAP) LDAPPWD('a)hunter2''x')
DISPLAY CHANNEL(P) PASSWORD DESCR
MQSC
lacks "passwords" "ter2" "${output,,}"
has "passwords" "PASSWORD(********)" "$output"
has "text that only looks like one" "DESCR(PASSWORD(plain))" "$output"
for slip in "PASSWORD 'a hunter2'" "PASSWORD hunter2" "password=hunter2" 'PASSWORD "a hunter2"' "PASSWORD'hunter2'" \
  "PASSWORD 'a hunter2" "PASSWRD('hunter2')" "PASSWD(hunter2)" "PASWORD 'hunter2'"; do
  for form in "" --json; do
    exits 10 runmqsc $form QM <<<"ALTER CHL(P) CHLTYPE(CLNTCONN) $slip"
    lacks "$slip $form" ter2 "${output,,}"
  done
done
says 0 "OTHER" runmqsc QM <<<$'DEFINE NAMELIST(WORDS) NAMES(PASSWORD, OTHER)\nDISPLAY NAMELIST(WORDS)'
lacks "names that only look like keywords" '**' "$output"
says 0 "the password comes later" runmqsc QM <<<"* the password comes later"
if grep -rqi ter2 "$QM_HOME"; then fail "a password is in the store"; fi

says 0 "One MQSC command read." runmqsc -c -u admin QM <<<$'hunter2\nPING QMGR'
lacks "a login" hunter2 "$output"

says 20 "AMQ8118E" runmqsc NOSUCH <<<'PING QMGR'
exits 0 endmqm -i QM
says 20 $'AMQ8146E: IBM MQ queue manager not available.\n\n' runmqsc QM <<<'PING QMGR'
exits 20 runmqsc --nonsense QM
