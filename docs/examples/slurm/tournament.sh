#!/usr/bin/env bash
# Plays a tournament on a Slurm cluster: an array job with a task for each shard, and then a job that
# merges their results into results/report.txt and results/report.json.
#
# usage: tournament.sh SHARDS GAME [options of 'tactus tournament']
#
# Run it yourself, not with sbatch, in a folder that every node can reach. Run it again with the same
# words to finish whatever is left. These variables change what it does:
#
#   TACTUS    the program, as the nodes see it (default: tactus)
#   RESULTS   the folder for results, logs and reports (default: results)
#   CPUS      the processors of each shard, which plays that many matches at once (default: 1)
#
# Add your site's options to the lines below, or set sbatch's own, such as SBATCH_PARTITION.
#
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

export TACTUS=${TACTUS:-tactus} RESULTS=${RESULTS:-results}

submit() {
    if (($# < 2)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
        echo "usage: $0 SHARDS GAME [options of 'tactus tournament']" >&2
        exit 2
    fi
    local shards merge
    mkdir -p "$RESULTS"
    # With --parsable, sbatch prints the job's id, and on some sites a semicolon and a cluster's name.
    shards=$(sbatch --parsable --job-name=tournament --array="1-$1" --cpus-per-task="${CPUS:-1}" \
        --output="$RESULTS/shard-%a.log" "$0" play "$@")
    # The merge runs even if a shard fails, so that its log says what is lacking.
    merge=$(sbatch --parsable --job-name=tournament-merge --dependency="afterany:${shards%;*}" \
        --output="$RESULTS/merge.log" "$0" merge)
    echo "Job ${shards%;*} plays the shards, and job ${merge%;*} merges them."
}

# A task that is queued again goes on from the matches in its results file. The number of shards is
# passed on, because Slurm's own count is wrong when only some tasks of an array are run.
play() {
    exec "$TACTUS" tournament --shard "$SLURM_ARRAY_TASK_ID/$1" --results "$RESULTS" \
        --jobs "${SLURM_CPUS_PER_TASK:-1}" "${@:2}"
}

merge() {
    local status=0
    "$TACTUS" merge "$RESULTS" >"$RESULTS/report.txt" || status=$?
    "$TACTUS" merge "$RESULTS" --json >"$RESULTS/report.json" 2>/dev/null || status=$?
    exit "$status"
}

case ${1:-} in
play | merge) "$@" ;;
*) submit "$@" ;;
esac
