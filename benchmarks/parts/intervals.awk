# Takes the CSV report of an exact run, and then those of sampled runs. For each kernel that was
# launched more than once, prints the fewest runs in which any one of its counts was covered, and then
# its row of the table. A count that a run lacks, or gives no interval for, is not covered.
BEGIN {
  FS = ","
  split("requests lanes transactions ideal_transactions collisions executions divergent", names, " ")
}
{ gsub(/"[^"]*"/, "quoted") }
FNR == 1 {
  for (i = 1; i <= NF; i++) at[$i] = i
  runs = files++
  next
}
$1 == "kernel" && !runs && $at["launches"] > 1 {
  kernels[++kernel_count] = $2
  if ($at["counted_launches"] != $at["launches"]) is_inexact[$2] = 1
}
$1 == "kernel" && runs {
  counted[$2] += $at["counted_launches"]
  margin[$2] += $at["relative_margin"]
}
$1 == "memory" || $1 == "branch" || $1 == "predicated" {
  for (i in names) {
    name = names[i]
    key = $2 SUBSEP $1 SUBSEP $3 SUBSEP $4 SUBSEP $5 SUBSEP $6 SUBSEP name
    if ($at[name] == "") continue
    if (!runs) {
      exact[key] = $at[name] + 0
      owner[key] = $2
    } else if (key in exact && $at[name "_high"] != "") {
      covered[key] += $at[name "_low"] + 0 <= exact[key] && exact[key] <= $at[name "_high"] + 0
      if (exact[key]) {
        squares[$2] += ($at[name] / exact[key] - 1) ^ 2
        compared[$2]++
      }
    }
  }
}
END {
  for (key in exact) {
    kernel = owner[key]
    if (!counts[kernel]++ || covered[key] + 0 < fewest[kernel]) fewest[kernel] = covered[key] + 0
  }
  for (i = 1; i <= kernel_count; i++) {
    kernel = kernels[i]
    least = kernel in is_inexact ? 0 : fewest[kernel]
    printf "%d %7d %8s %8.1f %6.0f%% %6.1f%%  %s\n", least, counts[kernel], least "/" runs,
      counted[kernel] / runs, 100 * margin[kernel] / runs,
      compared[kernel] ? 100 * sqrt(squares[kernel] / compared[kernel]) : 0, kernel
  }
}
