# shellcheck shell=bash
# Sourced after common.sh by the parts that time kernels.

# kernels_in PROFILE...: a row for each kernel, with its symbol, launches, counted launches and name.
kernels_in() {
  "${warptally:?}" report --format json "$@" 2>/dev/null | awk '
    /^  "/ { is_kernel = /^  "kernels"/ }
    is_kernel && /^      "/ { key = $1; sub(/^[^:]*: "?/, ""); sub(/"?,?$/, ""); field[key] = $0 }
    is_kernel && /^    }/ {
      print field["\"symbol\":"], field["\"launches\":"], field["\"counted_launches\":"], field["\"name\":"]
    }'
}

# time_kernels plain|sampled|exact WAY LAUNCHES [ROUND]: runs benchmarks/kernels.cu, and sets `timed`
# to the file with its output. A profile lies beside it. The parts of one run share these files.
time_kernels() {
  local options=(--device gpu --quiet) name launches counted
  timed=${BENCHMARK_RESULTS:-${scratch:?}}/$1-$2-$3-${4:-1}
  [[ ! -f $timed ]] || return 0
  if [[ $1 == plain ]]; then
    "${programs:?}/kernels-plain" "$2" "$3" >"$timed.part"
  else
    [[ $1 == sampled ]] || options+=(--exact)
    "$warptally" run "${options[@]}" -o "$timed.profile" -- "$programs/kernels" "$2" "$3" >"$timed.part"
    kernels_in "$timed.profile" >"$timed.kernels"
    while read -r name _; do
      read -r launches counted < <(awk -v name="$name" '$4 == name { print $2, $3 }' "$timed.kernels") || true
      if ((launches < $3 || counted == 0)) || [[ $1 == exact && $counted != "$launches" ]]; then
        fail "$name: ${counted:-0} of ${launches:-0} launches were counted ($1)"
      fi
    done <"$timed.part"
  fi
  mv "$timed.part" "$timed"
}

# expect_same_outputs PLAIN COUNTED: takes two files of time_kernels.
expect_same_outputs() {
  local differing
  differing=$(diff <(cut -d' ' -f1,2 "$1") <(cut -d' ' -f1,2 "$2") | awk '/^[<>]/ { print $2 }' | sort -u) || true
  [[ -z $differing ]] || fail "the output is not the plain build's in ${differing//$'\n'/, }"
}

# A table's rows are "ROUND PLAIN COUNTED KERNEL", where the last may hold spaces.
kernels_of_table() { cut -d' ' -f4- "$1" | awk '!seen[$0]++'; }

# figure TABLE KERNEL EXPRESSION [DECIMALS]: the spread over the rounds of an expression in p and c.
figure() {
  kernel=$2 awk '{ p = $2; c = $3; sub(/^[^ ]+ [^ ]+ [^ ]+ /, "") }
    $0 == ENVIRON["kernel"] { printf "%f\n", '"$3"' }' "$1" | spread "${4:-2}"
}
median() { figure "$@" | cut -d' ' -f1; }

# geometric_mean TABLE [DECIMALS]: that of the kernels' ratios, with its spread over the rounds.
geometric_mean() {
  awk '{ logs[$1] += log($3 / $2); count[$1]++ }
    END { for (round in logs) printf "%f\n", exp(logs[round] / count[round]) }' "$1" | spread "${2:-2}"
}

# judge_kernel_times TABLE: of plain against --exact, in microseconds.
judge_kernel_times() {
  local kernel ratio
  printf '%10s %10s  %-24s %s\n' "plain us" "exact us" ratio kernel
  : >"$scratch/ratios"
  while read -r kernel; do
    ratio=$(figure "$1" "$kernel" 'c / p')
    printf '%10s %10s  %-24s %s\n' "$(median "$1" "$kernel" p 1)" "$(median "$1" "$kernel" c 1)" "$ratio" "$kernel"
    echo "$ratio, $kernel" >>"$scratch/ratios"
  done < <(kernels_of_table "$1")
  judge "the geometric mean of $(wc -l <"$scratch/ratios") ratios" "$(geometric_mean "$1")" at-most 1.5
  judge "the highest ratio" "$(sort -g "$scratch/ratios" | tail -n 1)" at-most 3
}
