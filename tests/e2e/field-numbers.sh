#!/usr/bin/env bash
# Each stored struct lists its fields with rising numbers. The decoder would silently drop one that is out of order.
source "$(dirname "$0")/lib.sh"
cd "$project"

# shellcheck disable=SC2016
check='/fields\(auto& field\)/ { last = 0 }
  match($0, /field\([0-9]+, &/) {
    number = substr($0, RSTART + 6) + 0
    if (number <= last) print FILENAME ":" FNR
    last = number
    seen++
  }
  END { print (seen > 2 ? "checked" : "too few") }'
mapfile -t sources < <(grep -rl 'fields(auto& field)' storage libqm tools)
same "fields out of order" checked "$(awk "$check" "${sources[@]}")"
printf '%s\n' 'fields(auto& field)' 'field(1, &A::a);' 'field(3, &A::c);' 'field(2, &A::b);' >"$scratch/bad.h"
has "the check itself" bad.h:4 "$(awk "$check" "$scratch/bad.h")"
