#!/usr/bin/env bash
# Submits a campaign as a Slurm array, and a job that reports on it once every task has ended.
# Usage: slurm-submit.sh FOLDER SHARDS [FUZZ_OPTION]...
#
#   SBATCH_PARTITION=gpu SBATCH_GRES=gpu:1 slurm-submit.sh night-1 16 --backend=cuda --cases=100000000
#
# Every node must see padcheck on PATH, this directory and FOLDER, which gets report.txt and
# report.xml.
set -euo pipefail

if (($# < 2)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 FOLDER SHARDS [FUZZ_OPTION]..." >&2
  exit 2
fi
here=$(dirname "$(readlink -f "$0")") folder=$1 shards=$2

# The folder must be new: an earlier campaign's record could stand in for a shard that never ran.
mkdir -- "$folder"
logs=${folder//%/%%}

array=$(sbatch --parsable --array="0-$((shards - 1))" --output="$logs/shard-%a.log" \
  "$here/slurm-shard.sh" "$@")
array=${array%%;*}

# afterany, because a shard that finds a bug fails, and one that is cancelled must be named.
report=$(sbatch --parsable --dependency="afterany:$array" --output="$logs/report.txt" \
  "$here/slurm-report.sh" "$folder")

echo "The shards are job $array, and the report is job ${report%%;*}."
