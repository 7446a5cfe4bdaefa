//===- Places.h - What a pointer may point to -----------------------------===//

#ifndef WARPTALLY_EARLY_PROOF_PLACES_H
#define WARPTALLY_EARLY_PROOF_PLACES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <map>
#include <tuple>
#include <vector>

namespace warptally::early {

using ObjectId = uint32_t;

/// The objects that stand for all memory that the proof does not follow.
enum : ObjectId {
  Nowhere,   ///< A null pointer, or none at all.
  Elsewhere, ///< Memory that is no variable of the program, such as pinned memory.
  Anywhere,  ///< Also any variable that other code can name.
  FirstObject
};

constexpr uint32_t PointerBytes = 8;
/// The size of an access whose end is not known.
constexpr uint32_t ToTheEnd = INT32_MAX;

/// The addresses Offset + k * Stride in an object, for each k below Count. With a Count of zero, k
/// is any integer.
struct Place {
  ObjectId Object = Nowhere;
  int32_t Offset = 0;
  uint32_t Stride = 0;
  uint32_t Count = 1;

  [[nodiscard]] bool isExact() const { return Count == 1; }
  [[nodiscard]] Place shifted(int64_t Bytes) const;
  /// After a move by up to \p Steps - 1 times \p Step; by any multiple if \p Steps is zero.
  [[nodiscard]] Place spread(uint64_t Step, uint64_t Steps = 0) const;

  [[nodiscard]] auto tied() const { return std::tie(Object, Offset, Stride, Count); }
  bool operator==(const Place &Other) const { return tied() == Other.tied(); }
  bool operator<(const Place &Other) const { return tied() < Other.tied(); }
};

/// Whether accesses of these sizes, at two places of one object, may share a byte.
bool mayOverlap(Place A, uint32_t SizeA, Place B, uint32_t SizeB);

/// Names a set of places. The first few hold just the start of the object with their number.
using SetId = uint32_t;

/// Keeps one copy of each set. A set has one place for each object, so sets cannot grow for ever.
class PlaceSets {
public:
  PlaceSets();

  llvm::ArrayRef<Place> operator[](SetId Set) const { return *Sets[Set]; }
  SetId of(Place Only) { return intern({Only}); }
  SetId unite(SetId A, SetId B);
  /// Applies \p Change to the places in objects that the proof follows.
  SetId map(SetId Set, llvm::function_ref<Place(Place)> Change);
  /// Whether the set has a place in such an object.
  [[nodiscard]] bool isFollowed(SetId Set) const { return Sets[Set]->back().Object >= FirstObject; }

  /// Grows with the time and the memory that the sets have taken.
  [[nodiscard]] size_t work() const { return Work; }

private:
  SetId intern(std::vector<Place> Places);

  std::map<std::vector<Place>, SetId> Numbers;
  std::vector<const std::vector<Place> *> Sets;
  llvm::DenseMap<std::pair<SetId, SetId>, SetId> Unions;
  size_t Work = 0;
};

} // namespace warptally::early

#endif
