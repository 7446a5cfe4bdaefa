// How a budget names kernels. A star stands for any text, and blanks make no difference.
#ifndef WARPTALLY_CHECK_PATTERNS_H
#define WARPTALLY_CHECK_PATTERNS_H

#include "analysis/report.h"
#include "support/words.h"

struct name_pattern {
  words pieces; // What lies between its stars.
  const char *whole;
};

// The closer, the higher.
enum fit { FIT_NONE, FIT_PATTERN, FIT_TEMPLATE, FIT_NAME };

struct spellings {
  words own;
  words of_template; // Without its arguments.
};

struct name_pattern compile_name_pattern(struct arena *arena, const char *text);
struct spellings spell_kernel(struct arena *arena, const struct kernel *kernel);
enum fit fit_of(const struct name_pattern *pattern, const struct spellings *spellings);

#endif
