# Reads lines of "pair NAME KIND BEFORE_NS AFTER_NS", and the JSON of `advise`, which has a member on
# each line. Prints a row for each pair and tuned kernel, and then lines of "FIGURE VALUE".
function value() {
  text = $0
  sub(/^ *"[a-z_]*": "?/, "", text)
  sub(/"?,?$/, "", text)
  return text
}

function median(values, count, i, j, held) {
  for (i = 2; i <= count; i++)
    for (j = i; j > 1 && values[j - 1] > values[j]; j--) {
      held = values[j]
      values[j] = values[j - 1]
      values[j - 1] = held
    }
  return (values[int((count + 1) / 2)] + values[int(count / 2) + 1]) / 2
}

$1 == "pair" {
  names[++pairs] = $2
  kinds[$2] = $3
  achieved[$2] = $4 / $5
}
/^      "name": / { name = value() }
/^      "judged_from": "/ { is_judged[name] = 1 }
/^      "kind": / { kind = value() }
/^      "kernel": / {
  kernel = value()
  at = kernel SUBSEP (++advised[kernel])
  kind_of[at] = kind
}
/^      "speedup": / { speedup[at] = value() + 0 }
/^      "least_speedup": / { least[at] = value() + 0 }
/^      "most_speedup": / { most[at] = value() + 0 }
/^        \{"file": / && !(at in source) { source[at] = $0 }

# Advice that is missing counts as an estimate of 1.
function judge_pair(name, kernel, i, at, found, rank, estimate, error, is_right) {
  kernel = name "_before"
  for (i = advised[kernel]; i >= 1; i--) {
    at = kernel SUBSEP i
    is_right = source[at] ~ "// edit: " name "\"},?$"
    if (kind_of[at] == kinds[name] && (is_right || !rank)) {
      found = at
      rank = is_right ? i : 0
    }
  }
  estimate = found ? speedup[found] : 1
  error = 100 * (estimate - achieved[name]) / achieved[name]
  printf "%-14s %-22s %8.2f %9.2f %+6.0f%%  %s\n", name, kinds[name], achieved[name], estimate, error,
    achieved[name] < 1.05 ? "no gain" : rank ? rank : found ? "other line" : "missing"
  if (achieved[name] < 1.05) {
    gainless++
    gainless_advised += estimate > 1.1
    return
  }
  errors[++gaining] = error < 0 ? -error : error
  hits += rank >= 1 && rank <= 3
  firsts += rank == 1
  within += found && least[found] <= achieved[name] && achieved[name] <= most[found]
  for (i = 1; i <= advised[name "_after"]; i++)
    if (kind_of[name "_after", i] == kinds[name]) {
      repeated++
      break
    }
}

function judge_tuned(name, kernel, i, best, what) {
  kernel = name "_tuned"
  best = 1
  what = "none"
  for (i = 1; i <= advised[kernel]; i++)
    if (speedup[kernel, i] > best) {
      best = speedup[kernel, i]
      what = kind_of[kernel, i]
    }
  printf "%-14s %-22s %8s %9.2f\n", name, what, "", best
  tuned++
  highest = best > highest ? best : highest
}

END {
  printf "%-14s %-22s %8s %9s %7s  %s\n", "", "kind", "achieved", "estimated", "error", "rank"
  for (p = 1; p <= pairs; p++) {
    is_tuned = kinds[names[p]] == "tuned"
    unjudged += !((names[p] (is_tuned ? "_tuned" : "_before")) in is_judged)
    if (is_tuned)
      judge_tuned(names[p])
    else
      judge_pair(names[p])
  }
  print "unjudged", unjudged + 0
  if (tuned)
    printf "tuned %d\nhighest-estimate %.2f\n", tuned, highest
  if (gaining) {
    printf "pairs %d\namong-first-three %.0f\nfirst %.0f\n", gaining, 100 * hits / gaining, 100 * firsts / gaining
    printf "median-error %.1f\nwithin-range %.0f\n", median(errors, gaining), 100 * within / gaining
    printf "advised-again %d\ngainless %d\ngainless-advised %d\n", repeated, gainless, gainless_advised
  }
}
