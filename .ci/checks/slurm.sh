#!/usr/bin/env bash
# Runs deploy/slurm on real Slurm, with two nodes on this machine. One task is killed midway, one is told that its
# time is up, and Slurm requeues both.
set -euo pipefail
# shellcheck source=tests/common/server.sh
source tests/common/server.sh

if ! command -v slurmctld slurmd sbatch munged | awk 'END { exit NR != 4 }'; then
    (
        # Debian starts a service as it installs it, unless this file says no.
        policy=/usr/sbin/policy-rc.d
        if [[ ! -e $policy ]]; then
            trap 'rm $policy' EXIT
            install /dev/stdin $policy <<<$'#!/bin/sh\nexit 101'
        fi
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
            slurmctld slurmd slurm-client munge >/dev/null
    )
fi

export SLURM_CONF=$scratch/slurm.conf
proof=$scratch/proof
host=$(hostname -s)
read -r port port1 port2 < <(python3 -c '
import socket
print(*(held.getsockname()[1] for held in [socket.create_server(("127.0.0.1", 0)) for _ in range(3)]))')
# The daemons listen only at the address of the host name, which Debian gives to loopback.
cat >"$SLURM_CONF" <<EOF
ClusterName=check
SlurmctldHost=$host
SlurmctldPort=$port
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
# A requeued job waits until its old credential has expired.
AuthInfo=socket=$scratch/munge.socket,cred_expire=10
StateSaveLocation=$scratch/state
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/%n.pid
SlurmdSpoolDir=$scratch/%n
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SchedulerParameters=sched_interval=1,batch_sched_delay=0
JobCompType=jobcomp/filetxt
JobCompLoc=$scratch/ended
NodeName=n1 NodeHostname=$host Port=$port1 CPUs=1
NodeName=n2 NodeHostname=$host Port=$port2 CPUs=1
PartitionName=all Nodes=n1,n2 Default=YES
EOF

is_queue_empty() {
    local queue
    queue=$(squeue --noheader) && [[ -z $queue ]]
}
stop_slurm() {
    (($? == 0)) || tail -n 20 "$scratch"/*.log "$proof"/logs/* || true
    # Jobs are not children of this script, so only Slurm can end them.
    (scancel --user root && wait_until is_queue_empty) || true
    clean_up
}
trap stop_slurm EXIT

mungekey --create --keyfile "$scratch/munge.key"
munged --foreground --force --key-file "$scratch/munge.key" --socket "$scratch/munge.socket" \
    --pid-file "$scratch/munge.pid" --seed-file "$scratch/munge.seed" &>"$scratch/munged.log" &
wait_until test -S "$scratch/munge.socket"
mkdir "$scratch"/{state,n1,n2,bin}
slurmctld -D &>"$scratch/slurmctld.log" &
for node in n1 n2; do
    slurmd -D -N $node &>"$scratch/$node.log" &
done
are_nodes_idle() { [[ $(sinfo --noheader --format '%D %t' 2>/dev/null) == "2 idle" ]]; }
wait_until are_nodes_idle

# The jobs run this in place of tilepath. Under a limit on file size, the kernel kills the first run of part 0 as it
# writes byte 4,097 of its records, however fast the machine is.
cat >"$scratch/bin/tilepath" <<EOF
#!/usr/bin/env bash
case \${SLURM_ARRAY_TASK_ID:-}/\${SLURM_RESTART_COUNT:-0} in
0/0) ulimit -c 0 -f 4 && export TILEPATH_TABLE_DIR=/dev/null ;;
1/0) kill -USR1 \$PPID && exec sleep 60 ;;
# The answer must come from the parts' records alone.
/0) [[ -z \${SLURM_JOB_ID:-} ]] || "$(realpath "$TILEPATH")" prove --dir . --status >status-after-parts ;;
esac
exec "$(realpath "$TILEPATH")" "\$@"
EOF
chmod +x "$scratch/bin/tilepath"

# Number 40 of Korf and Felner's boards, which takes 82 moves. Its plan is given, since on a fast machine
# planning alone might settle it.
cp -r tests/released/proofs/planned "$proof"
board='2 17 4 13 7/12 10 3 0 16/21 24 8 5 18/20 15 19 14 9/22 11 6 1 23' length=82
PATH=$scratch/bin:$PATH deploy/slurm/submit.sh "$proof" 3 "$board" blank-first
wait_until test -e "$proof/answer.txt"
wait_until is_queue_empty

[[ -n $(find "$proof/records" -size 4096c) ]] || fail "no part was killed midway"
expect 'Part 0/3 is done' <"$proof/logs/part-0.log"
expect 'Part 1/3 is done' <"$proof/logs/part-1.log"
expect NodeList=n1 NodeList=n2 <"$scratch/ended"
expect 'proven true' <"$proof/status-after-parts"
[[ $(head -n 1 "$proof/answer.txt") == "$length" ]] || fail "the answer is not $length: $(cat "$proof/answer.txt")"
"$TILEPATH" verify "$board" blank-first --moves "$(tail -n 1 "$proof/answer.txt")" | expect "move_count $length"
echo "slurm: two requeued tasks, and the published length"
