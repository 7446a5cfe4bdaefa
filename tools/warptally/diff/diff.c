#include "diff/steps.h"

#include "analysis/steps.h"
#include <math.h>

// The findings of each kernel, and under null those that belong to no listed kernel.
static finding_list *findings_of(struct arena *arena, struct map *by_kernel,
                                 const struct kernel *kernel) {
  return map_item(arena, by_kernel, key_of_pointer(kernel).text, sizeof(finding_list), NULL);
}

static struct map sort_findings(struct arena *arena, const struct report *report) {
  struct map by_kernel = {0};
  EACH(finding, report->findings) {
    const struct kernel *kernel = finding->kernel;
    finding_list *list =
        findings_of(arena, &by_kernel, kernel && !kernel->is_unlisted ? kernel : NULL);
    *APPEND(arena, *list) = finding;
  }
  return by_kernel;
}

// Without a pair, it compares host code.
static void compare_code(const struct differ *differ, struct map findings[SIDES],
                         struct kernel_pair *pair) {
  struct survey survey = {0};
  for (enum side side = OLD; side < SIDES; side++) {
    survey.kernels[side] = pair ? pair->kernels[side] : NULL;
    survey.findings[side] = *findings_of(differ->arena, &findings[side], survey.kernels[side]);
  }
  make_survey(differ, &survey);
  if (pair) {
    compare_figures(differ, pair);
    compare_lines(differ, pair, &survey);
    add_pair_notes(differ, pair);
  }
  compare_findings(differ, &survey);
  arena_release(differ->scratch);
}

static double time_moved(const struct kernel_pair *pair) {
  return has_moved(&pair->time) ? fabs(difference_of(&pair->time)) : 0;
}

static double work_moved(const struct kernel_pair *pair) {
  return pair->lines.count ? pair->lines.items[0].weight : 0;
}

// A kernel with a changed line comes before one whose time alone changed, as any can by chance.
static int compare_pairs(const void *a, const void *b) {
  const struct kernel_pair *left = a;
  const struct kernel_pair *right = b;
  int order = !left->lines.count - !right->lines.count;
  if (!order)
    order = descending(time_moved(left), time_moved(right));
  if (!order)
    order = descending(work_moved(left), work_moved(right));
  if (!order)
    order = descending(left->time.sides[NEW].value, right->time.sides[NEW].value);
  return order ? order
               : descending((double)right->kernels[NEW]->order, (double)left->kernels[NEW]->order);
}

// Each report has its findings in order of value.
static int compare_fates(const void *a, const void *b) {
  const struct finding_change *left = a;
  const struct finding_change *right = b;
  int order = descending(right->fate, left->fate);
  if (!order)
    order = !left->findings[NEW] - !right->findings[NEW];
  enum side side = left->findings[NEW] ? NEW : OLD;
  return order ? order
               : (left->findings[side] > right->findings[side]) -
                     (left->findings[side] < right->findings[side]);
}

void build_diff(struct arena *arena, struct diff *diff, struct diff_options options) {
  struct arena scratch = arena_beside(arena);
  struct differ differ = {arena, &scratch, diff};
  if (!options.chosen[OLD] || diff->reports[OLD] != diff->reports[NEW])
    compare_program(&differ);
  pair_kernels(&differ, options);
  struct map findings[SIDES];
  for (enum side side = OLD; side < SIDES; side++) {
    findings[side] = sort_findings(arena, diff->reports[side]);
    EACH(kernel, diff->unpaired[side])
      add_lone_findings(&differ, side, *findings_of(arena, &findings[side], *kernel));
  }
  EACH(pair, diff->pairs)
    compare_code(&differ, findings, pair);
  if (!options.filter && !options.chosen[OLD])
    compare_code(&differ, findings, NULL);
  add_diff_notes(&differ);
  SORT(diff->pairs, compare_pairs);
  SORT(diff->findings, compare_fates);
  arena_release(&scratch);
}
