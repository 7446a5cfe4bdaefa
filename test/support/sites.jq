# From the output of `tables`: a line for each site, as "symbol line: what it is".
.symbol as $symbol | .code.files as $files | .code.sites[]
| (.chain | map(select($files[.[0]].user)) | .[0][1]) as $line
| [.kind, .space, .op, .size, .variable, .reason, if .combined then "combined" else null end,
   if .fixed_address then "fixed" else null end, if .leaves_loop then "loop" else null end]
| "\($symbol) \($line): \(map(values | tostring) | join(" "))"
