#!/usr/bin/env bash
# `--server` over mutual TLS, and the remedy that each mistake in its flags is told.
set -euo pipefail
# shellcheck source=tests/common/server.sh
source tests/common/server.sh

# Each side trusts the other's own certificate.
for name in server client; do
    openssl req -x509 -newkey rsa:2048 -noenc -days 1 -subj "/CN=$name" -addext basicConstraints=CA:FALSE \
        -addext "subjectAltName=DNS:$name.test" -keyout "$scratch/$name.key" -out "$scratch/$name.pem" 2>/dev/null
done
trust=(--tls-ca "$scratch/server.pem")
name=(--tls-server-name server.test)
identity=(--tls-cert "$scratch/client.pem" --tls-key "$scratch/client.key")
solve() {
    "$TILEPATH" solve 13524678. 46758123. "$@"
}

start_server --tls-cert "$scratch/server.pem" --tls-key "$scratch/server.key" --tls-client-ca "$scratch/client.pem"
at=(--server "$server_address")
solve "${at[@]}" "${trust[@]}" "${name[@]}" "${identity[@]}" | expect 22
SSL_CERT_FILE=$scratch/server.pem solve "${at[@]}" "${name[@]}" "${identity[@]}" | expect 22
"$TILEPATH" scramble --count 1000 | "$TILEPATH" batch "${at[@]}" "${trust[@]}" "${name[@]}" "${identity[@]}" |
    grep -c optimal | expect 1000

refused solve "${at[@]}" | expect 'give https://'
SSL_CERT_FILE=$scratch/client.pem refused solve "${at[@]}" "${name[@]}" "${identity[@]}" | expect 'with --tls-ca'
refused solve "${at[@]}" "${trust[@]}" "${identity[@]}" | expect 'with --tls-server-name'
refused solve "${at[@]}" "${trust[@]}" "${name[@]}" | expect 'with --tls-cert and --tls-key'
refused solve "${at[@]}" --tls-ca "$scratch/server.key" | expect 'holds no certificate'
refused solve "${at[@]}" "${trust[@]}" --tls-cert "$scratch/client.pem" --tls-key "$scratch/server.key" |
    expect 'check the --tls flags'

start_server
refused solve --server "$server_address" "${trust[@]}" "${name[@]}" | expect 'give http://'

kill -STOP "$server_pid"
frozen=$(refused solve --server "$server_address" "${trust[@]}" "${name[@]}")
kill -CONT "$server_pid"
[[ $frozen == *suspended* && $frozen != *TLS* ]] || fail "a frozen server is not named as such: $frozen"
echo "client-tls: the right flags connect, and each wrong one is named"
