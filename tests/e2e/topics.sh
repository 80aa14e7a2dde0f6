#!/usr/bin/env bash
# Publish and subscribe: matching, copies, inheritance, aliases, retained publications and status.
. "$(dirname "$0")/lib.sh"
needs jq
managers A B
connect A B
publish() { printf '%s\n' "${@:2}" | qmput --topic "$1" A; }
drain() { qmget "$1" "${2:-A}" --all | paste -sd' '; }
show() { runmqsc A <<<"$1"; }
# subscribe NAME FILTER [ATTRIBUTES]: a subscription, with a queue of the same name.
subscribe() { mqsc A <<<"DEFINE QLOCAL($1)"$'\n'"DEFINE SUB($1) TOPICSTR('$2') DEST($1) ${3:-}"; }

# Nobody listens.
says 0 "nobody received 2 publications" publish usa/ny a b
says 69 2550 qmput --topic usa/ny A --require-receiver --body x
says 65 2425 qmput --topic $'a\nb' A --body x

# Wildcards.
subscribe EXACT usa/ny
subscribe BELOW 'usa/#'
subscribe ONE 'usa/+'
subscribe MIDDLE '#/ny/+'
subscribe LITERAL 'usa#'
subscribe CHARS 'u?a*y' 'WSCHEMA(CHAR)'
for topic in usa usa/ny usa/ny/albany usa/ 'usa#'; do publish "$topic" "$topic"; done
same exact "usa/ny" "$(drain EXACT)"
same "# is any number of levels" "usa usa/ny usa/ny/albany usa/" "$(drain BELOW)"
same "+ is one level" "usa/ny usa/" "$(drain ONE)"
same "# at the start" "usa/ny/albany" "$(drain MIDDLE)"
same "part of a level is no wildcard" "usa#" "$(drain LITERAL)"
same "by character" "usa/ny usa/ny/albany" "$(drain CHARS)"
mqsc A <<<"DEFINE TOPIC(SECRET) TOPICSTR('usa/secret') WILDCARD(BLOCK)"
subscribe INSIDE 'usa/secret/#'
publish usa/secret/x hush
same "WILDCARD(BLOCK)" "|hush" "$(drain BELOW)|$(drain INSIDE)"

# Each copy has its own id, and the descriptor that its subscription asks for.
mqsc A <<<"DEFINE TOPIC(NEWS) TOPICSTR('news') DEFPRTY(4)
DEFINE TOPIC(SPORT) TOPICSTR('news/sport')"
subscribe PLAIN 'news/#'
subscribe OWN 'sport' "TOPICOBJ(NEWS) PUBPRTY(7) DESTCORL(0A) PSPROP(NONE)"
qmput --topic news/sport A --body goal --property k=v --correl-id 0b
same inherited "4 0b news/sport news/sport v" \
  "$(field PLAIN A '.priority, .correl_id[:2], .topic, .properties.MQTopicString, .properties.k')"
same own "7 0a OWN null" "$(field OWN A '.priority, .correl_id[:2], .subscription, .properties.MQTopicString')"
[ "$(field PLAIN A .id)" != "$(field OWN A .id)" ] || fail "two copies share an id"
has count "NUMMSGS(1)" "$(show "DISPLAY SBSTATUS(OWN) NUMMSGS")"
status=$(show "DISPLAY TPSTATUS('news/sport')")
for part in "ADMIN(SPORT)" "DEFPRTY(4)" "SUBCOUNT(2)" "RETAINED(NO)" "LOGNEXT(1)"; do has TPSTATUS "$part" "$status"; done
has "TYPE(SUB)" "SUB(OWN)" "$(show "DISPLAY TPSTATUS('news/+') TYPE(SUB)")"
has "a string below a wildcard" "SUB(PLAIN)" "$(show "DISPLAY TPSTATUS('news/arts') TYPE(SUB)")"
for form in "TCLUSTER(*)" "TOPIC(*) TYPE(CLUSTER)"; do says 10 AMQ8147E show "DISPLAY $form"; done
says 10 AMQ8147E show "DISPLAY TPSTATUS('nowhere')"
drain PLAIN >/dev/null

# What is refused.
mqsc A <<<"ALTER TOPIC(NEWS) PUB(DISABLED) DURSUB(NO)"
says 75 "ALTER TOPIC(NEWS) PUB(ENABLED)" publish news/sport x
says 10 2436 show "DEFINE SUB(S) TOPICSTR('news/x') DEST(PLAIN)"
mqsc A <<<"ALTER TOPIC(NEWS) PUB(ASPARENT) DURSUB(ASPARENT)"
says 10 "queue MISSING does not exist" show "DEFINE SUB(S) TOPICSTR('x') DEST(MISSING)"

# An alias publishes, for a put, a move and a channel alike.
mqsc A <<<"DEFINE QALIAS(TO.NEWS) TARGTYPE(TOPIC) TARGET(NEWS)
DEFINE QLOCAL(HELD)"
connect B A
put TO.NEWS A by-put
put TO.NEWS@A B by-channel
qmput --topic news/x B --topic-qmgr A --body by-address
same alias "by-put by-channel by-address" "$(drain PLAIN)"
says 65 "leads to a topic" qmget TO.NEWS A
says 10 "leads to a topic" show "DEFINE SUB(S) TOPICSTR('news') DEST(TO.NEWS)"

# A dedupe key covers every copy.
for _ in 1 2; do qmput --topic news A --dedupe-key once --body once 2>/dev/null; done
same dedupe once "$(drain PLAIN)"

# A subscriber on another manager.
mqsc B <<<"DEFINE QLOCAL(FAR)"
mqsc A <<<"DEFINE SUB(FAR) TOPICSTR('far/#') DEST(FAR) DESTQMGR(B)"
publish far/away one two
same remote "one two" "$(drain FAR B)"

# Retained publications.
printf '%s\n' old new | qmput --topic price/gold A --retain
qmput --topic price/tin A --retain --body tin
qmput --topic price/lead A --retain --body lead --expiry 1ms
subscribe PRICES 'price/+'
same retained "new true tin true" "$(field PRICES A '.body, .properties.MQIsRetained')"
mqsc A <<<"ALTER SUB(PRICES) USERDATA('u')
CLEAR TOPICSTR('price/gold') CLRTYPE(RETAINED)"
same "only a new subscription gets them" 2 "$(depth PRICES A)"
subscribe LATER 'price/#'
same cleared tin "$(drain LATER)"

# A managed subscription has a queue of its own, which outlives it only while it holds messages.
managed() { show "DISPLAY SUB($1) DEST" | grep -o 'SYSTEM.MANAGED.DURABLE.[0-9A-F]*'; }
mqsc A <<<"DEFINE SUB(M1) TOPICSTR('m') DESTCLAS(MANAGED)
DEFINE SUB(M2) TOPICSTR('m') DESTCLAS(MANAGED)"
first=$(managed M1) second=$(managed M2)
publish m kept
mqsc A <<<"DEFINE SUB(M1) TOPICSTR('m') DESTCLAS(MANAGED) REPLACE"
same "REPLACE keeps the queue" "$first kept" "$(managed M1) $(drain "$first")"
lacks dump "$first" "$(dmpmqcfg -m A)"
mqsc A <<<"DELETE SUB(M1)
DELETE SUB(M2)"
exits 69 qmbrowse "$first" A
same "unread messages stay" kept "$(drain "$second")"

# A subscription expires.
subscribe BRIEF brief 'EXPIRY(0)'
says 0 "nobody received" publish brief x
