#!/usr/bin/env bash
# On a terminal, qmreroute run asks for what is missing.
source "$(dirname "$0")/reroute.lib.sh"
needs script
managers A B
spare_route A
target B
put SRC A red1 blue1 red2 grey1
# typing ANSWER...: runs the command on a terminal, and types these lines.
typing() { printf '%s\n' "$@" | NO_COLOR=1 script -qec "qmreroute run SRC -m A" /dev/null; }

says 65 "cancelled" typing 1 DST@B y n
same "no means no" 4 "$(depth SRC A)"
exits 0 typing 9 2 red DST@B y y
has "a wrong answer" "not one of the choices" "$output"
has "the offers" "5  DST@B" "$output"
has "the plan" "RNAME(UNUSED) -> RNAME(DST)" "$output"
has "the line for the runbook" "qmreroute run SRC -m A --contains red --to DST@B ${via[*]} --yes" "$output"

mqsc A <<<'DEFINE QREMOTE(RQ2) RNAME(X) RQMNAME(Y)'
exits 0 qmreroute template save blues -m A --contains blue --to DST@B
exits 0 typing 1 2 SPARE 1 y
has "the objects picked" "--remote-queue RQ2 --channel SPARE --xmitq XQ" "$output"
same "moved" "red1 red2 blue1" "$(bodies DST B)"
