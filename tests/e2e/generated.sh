#!/usr/bin/env bash
# man/ and completions/ match the commands' definitions.
source "$(dirname "$0")/lib.sh"

cp -r "$project/man" "$project/completions" "$scratch"
QMKIT_BUILD=$(dirname "$(command -v crtmqm)")/.. "$project/scripts/generate" "$scratch"
for folder in man completions; do
  diff -ru "$project/$folder" "$scratch/$folder" || fail "$folder/ is out of date: run scripts/generate"
done
