#!/usr/bin/env bash
source "$(dirname "$0")/lib.sh"

for code in 2085 0x825 MQRC_UNKNOWN_OBJECT_NAME unknown_object_name; do
  same "mqrc $code" $'\n      2085  0x00000825  MQRC_UNKNOWN_OBJECT_NAME' "$(mqrc $code)"
done
same "a range" "2051 2052 2053" "$(mqrc -f 2051 -l 2053 --json | jq .reason | paste -sd' ')"
says 0 MAXDEPTH mqrc --explain -r 2053
for code in 9999 0x 0x825z NOTHING; do says 1 "No matching return codes" mqrc $code; done
exits 64 mqrc
same "failures without a cure" "" "$(mqrc -R --json | jq 'select(.meaning != "" and .exit_status != 0 and .cure == "")')"

# Every name of IBM's is known to mqrc and to rules tables, with the number that the table gives.
awk '$1 ~ /^MQ(RC|RCCF|FB)_/ && $1 !~ /_(FIRST|LAST)$/ {print $1, $4}' "$project/libqm/base/mqi_constants.tsv" >"$scratch/codes"
same "the numbers" "$(cut -d' ' -f2 "$scratch/codes" | sort -nu)" "$(mqrc -R --json | jq .reason)"
says 0 "2393  0x00000959  MQRC_SSL_INITIALIZATION_ERROR" mqrc ssl_initialization_error
says 0 "2192  0x00000890  MQRC_STORAGE_MEDIUM_FULL" mqrc MQRC_PAGESET_FULL
sed 's/\(.*\) .*/REASON(\1) ACTION(IGNORE)/' "$scratch/codes" >"$scratch/rules"
exits 0 runmqdlq --check -f "$scratch/rules"
exits 0 runmqdlq --check <<<'APPLTYPE(MQAT_USER_LAST) MSGTYPE(MQMT_APPL_LAST) FEEDBACK(MQFB_APPL_FIRST) ACTION(IGNORE)'
says 65 MSGTYPE runmqdlq --check <<<'MSGTYPE(MQAT_UNIX) ACTION(IGNORE)'
