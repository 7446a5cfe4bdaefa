// Holds the lanes that a kernel's blocks leave empty against the baseline's.
#include "check/suspects.h"

#include "check/blocks.h"
#include "support/units.h"

// Blocks of half a warp are common enough.
#define MOST_EMPTY_SHARE 0.5

// A block may be as wide as a row of the input. But a shorter row makes no more blocks.
static bool may_follow_input(struct old_code *old_code, const struct bout *bout, double rise) {
  const struct kernel *old = bout->kernels[OLD];
  const struct kernel *new = bout->kernels[NEW];
  if (!bout->has_other_size || !has_old_launches(old_code, new))
    return false;
  return !old || rise < LEAST_IDLE_RISE_WITH_INPUT || empty_share(new) <= MOST_EMPTY_SHARE ||
         largest_launch(new).blocks <= largest_launch(old).blocks;
}

void compare_blocks(struct checker *checker, struct old_code *old_code, const struct bout *bout) {
  const struct kernel *old = bout->kernels[OLD];
  const struct kernel *new = bout->kernels[NEW];
  double before = old ? empty_share(old) : 0;
  double now = empty_share(new);
  if (!new->values || (old ? now < before + LEAST_IDLE_RISE : now <= MOST_EMPTY_SHARE) ||
      is_helper(&checker->gauges[NEW], new))
    return;
  struct finding finding = word_empty_lanes(checker->arena, new);
  finding.message = old ? arena_printf(checker->arena, "%s; the baseline had %s", finding.message,
                                       format_percent(before, 1).text)
                        : arena_printf(checker->arena, "%s; the baseline did not run this kernel",
                                       finding.message);
  if (may_follow_input(old_code, bout, now - before))
    add_aside(checker, "baseline", finding,
              "the launch is as it was, and the input can explain it");
  else
    add_failure(checker, "baseline", &finding)->breach =
        (struct breach){"idle_share", now, old != NULL, before};
}
