# Writes the profile of one launch of 100 warps, from a list of sites, each with its `counts`. Site n
# is on line n + 1 of k.cu, unless it has a `line`.
def profile($instructions):
  (reduce .[] as $site ({values: [100, 3200], sites: []};
    (.values | length) as $at | (.sites | length) as $index
    | .sites += [{at: $at, chain: [[0, $site.line // $index + 1, 1, "k"]]} + $site
                 + if $site.counts | length > 4 then {collisions_at: ($at + 4)} else {} end]
    | .values += $site.counts)) as $code
  | {format: "warptally-profile", version: 1, command: "./k"},
    {type: "kernel", id: 1, symbol: "_Z1kv", name: "k", signature: "k()"},
    {type: "code", kernel: 1, code: {optimized: true, line_tables: true, values: ($code.values | length),
      files: [{name: "k.cu", user: true}], sites: $code.sites,
      blocks: [{at: 0, instructions: $instructions, governors: []}]}},
    {type: "launches", kernel: 1, grid_log2: 0, block_threads: 32, launches: 1, warps: 100, counted: 1,
     counted_warps: 100, values: $code.values},
    {type: "end", status: 0};

# 100 requests. Each count is that of one request.
def access($space; $op; $counts):
  {kind: "memory", $space, $op, size: 4, examples: [], counts: ([1] + $counts | map(. * 100))};
