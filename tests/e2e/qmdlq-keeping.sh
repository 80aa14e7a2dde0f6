#!/usr/bin/env bash
# qmdlq: archive, restore, discard, edit and check.
# shellcheck disable=SC2016  # The commands are for another shell.
source "$(dirname "$0")/dead-letters.lib.sh"
unset VISUAL EDITOR

dead 2085 Q one two three
says 0 "would archive 2 messages" qmdlq archive --contains t --dry-run
says 0 "archived 2 messages" qmdlq archive --contains t
same archived "1 two three" "$(depth DLQ QM) $(listed archived .body)"
exits 0 qmdlq restore --contains two
says 64 --yes qmdlq discard --all </dev/null
exits 64 qmdlq discard --yes
exits 64 qmdlq discard --all --yes --state pending
same restored "one two" "$(bodies DLQ QM)"
says 0 "discarded 2 messages" qmdlq discard --all --yes
says 10 "archive of queue DLQ holds 1 message" runmqsc QM <<<'DELETE QLOCAL(DLQ)'
exits 0 qmdlq discard --state archived --all --yes
same discarded "" "$(listed archived .id)"

qmput DLQ --body mortal --expiry 1h
expires=$(field DLQ QM .expires)
exits 0 qmdlq archive --all
exits 0 qmdlq restore --all
[[ $(field DLQ QM .expires) > $expires ]] || fail "the time in the archive was counted"
empty DLQ

dead 2362 Q '10 EURO' '5 USD' 'BAD EURO'
id=$(qmdlq list --contains 10 --ids)
same "dry run" "10 EUR" "$(qmdlq edit -n 1 --filter 'sed s/EURO/EUR/' --dry-run 2>/dev/null)"
says 3 "edited 1 message; 1 unchanged" qmdlq edit --all --filter 'body=$(cat); [ "$body" != "BAD EURO" ] && printf %s "$body" | sed s/EURO/EUR/'
same edited "5 USD BAD EURO 10 EUR" "$(bodies DLQ QM)"
same "it keeps its identity" "$id 2362 true" "$(qmdlq list --contains 10 --json | jq -r '"\(.id) \(.dead_letter.reason) \(has("edited"))"')"
same "the original" "$id 10 EURO" "$(listed archived '.id, .body')"
says 3 "the new body is empty" qmdlq edit --all --filter true
says 64 --filter qmdlq edit --id "$id" </dev/null
EDITOR=false says 3 "the editor failed" qmdlq edit --id "$id"
EDITOR='echo 11 EUR >' exits 0 qmdlq edit --id "$id"
same "the editor's newline is dropped" 6 "$(qmbrowse DLQ --id "$id" --raw | wc -c)"
mqsc QM <<<'ALTER QLOCAL(DLQ) MAXMSGL(10)'
says 3 2030 qmdlq edit --id "$id" --filter 'seq 100'
same "a refused edit changes nothing" "5 USD BAD EURO 11 EUR 10 EURO 10 EUR" "$(bodies DLQ QM) $(listed archived .body)"

says 0 "DLQ OK - 3 unresolved messages on DLQ@QM" qmdlq check --warn 4 --crit 5 --max-age 1h
says 1 "| unresolved=3;3;4;0" qmdlq check --warn 3 --crit 4
says 2 "DLQ CRITICAL" qmdlq check --warn 1 --crit 3
exits 1 qmdlq check
qmput DLQ --json <<<'{"body":"old","dead_letter":{"reason":2053,"time":"2020-01-01T00:00:00Z"}}'
exits 2 qmdlq check --warn 9 --crit 9 --max-age 1h
says 3 "DLQ UNKNOWN" qmdlq check -m NOBODY --warn 1 --crit 2
exits 3 qmdlq check --warn many
exits 3 qmdlq check --no-such-option
mqsc QM <<<"ALTER QMGR DEADQ(' ')"
says 2 "4 unresolved messages on DLQ@QM" qmdlq check --warn 1 --crit 2
says 69 "DEADQ(" qmdlq list
managers BARE
says 3 "has no dead-letter queue" qmdlq check -m BARE
same "--queue" 4 "$(qmdlq list --queue DLQ --count)"

empty DLQ
mqsc QM <<<'ALTER QMGR DEADQ(DLQ)'
exits 0 qmdlq discard --state archived --all --yes
dead 2085 Q old
exits 0 qmdlq edit --all --filter 'printf new'
exits 0 qmdlq edit --all --filter 'printf newer'
id=$(qmdlq list --ids)
exits 0 qmdlq archive --all
says 0 "would restore 1 message" qmdlq restore --all --dry-run
says 65 "is archived, and both" qmdlq restore --original --id "$id" -n 1
says 0 "leaving 2 versions from before an edit" qmdlq restore --id "$id"
says 1 --original qmdlq restore --id "$id"
exits 0 qmdlq restore --all
same "the originals stay archived" "newer old new" "$(bodies DLQ QM) $(listed archived .body)"
says 65 "is unresolved, and both" qmdlq restore --original --id "$id" -n 1
eval "${output##*first: } --yes"
says 65 "several originals" qmdlq restore --original --all
exits 0 qmdlq restore --original --id "$id" -n 1
same "one version is back" "old false new" "$(listed unresolved '.body, has("edited")') $(listed archived .body)"
says 65 "is unresolved, and both" qmdlq restore --original --all
