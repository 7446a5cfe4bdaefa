//===- Effects.cpp - Uses, escapes, and accesses through a set of places --===//

#include "early/proof/Interpreter.h"

using namespace llvm;

namespace warptally::early {

/// The pointers among a host function's arguments need not be buffers at all.
bool Interpreter::mayBeAnything(Place At) const {
  const Object &Target = Mem.Objects[At.Object];
  return At.Object == Anywhere ||
         (!IsDevice && Target.isBuffer() && Result.Buffers[Target.Buffer].Borrowed);
}

Event &Interpreter::event() {
  if (Current->Events.empty() || Current->Events.back().At != Here.At)
    Current->Events.emplace_back().At = Here.At;
  return Current->Events.back();
}

void Interpreter::use(SetId Set) {
  for (Place P : Mem.Sets[Set]) {
    const Object &O = Mem.Objects[P.Object];
    if (O.isBuffer() && O.Is != Object::Earlier)
      event().Uses.push_back(newestBit(O.Buffer));
    if (O.isBuffer() && O.Is != Object::Newest)
      event().Uses.push_back(earlierBit(O.Buffer));
    if (O.Is == Object::Freed)
      event().UsesFreed.push_back(O.Buffer);
  }
}

void Interpreter::refuse(ArrayRef<ObjectId> Buffers, Escape Way) {
  for (ObjectId Id : Buffers) {
    std::optional<Refusal> &Refused = Result.Buffers[Mem.Objects[Id].Buffer].Refused;
    if (!Refused && Way != Given.BrokenRule)
      Refused = {Way, Here, Culprit.str()};
  }
}

void Interpreter::escapeOperands(Escape Way) {
  for (Value *Operand : Here.At->operand_values())
    escape(valueOf(Operand), Way);
  if (carriesPointers(*Here.At->getType()))
    define(Anywhere);
}

/// Code out of sight runs, or another thread is told that it may.
void Interpreter::runOtherCode() {
  if (IsDevice)
    return;
  refuse(Mem.publish(Now), Escape::Global);
  event().LosesStreams = true;
}

void Interpreter::followUnknownPointer() {
  Result.FollowsPointers = true;
  refuse(Mem.publish(Now, Object::OpenGlobal), Escape::Global);
}

/// Notes an access, and returns whether it is to memory whose contents are followed.
bool Interpreter::reach(Place At) {
  if (mayBeAnything(At))
    followUnknownPointer();
  if (Mem.Objects[At.Object].isBuffer())
    use(Mem.Sets.of(At));
  return Mem.Objects[At.Object].hasCells();
}

SetId Interpreter::load(SetId From, uint32_t Size) {
  std::optional<SetId> Found;
  for (Place P : Mem.Sets[From]) {
    if (P.Object == Nowhere)
      continue;
    SetId Held = reach(P) ? Mem.read(Now, P, Size) : Anywhere;
    Found = Mem.Sets.unite(Found.value_or(Held), Held);
  }
  return Found.value_or(Nowhere);
}

void Interpreter::store(SetId To, uint32_t Size, SetId Value, bool IsCertain) {
  ArrayRef<Place> Targets = Mem.Sets[To];
  if (Targets.front().Object == Nowhere) // Such a store would end the program.
    Targets = Targets.drop_front();
  for (Place P : Targets) {
    if (reach(P) && !Now.isShared(P.Object))
      Mem.write(Now, P, Size, Value, IsCertain && Targets.size() == 1);
    else
      escape(Value, Escape::Store);
  }
}

void Interpreter::copy(SetId To, SetId From, uint32_t Size) {
  auto IsFollowed = [&](Place P) {
    return P.Object == Nowhere || Mem.Objects[P.Object].hasCells();
  };
  ArrayRef<Place> Targets = Mem.Sets[To];
  ArrayRef<Place> Sources = Mem.Sets[From];
  if (!all_of(concat<const Place>(Targets, Sources), IsFollowed) ||
      any_of(Targets, [&](Place P) { return Now.isShared(P.Object); })) {
    store(To, Size, Mem.Sets.unite(load(From, Size), Nowhere), /*IsCertain=*/false);
    return;
  }
  for (Place Target : Targets)
    for (Place Source : Sources)
      if (Target.Object != Nowhere && Source.Object != Nowhere)
        Mem.copy(Now, Target, Source, Size, /*IsCertain=*/Targets.size() + Sources.size() == 2);
}

/// \p Pointer is freed, or else found to be null. Returns the buffers that it may be.
SmallVector<unsigned, 1> Interpreter::release(State &In, SetId Pointer, bool IsFreed) {
  ArrayRef<Place> Places = Mem.Sets[Pointer];
  SmallVector<unsigned, 1> Buffers;
  for (Place P : Places)
    if (const Object &O = Mem.Objects[P.Object]; O.isBuffer() && !is_contained(Buffers, O.Buffer))
      Buffers.push_back(O.Buffer);
  // A second free must find what it would have found. A loop over several only looks like one.
  if (IsFreed && Buffers.size() == 1 && Mem.Objects[Places.back().Object].Is == Object::Freed)
    use(Mem.Sets.of(Places.back()));
  ObjectId Only = Places.front().Object;
  if (Places.size() == 1 && Places.front().isExact() && !IsDevice &&
      Mem.Objects[Only].Is == Object::Newest)
    Mem.redirect(In, Only, IsFreed ? Only + 2 : Nowhere);
  return Buffers;
}

} // namespace warptally::early
