#!/usr/bin/env bash
# docs/ci.md can be typed as it is printed, with nothing of qmkit but a tarball of the installed tree.
source "$(dirname "$0")/guides.lib.sh"
needs cmake cc pkg-config
[ -z "${QMKIT_SANITIZED-}" ] || skip "the guide builds its program without the sanitizers that the library needs"
bin=$(dirname "$(command -v crtmqm)")
[ -f "$bin/../cmake_install.cmake" ] || skip "the commands on PATH are not those of a build folder"

cmake --install "$bin/.." --component Unspecified --prefix "$scratch/tree" >/dev/null
tar -C "$scratch" -c tree | gzip -1 >"$scratch/qmkit-0.tar.gz"
# shellcheck disable=SC2031  # This is the PATH of the test, not of the page.
PATH=${PATH//"$bin:"/} follow docs/ci.md "$scratch/qmkit-0.tar.gz"
