# shellcheck shell=bash
# Sourced after common.sh.

# expect_recorded_totals PROGRAM: compares each kernel's transactions with truth/PROGRAM.tsv, and the
# output with truth/PROGRAM.txt.
expect_recorded_totals() {
  local truth=${here:?}/truth/$1
  profile exact "$1"
  expect "results" "$(<"$truth.txt")"$'\nstatus 0' "$(<output)"
  expect "unmeasured sites" "" "$(grep ^unmeasured report.csv)"
  awk -F, -v OFS='\t' '
    $1 == "memory" { kernels[$2]; sum[$2, $5] += $14 }
    END { for (k in kernels) print k, sum[k, "global"] + 0, sum[k, "shared"] + 0, sum[k, "local"] + 0 }' \
    report.csv | sort >counted
  tail -n +2 "$truth.tsv" | sort >recorded
  echo "$1: $(comm -12 recorded counted | wc -l) of $(wc -l <recorded) kernels match"
  expect "kernels that differ" "" "$(diff recorded counted)"
}
