#!/usr/bin/env bash
# The README and the pages of docs/ can be typed as they are printed, and give the output that they show.
# ci-guide.sh follows ci.md, and incident.sh incident.md. The commands of install.md build and install.
source "$(dirname "$0")/guides.lib.sh"
needs rsync
cd "$project"

followers=()
while read -r page; do
  follow "$page" &
  followers+=($!)
done < <(grep -l '^```console' README.md docs/*.md | grep -vE '/(ci|incident|install)\.md')
status=0
for follower in "${followers[@]}"; do wait "$follower" || status=1; done
exit $status
