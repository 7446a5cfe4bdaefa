// Shapes are sampled independently, so their margins add as squares. Processes share a seed, and so
// do the shapes of a graph: they count the same launches, and their margins add in full. So does
// the whole of a guess, which is what is scaled to launches that no sample speaks for.
#include "analysis/margins.h"

#include "analysis/shapes.h"
#include "support/units.h"
#include <math.h>

#define MOST_GUESSED_SHARE 0.5

struct margin {
  double squares;
  double in_full;
};

static void add_shape_margins(struct margin *margins, size_t count, const struct shape *shape,
                              double guessed) {
  const struct group *group = shape->group;
  double factor = (double)warps_of(shape) / (double)group->counted_warps;
  for (size_t i = 0; i < count; i++) {
    double margin = group->sampled ? factor * (double)group->margins[i] : 0;
    margins[i].squares += group->is_replayed ? 0 : margin * margin;
    margins[i].in_full +=
        (group->is_replayed ? margin : 0) + guessed * factor * (double)group->values[i];
  }
}

void add_doubt(struct builder *builder, struct doubt *doubt, const struct part *part) {
  const struct code *code = part->recorded->code;
  struct margin *margins = NULL;
  EACH(shape, part->shapes) {
    const struct group *group = (*shape)->group;
    if (!group || !group->counted || group->counted == launches_of(*shape))
      continue;
    if (!margins)
      margins = ARENA_NEW(builder->scratch, struct margin, code->value_count);
    double guessed =
        1 - (double)larger(group->sampled, group->counted) / (double)launches_of(*shape);
    add_shape_margins(margins, code->value_count, *shape, guessed);
    doubt->has_sample |= group->sampled > 0;
    doubt->guessed_warps += guessed * (double)warps_of(*shape);
  }
  if (!margins)
    return;
  if (!doubt->margins)
    doubt->margins = ARENA_NEW(builder->arena, uint64_t, code->value_count);
  for (size_t i = 0; i < code->value_count; i++)
    add_capped(&doubt->margins[i],
               round_to_count(ceil(sqrt(margins[i].squares) + margins[i].in_full)));
}

uint64_t *settle_doubt(struct doubt *doubt, const struct kernel *kernel, uint64_t counted_warps,
                       uint64_t warps) {
  uint64_t uncounted_warps = warps > counted_warps ? warps - counted_warps : 0;
  if (!doubt->has_sample ||
      doubt->guessed_warps + (double)uncounted_warps >= MOST_GUESSED_SHARE * (double)warps)
    return NULL;
  for (size_t i = 0; uncounted_warps && i < kernel->code->value_count; i++) {
    doubt->margins[i] = scale(doubt->margins[i], warps, counted_warps);
    add_capped(&doubt->margins[i], scale(kernel->values[i], uncounted_warps, counted_warps));
  }
  return doubt->margins;
}

// That no counted lane did something does not show that none did, so a count of zero takes the
// margin of the count that it is a part of.
static uint64_t margin_of_part(const struct kernel *kernel, size_t part, size_t whole) {
  return kernel->margins[kernel->values[part] ? part : whole];
}

// The sites of one line rise and fall together, so their margins add in full.
struct traffic traffic_margins(const struct kernel *kernel, const struct line *line,
                               enum space space, enum operation op) {
  struct traffic sum = {0};
  EACH(each, line->sites) {
    const struct site *site = *each;
    if (site->kind != SITE_MEMORY || site->space != space || site->op != op)
      continue;
    struct traffic margins = traffic_in(kernel->margins, site);
    if (site->has_collisions)
      margins.collisions = margin_of_part(kernel, site->collisions_at, site->at + AT_LANES);
    add_traffic(&sum, margins);
  }
  return sum;
}

struct branch_margins branch_margins(const struct kernel *kernel, const struct line *line) {
  struct branch_margins sum = {0};
  EACH(each, line->sites) {
    size_t executions = (*each)->at + AT_EXECUTIONS;
    if ((*each)->kind == SITE_PREDICATED)
      add_capped(&sum.predicated, kernel->margins[executions]);
    if ((*each)->kind != SITE_BRANCH)
      continue;
    add_capped(&sum.executions, kernel->margins[executions]);
    add_capped(&sum.divergent, margin_of_part(kernel, (*each)->at + AT_DIVERGENT, executions));
  }
  return sum;
}

double relative_margin_of_line(const struct kernel *kernel, const struct line *line) {
  double margins = 0;
  double values = 0;
  EACH(site, line->sites) {
    size_t at = (*site)->at + ((*site)->kind == SITE_MEMORY ? AT_TRANSACTIONS : AT_EXECUTIONS);
    margins += (double)kernel->margins[at];
    values += (double)kernel->values[at];
  }
  return values > 0 ? margins / values : 0;
}

double relative_margin(const struct kernel *kernel) {
  double instructions = instructions_in(kernel->values, kernel->code);
  return instructions > 0 ? instructions_in(kernel->margins, kernel->code) / instructions : 0;
}
