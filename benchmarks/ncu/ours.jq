# Turns a JSON report, with its profile's records in $records, into the rows that compare.awk reads:
#
#   kernel   SYMBOL  NAME  LAUNCHES  SECTORS  WAVEFRONTS
#   finding  SYMBOL  SPACE  FILE:LINE  INNERMOST-FILE:LINE...
#
# Machine code knows only the innermost line of inlined calls, so a finding lists those of its sites.

def place($file; $line): "\($file | sub(".*/"; "")):\($line)";

def transactions($space): [.lines[].memory[]? | select(.space == $space).transactions] | add // 0;

def innermost($symbol; $space; $place):
  [($records[] | select(.type == "kernel" and .symbol == $symbol).id) as $id
   | $records[] | select(.type == "code" and .kernel == $id).code
   | .files as $files
   | .sites[] | select(.space == $space)
   | [.chain[] | place($files[.[0]].name; .[1])] | select(index($place))[0]]
  | unique;

(.kernels[] | ["kernel", .symbol, .name, .launches, transactions("global"), transactions("shared")]),
(.kernels as $kernels
 | .findings[]
 | . as $finding
 | ({"uncoalesced": "global", "bank-conflict": "shared"}[.kind] // empty) as $space
 | place(.file; .line) as $place
 | ($kernels[] | select(.name == $finding.kernel).symbol) as $symbol
 | ["finding", $symbol, $space, $place] + innermost($symbol; $space; $place))
| @tsv
