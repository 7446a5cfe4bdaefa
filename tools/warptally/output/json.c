// The report as JSON, written as it goes so that its size costs no memory. docs/reports.md lists
// the fields; scripts rely on them, so they are only ever added to.
#include "output/output.h"

#include "output/metrics.h"
#include "support/json_string.h"
#include <inttypes.h>

// Deeper than this, an object stays on one line.
enum { INDENTED_DEPTH = 4 };

struct json {
  FILE *out;
  int depth;
  bool has_items; // Of the innermost open object or array.
};

// Starts a value: in an object under `key`, or in an array if that is null.
static void begin_value(struct json *json, const char *key) {
  if (json->has_items)
    fputc(',', json->out);
  if (json->depth && json->depth <= INDENTED_DEPTH)
    fprintf(json->out, "\n%*s", 2 * json->depth, "");
  else if (json->has_items)
    fputc(' ', json->out);
  if (key)
    fprintf(json->out, "\"%s\": ", key);
  json->has_items = true;
}

static void open_nested(struct json *json, const char *key, char bracket) {
  begin_value(json, key);
  fputc(bracket, json->out);
  json->depth++;
  json->has_items = false;
}

static void close_nested(struct json *json, char bracket) {
  if (json->depth-- <= INDENTED_DEPTH && json->has_items)
    fprintf(json->out, "\n%*s", 2 * json->depth, "");
  fputc(bracket, json->out);
  json->has_items = true;
}

static void put_literal(struct json *json, const char *key, const char *literal) {
  begin_value(json, key);
  fputs(*literal ? literal : "null", json->out);
}

static void put_flag(struct json *json, const char *key, bool flag) {
  put_literal(json, key, flag ? "true" : "false");
}

static void put_number(struct json *json, const char *key, uint64_t number) {
  begin_value(json, key);
  fprintf(json->out, "%" PRIu64, number);
}

static void put_string(struct json *json, const char *key, const char *text) {
  begin_value(json, key);
  put_json_string(json->out, text);
}

static void put_place(struct json *json, const char *file, uint32_t line) {
  put_string(json, "file", file);
  if (file)
    put_number(json, "line", line);
  else
    put_literal(json, "line", "null");
}

static void put_accesses(struct json *json, const struct line *line) {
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
      close_nested(json, '}');
    }
  }
  close_nested(json, ']');
}

static void put_line(struct json *json, const struct line *line) {
  open_nested(json, NULL, '{');
  put_place(json, line->place.file, line->place.line);
  if (line->is_approximate)
    put_flag(json, "line_is_approximate", true);
  put_accesses(json, line);
  if (line->executions) {
    open_nested(json, "branch", '{');
    for (enum metric_id id = METRIC_EXECUTIONS; id <= METRIC_DIVERGENT; id++)
      put_literal(json, metrics[id].tag, read_branches(line, id).text);
    close_nested(json, '}');
    put_literal(json, metrics[METRIC_IDLE_LANES].tag, read_branches(line, METRIC_IDLE_LANES).text);
  }
  if (line->predicated) {
    open_nested(json, "predicated", '{');
    put_number(json, metrics[METRIC_EXECUTIONS].tag, line->predicated);
    close_nested(json, '}');
  }
  close_nested(json, '}');
}

static void put_calls(struct json *json, const char *key, const struct call_sums *sums) {
  open_nested(json, key, '[');
  EACH(each, sums->list) {
    const struct calls *calls = *each;
    open_nested(json, NULL, '{');
    put_place(json, calls->file, calls->line);
    if (calls->detail)
      put_string(json, calls->kind == CALL_COPY ? "direction" : "kind", calls->detail);
    put_number(json, "count", calls->count);
    if (calls->bytes)
      put_number(json, "bytes", calls->bytes);
    close_nested(json, '}');
  }
  close_nested(json, ']');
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
  if (kernel->has_time) {
    put_flag(json, "time_is_estimate", kernel->time_is_estimate);
    put_flag(json, "time_includes_probes", kernel->time_has_probes);
  }
  put_calls(json, "launched_at", &kernel->launched_at);
  open_nested(json, "unmeasured", '[');
  EACH(unmeasured, kernel->unmeasured) {
    open_nested(json, NULL, '{');
    put_place(json, unmeasured->place.file, unmeasured->place.line);
    put_string(json, "reason", unmeasured->reason);
    if (unmeasured->launches)
      put_number(json, "launches", unmeasured->launches);
    close_nested(json, '}');
  }
  close_nested(json, ']');
  open_nested(json, "lines", '[');
  EACH(line, kernel->lines)
    put_line(json, line);
  close_nested(json, ']');
  close_nested(json, '}');
}

static void put_finding(struct json *json, const struct finding *finding) {
  open_nested(json, NULL, '{');
  put_string(json, "kind", finding->kind);
  put_string(json, "kernel", finding->kernel ? finding->kernel->name : NULL);
  put_place(json, finding->place.file, finding->place.line);
  put_string(json, "message", finding->message);
  put_string(json, "evidence", finding->evidence);
  put_string(json, "advice", finding->advice);
  put_flag(json, "is_estimate", finding_is_estimate(finding));
  if (finding->is_approximate)
    put_flag(json, "line_is_approximate", true);
  if (finding->lanes)
    put_number(json, "lanes", finding->lanes);
  if (finding->has_stride) {
    begin_value(json, "lane_stride_bytes");
    fprintf(json->out, "%" PRId64, finding->lane_stride);
  }
  if (finding->leaked_bytes)
    put_number(json, "bytes", finding->leaked_bytes);
  put_literal(json, "speedup", "null");
  close_nested(json, '}');
}

static void put_memory(struct json *json, const struct report *report) {
  open_nested(json, "memory", '{');
  if (report->has_peak)
    put_number(json, "peak_bytes", report->peak_bytes);
  else
    put_literal(json, "peak_bytes", "null");
  put_calls(json, "allocations", &report->allocations);
  put_calls(json, "frees", &report->frees);
  put_calls(json, "copies", &report->copies);
  close_nested(json, '}');
}

void write_json(const struct report *report, FILE *out) {
  struct json *json = &(struct json){.out = out};
  open_nested(json, NULL, '{');
  put_string(json, "format", "warptally-report");
  put_number(json, "version", 1);
  put_string(json, "command", report->command);
  put_flag(json, "complete", report->is_complete);
  open_nested(json, "device", '{');
  put_string(json, "name", report->device);
  put_flag(json, "simulated", report->is_simulated);
  if (report->is_mixed)
    put_flag(json, "partly_simulated", true);
  close_nested(json, '}');

  open_nested(json, "warnings", '[');
  EACH(warning, report->warnings) {
    open_nested(json, NULL, '{');
    put_string(json, "code", warning->code);
    put_string(json, "message", warning->message);
    close_nested(json, '}');
  }
  close_nested(json, ']');
  open_nested(json, "kernels", '[');
  EACH(kernel, report->kernels)
    put_kernel(json, *kernel);
  close_nested(json, ']');
  put_memory(json, report);
  open_nested(json, "findings", '[');
  EACH(finding, report->findings)
    put_finding(json, finding);
  close_nested(json, ']');
  close_nested(json, '}');
  fputc('\n', out);
}
