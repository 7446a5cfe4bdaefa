// Each kernel's times, hardware figures, and what was not measured of it.
#include "html/parts.h"

#include "analysis/steps.h"
#include "output/figure_words.h"
#include "output/metrics.h"
#include "output/stalls.h"
#include <math.h>

static void put_figures(struct run *run, const struct kernel *kernel) {
  open_nested(run->json, "figures", '[');
  EACH(figure, kernel->hardware.figures) {
    struct figure_words words = describe_figure(run->words.arena, figure);
    open_nested(run->json, NULL, '[');
    put_string(run->json, NULL, words.section);
    put_string(run->json, NULL, words.label);
    put_string(run->json, NULL, words.value);
    put_string(run->json, NULL, words.unit);
    close_nested(run->json, ']');
  }
  close_nested(run->json, ']');
}

static void put_if_known(struct json *json, const char *key, double value) {
  put_literal(json, key, isfinite(value) ? real_reading(value).text : "");
}

static void put_roofline(struct json *json, const struct kernel *kernel) {
  struct measurement roof = kernel_figure(kernel, ROW_ROOF);
  struct measurement intensity = kernel_figure(kernel, ROW_INTENSITY);
  if (!roof.is_measured)
    return;
  struct roofs roofs = roofs_of(kernel);
  open_nested(json, "roofline", '{');
  put_if_known(json, "rate", kernel_figure(kernel, ROW_FLOPS).value);
  put_if_known(json, "intensity", intensity.is_measured ? intensity.value : NAN);
  put_if_known(json, "percent", roof.value);
  put_if_known(json, "fp32", roofs.singles);
  put_if_known(json, "fp64", roofs.doubles);
  put_if_known(json, "dram", roofs.bytes);
  close_nested(json, '}');
}

static void put_hardware_of(struct run *run, const struct kernel *kernel) {
  struct json *json = run->json;
  const struct hardware *hardware = &kernel->hardware;
  if (hardware->shapes) {
    put_string(json, "shape",
               describe_shape(run->words.arena, hardware->grid_log2, hardware->block_threads));
    put_flag(json, "is_lesser_shape", hardware->is_lesser_shape);
  }
  put_string(json, "bound", hardware->verdict.bound ? bound_names[hardware->verdict.bound] : NULL);
  put_string(json, "verdict", hardware->verdict.evidence);
  put_figures(run, kernel);
  put_roofline(json, kernel);
  if (kernel->samples.total)
    put_string(json, "samples_note", describe_samples(run->words.arena, kernel));
  if (has_enough_samples(kernel))
    put_stalls(json, &kernel->samples);
}

static void put_gaps(struct run *run, const struct kernel *kernel) {
  open_nested(run->json, "unmeasured", '[');
  EACH(entry, kernel->unmeasured) {
    open_nested(run->json, NULL, '{');
    put_place_of(run, "place", entry->place);
    put_string(run->json, "text", describe_unmeasured(run->words.arena, kernel, entry));
    close_nested(run->json, '}');
  }
  close_nested(run->json, ']');
}

static void put_kernel(struct run *run, const struct kernel *kernel) {
  struct json *json = run->json;
  open_nested(json, NULL, '{');
  put_string(json, "name", kernel->name);
  put_string(json, "signature", kernel->signature);
  for (enum metric_id id = METRIC_TIME; id <= METRIC_OCCUPANCY; id++)
    put_literal(json, metrics[id].tag, read_kernel(kernel, id).text);
  put_literal(json, "margin", read_kernel(kernel, METRIC_RELATIVE_MARGIN).text);
  put_literal(json, "time_share", read_share(kernel->time_share).text);
  put_flag(json, "time_is_estimate", kernel->has_time && kernel->time_is_estimate);
  put_flag(json, "time_has_probes", kernel->has_time && kernel->time_has_probes);
  put_flag(json, "is_simulated", kernel->is_simulated);
  put_flag(json, "counts_are_estimates", counts_are_estimates(kernel));
  put_string(json, "counts_from", source_of_counts(kernel));
  put_literal(json, "instructions", real_reading(kernel->instructions).text);
  if (kernel->imbalance.is_known)
    put_literal(json, "imbalance", read_imbalance(&kernel->imbalance, METRIC_MAX_OVER_MEAN).text);
  open_nested(json, "launched_at", '[');
  EACH(calls, kernel->launched_at.list)
    if ((*calls)->file)
      put_place_of(run, NULL, place_of_calls(*calls));
  close_nested(json, ']');
  put_gaps(run, kernel);
  put_hardware_of(run, kernel);
  put_lines(run, kernel);
  close_nested(json, '}');
  arena_release(run->words.arena);
}

void put_kernels(struct run *run) {
  open_nested(run->json, "kernels", '[');
  EACH(kernel, run->report->kernels)
    put_kernel(run, *kernel);
  close_nested(run->json, ']');
}
