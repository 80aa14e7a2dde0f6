#!/usr/bin/env bash
# An assertion that output is empty, or lacks a word, fails if the command that was to give it crashed.
source "$(dirname "$0")/lib.sh"
asserts() { bash -c 'source "$1"; crash() { sh -c "kill -SEGV \$\$"; }; eval "$2"' bash "$project/tests/e2e/lib.sh" "$1"; }

# shellcheck disable=SC2016
{
  says 1 "exit status 139" asserts 'same nothing "" "$(crash)"'
  says 1 "exit status 139" asserts 'lacks nothing word "$(crash | grep x)"'
  says 1 "exit status 69" asserts 'same nothing "" "$(bodies Q MISSING)"'
  exits 0 asserts 'same nothing "" "$(echo a | grep b)"'
  exits 0 asserts 'has error 2058 "$(qmget Q MISSING 2>&1)"; same nothing "" "$(true)"'
}
