# Writes a PTX file into `folder` for each row of instructions.tsv. Where a row gives no operands, the
# file has a kernel for each number of them.
function register_type(type) {
  return type == "pred" ? "pred" : type ~ /64$/ ? "b64" : "b32"
}

function write_kernel(name, instruction) {
  printf ".entry %s(.param .u64 p) {\n.reg .%s d; .reg .%s a, b, c; .reg .pred e; .reg .b64 at;\n",
    name, output, input > file
  printf "ld.param.u64 at, [p];\n%s;\n}\n", instruction > file
}

BEGIN { FS = "\t" }

NR > 1 && $1 !~ /^libdevice/ {
  count = split($1, words, /[. ]/)
  output = ""
  for (i = 2; i <= count; i++) {
    if (words[i] ~ /^([bsuf]|bf|tf|e.m)[0-9]|^pred$/) {
      input = register_type(words[i])
      output = output ? output : input
    }
  }
  if ($1 ~ /^(setp|testp)/)
    output = "pred"
  file = folder "/" NR
  print ".version 8.8" > file
  if ($1 ~ / /) {
    write_kernel("k", $1)
  } else {
    write_kernel("k1", $1 " d, a")
    write_kernel("k2", $1 " d, a, b")
    write_kernel("k3", $1 " d, a, b, c")
  }
  close(file)
}
