//===- Places.cpp - What a pointer may point to ---------------------------===//

#include "early/proof/Places.h"
#include "llvm/ADT/STLExtras.h"
#include <numeric>

using namespace llvm;

namespace warptally::early {

/// Offsets stay below this, so that sums of two cannot overflow.
static constexpr int64_t FarthestOffset = 1 << 29;

static int64_t remainderOf(int64_t Value, int64_t Modulus) {
  return (Value % Modulus + Modulus) % Modulus;
}

static Place unbounded(ObjectId Object, int64_t Offset, uint64_t Stride) {
  if (!Stride || Stride > FarthestOffset)
    return {Object, 0, 1, 0};
  return {Object, static_cast<int32_t>(remainderOf(Offset, static_cast<int64_t>(Stride))),
          static_cast<uint32_t>(Stride), 0};
}

Place Place::shifted(int64_t Bytes) const {
  if (Bytes < -FarthestOffset || Bytes > FarthestOffset ||
      std::abs(Offset + Bytes) > FarthestOffset)
    return unbounded(Object, 0, 1);
  if (!Count)
    return unbounded(Object, Offset + Bytes, Stride);
  return {Object, static_cast<int32_t>(Offset + Bytes), Stride, Count};
}

Place Place::spread(uint64_t Step, uint64_t Steps) const {
  if (!Step)
    return *this;
  if (isExact() && Steps > 1 && Step <= FarthestOffset / Steps)
    return {Object, Offset, static_cast<uint32_t>(Step), static_cast<uint32_t>(Steps)};
  return unbounded(Object, Offset, std::gcd<uint64_t>(Stride, Step));
}

bool mayOverlap(Place A, uint32_t SizeA, Place B, uint32_t SizeB) {
  auto End = [](Place P, uint32_t Size) {
    return P.Offset + int64_t{P.Count - 1} * P.Stride + Size;
  };
  if (A.Count && B.Count && (End(A, SizeA) <= B.Offset || End(B, SizeB) <= A.Offset))
    return false;
  int64_t Period = std::gcd(A.Stride, B.Stride);
  if (!Period)
    return true;
  int64_t Ahead = remainderOf(int64_t{B.Offset} - A.Offset, Period);
  return Ahead < SizeA || Period - Ahead < SizeB;
}

static Place covering(Place A, Place B) {
  if (A == B)
    return A;
  uint64_t Distance = std::abs(int64_t{A.Offset} - B.Offset);
  return unbounded(A.Object, A.Offset, std::gcd<uint64_t>(std::gcd(A.Stride, B.Stride), Distance));
}

PlaceSets::PlaceSets() {
  for (ObjectId Object = 0; Object < FirstObject; ++Object)
    of({Object});
}

SetId PlaceSets::intern(std::vector<Place> Places) {
  Work += Places.size();
  sort(Places);
  std::vector<Place> Merged;
  for (Place P : Places) {
    if (!Merged.empty() && Merged.back().Object == P.Object)
      Merged.back() = covering(Merged.back(), P);
    else
      Merged.push_back(P);
  }
  auto [Entry, IsNew] = Numbers.try_emplace(std::move(Merged), Sets.size());
  if (IsNew)
    Sets.push_back(&Entry->first);
  return Entry->second;
}

SetId PlaceSets::unite(SetId A, SetId B) {
  if (A == B)
    return A;
  auto [Entry, IsNew] = Unions.try_emplace(std::minmax(A, B));
  if (IsNew) {
    std::vector<Place> Both = *Sets[A];
    append_range(Both, *Sets[B]);
    Entry->second = intern(std::move(Both));
  }
  return Entry->second;
}

SetId PlaceSets::map(SetId Set, function_ref<Place(Place)> Change) {
  if (!isFollowed(Set))
    return Set;
  auto Stays = [&](Place P) { return P.Object < FirstObject || Change(P) == P; };
  if (all_of(*Sets[Set], Stays))
    return Set;
  std::vector<Place> Changed;
  for (Place P : *Sets[Set])
    Changed.push_back(P.Object < FirstObject ? P : Change(P));
  return intern(std::move(Changed));
}

} // namespace warptally::early
