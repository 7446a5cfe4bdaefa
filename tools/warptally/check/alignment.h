// Rows of an odd length start anywhere in a sector, which is the input's doing and not the code's.
#ifndef WARPTALLY_CHECK_ALIGNMENT_H
#define WARPTALLY_CHECK_ALIGNMENT_H

#include "analysis/report.h"

// An estimate, from the site's example: its transactions if each run of neighbouring addresses
// started a sector. It is never above the real ones.
uint64_t transactions_if_aligned(const struct kernel *kernel, const struct site *site);

#endif
