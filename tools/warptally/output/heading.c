// What the report is of, and its warnings.
#include "output/page.h"

#include <inttypes.h>
#include <string.h>

// Of each code. A thousand ranks can each give one.
enum { SHOWN_WARNINGS = 5 };

struct kind {
  const char *code;
  size_t count;
};

// Null for stderr.
static void put_warning(const struct page *page, const char *message) {
  if (!page) {
    say("warning: %s", message);
    return;
  }
  put_cell(&page->terminal, STYLE_ALERT, "warning: ", UNLIMITED);
  write_line(page, STYLE_PLAIN, message);
}

static void put_warnings(struct arena *arena, const struct report *report, const struct page *page,
                         struct text_options options) {
  struct map by_code = {0};
  LIST(struct kind *) kinds = {0};
  EACH(warning, report->warnings) {
    if (options.skip_runtime_warnings && warning->is_from_runtime)
      continue;
    struct kind *kind = map_item(arena, &by_code, warning->code, sizeof *kind, NULL);
    kind->code = warning->code;
    if (++kind->count <= SHOWN_WARNINGS || options.show_all)
      put_warning(page, warning->message);
    else if (kind->count == SHOWN_WARNINGS + 1)
      *APPEND(arena, kinds) = kind;
  }
  EACH(kind, kinds)
    put_warning(page, arena_printf(arena, "and %zu more of the kind %s; report --all shows them",
                                   (*kind)->count - SHOWN_WARNINGS, (*kind)->code));
}

void say_warnings(struct arena *arena, const struct report *report, struct text_options options) {
  put_warnings(arena, report, NULL, options);
}

// Processes number their devices apart, so only those of one process can be counted.
static void put_devices(const struct page *page) {
  const struct report *report = page->report;
  bool is_simulated = report->is_simulated && !report->is_mixed;
  if (report->most_devices < 2) {
    fputs(is_simulated ? " on a simulated " : " on ", page->out);
    put_text(&page->terminal, report->device, UNLIMITED);
    return;
  }
  fprintf(page->out, " on %zu %sdevices (", report->most_devices, is_simulated ? "simulated " : "");
  struct map names = {0};
  EACH(used, report->devices) {
    const struct device *device = &(*used)->device;
    if (device->is_simulated != is_simulated || map_get(&names, device->name))
      continue;
    fputs(names.count ? ", " : "", page->out);
    put_text(&page->terminal, device->name, UNLIMITED);
    map_put(page->arena, &names, device->name, &names);
  }
  fputc(')', page->out);
}

static void put_processes(const struct page *page) {
  const struct report *report = page->report;
  if (report->ranks.count == 1)
    fprintf(page->out, ", rank %u", report->ranks.items[0].number);
  else if (report->ranks.count)
    fprintf(page->out, ", %zu", report->ranks.count);
  if (report->ranks.count && report->expected_ranks > report->ranks.count)
    fprintf(page->out, " of %" PRIu64, report->expected_ranks);
  if (report->ranks.count > 1)
    fputs(" ranks", page->out);
  if (report->processes.count > 1)
    fprintf(page->out, ", %zu processes together", report->processes.count);
  size_t replaced = 0;
  EACH(process, report->processes)
    replaced += process->ending == ENDING_EXEC;
  if (replaced && report->processes.count == 1)
    fputs(", until it called exec", page->out);
  else if (replaced)
    fprintf(page->out, ", of which %zu called exec", replaced);
}

void write_heading(const struct page *page) {
  const struct report *report = page->report;
  set_style(&page->terminal, STYLE_BOLD);
  put_text(&page->terminal, report->command, SCREEN_WIDTH / 2);
  set_style(&page->terminal, STYLE_PLAIN);
  if (report->device)
    put_devices(page);
  if (report->is_mixed || (report->is_simulated && !report->device))
    fputs(report->is_mixed ? " and on a simulated GPU" : " on a simulated GPU", page->out);
  put_processes(page);
  fputc('\n', page->out);
  put_warnings(page->arena, report, page, page->options);
}
