#!/usr/bin/env bash
# IBM's binding for Node runs on the MQI library, and the headers that it ships agree with ours.
# labels: mqi
source "$(dirname "$0")/lib.sh"
needs node cc
build=$(dirname "$(command -v crtmqm)")/..
binding=$build/node/node_modules/ibmmq
[ -d "$binding" ] || skip "needs the npm package ibmmq, which scripts/test installs"
cd "$scratch"

# Each field's place, size and initial bytes, and each number. IBM's headers are of a later level, at which
# MQCD is longer. They have no initialiser for MQCBC.
{
  cat <<'C'
#include <stddef.h>
#include <stdio.h>
#include <cmqc.h>
#include <cmqxc.h>
#define FIELD(type, field) printf("\n%s %zu %zu ", #type "." #field, offsetof(type, field), sizeof ((type*)0)->field);
#define INITIAL(type, field) { static type value = {type##_DEFAULT}; \
  for (size_t at = 0; at < sizeof value.field; ++at) printf("%02x", ((unsigned char*)&value.field)[at]); }
int main(void) {
C
  awk -F'\t' '/^MQ/ && $1 !~ /^(MQCF|MQEPH)/ {
    printf "FIELD(%s, %s)\n", $1, $2
    if ($1 != "MQCBC" && $1 $2 != "MQCDStrucLength") printf "INITIAL(%s, %s)\n", $1, $2 }' \
    "$project/libqm/mqi/headers/structures.tsv"
  awk -F'\t' '$2 ~ /^cmqx?c$/ && $3 ~ /^(int|char)$/ && $1 !~ /CURRENT_|LAST_USED/ {
    printf "printf(\"\\n%s %%d\", (MQLONG)%s);\n", $1, $1 }' "$project/libqm/base/mqi_constants.tsv"
  echo '}'
} >layout.c
exits 0 cc layout.c -o ours -I"$build/generated/mqi"
exits 0 cc layout.c -o theirs -I"$binding/src/unix" -I"$binding/src"
has "the layout" "MQMD.Format 32 8 2020202020202020" "$(./ours)"
exits 0 diff <(./ours) <(./theirs)

[ "$(uname -m)" = x86_64 ] || skip "the binding is prebuilt only for x86-64"
[[ $(nm -D "$build/lib/libmqm_r.so") != *__[at]san_* ]] || skip "Node cannot load a library that is built for a sanitizer"
app() { NODE_PATH=$build/node/node_modules LD_LIBRARY_PATH=$build/lib timeout 60 node "$project/tests/mqi/node/programs.js" "$@"; }
managers QM1
mqsc QM1 <<'MQSC'
DEFINE QLOCAL(Q)
DEFINE LISTENER(L) TRPTYPE(TCP) PORT(1414)
DEFINE CHANNEL(APP) CHLTYPE(SVRCONN)
DEFINE SUB(S) TOPICSTR('news/#') DEST(Q)
MQSC

app put Q one "zwei ü"
CONNAME='localhost(1414)' app put Q three
same "what was put" "one zwei ü three" "$(bodies Q QM1)"
same "a get" one "$(app get Q)"
says 1 MQRC_UNKNOWN_OBJECT_NAME app put MISSING text
CONNAME='localhost(1415)' says 1 MQRC_HOST_NOT_AVAILABLE app put Q text

app consume Q >consumed &
eventually grep -qs three consumed
put Q QM1 later end
wait $!
same "what the callback saw" "zwei ü three later" "$(paste -sd' ' consumed)"

same "a publication" headline "$(app publish news/today headline)"
same "its copy" headline "$(qmget Q QM1)"

app reply Q &
same "the reply" HELLO "$(app request Q hello)"
wait $!
same "what is left" 0 "$(depth Q QM1)"
