// The parts of the text summary.
#ifndef WARPTALLY_OUTPUT_PAGE_H
#define WARPTALLY_OUTPUT_PAGE_H

#include "output/output.h"

// With these limits the summary takes at most 60 lines, warnings and ranks aside.
enum { SHOWN_KERNELS = 6, SHOWN_FINDINGS = 5, SHOWN_UNMEASURED = 3 };
enum { SCREEN_WIDTH = 100, NAME_WIDTH = 40, MARGIN_WIDTH = 8, LONGEST_LINE = 200 };

struct page {
  struct arena *arena;
  const struct report *report;
  struct terminal terminal;
  FILE *out;
  struct text_options options;
  bool is_advice;
};

struct page page_for(struct arena *arena, const struct report *report, FILE *out,
                     struct text_options options);
size_t shown_of(const struct page *page, size_t count, size_t limit);
size_t width_for(const struct page *page, size_t limit);
// Of a column of the shown kernels' names.
size_t width_of_names(const struct page *page, const char *title);
void put_name(const struct page *page, const char *name, size_t width);

// As "+-14%", from a relative margin.
const char *describe_margin(const struct page *page, double margin);

void write_line(const struct page *page, enum style style, const char *text);
void write_rest(const struct page *page, size_t hidden);
// As "file:line".
void put_place(const struct page *page, const struct place *place);
// A line that is too long is cut around the place's column.
void put_source(const struct page *page, const struct place *place, const char *from, size_t width);

// heading.c
void write_heading(const struct page *page);
// imbalance.c
void write_imbalance(const struct page *page);
// coverage.c
void write_coverage(const struct page *page);
// What was not measured and how much it is, without its place.
const char *describe_unmeasured(struct arena *arena, const struct kernel *kernel,
                                const struct unmeasured *entry);

#endif
