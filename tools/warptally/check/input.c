#include "check/input.h"

#include "check/blocks.h"
#include "check/waste.h"
#include <math.h>

// Counts that were scaled from a sample are rounded.
#define ROUNDING 1e-6

static bool differ_in_size(double left, double right) {
  return fabs(left - right) > ROUNDING * fmax(left, right);
}

static double lanes_of(const struct line *line) {
  return line ? (double)line_traffic(line, SPACE_GLOBAL).lanes : 0;
}

// A grid can stay as it is for many sizes. The elements that unedited lines touch can't. A launch
// that was added with less work than the others does not make them smaller.
static bool has_other_work(const struct differ *differ, const struct kernel *const kernels[SIDES]) {
  if (!have_like_counts(kernels))
    return false;
  struct survey survey = {.kernels = {kernels[OLD], kernels[NEW]}};
  make_survey(differ, &survey);
  double kept[SIDES] = {0};
  double all[SIDES] = {0};
  for (enum side side = OLD; side < SIDES; side++) {
    for (size_t i = 0; i < survey.marks[side].count; i++) {
      double lanes = lanes_of(survey.spots[side][i].line);
      all[side] += lanes;
      kept[side] += survey.marks[side].items[i].match == MATCH_SAME ? lanes : 0;
    }
  }
  arena_release(differ->scratch);
  const double *lanes = kept[OLD] > 0 ? kept : all;
  double each[SIDES];
  double for_warp[SIDES];
  for (enum side side = OLD; side < SIDES; side++) {
    each[side] = lanes[side] / fmax(1, (double)kernels[side]->launches);
    for_warp[side] = lanes[side] / fmax(1, (double)warps_of_kernel(kernels[side]));
  }
  return differ_in_size(each[OLD], each[NEW]) &&
         (kernels[OLD]->launches == kernels[NEW]->launches ||
          differ_in_size(for_warp[OLD], for_warp[NEW]));
}

// Other blocks can make other warps of the same threads, so then only the work tells.
static bool has_other_grid(const struct differ *differ, const struct kernel *const kernels[SIDES]) {
  struct launch old = largest_launch(kernels[OLD]);
  struct launch new = largest_launch(kernels[NEW]);
  if (old.block_threads != new.block_threads && have_like_counts(kernels))
    return has_other_work(differ, kernels);
  return differ_in_size(old.warps, new.warps);
}

static void compare_sums(const struct diff *diff, struct input *input) {
  double instructions[SIDES] = {0};
  double warps[SIDES] = {0};
  double launches[SIDES] = {0};
  for (enum side side = OLD; side < SIDES; side++) {
    EACH(kernel, diff->reports[side]->kernels) {
      instructions[side] += (*kernel)->instructions;
      warps[side] += (double)warps_of_kernel(*kernel);
      launches[side] += (double)(*kernel)->launches;
    }
  }
  input->work_growth = fmax(
      1, fmax(instructions[NEW] / fmax(1, instructions[OLD]), warps[NEW] / fmax(1, warps[OLD])));
  input->further_launches = fmax(0, launches[NEW] - launches[OLD]);
}

// Returns how many unedited lines allocate buffers of another size. It takes several, and most of
// them, to speak for another input by themselves: one is as likely a change to the code.
static size_t compare_buffers(host_lines lines, struct input *input) {
  size_t kept = 0;
  size_t resized = 0;
  EACH(line, lines) {
    struct host_line old = partner_of(line);
    if (line->match != MATCH_SAME || !old.count || !line->count)
      continue;
    kept++;
    resized += differ_in_size(old.bytes / old.count, line->bytes / line->count);
    input->buffer_growth = fmax(input->buffer_growth, line->bytes / fmax(1, old.bytes));
  }
  input->has_other_size |= resized > 1 && 2 * resized > kept;
  return resized;
}

static void mark_resized(struct arena *arena, struct input *input, const struct kernel *kernel) {
  map_item(arena, &input->resized, key_of_pointer(kernel).text, 1, NULL);
}

// An edit can change a kernel's work too. So that of edited ones speaks for the whole run only if
// they are at least half of its kernels.
static void compare_work(const struct differ *differ, struct input *input) {
  size_t kernels = 0;
  size_t resized = 0;
  EACH(pair, differ->diff->pairs) {
    if (pair->pairing == BY_TEMPLATE || has_resized_launches(input, pair->kernels[NEW]))
      continue;
    kernels++;
    if (!has_other_work(differ, pair->kernels))
      continue;
    resized++;
    mark_resized(differ->arena, input, pair->kernels[NEW]);
    input->has_other_size |= hash_lines(pair->kernels[OLD]) == hash_lines(pair->kernels[NEW]);
  }
  input->has_other_size |= resized && 2 * resized >= kernels;
}

struct input compare_inputs(const struct differ *differ, const host_lines lines[SIDES]) {
  const struct diff *diff = differ->diff;
  struct input input = same_input();
  bool has_other_processes =
      diff->reports[OLD]->processes.count != diff->reports[NEW]->processes.count;
  bool has_resized_buffer = compare_buffers(lines[NEW], &input);
  EACH(pair, diff->pairs) {
    if (pair->pairing == BY_TEMPLATE)
      continue;
    double growth =
        (double)pair->kernels[NEW]->launches / fmax(1, (double)pair->kernels[OLD]->launches);
    input.has_other_length |= pair->kernels[NEW]->launches != pair->kernels[OLD]->launches;
    input.launch_growth = fmax(input.launch_growth, growth);
    if (has_other_processes || has_other_grid(differ, pair->kernels))
      mark_resized(differ->arena, &input, pair->kernels[NEW]);
  }
  input.has_other_size |= input.resized.count || has_other_processes;
  // Where nothing else differs, other work in the same grid comes of an edit.
  if (has_resized_buffer || is_other_input(&input))
    compare_work(differ, &input);
  EACH(pair, diff->pairs)
    if (pair->pairing == BY_TEMPLATE && input.has_other_size)
      mark_resized(differ->arena, &input, pair->kernels[NEW]);
  if (is_other_input(&input))
    compare_sums(diff, &input);
  return input;
}

bool has_resized_launches(const struct input *input, const struct kernel *kernel) {
  return map_get(&input->resized, key_of_pointer(kernel).text);
}
