// Which kernel of the baseline each one is held against, and how far the two runs compare.
#include "check/steps.h"

#include "diff/relatives.h"
#include <string.h>

// Two programs can have a kernel that looks alike by chance.
static bool shares_kernel(const struct diff *diff) {
  EACH(pair, diff->pairs)
    if (pair->pairing < BY_TEMPLATE ||
        hash_lines(pair->kernels[OLD]) == hash_lines(pair->kernels[NEW]) ||
        hash_form(pair->kernels[OLD]) == hash_form(pair->kernels[NEW]) ||
        !strncmp(pair->kernels[OLD]->name, pair->kernels[NEW]->name,
                 strcspn(pair->kernels[NEW]->name, "<") + 1))
      return true;
  return false;
}

static void caution_of_kernel(struct checker *checker, const char *code, size_t count,
                              const struct kernel *first, const char *what) {
  if (count)
    add_caution(
        checker, code,
        arena_printf(checker->arena, "not compared: kernel " NAME_FORMAT "%s, %s", first->name,
                     count > 1 ? arena_printf(checker->arena, " and %zu more", count - 1) : "",
                     what));
}

// Keeps the pairs whose counts compare.
static void sift_pairs(struct checker *checker) {
  struct diff *diff = &checker->diff;
  const struct kernel *first = NULL;
  size_t unlike = 0;
  size_t kept = 0;
  EACH(pair, diff->pairs) {
    const struct kernel *old = pair->kernels[OLD];
    const struct kernel *new = pair->kernels[NEW];
    if (have_like_counts(pair->kernels))
      diff->pairs.items[kept++] = *pair;
    else if (new->values && !unlike++)
      first = new;
    else if (!new->values && old->values && !old->counts_are_sass)
      add_gap(checker, "baseline", new, (struct place){0},
              arena_printf(checker->arena, "the baseline has counts, and this run none (%s)",
                           why_uncounted(new)));
  }
  diff->pairs.count = kept;
  caution_of_kernel(checker, "not-in-baseline", unlike, first,
                    "which the baseline did not count in the same way");
}

static void caution_of_baseline(struct checker *checker) {
  const struct diff *diff = &checker->diff;
  if (diff->unpaired[OLD].count)
    caution_of_kernel(checker, "did-not-run", diff->unpaired[OLD].count,
                      diff->unpaired[OLD].items[0], "which only the baseline ran");
  EACH(process, diff->reports[OLD]->processes) {
    if (process->has_status && process->status) {
      add_caution(checker, "baseline-failed",
                  "the baseline's program did not exit with status 0, so it may lack kernels");
      break;
    }
  }
}

const char *relate_runs(struct checker *checker) {
  const struct check *check = checker->check;
  struct diff *diff = &checker->diff;
  diff->reports[OLD] = check->baseline;
  diff->reports[NEW] = check->report;
  checker->gauges[OLD] = make_gauge(checker->arena, check->baseline);
  pair_kernels(&checker->differ, (struct diff_options){0});
  pair_relatives(&checker->differ);
  if (!diff->pairs.count)
    return arena_printf(checker->arena,
                        "the baseline %s shares no kernel with this run; is it of another program?",
                        check->baseline_path);
  if (!shares_kernel(diff))
    add_gap(checker, "baseline", NULL, (struct place){0},
            "the baseline shares no kernel's name or code with this run, and has only some that "
            "look alike");
  match_host_lines(&checker->differ, checker->host_lines);
  checker->input =
      check->is_same_input ? same_input() : compare_inputs(&checker->differ, checker->host_lines);
  sift_pairs(checker);
  if (!diff->pairs.count)
    return arena_printf(checker->arena,
                        "no kernel was counted in the same way in this run and in the baseline %s; "
                        "record both with the same options",
                        check->baseline_path);
  if (has_warning(&check->baseline->warnings, "unoptimized") !=
      has_warning(&check->report->warnings, "unoptimized"))
    return arena_printf(checker->arena,
                        "only one of this run and the baseline %s was built with optimisation, so "
                        "their counts do not compare; build both with the same flags",
                        check->baseline_path);
  caution_of_baseline(checker);
  return NULL;
}
