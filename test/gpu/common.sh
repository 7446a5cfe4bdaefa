# shellcheck shell=bash
# Sourced by each GPU test, whose one argument is a build tree or a GPU pack.
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
tree=$(cd "${1:?usage: $0 TREE}" && pwd)
warptally=$tree/bin/warptally

if ! grep -q '^ok *driver' <<<"$("$warptally" doctor)"; then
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
conclude() { ((failures == 0)); }

# profile MODE PROGRAM ARGUMENTS...: MODE is exact or sampled. Leaves the program's stdout and exit
# status in `output`, its stderr in `errors`, and the report in report.csv and report.txt.
profile() {
  local options=(--quiet -o profile) status=0
  [[ $1 == exact ]] && options+=(--exact)
  "$warptally" run "${options[@]}" -- "$tree/programs/$2" "${@:3}" >output 2>errors || status=$?
  echo "status $status" >>output
  "$warptally" report --format csv profile >report.csv 2>/dev/null
  "$warptally" report --all profile >report.txt
}

# expect_plain_results PROGRAM ARGUMENTS...: compares `output` with that of the plain build.
expect_plain_results() {
  expect "results of $*" "$("$tree/programs/$1-plain" "${@:2}" && echo "status 0" || echo "status $?")" \
    "$(<output)"
}

# line_of FILE TAG: the line that ends in "// @TAG".
line_of() { grep -n "// @$2\$" "$here/$1" | cut -d: -f1; }

# These read report.csv. counts KERNEL LINE SPACE OP gives requests, lanes, transactions and ideal.
counts() {
  awk -F, -v key="memory $*" '$1 " " $2 " " $4 " " $5 " " $6 == key { print $12, $13, $14, $15 }' report.csv
}
# branch KERNEL LINE gives executions and divergent ones.
branch() { awk -F, -v key="branch $*" '$1 " " $2 " " $4 == key { print $16, $17 }' report.csv; }
# launches KERNEL gives all and counted ones.
launches() { awk -F, -v key="kernel $1" '$1 " " $2 == key { print $8, $9 }' report.csv | sort; }
# Gives each finding's line and kind, in order of line.
findings() {
  sed -nE 's/^[^ ]+:([0-9]+): (uncoalesced|bank conflict|divergence|leak)\b.*/\1 \2/p' report.txt | sort -n
}
