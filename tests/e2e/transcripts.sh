#!/usr/bin/env bash
# The README and the tutorial can be typed as they are printed, and give the output that they show.
source "$(dirname "$0")/lib.sh"
export TMPDIR=$scratch
cd "$scratch"

# session PAGE: a script that runs the page's ```sh blocks silently, and replays its ```console blocks.
# The block that builds qmkit is left out. Status 1 is an answer, as from qmstat --trouble.
session() {
  awk '
    /^```/ { kind = substr($0, 4); if (block !~ /^(scripts\/build|$)/) print "{\n" block "} >/dev/null 2>&1"; block = ""; next }
    kind == "sh" { block = block $0 "\n" }
    kind == "console" && /^\$ / { print "cat <<\\TYPED\n" $0 "\nTYPED\n" substr($0, 3) " || [ $? = 1 ]" }' "$1"
}
shown() { awk '/^```/ { inside = /^```console$/; next } inside' "$1"; }
# Ids and ages differ from run to run, and so do the widths of their columns.
steady() { sed -E 's/[0-9a-f]{48}/ID/; s/\b[0-9][0-9.ms]*s\b/AGE/; s/ +/ /g'; }

for page in README.md docs/tutorial.md; do
  exits 0 bash -e -c "$(session "$project/$page")"
  has "$page" '$ qmget' "$output"
  diff <(shown "$project/$page" | steady) <(steady <<<"$output") || fail "$page does not show what its commands print"
done
