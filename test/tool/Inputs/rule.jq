# Gives a line for each before version that gets advice of $kind, and one that starts with FAILED for
# advice at a line that is not marked, and for each pair of $silent whose after version gets any or was not judged.
[.findings[] | select(.kind == $kind)] as $own
| ($own | sort_by(.kernel)[] | select(.kernel | endswith("_before")) | (.kernel | rtrimstr("_before")) as $pair
   | if .lines[0].text | endswith("// edit: " + $pair)
     then "\($pair): \(.message). \(.evidence). \(.advice)\(if .changes_results then "; changes results" else "" end)"
     else "FAILED: \($pair) is reported at line \(.line)" end),
  (($silent | split(" ")[] + "_after") as $after
   | select(any($own[]; .kernel == $after) or all(.kernels[]; .name != $after or .judged_from != "samples"))
   | "FAILED: \($after) is not silent")
