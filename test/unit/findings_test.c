// How divergence is charged and judged, on kernels that are written out by hand.
#include "testing.h"

#include "analysis/steps.h"

struct sketch {
  struct arena arena;
  struct code code;
  struct kernel kernel;
  struct report report;
  struct file file;
  uint64_t values[64];
};

static size_t add_values(struct sketch *sketch, uint64_t first, uint64_t second, uint64_t third) {
  size_t at = sketch->code.value_count;
  sketch->values[at] = first;
  sketch->values[at + 1] = second;
  sketch->values[at + 2] = third;
  sketch->code.value_count += 3;
  return at;
}

// A branch on the next line, which governs a new block under `parent`. Returns that block.
static size_t add_branch(struct sketch *sketch, size_t parent, uint64_t divergent, uint64_t warps,
                         uint64_t instructions, uint64_t executions, uint64_t width) {
  struct arena *arena = &sketch->arena;
  struct site *site = APPEND(arena, sketch->code.sites);
  site->kind = SITE_BRANCH;
  site->at = add_values(sketch, executions, divergent, warps);
  *APPEND(arena, site->chain) =
      (struct frame){&sketch->file, (uint32_t)sketch->code.sites.count, 0, 0};
  struct block *block = APPEND(arena, sketch->code.blocks);
  *block = (struct block){.at = add_values(sketch, executions, executions * width, 0),
                          .instructions = instructions,
                          .has_parent = true,
                          .parent = parent};
  *APPEND(arena, block->governors) = sketch->code.sites.count - 1;
  return sketch->code.blocks.count - 1;
}

// One launch of 100 warps of `width` lanes, with 10 instructions that they all run.
static void begin(struct sketch *sketch, uint64_t width) {
  *sketch = (struct sketch){.file = {.name = "x.cu", .is_users = true, .label = "x.cu"}};
  sketch->kernel = (struct kernel){
      .launches = 1, .counted_launches = 1, .code = &sketch->code, .values = sketch->values};
  size_t at = add_values(sketch, 100, 100 * width, 0);
  *APPEND(&sketch->arena, sketch->code.blocks) = (struct block){.at = at, .instructions = 10};
}

static size_t count_findings(struct sketch *sketch) {
  estimate_idle_lanes(&sketch->arena, &sketch->kernel);
  sum_lines(&sketch->arena, &sketch->kernel);
  add_kernel_findings(&(struct builder){.arena = &sketch->arena, .report = &sketch->report},
                      &sketch->kernel);
  return sketch->report.findings.count;
}

TEST(governed_code_counts_and_not_the_number_of_splits) {
  struct sketch sketch;
  begin(&sketch, 32);
  add_branch(&sketch, 0, 1000, 100, 4, 1000, 16);
  add_branch(&sketch, 0, 100, 100, 100, 100, 16);
  assert_int_equal(count_findings(&sketch), 2);
  assert_int_equal(sketch.kernel.idle_lanes[0], 1000 * 4 * 16);
  assert_int_equal(sketch.kernel.idle_lanes[1], 100 * 100 * 16);
  assert_true(sketch.report.findings.items[1].wasted_cycles >
              sketch.report.findings.items[0].wasted_cycles);
  arena_release(&sketch.arena);
}

TEST(a_bounds_check_stays_one_within_its_margin) {
  for (uint64_t margin = 0; margin < 2; margin++) {
    struct sketch sketch;
    uint64_t margins[sizeof sketch.values / sizeof *sketch.values] = {0};
    begin(&sketch, 32);
    add_branch(&sketch, 0, 100, 100, 100, 100, 16);
    sketch.kernel.launches = 99;
    sketch.kernel.margins = margins;
    margins[sketch.code.sites.items[0].at + AT_DIVERGENT_WARPS] = margin;
    assert_int_equal(count_findings(&sketch), !margin);
    arena_release(&sketch.arena);
  }
}

TEST(nested_branches_share_the_idle_lanes) {
  struct sketch sketch;
  begin(&sketch, 32);
  add_branch(&sketch, add_branch(&sketch, 0, 100, 100, 10, 100, 16), 100, 100, 50, 100, 12);
  count_findings(&sketch);
  assert_int_equal(sketch.kernel.idle_lanes[0], 100 * 60 * 16);
  assert_int_equal(sketch.kernel.idle_lanes[1], 100 * 50 * 4);
  arena_release(&sketch.arena);
}

TEST(a_lone_warp_is_judged_if_it_leaves_a_loop_raggedly) {
  for (uint64_t splits = 1; splits <= 31; splits += 30) {
    struct sketch sketch;
    begin(&sketch, 32);
    add_branch(&sketch, 0, splits, 1, 500, 32, 16);
    sketch.code.sites.items[0].leaves_loop = true;
    assert_int_equal(count_findings(&sketch), splits > 1);
    arena_release(&sketch.arena);
  }
}

TEST(what_cannot_be_helped_is_no_finding) {
  const struct {
    uint64_t block_width, divergent, warps, instructions, executions, width;
  } cases[] = {
      {32, 1, 1, 5000, 2, 17},   // A bounds check that splits the second of two working warps.
      {32, 500, 1, 50, 500, 1},  // The same inside a loop.
      {32, 100, 100, 5, 100, 1}, // One lane of each warp stores its result.
      {16, 0, 0, 500, 100, 16},  // Blocks of half a warp.
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    struct sketch sketch;
    begin(&sketch, cases[i].block_width);
    add_branch(&sketch, 0, cases[i].divergent, cases[i].warps, cases[i].instructions,
               cases[i].executions, cases[i].width);
    assert_int_equal(count_findings(&sketch), 0);
    arena_release(&sketch.arena);
  }
}

RUN_TESTS(cmocka_unit_test(governed_code_counts_and_not_the_number_of_splits),
          cmocka_unit_test(a_bounds_check_stays_one_within_its_margin),
          cmocka_unit_test(nested_branches_share_the_idle_lanes),
          cmocka_unit_test(a_lone_warp_is_judged_if_it_leaves_a_loop_raggedly),
          cmocka_unit_test(what_cannot_be_helped_is_no_finding))
