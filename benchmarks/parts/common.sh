# shellcheck shell=bash
# Sourced by each part of benchmarks/run. A part's first argument is a build tree or a GPU pack. It
# prints its figures, passes each target through `judge`, and ends with `conclude`. Its status is 0
# if all targets hold, 1 if one is missed or a check fails, and 77 if something went unmeasured.
set -euo pipefail
export LC_ALL=C

# shellcheck disable=SC2034 # The parts use these.
{
  parts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
  tree=$(cd "${1:?usage: $0 TREE}" && pwd)
  warptally=$tree/bin/warptally
  programs=$tree/programs
  rounds=${ROUNDS:-2}
}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

failures=0 gaps=0
fail() {
  echo "FAILED: $1"
  failures=$((failures + 1))
}
unmeasured() {
  echo "NOT MEASURED: $1"
  gaps=$((gaps + 1))
}
conclude() { exit $((failures ? 1 : gaps ? 77 : 0)); }

has_gpu() { grep -q '^ok *driver' <<<"$("$warptally" doctor)"; }
needs_gpu() {
  has_gpu && return
  unmeasured "this machine has no usable GPU"
  conclude
}

# expect_counts_and_times PROFILE: a sampled run that counted or timed nothing would be quick too.
expect_counts_and_times() {
  "$warptally" report --format csv "$1" 2>/dev/null |
    awk -F, '$1 == "kernel" { kernels++; whole += $7 > 0 && $9 > 0 } END { exit !kernels || whole < kernels }' ||
    fail "a sampled run left a kernel without counts or without a time"
}

# for_each_line LIST COMMAND: gives COMMAND the words of each line, but for comments, and sets `line_number`.
for_each_line() {
  local line words line_number=0
  while read -r line <&3; do
    line_number=$((line_number + 1))
    [[ -z $line || $line == \#* ]] && continue
    xargs printf '%s\0' <<<"$line" >"$scratch/words" || { fail "$1:$line_number: cannot read $line" && continue; }
    mapfile -d '' words <"$scratch/words"
    "$2" "${words[@]}" 3<&-
  done 3< <(sed $'1s/^\xef\xbb\xbf//; s/\r$//' "$1" | tr '\r' '\n' && echo)
}

# spread [DECIMALS]: turns numbers, one on each line, into "MEDIAN (LEAST to MOST)".
spread() {
  sort -g | awk -v f="%.${1:-2}f" '{ v[NR] = $1 }
    END { if (NR) printf f " (" f " to " f ")\n", (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2, v[1], v[NR] }'
}

# judge WHAT FIGURE at-most|at-least TARGET: FIGURE starts with a number, as `spread` gives it.
judge() {
  local value=${2%% *} wanted="${3/-/ } $4"
  if [[ ! $value =~ ^-?[0-9]+(\.[0-9]+)?$ ]]; then
    fail "$1 has no figure"
  elif awk -v v="$value" -v way="$3" -v t="$4" 'BEGIN { exit !(way == "at-most" ? v <= t : v >= t) }'; then
    echo "met: $1: $2; the target is $wanted"
  else
    echo "MISSED: $1: $2; the target is $wanted"
    failures=$((failures + 1))
  fi
}
