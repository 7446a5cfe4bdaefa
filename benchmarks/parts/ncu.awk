# Prints the largest difference, in percent, between a launch's transactions in our CSV report and in
# Nsight Compute's, and where it is. `global` and `shared` name the two metrics.

part == "kernels" { kernels[$1] }
part == "ours" && split($0, cell, ",") && cell[1] == "memory" { ours[cell[2], cell[5]] += cell[14] / launches }
part == "ncu" { gsub(/^"|"$/, ""); cells = split($0, cell, /","/) }
part == "ncu" && cell[1] == "ID" { for (i = 1; i <= cells; i++) column[cell[i]] = i }
part == "ncu" && cell[1] ~ /^[0-9]+$/ {
  kernel = cell[column["Kernel Name"]]
  value = cell[column["Metric Value"]]
  sub(/\(.*/, "", kernel)
  gsub(/,/, "", value)
  theirs[kernel, cell[column["Metric Name"]]] += value / ncu_launches
}

function compare(kernel, space, metric,   mine, other, off) {
  mine = ours[kernel, space]
  other = theirs[kernel, metric]
  off = other ? 100 * (mine > other ? mine - other : other - mine) / other : mine ? 100 : 0
  if (off > most) {
    most = off
    where = sprintf(" (%s, %s: %.0f against %.0f)", kernel, space, mine, other)
  }
}

END {
  for (kernel in kernels) {
    compare(kernel, "global", global)
    compare(kernel, "shared", shared)
  }
  printf "%.3f%s\n", most, where
}
