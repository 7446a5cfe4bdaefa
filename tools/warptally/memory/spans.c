// The lifetimes of single allocations, of one process.
#include "memory/steps.h"

#include "support/compare.h"

static int compare_spans(const void *a, const void *b) {
  const struct span *left = a;
  const struct span *right = b;
  int order =
      compare_numbers(left->moments[SPAN_ALLOCATED].step, right->moments[SPAN_ALLOCATED].step);
  return order ? order : compare_numbers(left->id, right->id);
}

// A profile that was cut short may have spans that are newer than its totals.
static void cover(struct span_chart *chart, const struct span *span) {
  for (const struct span_mark *mark = span->moments; mark < span->moments + SPAN_MOMENTS; mark++) {
    chart->steps = larger(chart->steps, mark->step);
    chart->until_ns = larger(chart->until_ns, mark->ns);
  }
}

void adopt_spans(struct builder *builder, const struct lifetimes *lifetimes, struct sight sight) {
  const struct spans *spans = &lifetimes->spans;
  struct span_chart *chart = &builder->report->memory->spans;
  // Each of many processes may be fuller than the last, so they all use one list.
  __typeof__(builder->inquiry->span_room) *room = &builder->inquiry->span_room;
  while (room->count < spans->list.count)
    APPEND(builder->arena, *room);
  *chart = (struct span_chart){spans->is_known,
                               larger(spans->count, spans->list.count),
                               spans->steps,
                               lifetimes->held.until_ns,
                               {room->items, spans->list.count}};
  for (size_t i = 0; i < spans->list.count; i++) {
    struct span *span = &chart->list.items[i];
    *span = *spans->list.items[i];
    span->is_judged &= !sight.is_blind && !span->is_hidden;
    span->doubt = sight.doubt ? sight.doubt : span->doubt;
    cover(chart, span);
  }
  SORT(chart->list, compare_spans);
}
