#!/usr/bin/env bash
# Properties keep their types through JSON, dumps, MQRFH2, channels and topics.
. "$(dirname "$0")/lib.sh"
needs jq
cd "$scratch"
managers A B
connect A B
export QM_NAME=A
mqsc A <<<$'DEFINE QLOCAL(Q)\nDEFINE QLOCAL(R)\nDEFINE SUB(S) TOPICSTR(t) DEST(R) PSPROP(NONE)'
mqsc B <<<'DEFINE QLOCAL(R)'
typed() { qmget "$@" --json | jq -cS '[.properties, .property_types]'; }

qmput Q --body x --property jms.Dst=queue:///Q --property text=7 --typed-property app.order.id:int32=7 \
  --typed-property small:int8=-3 --typed-property real:float64=2.0 --typed-property odd:float32=-inf \
  --typed-property raw:bytes=2F1C --typed-property yes:boolean=true --typed-property none:null=
expected='[{"app.order.id":7,"jms.Dst":"queue:///Q","none":null,"odd":"-Infinity","raw":"2f1c","real":2,"small":-3,"text":"7","yes":true},'
expected+='{"odd":"float32","raw":"bytes","real":"float64","small":"int8"}]'
# Versions of jq differ in how they print 2.0.
check() { same "$1" "$expected" "$(typed "${@:2}" | sed 's/"real":2.0/"real":2/')"; }

qmbrowse Q --json | jq -c . >message
qmput R --json <message
check JSON R
qmput R@B --json <message
check channel R B
qmput --topic T --json <message
check topic R
dmpmqmsg -m A -i Q -f dump -q
dmpmqmsg -m A -f dump -o R -q
check dump R

# Without qmkit's own line, the dump is what IBM MQ would see and give back.
grep -v '^\* qmkit-extras' dump | dmpmqmsg -m A -f stdin -o R -q
header=$(qmbrowse R --raw | tr -d '\0')
has MQRFH2 "<jms><Dst>queue:///Q</Dst></jms>" "$header"
has MQRFH2 "<app><order><id dt='i4'>7</id></order></app>" "$header"
same "a selector sees into the header" "1 0 1" "$(for selection in '--where=app.order.id = 7 AND yes' \
  '--where=small > 0' --property=text=7; do qmbrowse R --count "$selection"; done | paste -sd' ')"
check MQRFH2 R --convert

listing=$(amqsbcg Q A 1)
for line in "text : '7'" "small : -3" "raw : X'2F1C'" "yes : TRUE" "none : NULL"; do has amqsbcg "$line" "$listing"; done
# shellcheck disable=SC2016
mqsc "$QM_NAME" <<<'DEFINE QLOCAL(ALIKE)'
qmput ALIKE --body x --property a-b=1 --property a_b=2 --property a.b=3 --property c-d=4 --property c.d=5
same "names that would share a variable" "2 unset" "$(qmget ALIKE --exec 'echo "$QM_MSG_PROPERTY_a_b ${QM_MSG_PROPERTY_c_d-unset}"')"
same variables "7 true" "$(qmget Q --exec 'echo "$QM_MSG_PROPERTY_app_order_id $QM_MSG_PROPERTY_yes"')"

says 64 "'300' is not of type int8" qmput Q --body x --typed-property n:int8=300
says 64 "The types are text, null" qmput Q --body x --typed-property n=3
says 65 "lone surrogate" qmput Q --json <<<'{"body":"\udc00"}'
same "what was refused" 0 "$(depth Q A)"
