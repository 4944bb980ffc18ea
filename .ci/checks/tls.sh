#!/usr/bin/env bash
# TLS, mutual TLS and tokens, with fresh certificates, real grpcurl and the command line's client.
set -euo pipefail
# shellcheck source=tests/common/server.sh
source tests/common/server.sh

# certify NAME [OPENSSL_FLAG...]: makes NAME.pem and NAME.key.
certify() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 1 -subj "/CN=$1" \
        -keyout "$scratch/$1.key" -out "$scratch/$1.pem" "${@:2}" 2>"$scratch/openssl.log" ||
        fail "$(cat "$scratch/openssl.log")"
}
# issue NAME AUTHORITY
issue() {
    certify "$1" -CA "$scratch/$2.pem" -CAkey "$scratch/$2.key" \
        -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1
}
certify authority
certify other-authority
issue server authority
issue client authority
issue stranger other-authority
echo a-long-secret >"$scratch/tokens"

tls=(--tls-cert "$scratch/server.pem" --tls-key "$scratch/server.key")
solve() {
    grpcurl -connect-timeout 5 -d '{"start":{"text":"123.46758"}}' "$@" "$server_address" tilepath.v1.SolverService/Solve
}
trusting=(-cacert "$scratch/authority.pem")

start_server "${tls[@]}" --token-file "$scratch/tokens" --log-level debug
solve "${trusting[@]}" -H 'authorization: Bearer a-long-secret' | expect '"moves": "RDR"'
refused solve "${trusting[@]}" | expect Unauthenticated
refused solve "${trusting[@]}" -H 'authorization: Bearer another-secret' | expect Unauthenticated
refused solve -plaintext | expect 'Failed to dial'
remote=(--server "https://$server_address" --tls-ca "$scratch/authority.pem")
"$TILEPATH" solve "${remote[@]}" --token-file "$scratch/tokens" 13524678. 46758123. | expect 22
"$TILEPATH" health "${remote[@]}" | expect SERVING
curl -sS --http1.1 --cacert "$scratch/authority.pem" "https://$server_address/" | expect '<html'
refused grep secret "$server_log"

start_server "${tls[@]}" --tls-client-ca "$scratch/authority.pem"
solve "${trusting[@]}" -cert "$scratch/client.pem" -key "$scratch/client.key" | expect '"moves": "RDR"'
refused solve "${trusting[@]}" >/dev/null
refused solve "${trusting[@]}" -cert "$scratch/stranger.pem" -key "$scratch/stranger.key" >/dev/null
remote=(--server "https://$server_address" --tls-ca "$scratch/authority.pem")
"$TILEPATH" solve "${remote[@]}" --tls-cert "$scratch/client.pem" --tls-key "$scratch/client.key" 123.46758 | expect 3
refused "$TILEPATH" solve "${remote[@]}" --tls-cert "$scratch/stranger.pem" --tls-key "$scratch/stranger.key" \
    123.46758 >/dev/null
wait_until grep -q 'TLS handshake failed.*not signed by a trusted authority' "$server_log"
curl -sS "http://$server_metrics/metrics" | expect '{rpc="Solve",code="OK",outcome="optimal"} 2'
curl -sS --fail "http://$server_metrics/healthz" | expect SERVING

refused "$TILEPATH" serve --listen 127.0.0.1:0 --tls-cert "$scratch/server.pem" --tls-key "$scratch/client.key" |
    expect 'cannot use --tls-key with --tls-cert'
echo "tls: only the right certificate and token get in"
