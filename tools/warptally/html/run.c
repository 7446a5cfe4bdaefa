// What a run is of, its findings and its memory.
#include "html/parts.h"

#include "analysis/steps.h"
#include "output/finding_text.h"
#include "output/memory.h"
#include "output/metrics.h"

struct run begin_run(struct json *json, struct arena *arena, struct arena *scratch,
                     const struct report *report) {
  struct run run = {json, arena, report, .words = {.arena = scratch, .report = report}};
  for (size_t i = 0; i < report->kernels.count; i++)
    *(size_t *)map_item(arena, &run.kernels, key_of_pointer(report->kernels.items[i]).text,
                        sizeof i, NULL) = i;
  EACH(kernel, report->kernels)
    if ((*kernel)->code)
      EACH(file, (*kernel)->code->files)
        if ((*file)->source)
          note_place(&run, place_in(*file, 1));
  return run;
}

void put_kernel_index(struct run *run, const char *key, const struct kernel *kernel) {
  const size_t *index = map_get(&run->kernels, key_of_pointer(kernel).text);
  put_number_if(run->json, key, index, index ? *index : 0);
}

static void put_heading(struct run *run) {
  struct json *json = run->json;
  const struct report *report = run->report;
  put_string(json, "command", report->command);
  put_string(json, "device", report->device);
  put_flag(json, "is_simulated", report->is_simulated);
  put_flag(json, "is_mixed", report->is_mixed);
  put_number(json, "processes", report->processes.count);
  put_number(json, "ranks", report->ranks.count);
  open_nested(json, "warnings", '[');
  EACH(warning, report->warnings)
    put_string(json, NULL, warning->message);
  close_nested(json, ']');
}

static void put_estimate(struct run *run, const struct finding *finding) {
  if (!finding->estimate.basis || finding->is_covered)
    return;
  put_literal(run->json, "speedup", real_reading(finding->estimate.speedup).text);
  put_flag(run->json, "is_coarse", is_coarse(&finding->estimate));
  put_string(run->json, "estimate", describe_estimate(&run->words, finding));
  put_string(run->json, "caveat", describe_caveat(&run->words, finding));
  open_nested(run->json, "others", '[');
  EACH(place, finding->places)
    if (place->file && compare_places(place, &finding->place))
      put_place_of(run, NULL, *place);
  close_nested(run->json, ']');
}

static void put_finding(struct run *run, const struct finding *finding) {
  struct json *json = run->json;
  open_nested(json, NULL, '{');
  put_string(json, "kind", finding->kind);
  put_kernel_index(run, "kernel", finding->kernel);
  put_string(json, "kernel_name", finding->kernel ? finding->kernel->name : NULL);
  put_place_of(run, "place", finding->place);
  put_flag(json, "is_approximate", finding->is_approximate);
  put_flag(json, "is_error", finding->harm || finding->is_error);
  put_string(json, "message", finding->message);
  put_string(json, "origin", describe_origin(&run->words, finding));
  put_string(json, "evidence", describe_evidence(&run->words, finding));
  put_string(json, "advice", describe_advice(&run->words, finding));
  put_string(json, "accepted", describe_acceptance(&run->words, finding));
  put_estimate(run, finding);
  close_nested(json, '}');
  arena_release(run->words.arena);
}

static void note_calls(struct run *run, const struct call_sums *sums) {
  EACH(calls, sums->list)
    note_place(run, place_of_calls(*calls));
}

// It has the members of the JSON report's.
static void put_memory(struct run *run) {
  const struct report *report = run->report;
  open_nested(run->json, "memory", '{');
  put_number_if(run->json, "peak_bytes", report->has_peak, report->peak_bytes);
  put_lifetimes(run->json, report);
  close_nested(run->json, '}');
  note_calls(run, &report->allocations);
  note_calls(run, &report->frees);
  note_calls(run, &report->copies);
  if (!report->memory)
    return;
  EACH(row, report->memory->rows)
    note_place(run, place_of_frame((*row)->origin.frame));
  EACH(span, report->memory->spans.list)
    for (size_t i = 0; i < SPAN_MOMENTS; i++)
      note_place(run, place_of_frame(span->moments[i].frame));
}

void put_run(struct run *run) {
  open_nested(run->json, NULL, '{');
  put_heading(run);
  put_kernels(run);
  open_nested(run->json, "findings", '[');
  EACH(finding, run->report->findings)
    put_finding(run, finding);
  close_nested(run->json, ']');
  put_memory(run);
  put_timeline(run);
  put_files(run);
  close_nested(run->json, '}');
}
