// The three peaks, memory over time, and each line's allocations.
#include "output/memory.h"

#include "output/program_view.h"

enum { CHART_COLUMNS = 72, CHART_ROWS = 6, LABEL_WIDTH = 10, SHOWN_LIFETIMES = 12 };
// The summary mentions lower peaks from this share on.
#define NOTABLE_SAVING 0.05

static const char *describe_peaks(const struct page *page, const struct peaks *peaks) {
  const char *as_written =
      arena_printf(page->arena, "%s as written", format_bytes(peaks->as_written).text);
  if (!peaks->has_lower)
    return as_written;
  return arena_printf(page->arena, "%s, %s with frees moved, %s with allocations moved too%s",
                      as_written, format_bytes(peaks->frees_moved).text,
                      format_bytes(peaks->allocations_moved).text,
                      peaks->doubt ? " (uncertain)" : "");
}

void write_memory_summary(const struct page *page) {
  const struct memory *memory = page->report->memory;
  if (!memory)
    return;
  const struct peaks *peaks = &memory->peaks;
  const char *released = memory->released_early_bytes
                             ? arena_printf(page->arena, "%s was released early; ",
                                            format_bytes(memory->released_early_bytes).text)
                             : "";
  if (*released || (peaks->has_lower && (double)peaks->allocations_moved <
                                            (1 - NOTABLE_SAVING) * (double)peaks->as_written))
    write_line(page, STYLE_DIM,
               arena_printf(page->arena, "  %s%s; see report --memory", released,
                            describe_peaks(page, peaks)));
}

static void write_figure(const struct page *page, const char *title, const char *text) {
  put_cell(&page->terminal, STYLE_BOLD, title, UNLIMITED);
  fputs(": ", page->out);
  write_line(page, STYLE_PLAIN, text);
}

static const char *describe_byte_seconds(const struct page *page, double byte_seconds) {
  return arena_printf(page->arena, "%s x s", format_bytes(round_to_count(byte_seconds)).text);
}

static void write_totals(const struct page *page, const struct memory *memory) {
  struct arena *arena = page->arena;
  const struct report *report = page->report;
  const struct peaks *peaks = &memory->peaks;
  fputc('\n', page->out);
  write_figure(page, "Peak device memory",
               arena_printf(arena, "%s%s", format_bytes(report->peak_bytes).text,
                            report->processes.count > 1 ? " in one process" : ""));
  write_remark(page, describe_peaks(page, peaks));
  if (peaks->frame)
    write_remark(page, arena_printf(arena, "as written, it is reached at %s",
                                    describe_frame(arena, peaks->frame)));
  if (!memory->is_judged)
    write_remark(page, "code built without the plugin launched kernels, so uses are not judged");
  else if (peaks->doubt)
    write_remark(page, arena_printf(arena, "uncertain: %s", describe_doubt(peaks->doubt)));
  if (peaks->has_unknown_work)
    write_remark(page, "the buffers of some work are unknown, so it is taken to use all of them");
  write_figure(page, "At the peak",
               arena_printf(arena, "%s of padding in pitched rows; %s",
                            format_bytes(memory->held.padding_bytes).text,
                            memory->held.has_slack
                                ? arena_printf(arena, "an estimated %s lost to fragmentation",
                                               format_bytes(memory->held.slack_bytes).text)
                                : "fragmentation was not measured"));
  write_figure(page, "Held",
               arena_printf(arena, "%s%s", describe_byte_seconds(page, memory->byte_seconds),
                            report->is_simulated ? ", in the CPU executor's time" : ""));
  if (memory->is_judged)
    write_figure(page, "Freed late",
                 arena_printf(arena, "%s, held for %s after the last uses",
                              format_bytes(memory->late_bytes).text,
                              describe_byte_seconds(page, memory->late_byte_seconds)));
  if (memory->is_judged && memory->late_bytes_proved)
    write_remark(page, arena_printf(arena, "the compiler proved %s of that dead",
                                    format_bytes(memory->late_bytes_proved).text));
  if (memory->released_early_bytes)
    write_figure(page, "Released early", format_bytes(memory->released_early_bytes).text);
}

static size_t column_of(uint64_t ns, uint64_t start, uint64_t end) {
  if (ns <= start)
    return 0;
  return ns >= end ? CHART_COLUMNS - 1
                   : (size_t)((double)(ns - start) / (double)(end - start) * (CHART_COLUMNS - 1));
}

// Each column has the most that was held within it. Returns the highest.
static uint64_t fill_columns(const struct held *held, uint64_t columns[CHART_COLUMNS]) {
  uint64_t start = held->points.items[0].ns;
  uint64_t highest = 0;
  size_t from = 0;
  uint64_t before = 0;
  for (size_t i = 0; i <= held->points.count; i++) {
    struct held_point point =
        i < held->points.count ? held->points.items[i] : (struct held_point){held->until_ns, 0, 0};
    size_t to = column_of(point.ns, start, held->until_ns);
    for (size_t column = from; column <= to; column++) {
      bool has_most = column == to || is_capped(held);
      uint64_t bytes = has_most && point.most_bytes > before ? point.most_bytes : before;
      columns[column] = bytes > columns[column] ? bytes : columns[column];
      highest = bytes > highest ? bytes : highest;
    }
    from = to;
    before = point.bytes;
  }
  return highest;
}

static void write_chart(const struct page *page, const struct held *held) {
  if (!held->points.count || held->until_ns < held->points.items[0].ns)
    return;
  uint64_t columns[CHART_COLUMNS] = {0};
  uint64_t highest = fill_columns(held, columns);
  fputc('\n', page->out);
  write_line(page, STYLE_BOLD, "Device memory over time");
  for (int row = CHART_ROWS; row > 0; row--) {
    char bars[CHART_COLUMNS + 1] = "";
    size_t length = 0;
    for (size_t column = 0; column < CHART_COLUMNS; column++) {
      bool is_filled = (double)columns[column] * CHART_ROWS > (double)highest * (row - 1);
      bars[column] = is_filled ? '#' : ' ';
      length = is_filled ? column + 1 : length;
    }
    fprintf(page->out, "%*s |%.*s\n", LABEL_WIDTH,
            row == CHART_ROWS ? format_bytes(highest).text : "", (int)length, bars);
  }
  fprintf(page->out, "%*s  %-*s%*s\n", LABEL_WIDTH, "", CHART_COLUMNS / 2,
          format_duration(held->points.items[0].ns).text, CHART_COLUMNS / 2,
          format_duration(held->until_ns).text);
  if (is_capped(held))
    write_remark(page, arena_printf(page->arena, "capped: %s changes are kept as %zu points",
                                    format_count(held->changes).text, held->points.count));
}

static struct figure bytes_or_dash(uint64_t bytes) {
  return bytes ? format_bytes(bytes) : (struct figure){"-"};
}

static const char *describe_life(struct arena *arena, const struct lifetime_row *row) {
  const struct provenance *origin = &row->origin;
  const struct specimen *specimen = &origin->tallies[ASPECT_ALL].example;
  const struct host_frame *const *frames = specimen->frames;
  const char *uses = "no use was seen";
  if (frames[FRAME_LAST_USE])
    uses = arena_printf(arena, "used from %s to %s%s",
                        frames[FRAME_FIRST_USE]
                            ? describe_frame_for(arena, frames[FRAME_FIRST_USE], origin->frame)
                            : "its start",
                        specimen->is_presumed ? "at most " : "",
                        describe_frame_for(arena, frames[FRAME_LAST_USE], origin->frame));
  const char *end = origin->tallies[ASPECT_LEAKED].count ? "never freed" : "no free was seen";
  if (frames[FRAME_FREE])
    end = arena_printf(arena, "freed at %s",
                       describe_frame_for(arena, frames[FRAME_FREE], origin->frame));
  return arena_printf(arena, "  %s%s; %s", uses,
                      specimen->is_hidden ? ", and it may have uses out of sight" : "", end);
}

static void write_route(const struct page *page, const struct provenance *origin) {
  struct arena *arena = page->arena;
  if (origin->call != origin->frame)
    write_remark(
        page, arena_printf(arena, "  allocated through %s", describe_frame(arena, origin->call)));
  if (origin->frame->caller)
    write_remark(page, arena_printf(arena, "  called from %s",
                                    describe_frame(arena, origin->frame->caller)));
}

static void write_row(const struct page *page, const struct lifetime_row *row) {
  struct arena *arena = page->arena;
  const struct provenance *origin = &row->origin;
  const struct lifetime_tally *tallies = origin->tallies;
  bool is_judged = row->is_judged && !tallies[ASPECT_ALL].example.is_hidden;
  struct figure unknown = {"?"};
  const char *title = describe_frame(arena, origin->frame);
  uint32_t column = origin->frame->column; // It tells two calls on one line apart.
  put_row_title(page, column ? arena_printf(arena, "%s:%u", title, column) : title);
  fputc(' ', page->out);
  put_cell(&page->terminal, STYLE_PLAIN, origin->allocator, sizeof "managed");
  fprintf(page->out, " %7s %10s %10s %10s %10s\n", format_count(tallies[ASPECT_ALL].count).text,
          format_bytes(tallies[ASPECT_ALL].bytes).text,
          bytes_or_dash(tallies[ASPECT_AT_PEAK].bytes).text,
          (is_judged ? bytes_or_dash(tallies[ASPECT_DEAD_AT_PEAK].bytes) : unknown).text,
          (is_judged ? bytes_or_dash(tallies[ASPECT_LATE].bytes) : unknown).text);
  write_remark(page, describe_life(arena, row));
  write_route(page, origin);
  if (origin->padding_bytes)
    write_remark(
        page, arena_printf(arena, "  its pitch adds %s", format_bytes(origin->padding_bytes).text));
  if (tallies[ASPECT_LATE].handled_bytes)
    write_remark(page, arena_printf(arena, "  handled: an early free saw to %s",
                                    format_bytes(tallies[ASPECT_LATE].handled_bytes).text));
  if (origin->verdict)
    write_remark(page, arena_printf(arena, "  the compiler: %s", origin->verdict));
}

void write_memory_view(struct arena *arena, const struct report *report, FILE *out,
                       struct text_options options) {
  struct page page = page_for(arena, report, out, options);
  const struct memory *memory = report->memory;
  write_heading(&page);
  write_totals(&page, memory);
  write_chart(&page, &memory->held);
  write_table_head(&page, "allocated at",
                   " kind       count     in all    at peak dead there freed late");
  size_t shown = shown_of(&page, memory->rows.count, SHOWN_LIFETIMES);
  for (size_t i = 0; i < shown; i++)
    write_row(&page, memory->rows.items[i]);
  write_rest(&page, memory->rows.count - shown);
}
