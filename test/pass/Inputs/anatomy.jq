# Turns a kernel's table into a line for each loop, and one for each step that is not plain. Lines
# count from the kernel's first, and amounts are summed over blocks.
.code as $code | $code.anatomy as $anatomy
| def place: "+\(.line[1] - $anatomy.line[1])";
  def title: if .kind == "memory" then $code.sites[.sites[0]].op else .kind // "plain" end;
  def step: $anatomy.steps[.] | title + place;
  def sum: [.[range(1; length; 2)]] | add;
  def amount($name): .[$name] // empty | "\($name)=\(sum)";
  def field($name): .[$name] // empty | "\($name)=\(.)";
  def traits: "[\(.traits // [] | join(" "))]";
  "kernel \(.symbol)",
  ($anatomy.loops[]? | select(.line) |
    ["loop" + place, traits, field("copies", "stride", "parent")] | join(" ")),
  ($anatomy.steps[]? | select(.kind and .line) |
    [title + place, .name // empty, traits, amount("count", "repeats"), field("array_bytes"),
     (.caller // empty | "caller=" + step), (.held_by // empty | "held_by=" + step),
     amount("rounds", "least_rounds"),
     (.waits_for // empty | "waits_for=" + (map(step) | unique | join(",")))] | join(" "))
