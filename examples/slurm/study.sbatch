#!/bin/sh
# One shard of a study for each task of a job array. All of them share the folder.
#
#   job=$(sbatch --parsable --array=1-20 --cpus-per-task=8 study.sbatch my-study.toml runs/my-study)
#   sbatch --dependency=afterok:$job --wrap 'marchant study my-study.toml --out runs/my-study'
#
# The second job merges the shards and writes the report. To resume task 7 after it was killed or ran out of time:
#
#   SHARDS=20 sbatch --array=7 --cpus-per-task=8 study.sbatch my-study.toml runs/my-study
#
#SBATCH --job-name=marchant-study
set -eu
exec marchant study "$1" --out "$2" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}"
