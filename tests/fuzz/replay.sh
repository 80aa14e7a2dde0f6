#!/usr/bin/env bash
# Runs each target on its seeds, which include every input that has ever found a fault.
# Usage: replay.sh FUZZ_PROGRAM
set -euo pipefail
for seeds in "$(dirname "$0")"/seeds/*; do
  FUZZ_TARGET=${seeds##*/} "$1" "$seeds"/*
done
