// One row for each kernel, for each kind of access and the branches of each line, and for each
// thing that was not measured, for each imbalance between ranks, for each hardware figure, and for
// each figure of device memory.
#include "output/output.h"

#include "memory/memory.h"
#include "output/metrics.h"
#include "support/plain_text.h"
#include <inttypes.h>
#include <string.h>

// Spreadsheets take no more in a cell, and every row repeats its kernel's names.
enum { LONGEST_CELL = 32000 };

// Those that have columns for the ends of their interval.
static const enum metric_id counts[] = {
    METRIC_REQUESTS,   METRIC_LANES,      METRIC_TRANSACTIONS, METRIC_IDEAL_TRANSACTIONS,
    METRIC_COLLISIONS, METRIC_EXECUTIONS, METRIC_DIVERGENT};
enum { COUNTS = sizeof counts / sizeof *counts };

struct row {
  const char *kind;
  const struct kernel *kernel;
  struct place place;
  const char *space;
  const char *op;
  struct reading readings[METRICS];
  struct interval intervals[METRICS]; // Zeros where there is none.
  bool is_estimate;
  const char *note;
  // Of a row that has one named figure.
  const char *figure;
  struct reading value;
  const char *unit;
};

// A spreadsheet may trim the start of a cell, and some take the signs in their full width too.
static bool starts_formula(const char *text) {
  static const uint32_t signs[] = {'=', '+', '-', '@', 0xff1d, 0xff0b, 0xff0d, 0xff20};
  uint32_t code = first_character(text + strspn(text, " \"")).code;
  for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
    if (code == signs[i])
      return true;
  return false;
}

// Text that a spreadsheet would run as a formula gets an apostrophe. One that splits at semicolons
// or tabs does not see our quotes, so a cell may also start after those, or after a line's end.
static void put_escaped(FILE *out, const char *text) {
  const char *last = text + strnlen(text, LONGEST_CELL);
  bool is_quoted = false;
  for (const char *at = text; at < last; at++)
    is_quoted |= strchr(",\"\n", *at) != NULL;
  fputs(is_quoted ? "\"" : "", out);
  fputs(strchr("\t\n", *text) || starts_formula(text) ? "'" : "", out);
  while (text < last) {
    char first = *text;
    struct shown_character shown = take_character(&text);
    if (first == '"')
      fputc('"', out);
    if (strchr("\t\n", first))
      fputc(first, out);
    else
      fwrite(shown.bytes, 1, shown.length, out);
    if (strchr(";\t\n", first) && starts_formula(text))
      fputc('\'', out);
  }
  fputs(*text ? "..." : "", out);
  fputs(is_quoted ? "\"" : "", out);
}

// A cell and its comma.
static void put_text_cell(FILE *out, const char *text, char end) {
  if (text && *text)
    put_escaped(out, text);
  fputc(end, out);
}

static void put_row(FILE *out, const struct row *row) {
  put_text_cell(out, row->kind, ',');
  put_text_cell(out, row->kernel->name, ',');
  put_text_cell(out, row->place.file, ',');
  if (row->place.file)
    fprintf(out, "%u", row->place.line);
  fputc(',', out);
  put_text_cell(out, row->space, ',');
  put_text_cell(out, row->op, ',');
  for (enum metric_id id = 0; id < METRIC_COLLISIONS; id++)
    fprintf(out, "%s,", row->readings[id].text);
  fputs(row->is_estimate ? "true," : "false,", out);
  put_text_cell(out, row->note, ',');
  put_text_cell(out, row->kernel->signature, ',');
  fputs(row->kernel->is_simulated ? "true," : "false,", out);
  for (enum metric_id id = METRIC_COLLISIONS; id < METRICS; id++)
    fprintf(out, "%s,", row->readings[id].text);
  for (size_t i = 0; i < COUNTS; i++) {
    struct interval interval = row->intervals[counts[i]];
    if (interval.high && *row->readings[counts[i]].text)
      fprintf(out, "%" PRIu64 ",%" PRIu64 ",", interval.low, interval.high);
    else
      fputs(",,", out);
  }
  put_text_cell(out, row->figure, ',');
  fprintf(out, "%s,", row->value.text);
  put_text_cell(out, row->unit, ',');
  put_text_cell(out, source_of_counts(row->kernel), ',');
  put_text_cell(out, row->kernel->symbol, '\n');
}

static void set_traffic_intervals(struct row *row, const struct traffic *traffic,
                                  struct traffic margins) {
  for (enum metric_id id = METRIC_REQUESTS; id <= METRIC_IDEAL_TRANSACTIONS; id++)
    row->intervals[id] = traffic_interval(traffic, &margins, id);
  row->intervals[METRIC_COLLISIONS] = traffic_interval(traffic, &margins, METRIC_COLLISIONS);
}

static void put_line(FILE *out, const struct kernel *kernel, const struct line *line) {
  const struct row blank = {.kernel = kernel,
                            .place = line->place,
                            .is_estimate = counts_are_estimates(kernel),
                            .note = line->is_approximate ? "the line is approximate" : NULL};
  for (enum space space = 0; space < SPACES; space++) {
    for (enum operation op = 0; op < OPERATIONS; op++) {
      if (!line->memory[space][op].requests)
        continue;
      struct row row = blank;
      row.kind = "memory";
      row.space = space_names[space];
      row.op = operation_names[op];
      for (enum metric_id id = METRIC_REQUESTS; id <= METRIC_IDEAL_TRANSACTIONS; id++)
        row.readings[id] = read_traffic(&line->memory[space][op], id);
      row.readings[METRIC_COLLISIONS] = read_traffic(&line->memory[space][op], METRIC_COLLISIONS);
      if (kernel->margins)
        set_traffic_intervals(&row, &line->memory[space][op],
                              traffic_margins(kernel, line, space, op));
      put_row(out, &row);
    }
  }
  if (line->predicated) {
    struct row row = blank;
    row.kind = "predicated";
    row.readings[METRIC_EXECUTIONS] = whole_reading(line->predicated);
    if (kernel->margins)
      row.intervals[METRIC_EXECUTIONS] =
          interval_around(line->predicated, branch_margins(kernel, line).predicated);
    put_row(out, &row);
  }
  if (!line->executions)
    return;
  struct row row = blank;
  row.kind = "branch";
  for (enum metric_id id = METRIC_EXECUTIONS; id <= METRIC_IDLE_LANES; id++)
    row.readings[id] = read_branches(kernel, line, id);
  if (kernel->margins) {
    struct branch_margins margins = branch_margins(kernel, line);
    row.intervals[METRIC_EXECUTIONS] = interval_around(line->executions, margins.executions);
    row.intervals[METRIC_DIVERGENT] = interval_around(line->divergent, margins.divergent);
  }
  put_row(out, &row);
}

static void put_unmeasured(FILE *out, const struct kernel *kernel, const struct unmeasured *entry) {
  struct row row = {.kind = "unmeasured",
                    .kernel = kernel,
                    .place = entry->place,
                    .is_estimate = entry->launches ? entry->time_share.is_estimate
                                                   : counts_are_estimates(kernel),
                    .note = entry->reason};
  if (entry->launches)
    row.readings[METRIC_LAUNCHES] = whole_reading(entry->launches);
  else
    row.readings[METRIC_KERNEL_TIME_SHARE] = read_share(kernel->time_share);
  if (entry->executions)
    row.readings[METRIC_EXECUTIONS] = whole_reading(entry->executions);
  if (kernel->margins)
    row.intervals[METRIC_EXECUTIONS] = interval_around(entry->executions, entry->margin);
  row.readings[METRIC_TIME_SHARE] = read_share(entry->time_share);
  row.readings[METRIC_MEMORY_SHARE] = read_share(entry->memory_share);
  put_row(out, &row);
}

static void put_imbalance(FILE *out, const struct kernel *kernel,
                          const struct imbalance *imbalance) {
  struct row row = {.kind = "imbalance",
                    .kernel = kernel,
                    .is_estimate = imbalance->is_estimate,
                    .note = imbalance->has_probes ? "timed with probes" : NULL};
  for (enum metric_id id = METRIC_MEASURE; imbalance->is_known && id <= METRIC_MAX_OVER_MEAN; id++)
    row.readings[id] = read_imbalance(imbalance, id);
  put_row(out, &row);
}

static void put_sample_rows(FILE *out, const struct kernel *kernel, struct place place,
                            const struct samples *samples, const char *note) {
  EACH(stall, samples->reasons)
    put_row(out, &(struct row){.kind = "samples",
                               .kernel = kernel,
                               .place = place,
                               .note = has_enough_samples(kernel) ? note : "too few samples",
                               .figure = stall->reason,
                               .value = whole_reading(stall->samples),
                               .unit = "samples"});
}

static void put_hardware_rows(FILE *out, const struct kernel *kernel) {
  const struct hardware *hardware = &kernel->hardware;
  EACH(figure, hardware->figures)
    put_row(out, &(struct row){.kind = "metric",
                               .kernel = kernel,
                               .is_estimate = figure->measurement.is_estimate,
                               .note = hardware->is_lesser_shape ? "not of the main shape" : NULL,
                               .figure = figure->name,
                               .value = real_reading(figure->measurement.value),
                               .unit = figure->row ? figure->row->unit : NULL});
  if (hardware->verdict.bound)
    put_row(out, &(struct row){.kind = "verdict",
                               .kernel = kernel,
                               .note = hardware->verdict.evidence,
                               .figure = bound_names[hardware->verdict.bound]});
  EACH(line, kernel->lines)
    put_sample_rows(out, kernel, line->place, &line->samples,
                    line->approximate_samples ? "the line is approximate" : NULL);
  put_sample_rows(out, kernel, (struct place){0}, &kernel->unplaced_samples, NULL);
}

static void put_kernel(FILE *out, const struct report *report, const struct kernel *kernel) {
  struct row row = {.kind = "kernel",
                    .kernel = kernel,
                    .is_estimate = kernel->has_time && kernel->time_is_estimate,
                    .note = kernel->time_has_probes ? "timed with probes" : NULL};
  for (enum metric_id id = METRIC_TIME; id <= METRIC_OCCUPANCY; id++)
    row.readings[id] = read_kernel(kernel, id);
  row.readings[METRIC_TIME_SHARE] = read_share(kernel->time_share);
  row.readings[METRIC_RELATIVE_MARGIN] = read_kernel(kernel, METRIC_RELATIVE_MARGIN);
  put_row(out, &row);
  if (report->compares_ranks)
    put_imbalance(out, kernel, &kernel->imbalance);
  EACH(line, kernel->lines)
    put_line(out, kernel, line);
  EACH(entry, kernel->unmeasured)
    put_unmeasured(out, kernel, entry);
  put_hardware_rows(out, kernel);
}

static void put_bytes_row(FILE *out, struct row row, const char *figure, uint64_t bytes) {
  row.figure = figure;
  row.value = whole_reading(bytes);
  row.unit = "bytes";
  put_row(out, &row);
}

static void put_memory_rows(FILE *out, const struct report *report) {
  const struct kernel none = {.is_simulated = report->is_simulated};
  const struct peaks *peaks = &report->memory->peaks;
  struct row peak = {.kind = "peak", .kernel = &none};
  put_bytes_row(out, peak, "held", report->peak_bytes);
  put_bytes_row(out, peak, "as_written", peaks->as_written);
  peak.note = peaks->doubt ? "uncertain" : NULL;
  if (peaks->has_lower) {
    put_bytes_row(out, peak, "frees_moved", peaks->frees_moved);
    put_bytes_row(out, peak, "allocations_moved", peaks->allocations_moved);
  }
  EACH(each, report->memory->rows) {
    const struct provenance *origin = &(*each)->origin;
    const struct lifetime_tally *tallies = origin->tallies;
    const struct row row = {"lifetime", &none, place_of_frame(origin->frame),
                            .note = origin->allocator};
    put_bytes_row(out, row, "bytes", tallies[ASPECT_ALL].bytes);
    put_bytes_row(out, row, "bytes_at_peak", tallies[ASPECT_AT_PEAK].bytes);
    if ((*each)->is_judged && !tallies[ASPECT_ALL].example.is_hidden)
      put_bytes_row(out, row, "late_bytes", tallies[ASPECT_LATE].bytes);
  }
}

void write_csv(const struct report *report, FILE *out) {
  fputs("row,kernel,file,line,space,op,", out);
  for (enum metric_id id = 0; id < METRICS; id++)
    fprintf(out, "%s%s,", id == METRIC_COLLISIONS ? "is_estimate,note,signature,simulated," : "",
            metrics[id].tag);
  for (size_t i = 0; i < COUNTS; i++)
    fprintf(out, "%s_low,%s_high,", metrics[counts[i]].tag, metrics[counts[i]].tag);
  fputs("figure,value,unit,counts_from,symbol\n", out);
  if (report->compares_ranks) // That of the whole run has no kernel's names.
    put_imbalance(out, &(struct kernel){.is_simulated = report->is_simulated}, &report->imbalance);
  EACH(kernel, report->kernels)
    put_kernel(out, report, *kernel);
  if (report->memory)
    put_memory_rows(out, report);
}
