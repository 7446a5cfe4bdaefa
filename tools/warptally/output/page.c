#include "output/page.h"

#include <math.h>
#include <string.h>

struct page page_for(struct arena *arena, const struct report *report, FILE *out,
                     struct text_options options) {
  return (struct page){arena, report, terminal_for(out), out, options, false};
}

size_t shown_of(const struct page *page, size_t count, size_t limit) {
  return page->options.show_all || count < limit ? count : limit;
}

size_t width_for(const struct page *page, size_t limit) {
  return page->options.show_all ? UNLIMITED : limit;
}

// A name that is wider still makes only its own row longer.
size_t width_of_names(const struct page *page, const char *title) {
  size_t limit = page->options.show_all ? SCREEN_WIDTH : NAME_WIDTH;
  size_t width = strlen(title);
  for (size_t i = 0; i < shown_of(page, page->report->kernels.count, SHOWN_KERNELS); i++) {
    size_t own = text_width(page->report->kernels.items[i]->name, limit);
    width = own > width ? own : width;
  }
  return width;
}

void put_name(const struct page *page, const char *name, size_t width) {
  bool overflows = page->options.show_all && text_width(name, width + 1) > width;
  put_cell(&page->terminal, STYLE_PLAIN, name, overflows ? UNLIMITED : width);
}

// Rounded up, so that the interval is never shown narrower than it is.
const char *describe_margin(const struct page *page, double margin) {
  return margin < 9.99 ? arena_printf(page->arena, "+-%.0f%%", ceil(100 * margin)) : ">999%";
}

void write_line(const struct page *page, enum style style, const char *text) {
  put_cell(&page->terminal, style, text, UNLIMITED);
  fputc('\n', page->out);
}

void write_rest(const struct page *page, size_t hidden) {
  if (hidden)
    write_line(page, STYLE_DIM,
               arena_printf(page->arena, "  and %zu more; %s --all shows them", hidden,
                            page->is_advice ? "advise" : "report"));
}

void put_place(const struct page *page, const struct place *place) {
  put_text(&page->terminal, place->file, UNLIMITED);
  fprintf(page->out, ":%u", place->line);
}

void put_source(const struct page *page, const struct place *place, const char *from,
                size_t width) {
  const char *meant = place->text + strnlen(place->text, place->column);
  if (meant - from > (ptrdiff_t)(width * 3 / 4) && text_width(from, width + 1) > width) {
    from = meant - width / 3;
    while ((*from & 0xc0) == 0x80) // Inside a character.
      from++;
    width -= put_text(&page->terminal, "...", UNLIMITED);
  }
  put_text(&page->terminal, from, width);
}
