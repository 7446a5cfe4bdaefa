// What became of each finding. One is fixed or new only if the other run could have found it.
#include "diff/steps.h"

#include "memory/memory.h"
#include <string.h>

static void add_fate(const struct differ *differ, enum fate fate, enum side side,
                     const struct finding *finding) {
  struct finding_change *change = APPEND(differ->arena, differ->diff->findings);
  change->fate = fate;
  change->findings[side] = finding;
}

static bool has_lifetimes_for(const struct report *report, const struct finding *finding) {
  const struct memory *memory = report->memory;
  if (!memory || finding->is_error)
    return memory;
  return memory->is_judged && !memory->peaks.has_unknown_work &&
         (memory->is_traced || !finding->lifetime->needs_tracing);
}

static bool could_find(const struct report *report, const struct survey *survey, enum side side,
                       const struct finding *finding) {
  const struct kernel *kernel = survey->kernels[side];
  if (survey->is_lopsided)
    return false;
  if (finding->harm)
    return kernel ? kernel->is_simulated : report->is_simulated;
  if (finding->kernel)
    return kernel && have_like_counts(survey->kernels);
  EACH(process, report->processes)
    if (!exited_normally(process))
      return false;
  if (strcmp(finding->kind, "leak") != 0)
    return has_lifetimes_for(report, finding);
  return report->has_peak && !has_warning(&report->warnings, "unseen-frees");
}

static enum fate fate_of(const struct differ *differ, const struct survey *survey, enum side side,
                         const struct finding *finding) {
  enum side other = other_side(side);
  if (!could_find(differ->diff->reports[other], survey, other, finding))
    return FATE_UNCHECKED;
  size_t index = find_landmark(survey, side, &finding->place);
  size_t partner = survey->marks[side].items[index].partner;
  bool is_from_counts = finding->kernel && !finding->harm;
  if (!is_from_counts || partner == NO_PARTNER || survey->spots[side][index].has_new_counts)
    return side == OLD ? FATE_FIXED : FATE_NEW;
  if (survey->spots[other][partner].has_unmeasured)
    return FATE_UNCHECKED;
  return side == OLD ? FATE_FADED : FATE_SURFACED;
}

// A line can have several findings of one kind, as in two spaces.
struct fellows {
  finding_list olds;
  size_t taken;
};

// Those at the finding's old line or, where places do not compare, anywhere.
static struct fellows *fellows_of(struct arena *arena, struct map *map, const struct survey *survey,
                                  enum side side, const struct finding *finding) {
  size_t index = find_landmark(survey, side, &finding->place);
  if (side == NEW)
    index = survey->marks[NEW].items[index].partner;
  return map_item(arena, map,
                  make_key("%zu %s", survey->is_lopsided ? 0 : index, finding->kind).text,
                  sizeof(struct fellows), NULL);
}

void compare_findings(const struct differ *differ, const struct survey *survey) {
  struct arena *scratch = differ->scratch;
  struct map by_line = {0};
  LIST(struct fellows *) all = {0};
  EACH(old, survey->findings[OLD]) {
    struct fellows *fellows = fellows_of(scratch, &by_line, survey, OLD, *old);
    if (!fellows->olds.count)
      *APPEND(scratch, all) = fellows;
    *APPEND(scratch, fellows->olds) = *old;
  }
  EACH(new, survey->findings[NEW]) {
    struct fellows *fellows = fellows_of(scratch, &by_line, survey, NEW, *new);
    if (fellows->taken < fellows->olds.count)
      *APPEND(differ->arena, differ->diff->findings) =
          (struct finding_change){FATE_REMAINS, {fellows->olds.items[fellows->taken++], *new}};
    else
      add_fate(differ, fate_of(differ, survey, NEW, *new), NEW, *new);
  }
  EACH(fellows, all) {
    for (size_t i = (*fellows)->taken; i < (*fellows)->olds.count; i++) {
      const struct finding *old = (*fellows)->olds.items[i];
      add_fate(differ, fate_of(differ, survey, OLD, old), OLD, old);
    }
  }
}

void add_lone_findings(const struct differ *differ, enum side side, finding_list findings) {
  EACH(finding, findings)
    add_fate(differ, side == OLD ? FATE_REMOVED : FATE_NEW, side, *finding);
}
