#!/usr/bin/env bash
# One task of the array that slurm-submit.sh submits. When Slurm runs it again, after a requeue,
# preemption or the loss of a node, padcheck resumes from the shard's folder.
# Usage: sbatch --array=... slurm-shard.sh FOLDER SHARDS [FUZZ_OPTION]...
#SBATCH --job-name=padcheck-fuzz
#SBATCH --cpus-per-task=1
#SBATCH --time=1:00:00
#SBATCH --signal=B:USR1@90
#SBATCH --requeue
#SBATCH --open-mode=append
set -uo pipefail

folder=$1 shards=$2 shard=$SLURM_ARRAY_TASK_ID

# Shortly before the time limit, go back into the queue.
trap 'scontrol requeue "${SLURM_ARRAY_JOB_ID}_$shard"' USR1
# Slurm sends TERM to padcheck too. Stay until it has saved its state.
trap : TERM

padcheck fuzz --shard="$shard/$shards" --out="$folder/shard-$shard" \
  --jobs="$SLURM_CPUS_PER_TASK" "${@:3}" &
fuzzer=$!

# A trap ends a wait early.
while kill -0 $fuzzer 2>/dev/null; do wait $fuzzer; done
wait $fuzzer
