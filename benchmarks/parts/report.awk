# Writes the sampled profile of a large made-up program: `kernels` kernels of `sites` sites each. A
# kernel has `lines` lines, 60 by default, and a file `per_file` kernels, 10 by default.
# A site lies one to three calls deep, and in every tenth kernel below eight more
# of a template library. One access in eight is wasteful and has an example, and one branch in five
# diverges. With `warps_too`, each other access and each such branch has a recorded warp as well.

function pick(choices) { return (state = state * 16807 % 2147483647) % choices }
function joined(list, item) { return list == "" ? item : list "," item }
function count(value) {
  values = joined(values, sprintf("%.0f", value))
  margins = joined(margins, sprintf("%.0f", value / (20 + pick(50))))
  return value_count++
}

function print_source(file,   line) {
  printf "{\"type\":\"source\",\"id\":\"%016x\",\"text\":\"", file
  for (line = 1; line <= per_file * lines; line++)
    printf "  sum_%d += weights[row * pitch_%d + column + %d] * scale;\\n", line, file, pick(100)
  print "\"}"
}

function chain(kernel, name,   line, frames, depth) {
  line = kernel % per_file * lines + 1
  for (depth = kernel % 10 ? 0 : 8; depth > 0; depth--)
    frames = joined(frames, sprintf("[1,%d,%d,\"Agent%d<policy_hub<float, int>::Policy900, Iterator%d>\"]",
                                    100 + pick(400), 1 + pick(40), depth, kernel))
  for (depth = pick(4) ? pick(2) : 2; depth >= 0; depth--)
    frames = joined(frames, sprintf("[0,%d,%d,\"%s\"]", line + pick(lines), 1 + pick(40),
                                    depth ? "gather_neighbours_" depth : name))
  return frames
}

function example(kernel, stride,   lane, base, addresses) {
  base = 140116986953728 + 512 * pick(1000000)
  for (lane = 0; lane < 32; lane++)
    addresses = joined(addresses, sprintf("%.0f", base + lane * stride))
  examples = examples sprintf("{\"type\":\"example\",\"kernel\":%d,\"index\":%d,\"mask\":4294967295,\"addresses\":[%s]}\n",
                              kernel, example_count, addresses)
}

function memory_site(kernel, runs,   is_shared, ideal, waste, at, ordinary) {
  is_shared = !pick(3)
  ideal = is_shared ? runs : 4 * runs
  waste = pick(8) ? 1 : 2 ^ (1 + pick(3))
  at = count(runs); count(32 * runs); count(waste * ideal); count(ideal)
  if (waste > 1)
    example(kernel, 4 * waste)
  else if (warps_too) {
    ordinary = ",\"ordinary\":" example_count
    example(kernel, 4)
  }
  return sprintf("\"kind\":\"memory\",\"at\":%d,\"space\":\"%s\",\"op\":\"%s\",\"size\":4,\"examples\":[%d]%s", at,
                 is_shared ? "shared" : "global", pick(3) ? "load" : "store", example_count++,
                 is_shared ? ",\"variable\":\"tile\"" : "") ordinary
}

function add_block(runs, lanes, links) {
  blocks = joined(blocks, sprintf("{\"at\":%d,\"instructions\":%d,%s}", count(runs), 4 + pick(40), links))
  count(lanes * runs)
}

# With the two arms that it governs.
function branch_site(kernel, site, runs,   diverges, at, links, lane, sides, ways) {
  diverges = !pick(5)
  at = count(runs); count(diverges * runs); count(diverges * warps)
  links = "\"parent\":0,\"governors\":[" site "]"
  add_block(runs, diverges ? 8 : 32, links)
  add_block(diverges * runs, 24, links)
  if (warps_too && diverges) {
    for (lane = 0; lane < 32; lane++)
      sides = joined(sides, lane % 4 ? 1 : 0)
    examples = examples sprintf("{\"type\":\"split\",\"kernel\":%d,\"index\":%d,\"mask\":4294967295,\"sides\":[%s]}\n",
                                kernel, site, sides)
    ways = ",\"ways\":[{},{\"returns\":true}],\"splits\":[[" site ",0,1]]"
  }
  return "\"kind\":\"branch\",\"at\":" at ways
}

function print_kernel(kernel,   file, name, symbol, site, runs, all, shape) {
  file = int(kernel / per_file)
  name = "update_" fields[1 + pick(6)] "_" kernel
  symbol = "_Z" length(name) name "PKfPfii"
  warps = 100 * 8 * 2 ^ (8 + pick(8))
  values = margins = blocks = examples = ""
  value_count = example_count = 0
  add_block(warps, 32, "\"governors\":[]")
  for (site = 0; site < sites; site++) {
    runs = warps * (1 + pick(64))
    all = joined(all, "{" (pick(3) ? memory_site(kernel + 1, runs) : branch_site(kernel + 1, site, runs)))
    all = all ",\"chain\":[" chain(kernel, name) "]}"
  }
  kernel++
  printf "{\"type\":\"kernel\",\"id\":%d,\"symbol\":\"%s\",\"name\":\"%s\",", kernel, symbol, name
  print "\"signature\":\"" name "(float const*, float*, int, int)\"}"
  print "{\"type\":\"code\",\"kernel\":" kernel ",\"code\":{\"optimized\":true,\"line_tables\":true,\"values\":" \
    value_count ",\"sites\":[" all "],\"blocks\":[" blocks "],\"files\":[{\"name\":\"src/solver_" file \
    ".cu\",\"user\":true,\"source\":\"" sprintf("%016x", file) "\"},{\"name\":\"library/agents.cuh\",\"user\":false}]}}"
  shape = sprintf("\"grid_log2\":12,\"block_threads\":256,\"launches\":100,\"warps\":%d,\"registers\":32", warps)
  print examples "{\"type\":\"launches\",\"kernel\":" kernel "," shape ",\"active_warps\":64,\"max_warps\":64," \
    "\"counted\":10,\"counted_warps\":" warps ",\"values\":[" values "],\"sampled\":100,\"margins\":[" margins "]}"
  printf "{\"type\":\"times\",\"id\":%d,\"symbol\":\"%s\",%s,\"untouched\":90,\"untouched_ns\":%d,", kernel, symbol, shape, 4 * warps
  printf "\"probed\":10,\"probed_ns\":%d}\n", warps
  printf "{\"type\":\"calls\",\"id\":%d,\"kind\":\"launch\",\"kernel\":%d,\"file\":\"src/steps_%d.cu\",", kernel, kernel, file
  printf "\"line\":%d,\"text\":\"  %s<<<grid, block>>>(in, out, n, pitch);\",\"count\":100}\n", kernel % 10 + 1, name
}

BEGIN {
  state = 1
  lines = lines ? lines : 60
  per_file = per_file ? per_file : 10
  split("pressure velocity density flux boundary residual", fields)
  print "{\"format\":\"warptally-profile\",\"version\":1,\"writer\":\"0.1.0\",\"command\":\"./solver\",\"host\":\"node\",\"pid\":1,\"counting\":\"sampled\"}"
  print "{\"type\":\"device\",\"index\":0,\"name\":\"a made-up GPU\",\"architecture\":90,\"multiprocessors\":132}"
  for (kernel = 0; kernel < kernels; kernel++) {
    if (kernel % per_file == 0)
      print_source(kernel / per_file)
    print_kernel(kernel)
  }
  print "{\"type\":\"end\",\"status\":0}"
}
