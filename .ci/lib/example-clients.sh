# shellcheck shell=bash
# Copies the example clients to a scratch folder, starts a server, and goes there.

# shellcheck source=tests/common/server.sh
source tests/common/server.sh

TILEPATH=$(realpath "$TILEPATH")
manual=$PWD/docs/clients.md
git ls-files -z examples proto rustfmt.toml | xargs -0 cp --parents --target-directory "$scratch"
start_server --threads 2
cd "$scratch" || exit

# block HEADING: the first fenced block under a heading of the manual.
block() {
    awk -v heading="$1" '$0 == heading { found = 1 } found && /^```/ { if (inside++) exit; next } inside' "$manual"
}

# follow_manual LANGUAGE: runs the manual's commands against our server.
follow_manual() {
    bash -ec "$(block "## $1" | sed "s/localhost:50051/$server_address/")"
}

# expect_output LANGUAGE: a client's output must be the manual's, with a refusal that names its field.
expect_output() {
    sed 's/^refused: start.*/refused: …/' | diff <(block '# Clients') -
    echo "ok: the $1 client"
}
