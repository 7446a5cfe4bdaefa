#include "output/memory.h"

#include "output/json_writer.h"
#include "output/metrics.h"

static void put_frame_members(struct json *json, const struct host_frame *frame) {
  struct place place = place_of_frame(frame);
  put_string(json, "file", place.file);
  put_number_if(json, "line", place.file, place.line);
}

static void put_frame(struct json *json, const char *key, const struct host_frame *frame) {
  if (!frame) {
    put_literal(json, key, "null");
    return;
  }
  open_nested(json, key, '{');
  put_frame_members(json, frame);
  close_nested(json, '}');
}

// A line in a helper comes with the line of the owner's function that led to it.
static void put_members_for(struct json *json, const struct host_frame *frame,
                            const struct host_frame *owner) {
  const struct host_frame *caller = caller_beside(frame, owner);
  put_frame_members(json, frame);
  if (caller)
    put_frame(json, "from", caller);
}

static void put_frame_for(struct json *json, const char *key, const struct host_frame *frame,
                          const struct host_frame *owner) {
  if (!frame) {
    put_literal(json, key, "null");
    return;
  }
  open_nested(json, key, '{');
  put_members_for(json, frame, owner);
  close_nested(json, '}');
}

static void put_route(struct json *json, const struct host_frame *frame,
                      const struct host_frame *call) {
  put_number_if(json, "column", frame->column, frame->column);
  put_frame(json, "through", call == frame ? NULL : call);
  open_nested(json, "callers", '[');
  frame = frame->caller;
  for (int i = 0; frame && i < MOST_CALLERS; i++, frame = frame->caller)
    put_frame(json, NULL, frame);
  close_nested(json, ']');
}

void put_lifetime_facts(struct json *json, const struct lifetime_facts *facts) {
  put_route(json, facts->frame, facts->call);
  if (facts->allocated_at)
    put_frame(json, "allocated_at", facts->allocated_at);
  for (enum example_frame i = 0; i <= FRAME_FREE_AFTER; i++)
    put_frame_for(json, example_frame_name(i), facts->frames[i], facts->frame);
  if (facts->early_free)
    put_string(json, "early_free", facts->early_free);
}

static void put_row(struct json *json, const struct lifetime_row *row) {
  const struct provenance *origin = &row->origin;
  const struct lifetime_tally *all = &origin->tallies[ASPECT_ALL];
  const struct lifetime_tally *late = &origin->tallies[ASPECT_LATE];
  bool is_judged = row->is_judged && !all->example.is_hidden;
  open_nested(json, NULL, '{');
  put_frame_members(json, origin->frame);
  put_route(json, origin->frame, origin->call);
  put_string(json, "allocator", origin->allocator);
  put_number(json, "count", all->count);
  put_number(json, "bytes", all->bytes);
  put_number(json, "largest_bytes", all->example.bytes);
  put_number(json, "padding_bytes", origin->padding_bytes);
  for (enum example_frame i = FRAME_FIRST_USE; i <= FRAME_FREE; i++)
    put_frame_for(json, example_frame_name(i), all->example.frames[i], origin->frame);
  put_frame(json, "free_after", is_judged ? all->example.frames[FRAME_FREE_AFTER] : NULL);
  put_flag(json, "last_use_is_presumed", all->example.is_presumed);
  put_number(json, "bytes_at_peak", origin->tallies[ASPECT_AT_PEAK].bytes);
  put_number_if(json, "dead_bytes_at_peak", is_judged, origin->tallies[ASPECT_DEAD_AT_PEAK].bytes);
  put_number_if(json, "late_bytes", is_judged, late->bytes);
  put_number_if(json, "late_bytes_handled", is_judged, late->handled_bytes);
  put_string(json, "early_free", origin->verdict);
  close_nested(json, '}');
}

static void put_peaks(struct json *json, const struct peaks *peaks) {
  open_nested(json, "peaks", '{');
  put_number(json, "as_written", peaks->as_written);
  put_number_if(json, "frees_moved", peaks->has_lower, peaks->frees_moved);
  put_number_if(json, "allocations_moved", peaks->has_lower, peaks->allocations_moved);
  put_frame(json, "reached_at", peaks->frame);
  put_flag(json, "is_uncertain", peaks->doubt);
  put_flag(json, "may_be_lower", peaks->has_unknown_work);
  close_nested(json, '}');
}

static void put_series(struct json *json, const struct held *held) {
  open_nested(json, "over_time", '{');
  put_flag(json, "capped", is_capped(held));
  put_number(json, "changes", held->changes);
  put_number(json, "until_ns", held->until_ns);
  open_nested(json, "points", '[');
  EACH(point, held->points) {
    open_nested(json, NULL, '{');
    put_number(json, "time_ns", point->ns);
    put_number(json, "bytes", point->bytes);
    put_number(json, "most_bytes", point->most_bytes);
    close_nested(json, '}');
  }
  close_nested(json, ']');
  close_nested(json, '}');
}

static void put_moment(struct json *json, const char *key, const struct span *span,
                       enum span_moment which) {
  const struct span_mark *mark = &span->moments[which];
  if (!mark->step) {
    put_literal(json, key, "null");
    return;
  }
  open_nested(json, key, '{');
  put_number(json, "step", mark->step);
  put_number(json, "time_ns", mark->ns);
  put_members_for(json, mark->frame, span->moments[SPAN_ALLOCATED].frame);
  close_nested(json, '}');
}

static void put_rest(struct json *json, const struct span *span) {
  if (!span->moments[SPAN_REST_FROM].step) {
    put_literal(json, "rest", "null");
    return;
  }
  open_nested(json, "rest", '{');
  put_moment(json, "from", span, SPAN_REST_FROM);
  put_moment(json, "to", span, SPAN_REST_TO);
  close_nested(json, '}');
}

static void put_span(struct json *json, const struct span *span) {
  open_nested(json, NULL, '{');
  put_frame_members(json, span->moments[SPAN_ALLOCATED].frame);
  put_string(json, "allocator", span->allocator);
  put_number(json, "bytes", span->bytes);
  for (enum span_moment i = 0; i < SPAN_MOMENTS; i++)
    if (i != SPAN_REST_FROM && i != SPAN_REST_TO)
      put_moment(json, span_moment_name(i), span, i);
  put_rest(json, span);
  put_flag(json, "uses_are_known", span->is_judged && !span->doubt);
  put_string(json, "doubt", span->is_judged ? describe_doubt(span->doubt) : NULL);
  put_flag(json, "first_use_is_presumed", span->is_first_presumed);
  put_flag(json, "last_use_is_presumed", span->is_last_presumed);
  close_nested(json, '}');
}

static void put_spans(struct json *json, const struct span_chart *spans) {
  if (!spans->is_known) {
    put_literal(json, "spans", "null");
    return;
  }
  open_nested(json, "spans", '{');
  put_number(json, "count", spans->count);
  put_flag(json, "capped", spans->count > spans->list.count);
  put_number(json, "steps", spans->steps);
  put_number(json, "until_ns", spans->until_ns);
  open_nested(json, "list", '[');
  EACH(span, spans->list)
    put_span(json, span);
  close_nested(json, ']');
  close_nested(json, '}');
}

void put_lifetimes(struct json *json, const struct report *report) {
  const struct memory *memory = report->memory ? report->memory : &(struct memory){0};
  bool is_known = report->memory;
  put_real_if(json, "byte_seconds", is_known, memory->byte_seconds);
  put_real_if(json, "late_byte_seconds", memory->is_judged, memory->late_byte_seconds);
  put_number_if(json, "late_bytes", memory->is_judged, memory->late_bytes);
  put_number_if(json, "late_bytes_proved", memory->is_judged, memory->late_bytes_proved);
  put_number_if(json, "released_early_bytes", is_known, memory->released_early_bytes);
  put_number_if(json, "padding_bytes", is_known, memory->held.padding_bytes);
  put_number_if(json, "fragmentation_bytes", memory->held.has_slack, memory->held.slack_bytes);
  if (is_known) {
    put_peaks(json, &memory->peaks);
    put_series(json, &memory->held);
    open_nested(json, "lifetimes", '[');
    EACH(row, memory->rows)
      put_row(json, *row);
    close_nested(json, ']');
  }
  put_spans(json, &memory->spans);
}
