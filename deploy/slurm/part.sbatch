#!/usr/bin/env bash
# One task of the array that submit.sh queues, in the proof's folder. A requeued task goes on from its records.
#SBATCH --job-name=tilepath-part
#SBATCH --output=logs/part-%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
#SBATCH --signal=B:USR1@60

requeue() { scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"; }

# The task's time is nearly up. Requeueing sends SIGTERM, at which tilepath saves its work.
trap 'requeue; wait; exit' USR1

tilepath prove --dir . --part "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --threads "${SLURM_CPUS_PER_TASK:-1}" &
wait $!
status=$?

# Slurm requeues a task whose node fails, but not one whose process is killed. SIGTERM (143) is a cancellation.
if ((status > 128 && status != 143 && ${SLURM_RESTART_COUNT:-0} < 10)); then
    requeue
fi
exit $status
