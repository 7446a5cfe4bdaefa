# From `cuobjdump -sass`: a line for each global or shared load and store, as "symbol space op size".
/Function :/ { symbol = $NF }
match($0, / (LD|ST)[GS][. ][^ ]*/) {
  name = substr($0, RSTART + 1, RLENGTH - 1)
  print symbol, name ~ /^..G/ ? "global" : "shared", name ~ /^LD/ ? "load" : "store",
    name ~ /\.128/ ? 16 : name ~ /\.64/ ? 8 : 4
}
