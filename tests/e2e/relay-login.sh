#!/usr/bin/env bash
# qmrelay logs in with a password, a token, a credentials file or a certificate, and shows no secret.
# labels: relay
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/hosts.lib.sh"
. "$(dirname "$0")/nats.lib.sh"
needs openssl basenc
two_hosts
cd "$scratch"
port=$(free_ports 1)
export NATS_URL=nats://127.0.0.1:$port
secret=s3cret-$RANDOM

# serve SETTING...: a new server, in place of the last.
serve() {
  [ -z "${pid_of[nats]:-}" ] || crash nats
  rm -rf nats
  configure_server nats "$port" "$@"
  start_server nats
}
# carries OPTION...
carries() {
  on a put IN@B A hello
  on a qmrelay "$@"
  on b qmrelay "$@"
  on a qmrelay "$@"
  same "with $*" "hello 0" "$(on b qmget IN B) $(on a depth B A)"
}
# refused STATUS PART OPTION...
refused() {
  on a says "$1" "$2" qmrelay "${@:3}"
  lacks "the error" "$secret" "$output"
}

# The permissions in docs/relay.md are enough.
# shellcheck disable=SC2016  # The dollar signs are NATS's.
serve "authorization { users: [{user: relay, password: \"$secret\", permissions: {" '
  publish: ["QMKIT.>", "$JS.API.STREAM.INFO.QMKIT", "$JS.API.STREAM.CREATE.QMKIT", "$JS.ACK.QMKIT.>",
            "$JS.ACK.*.*.QMKIT.>", "$JS.API.CONSUMER.INFO.QMKIT.*", "$JS.API.CONSUMER.DURABLE.CREATE.QMKIT.*",
            "$JS.API.CONSUMER.CREATE.QMKIT.>", "$JS.API.CONSUMER.DELETE.QMKIT.*",
            "$JS.API.CONSUMER.MSG.NEXT.QMKIT.*"]
  subscribe: ["_INBOX.>"] }}] }'
printf '\xef\xbb\xbf%s\r\n' "$secret" >password
echo "$secret-not" >wrong
carries --user relay --password-file password
refused 77 "uthorization" --user relay --password-file wrong
refused 77 "Permissions Violation" --user relay --password-file password --stream OTHER
refused 64 "others could see" --server "nats://relay:$secret@127.0.0.1:$port"
NATS_URL=nats://$secret@127.0.0.1:$port refused 64 "others could see"
refused 64 "go together" --user relay
refused 75 "cannot connect" --user relay --password-file password --server "tls://127.0.0.1:$port"
same "secrets in QM_HOME" "" "$(grep -rl "$secret" a b || true)"

serve "authorization { token: \"$secret\" }"
carries --token-file password
refused 77 "uthorization" --token-file wrong

# certify NAME OPENSSL_OPTION...
certify() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj "/CN=$1" -keyout "$1.key" -out "$1.pem" \
    "${@:2}" 2>/dev/null
}
certify ca
certify stranger
signed=(-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE)
certify server "${signed[@]}" -addext subjectAltName=IP:127.0.0.1
certify misnamed "${signed[@]}" -addext subjectAltName=DNS:other.invalid
certify client "${signed[@]}"
client=(--tls-cert client.pem --tls-key client.key)
serve 'tls { cert_file: server.pem, key_file: server.key, ca_file: ca.pem, verify: true, timeout: 10 }'
carries --tls-ca ca.pem "${client[@]}"
refused 75 "cannot connect" --tls-ca ca.pem
refused 75 "SSL" --tls-ca stranger.pem "${client[@]}"
refused 65 "PEM" --tls-ca password
serve 'tls { cert_file: misnamed.pem, key_file: misnamed.key, timeout: 10 }'
refused 75 "mismatch" --tls-ca ca.pem
refused 75 "SSL"

# nkey BYTE...: those bytes, standard input and their CRC-16, in base 32.
nkey() {
  local byte crc=0 text=
  for byte in "$@" $(od -An -v -tu1); do
    text+=$(printf '\\x%02x' "$byte")
    crc=$((crc ^ byte << 8))
    for _ in {1..8}; do crc=$(((crc << 1 ^ (crc >> 15) * 0x1021) & 0xffff)); done
  done
  printf '%b' "$text$(printf '\\x%02x' $((crc & 255)) $((crc >> 8)))" | basenc --base32 -w0 | tr -d =
}
# identity NAME PREFIX_BYTE: makes NAME.key, and prints its public nkey.
identity() {
  openssl genpkey -algorithm ed25519 -out "$1.key"
  openssl pkey -in "$1.key" -pubout -outform DER | tail -c 32 | nkey "$2"
}
base64url() { basenc --base64url -w0 | tr -d =; }
# jwt SIGNER ISSUER SUBJECT CLAIMS
jwt() {
  printf '%s.%s' "$(printf '{"typ":"JWT","alg":"ed25519-nkey"}' | base64url)" \
    "$(printf '{"iat":1,"iss":"%s","sub":"%s","nats":{"version":2,%s}}' "${@:2}" | base64url)" >unsigned
  echo "$(<unsigned).$(openssl pkeyutl -sign -rawin -inkey "$1.key" -in unsigned | base64url)"
}
operator=$(identity operator 112) system=$(identity system 0) account=$(identity account 0) user=$(identity user 160)
unlimited='"subs":-1,"data":-1,"payload":-1'
account_claims='"type":"account","limits":{'$unlimited',"conn":-1,"disk_storage":-1,"streams":-1,"consumer":-1}'
serve "operator: $(jwt operator "$operator" "$operator" '"type":"operator"')" "system_account: $system" \
  "resolver: MEMORY" "resolver_preload { $system: $(jwt operator "$operator" "$system" '"type":"account"')" \
  "$account: $(jwt operator "$operator" "$account" "$account_claims") }"
secret=$(openssl pkey -in user.key -outform DER | tail -c 32 | nkey 149 0)
# credentials SIGNER
credentials() {
  printf -- '-----BEGIN %s-----\n%s\n------END %s------\n\n' \
    "NATS USER JWT" "$(jwt "$1" "$account" "$user" '"type":"user",'"$unlimited")" "NATS USER JWT" \
    "USER NKEY SEED" "$secret" "USER NKEY SEED"
}
credentials account | sed 's/$/\r/' >user.creds
credentials system >missigned.creds
carries --creds user.creds
refused 77 "uthorization" --creds missigned.creds
refused 65 "not a NATS credentials file" --creds user.key
{ cat user.creds; seq $((65536 - $(tr -d '\r' <user.creds | wc -c))) | tr -cd '\n'; } >longest.creds
carries --creds longest.creds
seq 1000000 >>longest.creds
refused 65 "limit of 65536" --creds longest.creds
