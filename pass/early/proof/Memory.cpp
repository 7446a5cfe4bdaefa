//===- Memory.cpp - Where pointers are kept at one point of a program -----===//

#include "early/proof/Memory.h"
#include "llvm/ADT/STLExtras.h"
#include <numeric>

using namespace llvm;

namespace warptally::early {

template <typename List> static auto positionOf(List &Values, State::Name Of) {
  return partition_point(Values, [&](const auto &Entry) { return Entry.first < Of; });
}

template <typename List> static auto rangeOf(List &Cells, ObjectId Object) {
  return make_range(partition_point(Cells, [&](const Cell &C) { return C.At.Object < Object; }),
                    partition_point(Cells, [&](const Cell &C) { return C.At.Object <= Object; }));
}

bool State::isShared(ObjectId Object) const {
  return binary_search(Shared, Object);
}

const SetId *State::find(Name Of) const {
  auto Entry = positionOf(Values, Of);
  return Entry != Values.end() && Entry->first == Of ? &Entry->second : nullptr;
}

void State::set(Name Of, SetId Set) {
  auto Entry = positionOf(Values, Of);
  if (Entry != Values.end() && Entry->first == Of)
    Entry->second = Set;
  else
    Values.insert(Entry, {Of, Set});
}

void State::forget(Name Of) {
  if (find(Of))
    Values.erase(positionOf(Values, Of));
}

ArrayRef<Cell> State::cellsOf(ObjectId Object) const {
  auto Range = rangeOf(Cells, Object);
  return ArrayRef(Cells).slice(Range.begin() - Cells.begin(), llvm::size(Range));
}

void State::forgetCellsOf(ObjectId Object) {
  auto Range = rangeOf(Cells, Object);
  Cells.erase(Range.begin(), Range.end());
}

ObjectId Memory::add(Object New) {
  Objects.push_back(New);
  return Objects.size() - 1;
}

SetId Memory::read(const State &S, Place At, uint32_t Size) {
  SetId Found = Objects[At.Object].Initial;
  for (const Cell &C : S.cellsOf(At.Object)) {
    if (C.isSlot() && C.At == At && Size == PointerBytes) {
      Found = C.Holds;
      break;
    }
    if (mayOverlap(C.At, C.Size, At, Size))
      Found = Sets.unite(Found, C.Holds);
  }
  return S.isShared(At.Object) ? Sets.unite(Found, Anywhere) : Found;
}

void Memory::write(State &S, Place At, uint32_t Size, SetId Value, bool IsCertain) {
  const Object &Target = Objects[At.Object];
  bool Replaces = IsCertain && At.isExact() && Size != ToTheEnd && Target.Is != Object::Many;
  Cell New = {At, Size, Value};
  if (New.isSlot() && !Replaces)
    New.Holds = Sets.unite(Value, read(S, At, Size));
  auto Range = rangeOf(S.Cells, At.Object);
  auto IsCovered = [&](const Cell &C) {
    return Replaces && C.At.isExact() && C.At.Offset >= At.Offset &&
           int64_t{C.At.Offset} + C.Size <= int64_t{At.Offset} + Size;
  };
  S.Cells.erase(std::remove_if(Range.begin(), Range.end(), IsCovered), Range.end());
  for (Cell &C : rangeOf(S.Cells, At.Object))
    if (C.isSlot() && mayOverlap(C.At, C.Size, At, Size))
      C.Holds = Sets.unite(C.Holds, Value);
  if (!New.isSlot() && (Value == Nowhere || Value == Target.Initial))
    return;
  auto Position = lower_bound(S.Cells, New);
  if (Position == S.Cells.end() || New < *Position)
    S.Cells.insert(Position, New);
  else
    Position->Holds = Sets.unite(Position->Holds, New.Holds);
}

void Memory::copy(State &S, Place To, Place From, uint32_t Size, bool IsCertain) {
  SetId Rest = S.isShared(From.Object) ? Anywhere : Objects[From.Object].Initial;
  IsCertain &= To.isExact() && From.isExact() && Size != ToTheEnd;
  int64_t Distance = int64_t{To.Offset} - From.Offset;
  // A copy of unknown length may shift its pointers again and again.
  uint64_t Period = std::gcd(To.Stride, From.Stride);
  Period = std::gcd<uint64_t>(Period, Size == ToTheEnd ? std::abs(Distance) : 0);
  SmallVector<Cell> Moved;
  for (Cell C : S.cellsOf(From.Object)) {
    if (!mayOverlap(C.At, C.Size, From, Size))
      continue;
    bool IsInside = C.At.isExact() && C.At.Offset >= From.Offset &&
                    int64_t{C.At.Offset} + C.Size <= int64_t{From.Offset} + Size;
    if (IsCertain && !IsInside) {
      Rest = Sets.unite(Rest, C.Holds);
      continue;
    }
    C.Holds = C.isSlot() ? read(S, C.At, C.Size) : C.Holds;
    C.At = C.At.shifted(Distance).spread(IsInside || Period ? Period : std::abs(Distance));
    C.At.Object = To.Object;
    Moved.push_back(C);
  }
  write(S, To, Size, Rest, IsCertain);
  // Slots come last, since they tell all.
  for (bool AreSlots : {false, true})
    for (const Cell &C : Moved)
      if (C.isSlot() == AreSlots)
        write(S, C.At, C.Size, C.Holds, IsCertain && AreSlots);
}

SmallVector<ObjectId> Memory::share(State &S, SetId Set) {
  SmallVector<ObjectId> Buffers;
  SmallVector<SetId> Pending = {Set};
  while (!Pending.empty()) {
    for (Place P : Sets[Pending.pop_back_val()]) {
      if (Objects[P.Object].isBuffer() && Objects[P.Object].Is != Object::Freed)
        Buffers.push_back(P.Object);
      if (!Objects[P.Object].hasCells())
        continue;
      for (const Cell &C : S.cellsOf(P.Object))
        Pending.push_back(C.Holds);
      S.forgetCellsOf(P.Object);
      if (!S.isShared(P.Object))
        S.Shared.insert(lower_bound(S.Shared, P.Object), P.Object);
    }
  }
  return Buffers;
}

SmallVector<ObjectId> Memory::publish(State &S, Object::Kind From) {
  SetId Found = Nowhere;
  erase_if(S.Cells, [&](const Cell &C) {
    bool IsOpen = Objects[C.At.Object].Is >= From;
    if (IsOpen)
      Found = Sets.unite(Found, C.Holds);
    return IsOpen;
  });
  return share(S, Found);
}

void Memory::redirect(State &S, ObjectId From, ObjectId To) {
  auto Change = [&](Place P) {
    if (P.Object != From)
      return P;
    return To < FirstObject ? Place{To} : Place{To, P.Offset, P.Stride, P.Count};
  };
  for (Cell &C : S.Cells)
    C.Holds = Sets.map(C.Holds, Change);
  for (auto &[Name, Set] : S.Values)
    Set = Sets.map(Set, Change);
}

void Memory::renew(State &S, ObjectId Object) {
  S.forgetCellsOf(Object);
  erase(S.Shared, Object);
}

void Memory::leave(State &S, const Context &Frame) {
  erase_if(S.Cells, [&](const Cell &C) { return Objects[C.At.Object].Frame == &Frame; });
  erase_if(S.Shared, [&](ObjectId Object) { return Objects[Object].Frame == &Frame; });
  erase_if(S.Values, [&](const auto &Entry) { return Entry.first.first == &Frame; });
}

bool Memory::joinCells(State &Into, const State &From) {
  std::vector<Cell> Joined;
  Joined.reserve(Into.Cells.size());
  bool Changed = false;
  auto Ours = Into.Cells.begin();
  auto Theirs = From.Cells.begin();
  while (Ours != Into.Cells.end() || Theirs != From.Cells.end()) {
    bool HasOurs = Ours != Into.Cells.end() && (Theirs == From.Cells.end() || !(*Theirs < *Ours));
    bool HasTheirs = !HasOurs || (Theirs != From.Cells.end() && !(*Ours < *Theirs));
    Cell C = HasOurs ? *Ours : *Theirs;
    if (HasOurs && HasTheirs)
      C.Holds = Sets.unite(C.Holds, Theirs->Holds);
    else if (C.isSlot())
      C.Holds = Sets.unite(C.Holds, read(HasOurs ? From : Into, C.At, C.Size));
    Changed |= !HasOurs || C.Holds != Ours->Holds;
    Joined.push_back(C);
    Ours += HasOurs;
    Theirs += HasTheirs;
  }
  if (Changed)
    Into.Cells = std::move(Joined);
  return Changed;
}

bool Memory::join(State &Into, const State &From) {
  bool Changed = joinCells(Into, From);
  for (auto [Name, Set] : From.Values) {
    const SetId *Known = Into.find(Name);
    SetId Both = Known ? Sets.unite(*Known, Set) : Set;
    Changed |= !Known || Both != *Known;
    Into.set(Name, Both);
  }
  for (ObjectId Object : From.Shared) {
    if (!Into.isShared(Object)) {
      Into.Shared.insert(lower_bound(Into.Shared, Object), Object);
      Changed = true;
    }
  }
  return Changed;
}

} // namespace warptally::early
