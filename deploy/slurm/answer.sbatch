#!/usr/bin/env bash
# The job that submit.sh queues after the parts, in the proof's folder. answer.txt appears only with a whole proof.
#SBATCH --job-name=tilepath-answer
#SBATCH --output=logs/answer.log
#SBATCH --open-mode=append
#SBATCH --requeue
set -euo pipefail

answer=$(tilepath prove --dir . --moves --threads "${SLURM_CPUS_PER_TASK:-1}")
echo "$answer" | tee "answer.$SLURM_JOB_ID"
mv "answer.$SLURM_JOB_ID" answer.txt
