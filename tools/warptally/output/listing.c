// Each kernel's source, with its counts in the margin.
#include "output/output.h"

#include "output/metrics.h"
#include "support/units.h"
#include <inttypes.h>
#include <string.h>

enum { CONTEXT_LINES = 2, LONGEST_LINE = 200 };
#define ACCESS_FORMAT "%9s %11s %11s "
#define BRANCH_FORMAT "%9s %9s %5s"

// A line that has counts, an unmeasured site or a finding.
struct row {
  struct place place;
  const struct line *line;
};

struct listing {
  struct arena *arena;
  const struct report *report;
  const struct kernel *kernel;
  struct terminal terminal;
  struct map notes; // What is said under a line, by kernel and place.
};

struct notes {
  LIST(const char *) list;
};

static const char *key_for(struct arena *arena, const struct kernel *kernel,
                           const struct place *place) {
  return arena_printf(arena, "%zu %u %s", kernel->order, place->line,
                      place->file ? place->file : "");
}

static void add_note(struct listing *listing, const struct kernel *kernel,
                     const struct place *place, const char *note) {
  const char *key = key_for(listing->arena, kernel, place);
  struct notes *notes = map_get(&listing->notes, key);
  if (!notes) {
    notes = ARENA_NEW(listing->arena, struct notes, 1);
    map_put(listing->arena, &listing->notes, key, notes);
  }
  *APPEND(listing->arena, notes->list) = note;
}

static const char *describe_cost(struct arena *arena, struct traffic traffic) {
  if (!traffic.requests)
    return "";
  return arena_printf(arena, "%s/%s", format_ratio(traffic.transactions, traffic.requests).text,
                      format_ratio(traffic.ideal_transactions, traffic.requests).text);
}

static const char *describe_branches(const struct listing *listing, const struct line *line) {
  if (!line->executions)
    return line->predicated
               ? arena_printf(listing->arena, "%9s predicated", format_count(line->predicated).text)
               : "";
  return arena_printf(
      listing->arena, BRANCH_FORMAT, format_count(line->executions).text,
      format_percent((double)line->divergent, (double)line->executions).text,
      line->divergent
          ? format_percent(line->idle_lanes, listing->kernel->instructions * WARP_LANES).text
          : "");
}

static void write_margin(const struct listing *listing, const struct line *line) {
  struct traffic global = line_traffic(line, SPACE_GLOBAL);
  struct traffic shared = line_traffic(line, SPACE_SHARED);
  uint64_t requests = global.requests + shared.requests;
  fprintf(listing->terminal.out, ACCESS_FORMAT "%-25s", requests ? format_count(requests).text : "",
          describe_cost(listing->arena, global), describe_cost(listing->arena, shared),
          describe_branches(listing, line));
}

static void write_note(const struct listing *listing, enum style style, const char *note) {
  write_margin(listing, &(struct line){0});
  fputs("        ^ ", listing->terminal.out);
  put_cell(&listing->terminal, style, note, UNLIMITED);
  fputc('\n', listing->terminal.out);
}

// The counts that have no column.
static void write_rare_counts(const struct listing *listing, const struct line *line) {
  struct arena *arena = listing->arena;
  for (enum space space = 0; space < SPACES; space++) {
    struct traffic all = line_traffic(line, space);
    struct traffic atomics = line->memory[space][OP_ATOMIC];
    if (space > SPACE_SHARED && all.requests)
      write_note(listing, STYLE_DIM,
                 arena_printf(arena, "%s memory: %s request%s, %s %s", space_names[space],
                              format_count(all.requests).text, all.requests == 1 ? "" : "s",
                              describe_cost(arena, all), transaction_names[space]));
    if (atomics.collisions)
      write_note(listing, STYLE_DIM,
                 arena_printf(arena, "%s atomics: %s of %s lanes collide", space_names[space],
                              format_count(atomics.collisions).text,
                              format_count(atomics.lanes).text));
  }
  if (line->executions && line->predicated)
    write_note(listing, STYLE_DIM,
               arena_printf(arena, "also predicated: %s executions of selects",
                            format_count(line->predicated).text));
}

static void write_row(const struct listing *listing, struct row row) {
  const struct terminal *terminal = &listing->terminal;
  write_margin(listing, row.line ? row.line : &(struct line){0});
  fprintf(terminal->out, " %c%5u | ", row.line && row.line->is_approximate ? '~' : ' ',
          row.place.line);
  put_text(terminal, row.place.text ? row.place.text : "(the profile does not hold this line)",
           LONGEST_LINE);
  fputc('\n', terminal->out);
  if (row.line)
    write_rare_counts(listing, row.line);
  const struct notes *notes =
      map_get(&listing->notes, key_for(listing->arena, listing->kernel, &row.place));
  if (!notes)
    return;
  EACH(note, notes->list)
    write_note(listing, STYLE_ALERT, *note);
}

static void write_context(const struct listing *listing, struct place place, uint32_t from,
                          uint32_t to) {
  for (place.line = from; place.line <= to; place.line++) {
    place.text = source_line(place.source, place.line);
    if (!place.text)
      return;
    write_row(listing, (struct row){place, NULL});
  }
}

static bool in_same_file(const struct row *a, const struct row *b) {
  return !compare_places(&(struct place){.file = a->place.file},
                         &(struct place){.file = b->place.file});
}

// Writes a row with the lines around it, short of those that its neighbours write.
static void write_passage(const struct listing *listing, const struct row *before,
                          const struct row *row, const struct row *after) {
  uint32_t line = row->place.line;
  uint32_t from = line > CONTEXT_LINES ? line - CONTEXT_LINES : 1;
  uint32_t to = line + CONTEXT_LINES;
  if (!before || !in_same_file(before, row)) {
    put_cell(&listing->terminal, STYLE_DIM,
             arena_printf(listing->arena, ACCESS_FORMAT BRANCH_FORMAT "        | %s",
                          metrics[METRIC_REQUESTS].label, "sectors", "wavefronts",
                          metrics[METRIC_EXECUTIONS].label, metrics[METRIC_DIVERGENT].label,
                          metrics[METRIC_IDLE_LANES].label,
                          row->place.file ? row->place.file : "(no line tables)"),
             UNLIMITED);
    fputc('\n', listing->terminal.out);
  } else if (from <= before->place.line + CONTEXT_LINES + 1) {
    from = before->place.line + CONTEXT_LINES + 1;
  } else {
    write_margin(listing, &(struct line){0});
    fputs("    ... |\n", listing->terminal.out);
  }
  if (after && in_same_file(row, after) && to >= after->place.line)
    to = after->place.line - 1;
  if (line)
    write_context(listing, row->place, from, line - 1);
  write_row(listing, *row);
  write_context(listing, row->place, line + 1, to);
}

// Of two rows for one place, the one with counts comes first.
static int compare_rows(const void *a, const void *b) {
  const struct row *left = a;
  const struct row *right = b;
  int order = compare_places(&left->place, &right->place);
  return order ? order : !left->line - !right->line;
}

static void write_rows(struct listing *listing) {
  const struct kernel *kernel = listing->kernel;
  LIST(struct row) rows = {0};
  EACH(line, kernel->lines)
    *APPEND(listing->arena, rows) = (struct row){line->place, line};
  EACH(unmeasured, kernel->unmeasured) {
    if (unmeasured->launches)
      continue;
    *APPEND(listing->arena, rows) = (struct row){unmeasured->place, NULL};
    add_note(listing, kernel, &unmeasured->place,
             arena_printf(listing->arena, "not measured: %s", unmeasured->reason));
  }
  EACH(finding, listing->report->findings)
    if (finding->kernel == kernel && finding->harm)
      *APPEND(listing->arena, rows) = (struct row){finding->place, NULL};
  SORT(rows, compare_rows);
  size_t count = 0;
  EACH(row, rows)
    if (!count || compare_places(&rows.items[count - 1].place, &row->place))
      rows.items[count++] = *row;
  for (size_t i = 0; i < count; i++)
    write_passage(listing, i ? &rows.items[i - 1] : NULL, &rows.items[i],
                  i + 1 < count ? &rows.items[i + 1] : NULL);
}

static void write_kernel(struct listing *listing) {
  const struct kernel *kernel = listing->kernel;
  const struct terminal *terminal = &listing->terminal;
  fputc('\n', terminal->out);
  put_cell(terminal, STYLE_BOLD, kernel->signature, UNLIMITED);
  if (kernel->is_unlisted)
    fputs(": no launch was recorded\n", terminal->out);
  else
    fprintf(terminal->out, ": %" PRIu64 " of %" PRIu64 " launches counted%s\n",
            kernel->counted_launches, kernel->launches,
            counts_are_estimates(kernel) ? ", so these are estimates" : "");
  EACH(unmeasured, kernel->unmeasured) {
    if (!unmeasured->launches)
      continue;
    fputs("  not measured: ", terminal->out);
    put_text(terminal, describe_unmeasured(listing->arena, unmeasured), UNLIMITED);
    fputc('\n', terminal->out);
  }
  write_rows(listing);
}

void write_listing(struct arena *arena, const struct report *report, FILE *out) {
  struct listing listing = {.arena = arena, .report = report, .terminal = terminal_for(out)};
  write_heading(&listing.terminal, report, false);
  fputs("Sectors and wavefronts are for each request, as actual/ideal. Idle is the estimated share "
        "of the\n"
        "kernel's lanes. A ~ marks a line that may also hold counts of a neighbour.\n",
        out);
  EACH(finding, report->findings)
    if (finding->kernel)
      add_note(&listing, finding->kernel, &finding->place, finding->message);
  EACH(kernel, report->kernels) {
    listing.kernel = *kernel;
    write_kernel(&listing);
  }
  struct map written = {0};
  EACH(finding, report->findings) {
    listing.kernel = finding->kernel;
    if (!finding->kernel || !finding->kernel->is_unlisted ||
        map_get(&written, finding->kernel->signature))
      continue;
    map_put(arena, &written, finding->kernel->signature, &listing);
    write_kernel(&listing);
  }
}
