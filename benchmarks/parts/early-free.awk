# Reads the figures of programs with and without early frees:
#
#   program NAME
#   plain|early ROUND SECONDS
#   before|after FIELD VALUE      a field of the report's `memory`, once for each profiled round
#
# With part=row it prints a row of the table. With part=verdicts it prints lines that start with
# `note`, `missed`, `unmeasured`, or `proved` and a percentage.

$1 == "program" { name[++programs] = substr($0, length("program ") + 1) }
$1 == "plain" || $1 == "early" { seconds[programs, $1, $2] = $3 + 0 }
$1 == "before" || $1 == "after" { memory[programs, $1, $2, ++readings[programs, $1, $2]] = $3 + 0 }

function sort(values, count,   i, j, value) {
  for (i = 2; i <= count; i++) {
    value = values[i]
    for (j = i; j > 1 && values[j - 1] > value; j--)
      values[j] = values[j - 1]
    values[j] = value
  }
}

function median(values, count) {
  sort(values, count)
  return (values[int((count + 1) / 2)] + values[int(count / 2) + 1]) / 2
}

# How many of the least sums of signed ranks have a chance of at most 5% together. None has, below 5 rounds.
function unlikely_sums(count,   chance, rank, sum, total) {
  chance[0] = 1
  for (rank = 1; rank <= count; rank++)
    for (sum = rank * (rank + 1) / 2; sum >= 0; sum--)
      chance[sum] = (chance[sum] + (sum >= rank ? chance[sum - rank] : 0)) / 2
  for (sum = 0; (total += chance[sum]) <= 0.05; sum++)
    continue
  return sum
}

# The Hodges-Lehmann estimate from each round's logarithm of a ratio, as text. It sets `verdict` by Wilcoxon's bounds.
function estimate(logs,   means, count, i, j, text, rank, low, high) {
  for (i = 1; i <= rounds; i++)
    for (j = i; j <= rounds; j++)
      means[++count] = (logs[i] + logs[j]) / 2
  text = sprintf("%.3f", exp(median(means, count)))
  verdict = "unresolved"
  rank = unlikely_sums(rounds)
  if (!rank)
    return text " (no bounds)"
  low = exp(means[rank])
  high = exp(means[count + 1 - rank])
  verdict = high <= slowest ? "met" : low > slowest ? "missed" : verdict
  return sprintf("%s (%.3f to %.3f)", text, low, high)
}

function ratio_of(program,   round, logs) {
  for (round = 1; round <= rounds; round++) {
    logs[round] = log(seconds[program, "early", round] / seconds[program, "plain", round])
    mean_logs[round] += logs[round] / programs
  }
  return estimate(logs)
}

# The median of a field, or "" unless every round has it.
function figure(program, when, field,   round, values) {
  if (readings[program, when, field] != profiled_rounds)
    return ""
  for (round = 1; round <= profiled_rounds; round++)
    values[round] = memory[program, when, field, round]
  return median(values, profiled_rounds)
}

function mebibytes(bytes) {
  if (bytes == "") {
    has_gap = 1
    return "not measured"
  }
  bytes /= 1048576
  return sprintf(bytes >= 100 ? "%.0f" : bytes >= 0.0001 || !bytes ? "%.3g" : "%.6f", bytes)
}

function cell(program, when, field) {
  return " | " (device == "cpu" && field == "byte_seconds" ? "not measured" : mebibytes(figure(program, when, field)))
}

# It sets `late`, `proved` and `has_gap`.
function memory_cells(program,   cells) {
  has_gap = 0
  late = figure(program, "before", "late_bytes")
  proved = figure(program, "before", "late_bytes_proved")
  cells = cell(program, "before", "peak_bytes") cell(program, "after", "peak_bytes") \
    cell(program, "before", "byte_seconds") cell(program, "after", "byte_seconds") \
    cell(program, "after", "released_early_bytes") cell(program, "before", "late_bytes")
  if (late == "" || proved == "")
    return cells " | " mebibytes("")
  return cells " | " (late ? sprintf("%.0f%%", 100 * proved / late) : "none is late")
}

function print_row(   round, plain, times) {
  times = "not measured | not measured"
  if (device == "gpu") {
    for (round = 1; round <= rounds; round++)
      plain[round] = seconds[1, "plain", round]
    times = sprintf("%.2f | %s", median(plain, rounds), ratio_of(1))
  }
  print "| " name[1] " | unchanged | " times memory_cells(1) " |"
}

function judge_times(   program, ratio, count, unresolved) {
  for (program = 1; program <= programs; program++) {
    ratio = ratio_of(program)
    count[verdict]++
    if (verdict == "missed")
      print "missed", "the time of " name[program] " over plain: " ratio "; the target is at most " slowest
    if (verdict == "unresolved")
      unresolved = unresolved (unresolved ? ", " : "") name[program]
  }
  if (count["met"])
    printf "note met: the time over plain of %d of %d programs; the target is at most %s\n", count["met"], programs,
      slowest
  if (unresolved)
    print "unmeasured", "it takes more rounds to tell if the time over plain is at most " slowest " for " unresolved
  print "note", "The geometric mean of the times over plain: " estimate(mean_logs)
}

function judge_memory(   program, gaps, all_late, all_proved, shares, count) {
  for (program = 1; program <= programs; program++) {
    memory_cells(program)
    if (has_gap) {
      print "unmeasured", "the report on " name[program] " is incomplete, or lacks figures of memory"
      gaps++
    } else if (late) {
      all_late += late
      all_proved += proved
      shares += proved / late
      count++
    }
  }
  if (gaps || !count)
    print "unmeasured", "the share that was proved, since " (gaps ? "figures are missing" : "nothing is freed late")
  else
    printf "proved %.1f of %s MiB, and %.1f as the mean of %d programs\n", int(1000 * all_proved / all_late) / 10,
      mebibytes(all_late), 100 * shares / count, count
}

END {
  if (part == "row") {
    print_row()
  } else if (programs) {
    if (device == "gpu")
      judge_times()
    else
      print "unmeasured", "times, since this machine has no usable GPU"
    judge_memory()
  }
}
