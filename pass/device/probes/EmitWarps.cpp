//===- EmitWarps.cpp - Writes the probes that record a warp to be shown ---===//

#include "device/facts/Replay.h"
#include "device/probes/Emitter.h"
#include "probes/protocol.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace warptally;

Value *Emitter::offsetOfSplit(std::optional<unsigned> Split) {
  return B.getInt32(Split ? Tab.wordOfSplit(*Split) * sizeof(uint64_t) : 0);
}

void Emitter::offerSides(Value *Side, Value *Earlier, unsigned Example) {
  Instruction *Next = &*B.GetInsertPoint();
  moveIntoIf(B.CreateIsNotNull(Probes.call(B, "is_first_split", {Earlier, mask(), Side})));
  Probes.call(B, "offer_sides", {Side, C.slot(), B.getInt32(Example)});
  B.SetInsertPoint(Next);
}

/// Both conditions are the same in all lanes, so none part here.
void Emitter::emitOfferPoint(unsigned Number, ArrayRef<OrdinaryOffer> Offers, LoopInfo &Loops) {
  B.SetInsertPoint(Offers.front().Before);
  moveIntoIf(isFirstBlock());
  if (Own.HasOffered && Offers.front().IsRepeated) {
    Value *Earlier = read(*Own.HasOffered);
    moveIntoIf(
        B.CreateIsNotNull(Probes.call(B, "has_none_offered", B.CreateAnd(Earlier, 1U << Number))));
    write(*Own.HasOffered, B.CreateOr(Earlier, 1U << Number));
  }
  for (OrdinaryOffer Offer : Offers) {
    Access &A = Offer.Target;
    if (Offer.Header)
      A.Pointer =
          replayFirstTrip(A.Pointer, *Loops.getLoopFor(Offer.Header), Loops, &*B.GetInsertPoint());
    Probes.call(B, "offer_ordinary",
                {B.CreateZExt(emitAddress(A), B.getInt64Ty()), C.slot(),
                 B.getInt32(Offer.Example * WT_OFFER_POINTS + Number)});
  }
}

void Emitter::emitOffers() {
  MapVector<Instruction *, SmallVector<OrdinaryOffer, 2>> Points;
  for (const OrdinaryOffer &Offer : Own.Offers)
    Points[Offer.Before].push_back(Offer);
  for (auto [Number, Offers] : enumerate(make_second_range(Points))) {
    // Each point splits a block, which may be in the next one's loop.
    LoopInfo Loops;
    if (any_of(Offers, [](const OrdinaryOffer &Offer) { return Offer.Header; }))
      Loops.analyze(DominatorTree(*C.F));
    emitOfferPoint(Number, Offers, Loops);
  }
}
