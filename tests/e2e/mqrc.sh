#!/usr/bin/env bash
source "$(dirname "$0")/lib.sh"

for code in 2085 0x825 MQRC_UNKNOWN_OBJECT_NAME unknown_object_name; do
  same "mqrc $code" $'\n      2085  0x00000825  MQRC_UNKNOWN_OBJECT_NAME' "$(mqrc $code)"
done
same "a range" "2051 2052 2053" "$(mqrc -f 2051 -l 2053 --json | jq .reason | paste -sd' ')"
says 0 MAXDEPTH mqrc --explain -r 2053
for code in 9999 0x 0x825z NOTHING; do says 1 "No matching return codes" mqrc $code; done
exits 64 mqrc
same "failures without a cure" "" "$(mqrc -R --json | jq 'select(.exit_status != 0 and .cure == "")')"
