#!/usr/bin/env bash
# The manual's openssl commands, the words for each kind of unusable certificate, and SIGHUP.
set -euo pipefail
# shellcheck source=tests/common/server.sh
source tests/common/server.sh

commands=$(awk '/^#/ { found = $0 == "### Certificates" } found && /^```/ { inside = !inside; next } inside' docs/operations.md)
TILEPATH=$(realpath "$TILEPATH")
cd "$scratch"

quietly() { "$@" 2>openssl.log || fail "$(cat openssl.log)"; }
# request NAME CURVE [OPENSSL_FLAG...]: makes NAME.key and NAME.pem.
request() {
    quietly openssl req -newkey ec -pkeyopt "ec_paramgen_curve:$2" -noenc -subj "/CN=$1" -keyout "$1.key" -out "$1.pem" "${@:3}"
}
leaf=(-x509 -addext basicConstraints=CA:FALSE)
named=(-addext subjectAltName=IP:127.0.0.1)

quietly bash -ec "$commands"
request plain P-256 -x509
request nameless P-256 "${leaf[@]}"
request renewed P-256 "${leaf[@]}" "${named[@]}"
request p521 P-521 "${leaf[@]}" "${named[@]}"
request p521-authority P-521 -x509
request p521-signed P-256 "${leaf[@]}" "${named[@]}" -CA p521-authority.pem -CAkey p521-authority.key
# From 3.2 on, OpenSSL makes version 1 only when asked.
if [[ $(openssl req -help 2>&1) == *-x509v1* ]]; then
    request v1 P-256 -x509v1 -config /dev/null -CA authority.pem -CAkey authority.key
else
    request v1 P-256
    quietly openssl x509 -req -in v1.pem -CA authority.pem -CAkey authority.key -out v1.crt
    mv v1.crt v1.pem
fi

# solve TRUSTED [FLAG...]
solve() { "$TILEPATH" solve 13524678. 46758123. --server "$server_address" --tls-ca "$1.pem" "${@:2}"; }
solve_as() { solve server --tls-cert "$1.pem" --tls-key "$1.key"; }
serve_as() { start_server --tls-cert "$1.pem" --tls-key "$1.key" "${@:2}"; }
logged() { wait_until grep -q "$1" "$server_log"; }

# The server's own certificate.
refused "$TILEPATH" serve --listen 127.0.0.1:0 --tls-cert v1.pem --tls-key v1.key | expect 'version 1' 'as version 3'
refused "$TILEPATH" serve --listen 127.0.0.1:0 --tls-cert p521.pem --tls-key p521.key | expect P-521 'use ECDSA P-256'
serve_as plain
logged 'some clients will refuse --tls-cert.*CA:FALSE'
refused solve plain | expect CA:TRUE basicConstraints=CA:FALSE
serve_as nameless
refused solve nameless | expect 'no subjectAltName' '-addext subjectAltName'
serve_as p521-signed
refused solve p521-authority | expect P-521 'sign it with P-256'

# A client's certificate, from our client and from one that sends whatever it is given.
cat authority.pem plain.pem p521.pem >clients.pem
serve_as server --tls-client-ca clients.pem
solve_as client | expect 22
refused grep 'will refuse' "$server_log"
refused solve_as v1 | expect 'version 1' 'as version 3'
refused solve_as p521 | expect P-521 'use ECDSA P-256'
refused solve_as plain | expect CA:FALSE
logged 'handshake failed.*basicConstraints=CA:FALSE'
for case in 'v1:version 1' p521:P-521; do
    refused curl -sS --cacert server.pem --cert "${case%:*}.pem" --key "${case%:*}.key" "https://$server_address/" >/dev/null
    logged "handshake failed.*${case#*:}"
done

# Our client before another kind of server, such as a proxy.
for case in 'v1:version 1' p521:P-521; do
    openssl s_server -www -alpn h2 -accept 127.0.0.1:0 -cert "${case%:*}.pem" -key "${case%:*}.key" &>"${case%:*}.out" &
    wait_until grep -qs '^ACCEPT ' "${case%:*}.out"
    server_address=$(sed -n 's/^ACCEPT //p' "${case%:*}.out")
    refused solve authority | expect "${case#*:}"
done

# A renewal that is only half done changes no certificate, and does not hold the tokens back.
cp server.pem live.pem
cp server.key live.key
echo old >tokens
serve_as live --token-file tokens
cp renewed.pem live.pem
echo new >tokens
kill -HUP "$server_pid"
logged 'keeping the old certificates.*not that of the first certificate'
TILEPATH_TOKEN=new solve server | expect 22
cp renewed.key live.key
kill -HUP "$server_pid"
logged 'reloaded the certificates'
TILEPATH_TOKEN=new solve renewed | expect 22
TILEPATH_TOKEN=new refused solve server | expect 'with --tls-ca'
echo "certificates: the manual's work, each bad one is explained, and SIGHUP renews them"
