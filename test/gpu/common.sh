# shellcheck shell=bash
# Sourced by each GPU test, whose one argument is a build tree or a GPU pack. With
# WARPTALLY_DEVICE=cpu the test runs on the CPU executor; `device` is gpu or cpu.
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
tree=$(cd "${1:?usage: $0 TREE}" && pwd)
warptally=$tree/bin/warptally
device=${WARPTALLY_DEVICE:-gpu}
export WARPTALLY_DEVICE=$device

if [[ $device != gpu && $device != cpu ]]; then
  echo "WARPTALLY_DEVICE is '$device', but these tests need gpu or cpu" >&2
  exit 2
elif [[ $device == gpu ]] && ! grep -q '^ok *driver' <<<"$("$warptally" doctor)"; then
  echo "skipped: this machine has no GPU"
  exit 77
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

failures=0
# expect WHAT EXPECTED ACTUAL
expect() {
  [[ $2 == "$3" ]] && return
  printf 'FAILED: %s\n  expected: %s\n  got:      %s\n' "$1" "$2" "$3"
  failures=$((failures + 1))
}
# on_gpu_else VALUE OTHER: what to expect where the GPU and the CPU executor differ by design.
on_gpu_else() { if [[ $device == gpu ]]; then echo "$1"; else echo "$2"; fi; }
# needs_gpu WHY: ends a test that the CPU executor cannot run, as skipped.
needs_gpu() { [[ $device == gpu ]] || { echo "skipped: $1"; exit 77; }; }
# lacks_counters PROFILE: whether the GPU's counters were denied or busy.
lacks_counters() { grep -qE '"code":"(no-counters|counters-busy)"' "$1"; }
# needs_counters PROFILE: then ends the test as skipped, with the warning in `errors`.
needs_counters() { ! lacks_counters "$1" || { echo "skipped: $(<errors)"; exit 77; }; }
conclude() { ((failures == 0)); }

# profile MODE PROGRAM ARGUMENTS...: MODE is exact or sampled. Leaves the program's stdout and exit
# status in `output`, its stderr in `errors`, and the report in report.csv and report.txt.
profile() {
  local options=(--quiet -o profile) status=0
  [[ $1 == exact ]] && options+=(--exact)
  timeout -k 5 "$(on_gpu_else 60 600)" "$warptally" run "${options[@]}" -- "$tree/programs/$2" "${@:3}" \
    >output 2>errors || status=$?
  ((status != 124)) || expect "the end of ${*:2}" "in time" "a hang after: $(tail -n 1 output)"
  echo "status $status" >>output
  "$warptally" report --format csv profile >report.csv 2>/dev/null
  "$warptally" report --all profile >report.txt
  [[ $device == gpu ]] || expect "kernels of $2 with a time on the CPU" 0 "$(timed_kernels)"
}

# plain PROGRAM ARGUMENTS...: runs the build without the plugin on the test's device.
plain() {
  local preload=()
  [[ $device == gpu ]] || preload=("LD_LIBRARY_PATH=$tree/lib" LD_PRELOAD=libwarptally-cpu.so)
  env "${preload[@]}" "$tree/programs/$1-plain" "${@:2}"
}

# expect_plain_results PROGRAM ARGUMENTS...: compares `output` with that of the plain build.
expect_plain_results() {
  expect "results of $*" "$(plain "$@" && echo "status 0" || echo "status $?")" "$(<output)"
}

# expect_oracle_counts PROGRAM ARGUMENTS...: compares `profile`, which must be exact, with that of the
# build that probes every site. It must also have a warp for just the branches that diverged.
expect_oracle_counts() {
  local verdict
  "$warptally" run --exact --quiet -o oracle -- "$tree/programs/$1-oracle" "${@:2}" >/dev/null 2>&1 || true
  if verdict=$("$tree/programs/same-counts" profile oracle); then
    echo "$* against its oracle: ${verdict##*$'\n'}"
  else
    expect "counts of $* against its oracle" "no difference" "$verdict"
  fi
  expect "branches of $* that diverged and have no warp, or the reverse" "" \
    "$("$tree/programs/list-warps" profile | grep -E ' branch (none|unfounded)')"
}

# line_of FILE TAG: the line that ends in "// @TAG".
line_of() { grep -n "// @$2\$" "$here/$1" | cut -d: -f1; }

# warps KERNEL LINE: what list-warps says of that line of `profile`, without the two.
warps() { "$tree/programs/list-warps" profile | sed -n "s/^$1 $2 //p" | sort; }

# These read report.csv. counts KERNEL LINE SPACE OP gives requests, lanes, transactions and ideal.
counts() {
  awk -F, -v key="memory $*" '$1 " " $2 " " $4 " " $5 " " $6 == key { print $12, $13, $14, $15 }' report.csv
}
# branch KERNEL LINE gives executions and divergent ones.
branch() { awk -F, -v key="branch $*" '$1 " " $2 " " $4 == key { print $16, $17 }' report.csv; }
# launches KERNEL gives all and counted ones.
launches() { awk -F, -v key="kernel $1" '$1 " " $2 == key { print $8, $9 }' report.csv | sort; }
timed_kernels() { awk -F, '$1 == "kernel" && $7 != "" { count++ } END { print count + 0 }' report.csv; }
# Gives each finding's line and kind, in order of line.
findings() {
  sed -nE 's/^[^ ]+:([0-9]+): (uncoalesced|bank conflict|divergence|atomic contention|leak|out of bounds)\b.*/\1 \2/p' report.txt | sort -n
}
