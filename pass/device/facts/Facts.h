//===- Facts.h - All that is proved about a function, to spare it probes --===//

#ifndef WARPTALLY_DEVICE_FACTS_FACTS_H
#define WARPTALLY_DEVICE_FACTS_FACTS_H

#include "device/facts/Likeness.h"
#include "llvm/IR/Dominators.h"

namespace warptally {

struct Facts {
  Facts(const Twin &T, const Clone &C, Hazards &Risks)
      : DT(*C.F), Loops(DT), Varies(T, *C.F, Variation::Among::Lanes),
        Lanes(C, DT, Loops, Varies, Risks), Values(Loops, Lanes, C.F->getDataLayout()),
        Addresses(Values, Lanes), Alike(T, C, Lanes, Values) {}

  llvm::DominatorTree DT;
  llvm::LoopInfo Loops;
  Variation Varies;
  Flow Lanes;
  Forms Values;
  Patterns Addresses;
  Likeness Alike;
};

} // namespace warptally

#endif
