// Sums by line the stalls that steps cause.
#include "advice/model.h"

#include "hardware/store.h"
#include "support/units.h"

static int compare_lines(const void *a, const void *b) {
  return compare_places(&((const struct line *)a)->place, &((const struct line *)b)->place);
}

static struct line *line_at(const struct kernel *kernel, struct frame frame) {
  const struct line key = {.place = place_in(frame.file, frame.line)};
  size_t count = kernel->lines.count;
  return count ? bsearch(&key, kernel->lines.items, count, sizeof key, compare_lines) : NULL;
}

static bool causes_stalls(const struct step_total *total) {
  EACH(charge, total->charges)
    if (round_to_count(charge->samples))
      return true;
  return false;
}

// A line may cause stalls and have neither a site nor a sample of its own.
static void add_missing_lines(const struct model *model) {
  struct kernel *kernel = model->kernel;
  struct map missing = {0};
  LIST(struct frame) frames = {0};
  EACH(total, model->steps) {
    struct frame shown = total->step->shown;
    bool is_new = false;
    if (shown.file && causes_stalls(total) && !line_at(kernel, shown))
      map_item(model->arena, &missing, key_of_line(shown).text, 1, &is_new);
    if (is_new)
      *APPEND(model->arena, frames) = shown;
  }
  if (!frames.count)
    return;
  struct line *lines =
      ARENA_NEW(model->builder->arena, struct line, kernel->lines.count + frames.count);
  size_t count = 0;
  EACH(line, kernel->lines)
    lines[count++] = *line;
  EACH(frame, frames)
    lines[count++].place = place_in(frame->file, frame->line);
  kernel->lines.items = lines;
  kernel->lines.count = count;
  SORT(kernel->lines, compare_lines);
}

void charge_lines(const struct model *model) {
  struct kernel *kernel = model->kernel;
  add_missing_lines(model);
  EACH(total, model->steps) {
    struct frame shown = total->step->shown;
    struct line *line = shown.file ? line_at(kernel, shown) : NULL;
    EACH(charge, total->charges)
      if (line && round_to_count(charge->samples))
        add_samples(model->builder->arena, &line->caused,
                    (struct stall){charge->reason, round_to_count(charge->samples)});
  }
  EACH(line, kernel->lines)
    sort_samples(&line->caused);
  kernel->knows_causes = true;
}
