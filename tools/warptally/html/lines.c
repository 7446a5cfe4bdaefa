// A kernel's lines, each with its sites and their recorded warps.
#include "html/parts.h"

#include "analysis/steps.h"
#include "analysis/warps.h"
#include "output/metrics.h"
#include "output/stalls.h"
#include "support/compare.h"
#include <inttypes.h>

void put_stalls(struct json *json, const struct samples *samples) {
  open_nested(json, "stalls", '[');
  EACH(stall, samples->reasons) {
    if (!is_stall(stall->reason))
      continue;
    open_nested(json, NULL, '[');
    put_string(json, NULL, stall->reason);
    put_number(json, NULL, stall->samples);
    close_nested(json, ']');
  }
  close_nested(json, ']');
}

static void put_chain(struct run *run, const struct code *code, const frame_list *chain) {
  open_nested(run->json, "chain", '[');
  EACH(frame, *chain) {
    open_nested(run->json, NULL, '[');
    put_number(run->json, NULL, note_place(run, place_in(frame->file, frame->line)));
    put_number(run->json, NULL, frame->line);
    put_number(run->json, NULL, frame->column);
    if (frame->function && chain->count > 1)
      put_string(run->json, NULL, code->functions.items[frame->function - 1]);
    close_nested(run->json, ']');
  }
  close_nested(run->json, ']');
}

static bool ascends_evenly(const struct example *warp) {
  const uint64_t *address = warp->address;
  bool is_even = warp->mask == UINT32_MAX && address[0] <= address[1];
  for (int lane = 2; is_even && lane < WARP_LANES; lane++)
    is_even =
        address[lane] >= address[1] && address[lane] - address[lane - 1] == address[1] - address[0];
  return is_even;
}

// A script's numbers hold no address whole, so lanes count from the start of a row of banks.
static void put_addresses(struct run *run, const struct example *warp) {
  uint64_t base = UINT64_MAX;
  for (int lane = 0; lane < WARP_LANES; lane++)
    if (warp->mask >> lane & 1)
      base = smaller(base, warp->address[lane] / BANK_ROW_BYTES * BANK_ROW_BYTES);
  put_string(run->json, "base", make_key("0x%" PRIx64, base).text);
  open_nested(run->json, "lanes", '[');
  for (int lane = 0, lanes = ascends_evenly(warp) ? 2 : WARP_LANES; lane < lanes; lane++)
    put_number_if(run->json, NULL, warp->mask >> lane & 1, warp->address[lane] - base);
  close_nested(run->json, ']');
}

static void put_access(struct run *run, const struct kernel *kernel, const struct site *site) {
  struct json *json = run->json;
  struct traffic traffic = site_traffic(kernel, site);
  put_string(json, "space", space_names[site->space]);
  put_string(json, "op", operation_names[site->op]);
  put_number(json, "size", site->size);
  if (site->via)
    put_string(json, "via", route_names[site->via]);
  put_number(json, "lanes", traffic.lanes);
  put_number(json, "transactions", traffic.transactions);
  put_number_if(json, "ideal", knows_ideal(traffic), traffic.ideal_transactions);
  if (knows_collisions(traffic))
    put_number(json, "collisions", traffic.collisions);
  struct finding sufferer = {.kernel = kernel};
  name_buffer(&sufferer, site);
  if (sufferer.variable || sufferer.buffer.bytes)
    put_string(json, "target", describe_buffer(run->words.arena, &sufferer));
  const struct example *warp = recorded_warp(kernel, site);
  if (!warp)
    return;
  open_nested(json, "warp", '{');
  if (!warp->is_ordinary)
    put_string(json, "picked", site->borrows_examples ? "borrowed" : "wasteful");
  put_addresses(run, warp);
  close_nested(json, '}');
}

static void put_branch(struct run *run, const struct kernel *kernel, const struct site *site) {
  struct json *json = run->json;
  put_number(json, "divergent", kernel->values[site->at + AT_DIVERGENT]);
  if (site->leaves_loop)
    put_flag(json, "leaves_loop", true);
  const struct example *warp = recorded_warp(kernel, site);
  if (!warp)
    return;
  open_nested(json, "warp", '{');
  open_nested(json, "ways", '[');
  EACH(way, site->ways) {
    open_nested(json, NULL, '{');
    put_place_of(run, "place",
                 way->first.file ? place_in(way->first.file, way->first.line) : (struct place){0});
    put_flag(json, "leaves_loop", way->leaves_loop);
    put_flag(json, "returns", way->returns);
    close_nested(json, '}');
  }
  close_nested(json, ']');
  open_nested(json, "lanes", '[');
  for (int lane = 0; lane < WARP_LANES; lane++)
    put_number_if(json, NULL, warp->mask >> lane & 1, warp->way[lane]);
  close_nested(json, ']');
  close_nested(json, '}');
}

static void put_site(struct run *run, const struct kernel *kernel, const struct site *site) {
  struct json *json = run->json;
  open_nested(json, NULL, '{');
  put_string(json, "kind", site_kind_names[site->kind]);
  put_number(json, "executions", kernel->values[site->at + AT_EXECUTIONS]);
  if (site->kind == SITE_MEMORY)
    put_access(run, kernel, site);
  else if (site->kind == SITE_BRANCH)
    put_branch(run, kernel, site);
  put_chain(run, kernel->code, &site->chain);
  close_nested(json, '}');
}

static void put_line(struct run *run, const struct kernel *kernel, const struct line *line) {
  struct json *json = run->json;
  const struct samples *stalls = stalls_of(kernel, line);
  bool has_stalls = has_enough_samples(kernel) && stalls->stalled;
  if (!line->sites.count && !has_stalls)
    return;
  open_nested(json, NULL, '{');
  put_place_of(run, "place", line->place);
  if (line->is_approximate || has_doubtful_samples(line))
    put_flag(json, "is_approximate", true);
  if (kernel->margins && line->sites.count)
    put_literal(json, "margin", read_relative_margin(relative_margin_of_line(kernel, line)).text);
  if (line->executions)
    put_literal(json, "idle_lanes", read_branches(kernel, line, METRIC_IDLE_LANES).text);
  if (has_stalls)
    put_stalls(json, stalls);
  open_nested(json, "sites", '[');
  EACH(site, line->sites)
    put_site(run, kernel, *site);
  close_nested(json, ']');
  close_nested(json, '}');
}

void put_lines(struct run *run, const struct kernel *kernel) {
  open_nested(run->json, "lines", '[');
  EACH(line, kernel->lines)
    put_line(run, kernel, line);
  close_nested(run->json, ']');
}
