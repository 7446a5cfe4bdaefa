// The ways to render a report, one to a file.
#ifndef WARPTALLY_OUTPUT_OUTPUT_H
#define WARPTALLY_OUTPUT_OUTPUT_H

#include "analysis/report.h"
#include "output/terminal.h"

struct text_options {
  bool show_all;              // Not only what fits one screen.
  bool skip_runtime_warnings; // The program has just printed them itself.
};

void write_text(struct arena *arena, const struct report *report, FILE *out,
                struct text_options options);
void write_listing(struct arena *arena, const struct report *report, FILE *out,
                   struct text_options options);
// Each kernel's hardware figures.
void write_hardware(struct arena *arena, const struct report *report, FILE *out,
                    struct text_options options);
void write_advice(struct arena *arena, const struct report *report, FILE *out,
                  struct text_options options);
void write_advice_json(const struct report *report, FILE *out);
void write_json(const struct report *report, FILE *out);
void write_csv(const struct report *report, FILE *out);

// For where no heading is shown: its warnings, on stderr.
void say_warnings(struct arena *arena, const struct report *report, struct text_options options);
// For where no findings are shown: a warning on stderr for each bad access up to `most_harm`.
void warn_of_bad_accesses(struct arena *arena, const struct report *report, enum harm most_harm);

#endif
