// Prints the recorded warp of each access that ran and each branch that diverged, after its kernel
// and line. Masks are in hex. Exits with 2 on bad input.
//
//   branch MASK:WAY...           a way is its line, or ?; then +leaves and +returns if it does
//   SPACE OP ordinary|wasteful MASK OFFSET... [from:LINE]
//                                bytes from the first active lane; the line of the buffer
//
// `none` stands for a warp that is missing, and `unfounded` for one that the counts deny.
#include "analysis/steps.h"
#include "analysis/warps.h"
#include <inttypes.h>
#include <stdio.h>

// In the order of their first lanes.
static void print_ways(const struct site *site, const struct example *warp) {
  for (uint32_t rest = warp->mask, lanes = 0; rest; rest &= ~lanes) {
    uint8_t index = warp->way[__builtin_ctz(rest)];
    lanes = 0;
    for (int lane = 0; lane < WARP_LANES; lane++)
      lanes |= rest & (uint32_t)(warp->way[lane] == index) << lane;
    const struct way *way = &site->ways.items[index];
    printf(" %08" PRIx32 ":%s%s%s", lanes,
           way->first.file ? make_key("%" PRIu32, way->first.line).text : "?",
           way->leaves_loop ? "+leaves" : "", way->returns ? "+returns" : "");
  }
}

static void print_request(const struct example *warp) {
  printf(" %s %08" PRIx32, warp->is_ordinary ? "ordinary" : "wasteful", warp->mask);
  for (int lane = 0; lane < WARP_LANES; lane++)
    if (warp->mask >> lane & 1)
      printf(" %" PRId64,
             (int64_t)(warp->address[lane] - warp->address[__builtin_ctz(warp->mask)]));
  if (warp->buffer.file)
    printf(" from:%" PRIu32, warp->buffer.line);
}

static void print_site(const struct kernel *kernel, const struct site *site) {
  bool is_branch = site->kind == SITE_BRANCH;
  if (!is_branch && site->kind != SITE_MEMORY)
    return;
  const struct example *warp = recorded_warp(kernel, site);
  bool is_due = kernel->values[site->at + (is_branch ? AT_DIVERGENT : AT_EXECUTIONS)];
  if (!warp && !is_due)
    return;
  printf("%s %" PRIu32 " ", kernel->name, place_of_site(site).line);
  if (is_branch)
    printf("branch");
  else
    printf("%s %s", space_names[site->space], operation_names[site->op]);
  if (!warp || !is_due)
    printf(warp ? " unfounded" : " none");
  else if (is_branch)
    print_ways(site, warp);
  else
    print_request(warp);
  putchar('\n');
}

static int list_warps(struct arena *arena, char **paths) {
  struct profiles profiles = {0};
  for (; *paths; paths++)
    *APPEND(arena, profiles.list) = *paths;
  const struct report *report = build_report(arena, &profiles, (struct report_options){0});
  if (report->refused_files || !profiles.list.count) {
    fputs("usage: list-warps PROFILE...\n", stderr);
    return 2;
  }
  EACH(kernel, report->kernels)
    for (size_t i = 0; (*kernel)->values && i < (*kernel)->code->sites.count; i++)
      print_site(*kernel, &(*kernel)->code->sites.items[i]);
  return 0;
}

int main(int argc, char **argv) {
  static jmp_buf out_of_memory;
  static struct arena arena = {.out_of_memory = &out_of_memory};
  if (!argc || setjmp(out_of_memory))
    return 2;
  int status = list_warps(&arena, argv + 1);
  arena_release(&arena);
  return status;
}
