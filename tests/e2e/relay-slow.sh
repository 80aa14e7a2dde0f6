#!/usr/bin/env bash
# qmrelay over links of 256 kbit/s, with more to carry than crosses while it waits for an answer.
# labels: relay
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/hosts.lib.sh"
. "$(dirname "$0")/nats.lib.sh"
needs python3

port=$(free_ports 2)
configure_server nats "$port"
start_server nats
start_link slow $((port + 1)) "$port" 256000
export NATS_URL=nats://127.0.0.1:$((port + 1))
fast=nats://127.0.0.1:$port
two_hosts
on c managers C

head -c 200000 /dev/urandom >"$scratch/body"
on a qmput IN@B A --file "$scratch/body"
start_relay a
start_relay b
has_stream() { [ "$(stream "$port" .config.name)" = QMKIT ]; }
eventually has_stream

# Meanwhile C fetches a file of 240,000 bytes in one piece, as 0.1.0 sends it.
nats_request "$port" QMKIT.C.x.0 'QMKR\1\x18\x80\xa6\x1d\x20\x80\x80\x40\x32\x80\xd3\x0e%240000s' >/dev/null
start_relay c

eventually holds a B A 0
on b qmget IN B --raw | cmp - "$scratch/body"
eventually grep -q "set aside the spool file" "$scratch/c.log"
same "connections, two for each relay" 6 "$(grep -ac 'CONNECT {' "$scratch/slow.sent")"
for host in a b c; do crash $host; done

# A large packet that is sent again leaves its first copy alone, as a slow receiver may have half of that.
head -c 600000 /dev/urandom >"$scratch/body"
on a qmput IN@B A --file "$scratch/body"
on a qmrelay --server "$fast"
last=$(stream "$port" .state.last_seq)
on a qmchannel run --resend
on a qmrelay --server "$fast"
same "the stream and the spool" "$last " "$(stream "$port" .state.last_seq) $(ls "$scratch/a/spool/B")"
on b qmrelay --server "$fast"
on b qmget IN B --raw | cmp - "$scratch/body"
