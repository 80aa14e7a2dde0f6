#!/usr/bin/env bash
# Every command has --help with examples, --version, and a manual page that mandoc finds no fault in. Each link in
# the README and docs/ leads somewhere.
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

anchors() { sed -nE 's/^#+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }
for page in "$project"/*.md "$project"/docs/*.md; do
  while IFS='#' read -r path anchor; do
    target=$(dirname "$page")/${path:-$(basename "$page")}
    [ -e "$target" ] || fail "$page links to $path, which is missing"
    [ -z "$anchor" ] || grep -qxF -- "$anchor" <(anchors "$target") || fail "$page links to $path#$anchor, which is no heading"
  done < <(grep -oP '\]\(\K(?!https?:)[^) ]+' "$page" || true)
  [[ $page != "$project"/docs/* ]] || grep -qF "(docs/${page##*/})" "$project/README.md" || fail "the README does not list $page"
done

needs mandoc
# A clock that is behind the release's date is no fault of a page.
same "mandoc -T lint" "" "$(mandoc -T lint "$project"/man/*.[157] 2>&1 | grep -v 'date in the future' || true)"
