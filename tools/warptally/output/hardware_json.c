#include "output/hardware_json.h"

#include "output/metrics.h"
#include "support/json_string.h"

static const char *const time_source_names[TIME_SOURCES] = {"first-run", "further-run", "counters"};

// For a key that comes from a profile.
static void put_named(struct json *json, const char *name, struct reading reading) {
  begin_value(json, NULL);
  put_json_string(json->out, name);
  fputs(": ", json->out);
  fputs(reading.text, json->out);
}

void put_samples(struct json *json, const char *key, const struct samples *samples) {
  if (!samples->total)
    return;
  open_nested(json, key, '{');
  EACH(stall, samples->reasons)
    put_named(json, stall->reason, whole_reading(stall->samples));
  close_nested(json, '}');
}

static void put_launch(struct json *json, const struct hardware *hardware) {
  const struct launch_time *time = &hardware->time;
  open_nested(json, "shape", '{');
  put_number(json, "grid_log2", hardware->grid_log2);
  put_number(json, "block_threads", hardware->block_threads);
  put_flag(json, "is_main", !hardware->is_lesser_shape);
  put_number(json, "launches", hardware->shape_launches);
  put_number(json, "profiled_launches", hardware->profiled_launches);
  close_nested(json, '}');
  if (!time->launches)
    return;
  open_nested(json, "launch_time", '{');
  put_number(json, "launches", time->launches);
  put_real_if(json, "mean_ns", true, time->mean_ns);
  put_real_if(json, "least_ns", time->has_range, time->least_ns);
  put_real_if(json, "most_ns", time->has_range, time->most_ns);
  put_real_if(json, "spread_ns", time->has_spread, time->spread_ns);
  put_string(json, "source", time_source_names[time->source]);
  close_nested(json, '}');
}

static void put_figures(struct json *json, const struct hardware *hardware) {
  bool has_estimates = false;
  open_nested(json, "metrics", '{');
  EACH(figure, hardware->figures) {
    put_named(json, figure->name, real_reading(figure->measurement.value));
    has_estimates |= figure->measurement.is_estimate;
  }
  close_nested(json, '}');
  if (!has_estimates)
    return;
  open_nested(json, "estimated_metrics", '[');
  EACH(figure, hardware->figures)
    if (figure->measurement.is_estimate)
      put_string(json, NULL, figure->name);
  close_nested(json, ']');
}

void put_hardware(struct json *json, const struct kernel *kernel) {
  const struct hardware *hardware = &kernel->hardware;
  if (hardware->shapes)
    put_launch(json, hardware);
  put_figures(json, hardware);
  if (hardware->verdict.bound) {
    open_nested(json, "verdict", '{');
    put_string(json, "bound", bound_names[hardware->verdict.bound]);
    put_string(json, "evidence", hardware->verdict.evidence);
    close_nested(json, '}');
  }
  put_samples(json, "samples", &kernel->samples);
  put_samples(json, "samples_without_line", &kernel->unplaced_samples);
  if (kernel->samples.total)
    put_flag(json, "samples_are_too_few", !has_enough_samples(kernel));
}
