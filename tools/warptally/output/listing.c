// Each kernel's source, with its counts in the margin.
#include "output/page.h"

#include "output/metrics.h"
#include "output/stalls.h"
#include "support/hash.h"
#include "support/units.h"
#include <inttypes.h>
#include <string.h>

enum { CONTEXT_LINES = 2, REASON_WIDTH = 18 };
#define ACCESS_FORMAT "%9s %11s %11s "
#define BRANCH_FORMAT "%9s %9s %5s"

// A line that has counts, stalls, an unmeasured site or a finding.
struct row {
  struct place place;
  const struct line *line;
};

struct listing {
  struct page page;
  const struct kernel *kernel;
  struct map notes;   // By kernel and place.
  struct map kernels; // The findings of each.
};

// What is said under a line.
struct notes {
  LIST(const struct finding *) findings;
  LIST(const struct unmeasured *) unmeasured;
};

// Files of one label can be several strings, so it is the label's hash that counts.
static struct key key_for(const struct kernel *kernel, const struct place *place) {
  const char *file = place->file ? place->file : "";
  return make_key("%zu %u %" PRIx64, kernel->order, place->line,
                  hash_bytes(EMPTY_HASH, file, strlen(file)));
}

static struct notes *notes_in(struct listing *listing, struct map *map, struct key key) {
  return map_item(listing->page.arena, map, key.text, sizeof(struct notes), NULL);
}

static struct notes *notes_of_kernel(struct listing *listing, const struct kernel *kernel) {
  return notes_in(listing, &listing->kernels, make_key("%zu", kernel->order));
}

static const char *describe_cost(struct arena *arena, struct traffic traffic) {
  if (!traffic.requests)
    return "";
  return arena_printf(
      arena, "%s/%s", format_ratio(traffic.transactions, traffic.requests).text,
      knows_ideal(traffic) ? format_ratio(traffic.ideal_transactions, traffic.requests).text : "?");
}

static const char *describe_branches(const struct listing *listing, const struct line *line) {
  if (!line->executions)
    return line->predicated ? arena_printf(listing->page.arena, "%9s predicated",
                                           format_count(line->predicated).text)
                            : "";
  return arena_printf(
      listing->page.arena, BRANCH_FORMAT, format_count(line->executions).text,
      format_percent((double)line->divergent, (double)line->executions).text,
      line->divergent && !listing->kernel->counts_are_sass
          ? format_percent(line->idle_lanes, listing->kernel->instructions * WARP_LANES).text
          : "");
}

// Only a kernel with margins has this column.
static void write_precision(const struct listing *listing, const char *text) {
  if (listing->kernel->margins)
    fprintf(listing->page.out, "%-*s", MARGIN_WIDTH, text);
}

// And only one with enough samples has these.
static void write_stall(const struct listing *listing, const char *share, const char *reason) {
  if (!has_enough_samples(listing->kernel))
    return;
  fprintf(listing->page.out, " %6s ", share);
  size_t width = put_text(&listing->page.terminal, reason, REASON_WIDTH);
  fprintf(listing->page.out, "%*s", (int)(REASON_WIDTH - width), "");
}

static void write_margin(const struct listing *listing, const struct line *line) {
  if (listing->kernel->margins && line->sites.count)
    write_precision(
        listing, describe_margin(&listing->page, relative_margin_of_line(listing->kernel, line)));
  else
    write_precision(listing, "");
  struct traffic global = line_traffic(line, SPACE_GLOBAL);
  struct traffic shared = line_traffic(line, SPACE_SHARED);
  uint64_t requests = global.requests + shared.requests;
  fprintf(listing->page.out, ACCESS_FORMAT "%-25s", requests ? format_count(requests).text : "",
          describe_cost(listing->page.arena, global), describe_cost(listing->page.arena, shared),
          describe_branches(listing, line));
  const struct stall *stall = main_stall(stalls_of(listing->kernel, line));
  write_stall(listing,
              stall ? describe_stall_share(listing->page.arena, listing->kernel, line) : "",
              stall ? stall->reason : "");
}

static void begin_note(const struct listing *listing, enum style style, const char *note) {
  write_margin(listing, &(struct line){0});
  fputs("        ^ ", listing->page.out);
  put_cell(&listing->page.terminal, style, note, UNLIMITED);
}

static void write_note(const struct listing *listing, enum style style, const char *note) {
  begin_note(listing, style, note);
  fputc('\n', listing->page.out);
}

static bool combines_atomics(const struct line *line, enum space space) {
  EACH(site, line->sites)
    if ((*site)->has_collisions && (*site)->space == space && !(*site)->is_combined)
      return false;
  return true;
}

// The counts that have no column.
static void write_rare_counts(const struct listing *listing, const struct line *line) {
  struct arena *arena = listing->page.arena;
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
                 arena_printf(arena, "%s atomics: %s of %s lanes collide%s", space_names[space],
                              format_count(atomics.collisions).text,
                              format_count(atomics.lanes).text,
                              combines_atomics(line, space) ? ", and are combined" : ""));
  }
  if (line->executions && line->predicated)
    write_note(listing, STYLE_DIM,
               arena_printf(arena, "also predicated: %s executions of selects",
                            format_count(line->predicated).text));
}

static void write_row(const struct listing *listing, struct row row) {
  const struct terminal *terminal = &listing->page.terminal;
  write_margin(listing, row.line ? row.line : &(struct line){0});
  fprintf(terminal->out, " %c%5u | ", row.line && row.line->is_approximate ? '~' : ' ',
          row.place.line);
  if (row.place.text)
    put_source(&listing->page, &row.place, row.place.text, LONGEST_LINE);
  else
    fputs("(the profile does not hold this line)", terminal->out);
  fputc('\n', terminal->out);
  if (row.line)
    write_rare_counts(listing, row.line);
  const struct notes *notes = map_get(&listing->notes, key_for(listing->kernel, &row.place).text);
  if (!notes)
    return;
  EACH(finding, notes->findings)
    write_note(listing, STYLE_ALERT, (*finding)->message);
  EACH(entry, notes->unmeasured) {
    begin_note(listing, STYLE_ALERT, "not measured: ");
    write_line(&listing->page, STYLE_ALERT,
               describe_unmeasured(listing->page.arena, listing->kernel, *entry));
  }
}

static void write_context(const struct listing *listing, struct place place, uint32_t from,
                          uint32_t to) {
  place.column = 0;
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
    set_style(&listing->page.terminal, STYLE_DIM);
    write_precision(listing, metrics[METRIC_RELATIVE_MARGIN].label);
    fprintf(listing->page.out, ACCESS_FORMAT BRANCH_FORMAT, metrics[METRIC_REQUESTS].label,
            transaction_names[SPACE_GLOBAL], transaction_names[SPACE_SHARED],
            metrics[METRIC_EXECUTIONS].label, metrics[METRIC_DIVERGENT].label,
            metrics[METRIC_IDLE_LANES].label);
    write_stall(listing, "stalls", "most for");
    fputs("        | ", listing->page.out);
    write_line(&listing->page, STYLE_DIM, row->place.file ? row->place.file : "(no line tables)");
  } else if (from <= before->place.line + CONTEXT_LINES + 1) {
    from = before->place.line + CONTEXT_LINES + 1;
  } else {
    write_margin(listing, &(struct line){0});
    fputs("    ... |\n", listing->page.out);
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
    if (line->sites.count || (has_enough_samples(kernel) && stalls_of(kernel, line)->stalled))
      *APPEND(listing->page.arena, rows) = (struct row){line->place, line};
  EACH(unmeasured, kernel->unmeasured) {
    if (unmeasured->launches)
      continue;
    *APPEND(listing->page.arena, rows) = (struct row){unmeasured->place, NULL};
    struct notes *notes = notes_in(listing, &listing->notes, key_for(kernel, &unmeasured->place));
    *APPEND(listing->page.arena, notes->unmeasured) = unmeasured;
  }
  const struct notes *own = notes_of_kernel(listing, kernel);
  EACH(finding, own->findings) {
    *APPEND(listing->page.arena, rows) = (struct row){(*finding)->place, NULL};
    struct notes *notes = notes_in(listing, &listing->notes, key_for(kernel, &(*finding)->place));
    *APPEND(listing->page.arena, notes->findings) = *finding;
  }
  SORT(rows, compare_rows);
  size_t count = 0;
  EACH(row, rows)
    if (!count || compare_places(&rows.items[count - 1].place, &row->place))
      rows.items[count++] = *row;
  for (size_t i = 0; i < count; i++)
    write_passage(listing, i ? &rows.items[i - 1] : NULL, &rows.items[i],
                  i + 1 < count ? &rows.items[i + 1] : NULL);
}

static const char *describe_sample(const struct kernel *kernel) {
  if (!counts_are_estimates(kernel))
    return "";
  return kernel->margins ? ", so these are estimates, with margins for 95% confidence"
                         : ", so these are estimates, with no interval";
}

static void write_kernel(struct listing *listing) {
  const struct kernel *kernel = listing->kernel;
  const struct terminal *terminal = &listing->page.terminal;
  fputc('\n', terminal->out);
  put_cell(terminal, STYLE_BOLD, kernel->signature, UNLIMITED);
  if (kernel->is_unlisted)
    fputs(": no launch was recorded\n", terminal->out);
  else
    fprintf(terminal->out, ": %" PRIu64 " of %" PRIu64 " launches counted%s%s\n",
            kernel->counted_launches, kernel->launches,
            kernel->counts_are_sass ? " by SASS metrics" : "", describe_sample(kernel));
  if (kernel->samples.total)
    fprintf(terminal->out, "  %s\n", describe_samples(listing->page.arena, kernel));
  EACH(unmeasured, kernel->unmeasured) {
    if (!unmeasured->launches)
      continue;
    fputs("  not measured: ", terminal->out);
    write_line(&listing->page, STYLE_PLAIN,
               describe_unmeasured(listing->page.arena, kernel, unmeasured));
  }
  write_rows(listing);
}

void write_listing(struct arena *arena, const struct report *report, FILE *out,
                   struct text_options options) {
  struct listing listing = {.page = page_for(arena, report, out, options)};
  write_heading(&listing.page);
  fputs("Sectors and wavefronts are for each request, as actual/ideal. Idle is the estimated share "
        "of the\n"
        "kernel's lanes. A ~ marks a line that may also hold counts of a neighbour.\n",
        out);
  LIST(const struct kernel *) kernels = {0};
  EACH(kernel, report->kernels)
    *APPEND(arena, kernels) = *kernel;
  EACH(finding, report->findings) {
    if (!finding->kernel)
      continue;
    struct notes *own = notes_of_kernel(&listing, finding->kernel);
    if (finding->kernel->is_unlisted && !own->findings.count)
      *APPEND(arena, kernels) = finding->kernel;
    *APPEND(arena, own->findings) = finding;
  }
  EACH(kernel, kernels) {
    listing.kernel = *kernel;
    write_kernel(&listing);
  }
}
