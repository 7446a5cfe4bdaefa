//===- Sums.h - Weighted sums, as maps from each part to its factor -------===//

#ifndef WARPTALLY_SUPPORT_SUMS_H
#define WARPTALLY_SUPPORT_SUMS_H

#include <map>

namespace warptally {

/// Adds \p Factor times \p Other, and leaves no part with a factor of zero.
template <typename Map>
void addTo(Map &Total, const Map &Other, typename Map::mapped_type Factor = 1) {
  for (const auto &[Part, Own] : Other) {
    auto Entry = Total.try_emplace(Part).first;
    Entry->second += Own * Factor;
    if (!Entry->second)
      Total.erase(Entry);
  }
}

} // namespace warptally

#endif
