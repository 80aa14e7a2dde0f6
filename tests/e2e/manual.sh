#!/usr/bin/env bash
# Every command has --help with examples, --version, and a manual page that mandoc finds no fault in.
source "$(dirname "$0")/lib.sh"

for source in "$project"/tools/*.cpp; do
  command=$(basename "$source" .cpp)
  [ "$command" != qmrelay ] || command -v qmrelay >/dev/null || continue
  says 0 "Usage: $command" "$command" --help
  says 0 "$command (qmkit) " "$command" --version
  "$command" --manual >"$scratch/$command.1"
  for section in SYNOPSIS OPTIONS "EXIT STATUS" EXAMPLES; do
    grep -qx ".SH $section" "$scratch/$command.1" || fail "the page of $command has no $section"
  done
done
[ ! -e "$QM_HOME" ] || fail "asking for help made a QM_HOME"

needs mandoc
# A clock that is behind the release's date is no fault of a page.
same "mandoc -T lint" "" "$(mandoc -T lint "$scratch"/*.1 "$project"/man/*.[57] 2>&1 | grep -v 'date in the future' || true)"
