#!/usr/bin/env bash
# qmrelay keeps secrets off links without TLS, reports refused acknowledgements, and survives odd numbers in JSON.
# labels: relay
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/hosts.lib.sh"
. "$(dirname "$0")/nats.lib.sh"
needs python3

two_hosts
cd "$scratch"
port=$(free_ports 3)
export NATS_URL=nats://127.0.0.1:$port
echo s3cret >password
login=(--user relay --password-file password)

# permit SUBJECTS: the user may publish to those, and to all that the relay needs besides acknowledgements.
permit() {
  configure_server nats "$port" "authorization { users: [{user: relay, password: s3cret, permissions: {" \
    "publish: [\"QMKIT.>\", \"\$JS.API.>\", $1] }}] }"
}
permit ''
start_server nats

# 127.1 is a short form of 127.0.0.1 that the relay takes for another host's name. So nothing leaves this one.
start_link tap $((port + 1)) "$port" 100000000
remote=nats://127.1:$((port + 1))
on a says 65 --allow-cleartext qmrelay --server "$remote" "${login[@]}"
on a says 65 --allow-cleartext qmrelay --server "$remote" --token-file password
on a says 65 --allow-cleartext qmrelay --server "nats://127.0.0.1:$((port + 1)),$remote" "${login[@]}"
same "what the server was sent" "" "$(<tap.sent)"
on a qmrelay --server "localhost:$port" "${login[@]}"
on a put IN@B A hello
on a qmrelay --server "$remote" "${login[@]}" --allow-cleartext
has "what it was sent when allowed" s3cret "$(tr -d '\0' <tap.sent)"

# shellcheck disable=SC2016  # The dollar sign is NATS's.
on b says 77 '"$JS.ACK.*.*.QMKIT.>"' qmrelay "${login[@]}"
on a put IN@B A again
on a qmrelay "${login[@]}"
start_relay b "${login[@]}"
eventually grep -qs "refuses the relay's acknowledgements" b.log
eventually relay_shows b B "Relay: RETRYING"
# The subjects that docs/relay.md gives cure it.
permit "$(grep -o '"[$]JS[.]ACK[^"]*"' "$project/docs/relay.md" | paste -sd,)"
kill -HUP "${pid_of[nats]}"
eventually grep -q Reloaded nats.log
on a put IN@B A cured
on a qmrelay "${login[@]}"
eventually relay_shows b B "Relay: RUNNING"
eventually holds b IN B 3
same "delivered once" "hello again cured" "$(on b bodies IN B)"
same "refusals in the log" 1 "$(grep -c refuses b.log)"
# They also allow the form with a domain and an account's hash. A refusal would come before the PONG.
exec 3<>"/dev/tcp/127.0.0.1/$port"
# shellcheck disable=SC2016  # The dollar sign is NATS's.
printf '%s\r\n' 'CONNECT {"verbose":false,"user":"relay","pass":"s3cret"}' \
  'PUB $JS.ACK.hub.HASH.QMKIT.B.1.1.1.1.0 0' '' PING >&3
has "the answer to a newer acknowledgement" PONG "$(head -n 2 <&3 | tail -n 1)"
exec 3<&-

# The answer to a publication starts with the stream's name, which is here overwritten with a number.
long=THIRTY_ONE_CHARACTERS_IN_A_NAME
crash nats
configure_server nats "$port"
start_server nats
start_link odd $((port + 2)) "$port" 100000000 "{\"stream\":\"$long\"" \
  "$(printf '%-43s' '{"x":0.00000000000001e-2147483639')"
on a put IN@B A number
on a qmrelay --server "nats://127.0.0.1:$((port + 2))" --stream $long
same "files left to send" "" "$(ls a/spool/B)"
