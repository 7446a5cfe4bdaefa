# shellcheck shell=bash
# Sourced by the tests of `warptally queue`, in place of common.sh. Their jobs run programs/sharer.cu.
# shellcheck source=test/gpu/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
ln -s "$tree/programs/sharer" sharer
export WITNESS=$scratch/witness

# queue MIB [OPTIONS]: runs the jobs in `list` within that budget. Leaves the summary in `summary`, the messages in
# `errors`, the logs in `logs`, and sets `status`. A deadlock gives 124.
queue() {
  rm -f witness witness.totals ./*.flag
  status=0
  timeout -k 10 120 "$warptally" queue --memory "$1M" --format json "${@:2}" list >summary 2>errors || status=$?
  ln -sfn "$(dirname "$(field log 1)")" logs
}

# field NAME [JOB]: that field of one job, or of each.
field() {
  awk -v name="\"$1\":" -v wanted="${2:-}" '$1 == "\"job\":" { job = $2 + 0 }
    job && $1 == name && (wanted == "" || job == wanted) { gsub(/[",]/, "", $2); print $2 }' summary | paste -sd ' '
}

# The most MiB that the jobs held together, by their own account.
most_held() { sort -n witness.totals | tail -n 1; }
