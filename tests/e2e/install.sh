#!/usr/bin/env bash
# An installed tree works after it is moved, has IBM's paths, and can be built against.
source "$(dirname "$0")/lib.sh"
needs cmake cc pkg-config
build=$(dirname "$(command -v crtmqm)")/..
[ -f "$build/cmake_install.cmake" ] || skip "the commands on PATH are not those of a build folder"

# Naming the component keeps the record of a real installation, install_manifest.txt, from being overwritten.
install_to() { DESTDIR=$scratch/staged cmake --install "$build" --component Unspecified --prefix "$1" >/dev/null; }
install_to /opt/mqm
install_to /usr
mv "$scratch/staged" "$scratch/moved here"
own="$scratch/moved here/opt/mqm" system="$scratch/moved here/usr"
same "broken links" "" "$(find "$scratch/moved here" -xtype l ! -name '*.1')"
same "the top of a system prefix" "bin include share" "$(find "$system" -mindepth 1 -maxdepth 1 ! -name 'lib*' -printf '%f\n' | sort | paste -sd' ')"

managers QM1
mqsc QM1 <<<"DEFINE QLOCAL(Q)"
for mqm in "$own" "$system"/lib*/qmkit/mqm; do
  same "setmqenv" "$mqm/bin/runmqsc" "$(PATH=/usr/bin:/bin bash -c '. "$1/bin/setmqenv" -s; command -v runmqsc' bash "$mqm")"
  same "setmqenv -k" "$mqm/lib64:/x $QM_HOME" "$(LD_LIBRARY_PATH=/x bash -c '. "$1/bin/setmqenv" -s -k; echo "$LD_LIBRARY_PATH $MQ_DATA_PATH"' bash "$mqm")"
  same "setmqenv -l, twice" "/x:$mqm/lib64" "$(LD_LIBRARY_PATH=/x bash -c '. "$1/bin/setmqenv" -l -l; echo "$LD_LIBRARY_PATH"' bash "$mqm")"
  same "InstPath" "$mqm" "$("$mqm/bin/dspmqver" -b -f 128)"
  "$mqm/samp/bin/amqsputc" Q QM1 <<<hello >/dev/null
  says 0 "CURDEPTH(1)" "$mqm/bin/runmqsc" QM1 <<<"DISPLAY QLOCAL(Q) CURDEPTH"
  says 0 "message <hello>" "$mqm/samp/bin/amqsget" Q QM1
done
lacks "the libraries of an installed command" "$(realpath "$build")/" "$(ldd "$own/bin/runmqsc")"

exits 0 cmake -S "$own/share/doc/qmkit/examples/libqm" -B "$scratch/example" -DCMAKE_PREFIX_PATH="$own"
exits 0 cmake --build "$scratch/example"
same "the example" "from C++" "$("$scratch/example/round_trip" Q QM1 "from C++")"
says 69 2085 "$scratch/example/round_trip" MISSING QM1 text

exits 0 cmake -S "$own/share/doc/qmkit/examples/unit-of-work" -B "$scratch/shout" -DCMAKE_PREFIX_PATH="$own"
exits 0 cmake --build "$scratch/shout"
same "the unit of work" "ONE TWO" "$("$scratch/shout/shout" QM1 one "" two | paste -sd' ')"
same "what it backed out" 1 "$(depth FAILED QM1)"

# An MQI program builds by IBM's paths with each name of the library, and by pkg-config.
cat >"$scratch/connect.c" <<'C'
#include <cmqc.h>
#include <cmqcfc.h>
#include <cmqstrc.h>
#include <cmqxc.h>
#include <stdio.h>
int main(int count, char** words) {
  MQLONG connection, completion, reason;
  MQCONN(words[count - 1], &connection, &completion, &reason);
  puts(MQRC_STR(reason));
}
C
# A sanitized library needs its sanitizer's runtime.
link_program() { "${CC:-cc}" ${QMKIT_SANITIZED:+-fsanitize=$QMKIT_SANITIZED -fsanitize-link-c++-runtime -lstdc++} "$@"; }
exits 0 cc -c "$scratch/connect.c" -o "$scratch/connect.o" -I"$own/inc"
for name in mqm mqm_r mqic mqic_r; do
  exits 0 link_program "$scratch/connect.o" -o "$scratch/connect" -L"$own/lib64" -l$name
  same "-l$name" MQRC_NONE "$(LD_LIBRARY_PATH=$own/lib64 "$scratch/connect" QM1)"
done
for prefix in "$own" "$system"; do
  eval "flags=($(PKG_CONFIG_PATH=$(find "$prefix" -name pkgconfig) pkg-config --cflags --libs qmkit-mqi))"
  # shellcheck disable=SC2154  # The eval sets it.
  exits 0 link_program "$scratch/connect.c" -o "$scratch/connect" "${flags[@]}"
  same "by pkg-config" MQRC_Q_MGR_NAME_ERROR "$("$scratch/connect" MISSING)"
done

# A command may be called by a link of any name. Some go by their file's name, so a copy must never act as another.
ln -s "$own/bin/qmget" "$scratch/link"
says 0 "qmget - " "$scratch/link" --help
if [ "$own/bin/qmget" -ef "$own/bin/qmput" ]; then
  cp "$own/bin/qmget" "$scratch/copy"
  says 64 "make a symbolic link" "$scratch/copy" --help
fi

# The public API stays small, and shows nothing of the layers beneath it.
(($(find "$own/include/qmkit" -name '*.h' | wc -l) <= 15)) || fail "there are over 15 headers"
exits 1 grep -rE 'storage::|namespace storage|protozero|fmt/' "$own/include/qmkit"
exits 0 nm --dynamic --defined-only --demangle "$own"/lib*/libqm.so
lacks "the exported symbols" storage:: "$output"
(($(wc -l <<<"$output") <= 150)) || fail "libqm exports over 150 symbols"
