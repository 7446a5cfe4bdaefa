#include "output/finding_json.h"

#include "output/memory.h"
#include "output/metrics.h"
#include "source/accepting.h"
#include "support/units.h"
#include <inttypes.h>
#include <math.h>

static const char *const basis_names[BASES] = {NULL, "counts", "times", "samples"};

static void put_speedup(struct json *json, const char *key, double speedup) {
  put_literal(json, key, real_reading(round(1000 * speedup) / 1000).text);
}

static void put_estimate(struct json *json, const struct finding *finding) {
  const struct estimate *estimate = &finding->estimate;
  if (!estimate->basis) {
    put_literal(json, "speedup", "null");
    return;
  }
  put_speedup(json, "speedup", estimate->speedup);
  put_speedup(json, "least_speedup", estimate->least);
  put_speedup(json, "most_speedup", estimate->most);
  put_string(json, "speedup_from", basis_names[estimate->basis]);
  put_number_if(json, "saved_ns", estimate->saved_ns > 0, round_to_count(estimate->saved_ns));
  put_string(json, "then_bound_by", estimate->limit);
  put_flag(json, "changes_results", finding->changes_results);
  if (finding->caveat)
    put_string(json, "caveat", finding->caveat);
  if (finding->is_covered) {
    put_flag(json, "shares_estimate", true);
    return;
  }
  open_nested(json, "lines", '[');
  EACH(place, finding->places) {
    open_nested(json, NULL, '{');
    put_file_and_line(json, place->file, place->line);
    put_string(json, "text", place->text);
    close_nested(json, '}');
  }
  close_nested(json, ']');
}

static void put_buffer(struct json *json, const struct finding *finding) {
  const struct buffer *buffer = &finding->buffer;
  if (finding->variable)
    put_string(json, "variable", finding->variable);
  if (!buffer->bytes)
    return;
  open_nested(json, "buffer", '{');
  put_file_and_line(json, buffer->file ? buffer->file->label : NULL, buffer->line);
  put_number(json, "bytes", buffer->bytes);
  put_flag(json, "is_among_others", buffer->is_among_others);
  close_nested(json, '}');
}

void put_acceptance(struct json *json, const struct acceptance *acceptance) {
  if (!acceptance) {
    put_literal(json, "accepted", "null");
    return;
  }
  open_nested(json, "accepted", '{');
  put_file_and_line(json, acceptance->place.file, acceptance->place.line);
  put_string(json, "reason", acceptance->reason);
  close_nested(json, '}');
}

void put_finding(struct json *json, const struct finding *finding) {
  open_nested(json, NULL, '{');
  put_string(json, "kind", finding->kind);
  put_string(json, "kernel", finding->kernel ? finding->kernel->name : NULL);
  put_file_and_line(json, finding->place.file, finding->place.line);
  put_string(json, "message", finding->message);
  put_string(json, "evidence", finding->evidence);
  put_string(json, "advice", finding->advice);
  put_buffer(json, finding);
  put_flag(json, "is_estimate", finding_is_estimate(finding));
  if (finding->relative_margin > 0) {
    put_literal(json, metrics[METRIC_RELATIVE_MARGIN].tag,
                read_relative_margin(finding->relative_margin).text);
    put_flag(json, "is_uncertain", finding_is_uncertain(finding));
  }
  if (finding_is_from_sass(finding))
    put_string(json, "counts_from", source_of_counts(finding->kernel));
  if (finding_has_samples(finding))
    put_literal(json, "sample_share", real_reading(sample_share_of(finding)).text);
  if (finding->is_approximate)
    put_flag(json, "line_is_approximate", true);
  if (finding->lanes)
    put_number(json, "lanes", finding->lanes);
  if (finding->has_stride) {
    begin_value(json, "lane_stride_bytes");
    fprintf(json->out, "%" PRId64, finding->lane_stride);
  }
  if (finding->bytes)
    put_number(json, "bytes", finding->bytes);
  if (finding->lifetime) {
    put_flag(json, "is_uncertain", finding_is_uncertain(finding));
    put_string(json, "doubt", finding->doubt);
    put_lifetime_facts(json, finding->lifetime);
  }
  if (finding->acceptance)
    put_acceptance(json, finding->acceptance);
  put_estimate(json, finding);
  close_nested(json, '}');
}

void put_advice(struct json *json, const struct report *report) {
  open_nested(json, "kernels", '[');
  EACH(each, report->kernels) {
    const struct kernel *kernel = *each;
    open_nested(json, NULL, '{');
    put_string(json, "name", kernel->name);
    put_number_if(json, metrics[METRIC_TIME].tag, kernel->has_time, kernel->time_ns);
    put_string(json, "judged_from", basis_names[kernel->basis]);
    put_string(json, "not_judged", kernel->not_judged);
    put_string(json, "roof", kernel->roof);
    put_string(json, "stack_note", kernel->stack_note);
    close_nested(json, '}');
  }
  close_nested(json, ']');
  open_nested(json, "findings", '[');
  EACH(finding, report->findings)
    if (finding_is_advice(finding))
      put_finding(json, finding);
  close_nested(json, ']');
}

void put_warning_list(struct json *json, warning_list warnings) {
  open_nested(json, "warnings", '[');
  EACH(warning, warnings) {
    open_nested(json, NULL, '{');
    put_string(json, "code", warning->code);
    put_string(json, "message", warning->message);
    close_nested(json, '}');
  }
  close_nested(json, ']');
}
