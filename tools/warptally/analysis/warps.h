// One warp that really passed a site, to be shown. No finding rests on it.
#ifndef WARPTALLY_ANALYSIS_WARPS_H
#define WARPTALLY_ANALYSIS_WARPS_H

#include "analysis/report.h"

// For a branch, a warp that it split. For an access, a wasteful request, or else an ordinary one.
// Null if none was recorded.
const struct example *recorded_warp(const struct kernel *kernel, const struct site *site);

#endif
