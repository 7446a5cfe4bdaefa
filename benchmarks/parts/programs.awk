# Pairs the launches of a program's two builds, kernel by kernel and in order. Each round has three
# files: the kernels of the report, and the timer's lines for each build. Prints lines of three kinds:
#
#   row ROUND PLAIN EXACT KERNEL    the mean microseconds of the launches that take part
#   note TEXT
#   failure TEXT

# In relocatable code, a static kernel's symbol ends in a hash of its build.
function lasting(symbol) {
  sub(/__intern__[0-9a-f]+$/, "", symbol)
  return symbol
}

part == "report" {
  symbol = lasting($1)
  if ($2 != $3)
    is_uncounted[symbol] = 1
  sub(/^[^ ]+ [^ ]+ [^ ]+ /, "")
  name[symbol] = $0
}
part == "plain" || part == "exact" {
  symbol = lasting($5)
  if (!(symbol in is_listed))
    symbols[is_listed[symbol] = ++symbol_count] = symbol
  us[part, round, symbol, ++launches[part, round, symbol]] = $2 / 1000
  registers[part, symbol] = $3
  if (part == "exact" && $4 != "twin")
    is_uncounted[symbol] = 1
}

function is_long(symbol, launch,   round) {
  for (round = 1; round <= rounds; round++)
    if (us["plain", round, symbol, launch] <= shortest_us)
      return 0
  return 1
}

function is_repeatable(symbol,   round, count) {
  count = launches["plain", 1, symbol]
  for (round = 1; round <= rounds; round++)
    if (launches["plain", round, symbol] != count || launches["exact", round, symbol] != count)
      return 0
  return 1
}

# Templates' arguments can fill a page. A number tells apart the names that are then alike.
function label_of(symbol,   label) {
  label = name[symbol]
  if (length(label) > 60) {
    sub(/<.*/, "<...>", label)
    sub(/.*::/, "", label)
  }
  return ENVIRON["program"] ": " label (uses[label]++ ? " #" uses[label] : "")
}

function print_kernel(symbol,   launch, round, count, plain, exact, label) {
  for (launch = 1; launch <= launches["plain", 1, symbol]; launch++) {
    if (!is_long(symbol, launch))
      continue
    count++
    for (round = 1; round <= rounds; round++) {
      plain[round] += us["plain", round, symbol, launch]
      exact[round] += us["exact", round, symbol, launch]
    }
  }
  if (!count)
    return
  if (!(symbol in name)) {
    foreign++
    return
  }
  label = label_of(symbol)
  own++
  if (!is_repeatable(symbol))
    print "failure", label " is not launched equally often in every run"
  else if (symbol in is_uncounted)
    print "failure", label " was not counted in every launch"
  else
    for (round = 1; round <= rounds; round++)
      printf "row %d %f %f %s (launches %d, registers %d to %d)\n", round, plain[round] / count,
        exact[round] / count, label, count, registers["plain", symbol], registers["exact", symbol]
}

END {
  for (i = 1; i <= symbol_count; i++)
    print_kernel(symbols[i])
  if (foreign)
    print "note", ENVIRON["program"] ": " foreign " long kernels are left out, which the plugin did not build"
  if (!own)
    print "failure", ENVIRON["program"] " has no kernel over " shortest_us " us that the plugin built"
}
