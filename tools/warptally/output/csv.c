// One row for each kernel, for each kind of access and the branches of each line, and for each
// thing that was not measured.
#include "output/output.h"

#include "output/metrics.h"
#include <string.h>

struct row {
  const char *kind;
  const struct kernel *kernel;
  struct place place;
  const char *space;
  const char *op;
  struct reading readings[METRICS];
  bool is_estimate;
  const char *note;
};

// A cell and its comma. Text that a spreadsheet would run as a formula gets an apostrophe.
static void put_text_cell(FILE *out, const char *text, char end) {
  if (text && *text) {
    bool is_quoted = text[strcspn(text, ",\"\r\n")];
    fputs(is_quoted ? "\"" : "", out);
    fputs(strchr("=+-@\t\r", *text) ? "'" : "", out);
    for (; *text; text++) {
      if (*text == '"')
        fputc('"', out);
      fputc(*text == '\033' ? '?' : *text, out);
    }
    fputs(is_quoted ? "\"" : "", out);
  }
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
  put_text_cell(out, row->kernel->symbol, '\n');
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
      put_row(out, &row);
    }
  }
  if (line->predicated) {
    struct row row = blank;
    row.kind = "predicated";
    row.readings[METRIC_EXECUTIONS] = whole_reading(line->predicated);
    put_row(out, &row);
  }
  if (!line->executions)
    return;
  struct row row = blank;
  row.kind = "branch";
  for (enum metric_id id = METRIC_EXECUTIONS; id <= METRIC_IDLE_LANES; id++)
    row.readings[id] = read_branches(line, id);
  put_row(out, &row);
}

static void put_kernel(FILE *out, const struct kernel *kernel) {
  struct row row = {.kind = "kernel",
                    .kernel = kernel,
                    .is_estimate = kernel->has_time && kernel->time_is_estimate,
                    .note = kernel->time_has_probes ? "timed with probes" : NULL};
  for (enum metric_id id = METRIC_TIME; id <= METRIC_OCCUPANCY; id++)
    row.readings[id] = read_kernel(kernel, id);
  put_row(out, &row);
  EACH(line, kernel->lines)
    put_line(out, kernel, line);
  EACH(unmeasured, kernel->unmeasured)
    put_row(out, &(struct row){.kind = "unmeasured",
                               .kernel = kernel,
                               .place = unmeasured->place,
                               .note = unmeasured->reason});
}

void write_csv(const struct report *report, FILE *out) {
  fputs("row,kernel,file,line,space,op,", out);
  for (enum metric_id id = 0; id < METRICS; id++)
    fprintf(out, "%s%s,", id == METRIC_COLLISIONS ? "is_estimate,note,signature,simulated," : "",
            metrics[id].tag);
  fputs("symbol\n", out);
  EACH(kernel, report->kernels)
    put_kernel(out, *kernel);
}
