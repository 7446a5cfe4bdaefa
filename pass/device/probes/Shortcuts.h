//===- Shortcuts.h - Costs that follow from an address's stride -----------===//

#ifndef WARPTALLY_DEVICE_PROBES_SHORTCUTS_H
#define WARPTALLY_DEVICE_PROBES_SHORTCUTS_H

#include "device/probes/Plan.h"

namespace warptally {

/// The ideal cost of a request, as a probe is to expect it, and when it is sure to be the cost.
struct Expectation {
  unsigned Ideal;
  std::optional<Shortcut> Sure = std::nullopt;
};

/// With \p IsUniform, all lanes have one address. Otherwise their addresses are \p Stride apart if
/// the block's width is a multiple of 32.
Expectation expectationOf(const Access &A, bool IsUniform, std::optional<int64_t> Stride);

} // namespace warptally

#endif
