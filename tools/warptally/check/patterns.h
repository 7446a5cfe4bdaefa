// How a budget names kernels. A star stands for any text, and blanks make no difference.
#ifndef WARPTALLY_CHECK_PATTERNS_H
#define WARPTALLY_CHECK_PATTERNS_H

#include "source/tree.h"
#include "support/words.h"

struct glob {
  words pieces; // What lies between its stars.
  const char *whole;
};

struct name_pattern {
  struct glob file; // Without one, `whole` is null.
  struct glob name;
  const char *written; // The name, with its blanks.
  bool is_loose;       // It is held against plain signatures; see check/signatures.h.
};

// The closer, the higher.
enum fit { FIT_NONE, FIT_PATTERN, FIT_TEMPLATE, FIT_NAME };

struct spellings {
  words own;
  words of_template; // Without its arguments.
  words plain;       // Of its signature and its name.
  words files;       // With ever fewer folders.
};

struct name_pattern compile_name_pattern(struct arena *arena, const char *text);
// A pattern that fits no kernel as it is written may be spelt as a declaration is.
void loosen_patterns(struct tree *tree, struct name_pattern *patterns, size_t count,
                     const struct report *report);
struct spellings spell_kernel(struct arena *arena, struct tree *tree, const struct kernel *kernel);
enum fit fit_of(const struct name_pattern *pattern, const struct spellings *spellings);

#endif
