#!/usr/bin/env bash
# Merges the shards. The job succeeds only if all of them finished and found nothing.
# Usage: sbatch slurm-report.sh FOLDER
#SBATCH --job-name=padcheck-report
#SBATCH --time=10
exec padcheck report --junit="$1/report.xml" -- "$1"
