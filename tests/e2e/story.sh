#!/usr/bin/env bash
# qmtrace tells what has happened to a message, from its descriptor and the audit trails.
source "$(dirname "$0")/dead-letters.lib.sh"
managers FAR
connect QM FAR
mqsc QM <<<'DEFINE QLOCAL(WORK) BOTHRESH(1)'
mqsc FAR <<<'DEFINE QLOCAL(HOLD)'
story() { qmtrace "$@" --json 2>/dev/null | jq -r '[.state] + [.story[].action] | join(",")' | paste -sd' ' || true; }

put WORK QM bystander1 poison bystander2
id=$(qmbrowse WORK --contains poison --ids)
exits 3 qmget WORK --contains poison --exec false
exits 0 qmdlq retry --reason 2362
exits 3 qmget WORK --contains poison --exec false
exits 0 qmdlq edit --all --filter 'sed s/poison/cured/'
exits 0 qmreroute run DLQ --all --to HOLD@FAR --yes
same "by its body" "queued,put,fail,retry,fail,edit,reroute" "$(story --contains cured)"
same "its neighbours" "queued,put queued,put" "$(story --contains bystander)"
says 0 "retry on DLQ@QM by $(id -un) with qmdlq: job 1, to WORK@QM (--reason 2362)" qmtrace --contains cured
exits 0 qmdlq discard --state archived --all --yes
exits 0 qmadmin purge HOLD FAR --older-than 0s --yes
same "once it has gone" "gone,fail,retry,fail,edit,reroute,discard,purge" "$(story --id "$id")"
says 1 "is on no queue now" qmtrace --id "${id: -12}"
exits 1 qmtrace --contains cured
exits 64 qmtrace WORK QM --contains cured
exits 1 qmtrace FAR --contains bystander
dead 2085 GONE cleared
cleared=$(qmdlq list --ids)
mqsc QM <<<"CLEAR QLOCAL(DLQ)"
same "a cleared letter" "gone,fail,clear" "$(story --id "$cleared")"

# Ids are kept as ranges, however they are scattered.
seq 1000 | qmput DLQ
wanted=$(qmdlq list --match '[1-37]$' --ids)
exits 0 qmdlq discard --match '[1-37]$' --yes
same "the ids" "$wanted" "$(qmadmin audit --action discard --ids | tail -n +2)"
same "the entry" "--match '[1-37]\$' 400 200" \
  "$(qmadmin audit --json | tail -1 | jq -r '"\(.selection) \(.messages) \(.ids | length)"')"
same "accounted for" "400 gone after discard" \
  "$(qmtrace --id - --count --json <<<"$wanted" 2>/dev/null | jq -r '"\(.count) \(.state)"' || true)"
empty DLQ WORK

# Expiry is counted, and a dead letter's is audited even if nobody has looked at its queue.
id=$(qmput WORK --body brief --expiry 2s --print-ids)
exits 3 qmget WORK --exec false
qmput WORK --body plain --expiry 100ms
eventually eval 'qmadmin audit | grep -q expire'
same "an expired letter" "gone,fail,expire" "$(story --id "$id")"
same "the counts" "DLQ 1,WORK 1" "$(qmstat --json | jq -r 'select(.expired > 0) | "\(.name) \(.expired)"' | paste -sd,)"
mqsc FAR <<<'STOP CHANNEL(QM.FAR)'
qmput HOLD@FAR --body late --expiry 100ms 2>/dev/null
sleep 0.1
mqsc FAR <<<'START CHANNEL(QM.FAR)'
same "on a channel" 1 "$(qmchannel status --json | jq .expired)"
