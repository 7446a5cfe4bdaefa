// Tells code that the baseline had, word for word, from code that was edited.
#ifndef WARPTALLY_CHECK_EDITS_H
#define WARPTALLY_CHECK_EDITS_H

#include "analysis/report.h"

struct old_code {
  struct arena *arena;
  const struct report *baseline;
  bool is_indexed;
  struct map hashes;
};

// Whether the baseline's source has each of the site's lines, below the same code. What computes an
// address is mostly in the lines above it.
bool is_unedited(struct old_code *old, const struct site *site);
// Whether it has the lines that launch the kernel.
bool has_old_launches(struct old_code *old, const struct kernel *kernel);
// Whether the baseline's kernel has such a site, on lines of the same text, that it was not seen to
// run.
bool was_dormant(struct old_code *old, const struct kernel *kernel, const struct site *site);

#endif
