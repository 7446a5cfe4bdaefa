// The parts of the page's data, one to a file. Whatever text reports word or judge is worded and
// judged here too, so that the script only draws.
#ifndef WARPTALLY_HTML_PARTS_H
#define WARPTALLY_HTML_PARTS_H

#include "diff/diff.h"
#include "output/json_writer.h"
#include "output/page.h"

// One report, while it is being written.
struct run {
  struct json *json;
  struct arena *arena;
  const struct report *report;
  struct page words;   // For the phrases of the text report. Its arena is released often.
  struct map kernels;  // The index of each, by its address.
  struct map by_label; // Of `files`.
  LIST(struct shown_file *) files;
};

// run.c. Between the two, places of the run may be put anywhere.
struct run begin_run(struct json *json, struct arena *arena, struct arena *scratch,
                     const struct report *report);
void put_run(struct run *run);
// Its index in the run, or null.
void put_kernel_index(struct run *run, const char *key, const struct kernel *kernel);

// files.c. A place that has been noted or put has its text on the page. Noting gives the
// index of its file.
size_t note_place(struct run *run, struct place place);
void put_place_of(struct run *run, const char *key, struct place place);
// Null unless a file of that label has been noted with its source.
const struct source *source_named(const struct run *run, const char *label);
void put_files(struct run *run);

// kernels.c
void put_kernels(struct run *run);
// lines.c
void put_lines(struct run *run, const struct kernel *kernel);
void put_stalls(struct json *json, const struct samples *samples);
// timeline.c
void put_timeline(struct run *run);
// comparison.c
void put_comparison(struct run runs[SIDES], const struct diff *diff);

// alignment.c: two sides' source, row by row.
struct aligned_row {
  const struct place *places[SIDES]; // One may be null.
  const struct place *moved;         // Then, its partner in another row; or null.
  bool is_same;                      // In its text, as far as the matcher cares.
};

typedef LIST(struct aligned_row) aligned_rows;

// Shows each of the places with the lines around it. `pair` may be null; lines that it has paired
// stay so.
aligned_rows align_places(struct arena *arena, const struct run runs[SIDES],
                          const place_list places[SIDES], const struct kernel_pair *pair);

#endif
