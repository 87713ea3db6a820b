#!/bin/sh
# One shard of a recipe's training data for each task of a job array. All of them share the cache.
#
#   job=$(sbatch --parsable --array=1-20 --cpus-per-task=8 gather.sbatch my-recipe.toml runs/data)
#   sbatch --dependency=afterok:$job --wrap 'marchant gather my-recipe.toml --cache runs/data'
#
# The second job merges the shards into the file that one run would have made. To resume task 7:
#
#   SHARDS=20 sbatch --array=7 --cpus-per-task=8 gather.sbatch my-recipe.toml runs/data
#
#SBATCH --job-name=marchant-gather
set -eu
exec marchant gather "$1" --cache "$2" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}"
