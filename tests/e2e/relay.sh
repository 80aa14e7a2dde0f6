#!/usr/bin/env bash
# qmrelay with one server: single runs, pieces, a full stream, bad messages, and what status shows.
# labels: relay
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/hosts.lib.sh"
. "$(dirname "$0")/nats.lib.sh"
port=$(free_ports 1)
configure_server nats "$port" "max_payload: 16K"
start_server nats
says 64 "no NATS server" qmrelay
export NATS_URL=nats://127.0.0.1:$port
says 69 "has no queue managers" qmrelay
says 64 "not a valid name" qmrelay --stream 'a.>'
says 64 "not the URL" qmrelay --server "http://127.0.0.1:$port"
two_hosts
lacks "status before any relay" Relay "$(on a qmchannel status -m A)"

# From cron. The broker sees no message, and only B's acknowledgement takes it off the transmission queue.
on a put IN@B A confidential
on a qmrelay --stream-size 1
same "the stream" "1 workqueue 1" "$(stream "$port" '"\(.state.messages) \(.config.retention) \(.config.num_replicas)"')"
same "what the server stores" "" "$(grep -rl confidential "$scratch/nats" || true)"
same "with the broker" "1 " "$(on a depth B A) $(ls "$scratch/a/spool/B")"

# A packet that is sent again replaces its earlier copy.
on a qmchannel run --resend
on a qmrelay
same "resent" "1 2" "$(stream "$port" '"\(.state.messages) \(.state.last_seq)"')"
on b qmrelay
on a qmrelay
same "delivered" "confidential 0" "$(on b qmget IN B) $(on a depth B A)"
eventually stream_is_empty "$port"
on a says 0 "Relay: STOPPED, last seen" qmchannel status -m A
on a says 0 $'RECEIVED\nSTOPPED' qmstat
lacks "trouble between runs from cron" "! A" "$output"
on a says 0 $'\nqmkit_relay_files_received_total 1' qmstat --prometheus

# Each run from cron goes on with a packet that is larger than the stream from where the last one stopped.
head -c 2500000 /dev/urandom >"$scratch/parts"
on a qmput IN@B A --file "$scratch/parts"
on a says 75 "it is full" qmrelay
for _ in {1..12}; do
  on b qmrelay
  [ "$(on b depth IN B)" = 0 ] || break
  on a qmrelay 2>/dev/null || same "a run that is held back" 75 $?
done
same "over several runs" "$(on a qmbrowse B A --json | jq -r .id)" "$(on b qmget IN B --json | jq -r .id)"
on a qmrelay
same "acknowledged" 0 "$(on a depth B A)"
eventually stream_is_empty "$port"

# A packet that is larger than the whole stream is held back, and gets through as room is made.
head -c 2500000 /dev/urandom >"$scratch/large"
on a qmput IN@B A --file "$scratch/large"
start_relay a
eventually relay_shows a A "it is full"
same "held back" "RETRYING 1" "$(on a channel A A.B .relay.state) $(find "$scratch/a/spool/B" -type f | wc -l)"
on a says 0 "! A: the relay is RETRYING" qmstat
same "qmstat's JSON" RETRYING "$(on a qmstat --json | jq -r 'select(.type == "relay") | .state')"
on a says 75 "already running" qmrelay
# Its first pieces come to one run of the relay, and the rest to another.
kill -STOP "${pid_of[a]}"
on b qmrelay
same "not yet whole" 0 "$(on b depth IN B)"
kill -CONT "${pid_of[a]}"
start_relay b
eventually holds a B A 0
on b qmget IN B --raw | cmp - "$scratch/large"
same "pieces left over" "" "$(ls "$scratch/b/spool/B/.pieces")"
eventually relay_shows a A "Relay: RUNNING through $NATS_URL"

# Whatever else is in the stream is thrown away, or becomes a file that the manager sets aside.
discards() {
  nats_request "$port" QMKIT.B.x.0 "$2" >/dev/null
  eventually grep -q "discarded a message for B.*$1" "$scratch/b.log"
}
discards "not sent by a relay" '../../escape'
discards "format 2" 'QMKR\2'
discards "damaged" 'QMKR\1\x0a\x7f'
discards "larger than any packet" 'QMKR\1\x18\x80\x80\x80\x80\x40\x20\x80\x10'
discards "does not fit" 'QMKR\1\x18\x08\x20\x80\x10\x28\x02\x32\x04junk'
nats_request "$port" 'QMKIT.B./x/y' 'QMKR\1\x18\x08\x20\x80\x10\x32\x04junk' >/dev/null
eventually grep -q "set aside the spool file 00000000000000000000000000000000.qmp" "$scratch/b.log"
# Of ten unfinished files of 128 MiB, the latest GiB is kept.
for edition in {10..19}; do
  nats_request "$port" "QMKIT.B.x.$edition" 'QMKR\1\x10\x'"$edition"'\x18\x80\x80\x80\x80\x01\x20\x80\x10\x32\x80\x08%1024s' >/dev/null
done
eventually stream_is_empty "$port"
same "unfinished files" 8 "$(find "$scratch/b/spool/B/.pieces" -type f ! -name '*.marks' | wc -l)"

# A manager that is created later is served, whatever its name, and so is one whose server has restarted.
odd='b.2/x%y'
on b managers "$odd"
on b mqsc "$odd" <<<$'DEFINE CHANNEL(ODD) CHLTYPE(RCVR)\nDEFINE QLOCAL(IN)'
on b qmchannel trust A "$(on a qmchannel key -m A)" -m "$odd"
on a qmchannel trust "$odd" "$(on b qmchannel key -m "$odd")" -m A
on a mqsc A <<MQSC
DEFINE QLOCAL('$odd') USAGE(XMITQ)
DEFINE CHANNEL(ODD) CHLTYPE(SDR) CONNAME('$odd') XMITQ('$odd')
START CHANNEL(ODD)
MQSC
on a qmput "IN@$odd" A --body odd --confirm 30s
crash nats
eventually relay_shows a A "Relay: RETRYING"
on a put IN@B A meanwhile
start_server nats
eventually holds a B A 0
same "both arrived" "odd meanwhile" "$(on b qmget IN "$odd") $(on b qmget IN B)"

# A server that has lost its stream's files numbers the messages anew, behind its consumers' backs.
eventually stream_is_empty "$port"
crash nats
rm "$scratch"/nats/jetstream/*/streams/QMKIT/msgs/*
start_server nats
on a put IN@B A renumbered
eventually holds a B A 0
same "after the server's loss" renumbered "$(on b qmget IN B)"

# A stream that is deleted is made again, and what it held is sent again.
stop b
on a put IN@B A lost
stream_holds_it() { [ "$(stream "$port" .state.messages)" = 1 ]; }
eventually stream_holds_it
# shellcheck disable=SC2016  # The dollar sign is NATS's.
nats_request "$port" '$JS.API.STREAM.DELETE.QMKIT' >/dev/null
eventually stream_is_empty "$port"
start_relay b
on a qmchannel run --resend
eventually holds a B A 0
same "after the stream's loss" lost "$(on b bodies IN B)"
same "permissions" "" "$(find "$scratch/a" "$scratch/b" -perm /077)"
stop a
crash b
same "ended" "STOPPED" "$(on b channel B A.B .relay.state)"

# shellcheck disable=SC2016  # The dollar sign is NATS's.
nats_request "$port" '$JS.API.STREAM.CREATE.LOG' '{"name":"LOG","subjects":["LOG.>"]}' >/dev/null
on a says 65 "not set up for a relay" qmrelay --stream LOG
on a says 75 "cannot create stream THREE" qmrelay --stream THREE --replicas 3
lacks "the libraries of other commands" libnats "$(ldd "$(command -v qmchannel)")"
