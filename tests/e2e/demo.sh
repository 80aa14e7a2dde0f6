#!/usr/bin/env bash
# The story that scripts/demo tells ends as it says.
source "$(dirname "$0")/lib.sh"

says 0 MQRC_UNKNOWN_OBJECT_NAME bash "$project/examples/demo.sh"
has "the last step" $'$ qmget ORDERS DEPOT --all\norder 1001: 3 lamps\norder 1002: 1 desk' "$output"
