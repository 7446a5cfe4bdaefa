// The report as JSON. docs/reports.md lists the fields; scripts rely on them, so they are only ever
// added to.
#include "output/output.h"

#include "output/finding_json.h"
#include "output/hardware_json.h"
#include "output/memory.h"
#include "output/metrics.h"
#include "output/program.h"
#include "support/units.h"
#include <inttypes.h>

static void put_share(struct json *json, enum metric_id id, struct share share) {
  put_literal(json, metrics[id].tag, read_share(share).text);
}

static void put_interval(struct json *json, enum metric_id id, struct interval interval) {
  open_nested(json, metrics[id].tag, '[');
  put_number(json, NULL, interval.low);
  put_number(json, NULL, interval.high);
  close_nested(json, ']');
}

static void put_traffic_intervals(struct json *json, const struct traffic *traffic,
                                  struct traffic margins) {
  open_nested(json, "intervals", '{');
  for (enum metric_id id = METRIC_REQUESTS; id <= METRIC_IDEAL_TRANSACTIONS; id++)
    put_interval(json, id, traffic_interval(traffic, &margins, id));
  if (knows_collisions(*traffic))
    put_interval(json, METRIC_COLLISIONS, traffic_interval(traffic, &margins, METRIC_COLLISIONS));
  close_nested(json, '}');
}

static void put_branch_intervals(struct json *json, const struct line *line,
                                 struct branch_margins margins) {
  open_nested(json, "intervals", '{');
  put_interval(json, METRIC_EXECUTIONS, interval_around(line->executions, margins.executions));
  put_interval(json, METRIC_DIVERGENT, interval_around(line->divergent, margins.divergent));
  close_nested(json, '}');
}

static void put_executions_interval(struct json *json, uint64_t executions, uint64_t margin) {
  open_nested(json, "intervals", '{');
  put_interval(json, METRIC_EXECUTIONS, interval_around(executions, margin));
  close_nested(json, '}');
}

static void put_accesses(struct json *json, const struct kernel *kernel, const struct line *line) {
  open_nested(json, "memory", '[');
  for (enum space space = 0; space < SPACES; space++) {
    for (enum operation op = 0; op < OPERATIONS; op++) {
      if (!line->memory[space][op].requests)
        continue;
      open_nested(json, NULL, '{');
      put_string(json, "space", space_names[space]);
      put_string(json, "op", operation_names[op]);
      for (enum metric_id id = METRIC_REQUESTS; id <= METRIC_IDEAL_TRANSACTIONS; id++)
        put_literal(json, metrics[id].tag, read_traffic(&line->memory[space][op], id).text);
      if (op == OP_ATOMIC)
        put_literal(json, metrics[METRIC_COLLISIONS].tag,
                    read_traffic(&line->memory[space][op], METRIC_COLLISIONS).text);
      if (kernel->margins)
        put_traffic_intervals(json, &line->memory[space][op],
                              traffic_margins(kernel, line, space, op));
      close_nested(json, '}');
    }
  }
  close_nested(json, ']');
}

static void put_line(struct json *json, const struct kernel *kernel, const struct line *line) {
  open_nested(json, NULL, '{');
  put_file_and_line(json, line->place.file, line->place.line);
  if (line->is_approximate)
    put_flag(json, "line_is_approximate", true);
  put_accesses(json, kernel, line);
  if (line->executions) {
    open_nested(json, "branch", '{');
    for (enum metric_id id = METRIC_EXECUTIONS; id <= METRIC_DIVERGENT; id++)
      put_literal(json, metrics[id].tag, read_branches(kernel, line, id).text);
    if (kernel->margins)
      put_branch_intervals(json, line, branch_margins(kernel, line));
    close_nested(json, '}');
    put_literal(json, metrics[METRIC_IDLE_LANES].tag,
                read_branches(kernel, line, METRIC_IDLE_LANES).text);
  }
  if (line->predicated) {
    open_nested(json, "predicated", '{');
    put_number(json, metrics[METRIC_EXECUTIONS].tag, line->predicated);
    if (kernel->margins)
      put_executions_interval(json, line->predicated, branch_margins(kernel, line).predicated);
    close_nested(json, '}');
  }
  put_samples(json, "samples", &line->samples);
  put_samples(json, "caused_stalls", &line->caused);
  if (line->approximate_samples)
    put_number(json, "approximate_samples", line->approximate_samples);
  close_nested(json, '}');
}

static void put_calls(struct json *json, const char *key, const struct call_sums *sums) {
  open_nested(json, key, '[');
  EACH(each, sums->list) {
    const struct calls *calls = *each;
    open_nested(json, NULL, '{');
    put_file_and_line(json, place_of_calls(calls).file, calls->line);
    if (calls->detail)
      put_string(json, calls->kind == CALL_COPY ? "direction" : "kind", calls->detail);
    put_number(json, "count", calls->count);
    if (calls->bytes)
      put_number(json, "bytes", calls->bytes);
    close_nested(json, '}');
  }
  close_nested(json, ']');
}

static void put_unmeasured(struct json *json, const struct kernel *kernel,
                           const struct unmeasured *entry) {
  open_nested(json, NULL, '{');
  put_file_and_line(json, entry->place.file, entry->place.line);
  put_string(json, "reason", entry->reason);
  if (entry->launches) {
    put_number(json, metrics[METRIC_LAUNCHES].tag, entry->launches);
    put_share(json, METRIC_TIME_SHARE, entry->time_share);
    put_flag(json, "is_estimate", entry->time_share.is_estimate);
  } else {
    put_number_if(json, metrics[METRIC_EXECUTIONS].tag, entry->executions, entry->executions);
    if (kernel->margins && entry->executions)
      put_executions_interval(json, entry->executions, entry->margin);
    put_share(json, METRIC_MEMORY_SHARE, entry->memory_share);
    put_share(json, METRIC_KERNEL_TIME_SHARE, kernel->time_share);
    put_flag(json, "is_estimate", counts_are_estimates(kernel));
  }
  close_nested(json, '}');
}

static void put_imbalance(struct json *json, const struct imbalance *imbalance) {
  if (!imbalance->is_known) {
    put_literal(json, "imbalance", "null");
    return;
  }
  open_nested(json, "imbalance", '{');
  put_string(json, metrics[METRIC_MEASURE].tag, measure_names[imbalance->measure]);
  for (enum metric_id id = METRIC_LEAST; id <= METRIC_MAX_OVER_MEAN; id++)
    put_literal(json, metrics[id].tag, read_imbalance(imbalance, id).text);
  put_flag(json, "is_estimate", imbalance->is_estimate);
  if (imbalance->measure == MEASURE_TIME)
    put_flag(json, "time_includes_probes", imbalance->has_probes);
  close_nested(json, '}');
}

static void put_kernel(struct json *json, const struct kernel *kernel) {
  open_nested(json, NULL, '{');
  put_string(json, "name", kernel->name);
  put_string(json, "signature", kernel->signature);
  put_string(json, "symbol", kernel->symbol);
  for (enum metric_id id = METRIC_TIME; id <= METRIC_OCCUPANCY; id++)
    put_literal(json, metrics[id].tag, read_kernel(kernel, id).text);
  put_flag(json, "simulated", kernel->is_simulated);
  put_flag(json, "counts_are_estimates", counts_are_estimates(kernel));
  put_literal(json, metrics[METRIC_RELATIVE_MARGIN].tag,
              read_kernel(kernel, METRIC_RELATIVE_MARGIN).text);
  if (kernel->has_time) {
    put_flag(json, "time_is_estimate", kernel->time_is_estimate);
    put_flag(json, "time_includes_probes", kernel->time_has_probes);
  }
  put_share(json, METRIC_TIME_SHARE, kernel->time_share);
  put_imbalance(json, &kernel->imbalance);
  put_calls(json, "launched_at", &kernel->launched_at);
  open_nested(json, "unmeasured", '[');
  EACH(entry, kernel->unmeasured)
    put_unmeasured(json, kernel, entry);
  close_nested(json, ']');
  put_string(json, "counts_from", source_of_counts(kernel));
  put_hardware(json, kernel);
  open_nested(json, "lines", '[');
  EACH(line, kernel->lines)
    put_line(json, kernel, line);
  close_nested(json, ']');
  close_nested(json, '}');
}

static void put_memory(struct json *json, const struct report *report) {
  open_nested(json, "memory", '{');
  put_number_if(json, "peak_bytes", report->has_peak, report->peak_bytes);
  put_lifetimes(json, report);
  put_calls(json, "allocations", &report->allocations);
  put_calls(json, "frees", &report->frees);
  put_calls(json, "copies", &report->copies);
  close_nested(json, '}');
}

static void put_devices(struct json *json, const struct report *report) {
  open_nested(json, "devices", '[');
  EACH(used, report->devices) {
    open_nested(json, NULL, '{');
    put_number(json, "index", (*used)->device.index);
    put_string(json, "name", (*used)->device.name);
    put_flag(json, "simulated", (*used)->device.is_simulated);
    put_number_if(json, "peak_bytes", (*used)->has_peak, (*used)->peak_bytes);
    close_nested(json, '}');
  }
  close_nested(json, ']');
}

static void put_processes(struct json *json, const struct report *report) {
  static const char *const endings[ENDINGS] = {"cut-short", "exit", "immediate-exit",
                                               "signal",    "exec", "stopped"};
  open_nested(json, "processes", '[');
  EACH(process, report->processes) {
    open_nested(json, NULL, '{');
    put_string(json, "host", process->host);
    put_number_if(json, "pid", process->pid, process->pid);
    if (process->parent)
      put_number(json, "parent", process->parent);
    if (process->rank != NO_RANK)
      put_number(json, "rank", process->rank);
    put_string(json, "ending", endings[process->ending]);
    if (process->has_status)
      put_number(json, "status", process->status);
    if (process->signal)
      put_number(json, "signal", (uint64_t)process->signal);
    close_nested(json, '}');
  }
  close_nested(json, ']');
}

static void put_ranks(struct json *json, const struct report *report) {
  put_number_if(json, "expected_ranks", report->expected_ranks, report->expected_ranks);
  open_nested(json, "ranks", '[');
  EACH(rank, report->ranks) {
    open_nested(json, NULL, '{');
    put_number(json, "rank", rank->number);
    put_string(json, "host", rank->host);
    for (enum measure measure = 0; measure < MEASURES; measure++)
      put_number_if(json, measure_names[measure], rank->has[measure],
                    round_to_count(rank->amount[measure]));
    close_nested(json, '}');
  }
  close_nested(json, ']');
  put_imbalance(json, &report->imbalance);
}

static void put_origin(struct json *json, const struct report *report) {
  put_string(json, "command", report->command);
  put_flag(json, "complete", report->is_complete);
  open_nested(json, "device", '{');
  put_string(json, "name", report->device);
  put_flag(json, "simulated", report->is_simulated);
  if (report->is_mixed)
    put_flag(json, "partly_simulated", true);
  close_nested(json, '}');
}

void write_advice_json(const struct report *report, FILE *out) {
  struct json *json = &(struct json){.out = out};
  open_nested(json, NULL, '{');
  put_string(json, "format", "warptally-advice");
  put_number(json, "version", 1);
  put_origin(json, report);
  put_warning_list(json, report->warnings);
  put_advice(json, report);
  close_nested(json, '}');
  fputc('\n', out);
}

void write_json(const struct report *report, FILE *out) {
  struct json *json = &(struct json){.out = out};
  open_nested(json, NULL, '{');
  put_string(json, "format", "warptally-report");
  put_number(json, "version", 1);
  put_origin(json, report);
  put_devices(json, report);
  put_processes(json, report);
  put_ranks(json, report);

  put_warning_list(json, report->warnings);
  open_nested(json, "kernels", '[');
  EACH(kernel, report->kernels)
    put_kernel(json, *kernel);
  close_nested(json, ']');
  put_memory(json, report);
  put_program(json, report);
  open_nested(json, "findings", '[');
  EACH(finding, report->findings)
    put_finding(json, finding);
  close_nested(json, ']');
  close_nested(json, '}');
  fputc('\n', out);
}
