//===- Registers.cpp - Keeps twins launchable, and SMs full ---------------===//
//
// A block of 1,024 threads has 64 registers for each, one of 512 has 128, and an SM is full only
// with 32. Left alone, ptxas takes as many as the probes can use. What it will give the untouched
// kernel isn't known yet, so that is estimated from the values that are live at once. Too low a cap
// only costs spills; too high a cap is noticed by the runtime, which then launches the untouched
// kernel.
//
// If blocks wait for one another, the twin must also fit as many of them as its kernel does. So its
// cap errs far on the low side.
//
//===----------------------------------------------------------------------===//

#include "device/Registers.h"
#include "abi/abi.h"
#include "device/CallText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace warptally;

using ValueSet = SmallPtrSet<const Instruction *, 16>;

static constexpr unsigned RegistersOfSM = 65536, MostRegisters = 255, RegisterStep = 8;
/// With no more than these, registers never limit how many blocks an SM holds.
static constexpr unsigned FullOccupancyRegisters = 32;

static unsigned registersOfType(Type &Ty, const DataLayout &DL) {
  // Predicates have their own registers.
  if (!Ty.isSized() || Ty.isIntegerTy(1))
    return 0;
  if (Ty.isPointerTy() && Ty.getPointerAddressSpace() > 1)
    return 1;
  return divideCeil(DL.getTypeStoreSize(&Ty), 4);
}

static unsigned registersFor(const Instruction &I) {
  // A constant offset folds into its access.
  const auto *GEP = dyn_cast<GetElementPtrInst>(&I);
  return GEP && GEP->hasAllConstantIndices() ? 0 : registersOfType(*I.getType(), I.getDataLayout());
}

static DenseMap<const BasicBlock *, ValueSet> findLiveOut(const Function &F) {
  DenseMap<const BasicBlock *, ValueSet> LiveOut;
  for (const Instruction &I : instructions(F)) {
    SmallVector<const BasicBlock *> Pending;
    for (const Use &U : I.uses()) {
      const BasicBlock *Block = cast<Instruction>(U.getUser())->getParent();
      if (const auto *Phi = dyn_cast<PHINode>(U.getUser()))
        Pending.push_back(Phi->getIncomingBlock(U));
      else if (Block != I.getParent())
        append_range(Pending, predecessors(Block));
    }
    while (!Pending.empty()) {
      const BasicBlock *Block = Pending.pop_back_val();
      if (LiveOut[Block].insert(&I).second && Block != I.getParent())
        append_range(Pending, predecessors(Block));
    }
  }
  return LiveOut;
}

static unsigned estimateRegisters(const Function &F) {
  DenseMap<const BasicBlock *, ValueSet> LiveOut = findLiveOut(F);
  unsigned Most = 0;
  for (const BasicBlock &Block : F) {
    ValueSet &Live = LiveOut[&Block];
    unsigned Registers = 0;
    for (const Instruction *I : Live)
      Registers += registersFor(*I);
    for (const Instruction &I : reverse(Block)) {
      Most = std::max(Most, Registers);
      if (isa<PHINode>(I))
        break;
      if (Live.erase(&I))
        Registers -= registersFor(I);
      for (const Value *Operand : I.operand_values())
        if (const auto *Input = dyn_cast<Instruction>(Operand); Input && Live.insert(Input).second)
          Registers += registersFor(*Input);
    }
  }
  return Most;
}

/// The linker refuses a kernel whose cap is below what a function that it calls needs. Clones are
/// compiled for their one kernel, and keep to its cap.
static bool callsCompiledCode(const Instruction &I, const Twin &T) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || isa<IntrinsicInst>(Call) || Call->isInlineAsm())
    return false;
  const Function *Callee = Call->getCalledFunction();
  return !Callee ||
         !(T.isClone(Callee) || is_contained({"vprintf", "__assertfail"}, Callee->getName()));
}

/// What one instruction, such as a matrix product, needs at once cannot be spilled.
static unsigned registersAtOnce(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || (!isa<IntrinsicInst>(Call) && !Call->isInlineAsm()))
    return 0;
  unsigned Inputs = 0;
  for (const Value *Arg : Call->args())
    Inputs += registersOfType(*Arg->getType(), I.getDataLayout());
  return Inputs + registersFor(I);
}

/// Warps that trade registers count on the number that their kernel starts with.
static bool tradesRegisters(const Instruction &I) {
  return hasMnemonic(I, [](const Mnemonic &Name) { return Name.opcode() == "setmaxnreg"; });
}

/// The most that the user's bounds allow. A cap would replace those.
static unsigned allowedRegisters(const Function &Kernel) {
  uint64_t Threads = WT_WARP_SIZE;
  for (StringRef Bound : {"nvvm.maxntid", "nvvm.reqntid"}) {
    uint64_t Product = 1;
    for (StringRef Part : split(Kernel.getFnAttribute(Bound).getValueAsString(), ','))
      if (uint64_t Size = 0; !Part.trim().getAsInteger(10, Size))
        Product *= Size;
    Threads = std::max(Threads, alignTo(Product, WT_WARP_SIZE));
  }
  Threads *= Kernel.getFnAttributeAsParsedInteger("nvvm.minctasm", 1);
  // Each quarter of an SM has its own registers.
  constexpr uint64_t WarpForEachQuarter = uint64_t(4) * WT_WARP_SIZE;
  Threads = std::max(alignTo(Threads, WarpForEachQuarter), WarpForEachQuarter);
  return std::min(alignDown(RegistersOfSM / Threads, RegisterStep),
                  Kernel.getFnAttributeAsParsedInteger("nvvm.maxnreg", MostRegisters));
}

static void capToFitAsManyBlocks(Twin &T) {
  unsigned Cap = FullOccupancyRegisters;
  for (const Clone &C : T.Clones) {
    Cap = std::max<unsigned>(Cap, alignDown(estimateRegisters(*C.F) / 2, RegisterStep));
    for (const Instruction &I : instructions(*C.F)) {
      if (callsCompiledCode(I, T) || tradesRegisters(I))
        return;
      Cap = std::max<unsigned>(Cap, alignTo(registersAtOnce(I) + RegisterStep, RegisterStep));
    }
  }
  if (Cap < allowedRegisters(T.kernel()))
    T.kernel().addFnAttr("nvvm.maxnreg", std::to_string(Cap));
}

static void capToNextStep(Twin &T) {
  Function &Kernel = T.kernel();
  // With launch bounds, ptxas already keeps to what they allow.
  for (StringRef Bound : {"nvvm.maxntid", "nvvm.reqntid", "nvvm.maxnreg"})
    if (Kernel.hasFnAttribute(Bound))
      return;
  if (T.Clones.size() > 1 ||
      any_of(instructions(Kernel), [&](const Instruction &I) { return callsCompiledCode(I, T); }))
    return;
  unsigned Needed = estimateRegisters(Kernel);
  // The most that may be needed under each cap. The low ones must leave room for a probe's own, and
  // at the high ones ptxas finds savings that the estimate can't see.
  static constexpr std::pair<unsigned, unsigned> Steps[] = {
      {20, 32}, {26, 40}, {34, 48}, {72, 64}, {144, 128}};
  for (auto [Most, Cap] : Steps) {
    if (Needed <= Most) {
      Kernel.addFnAttr("nvvm.maxnreg", std::to_string(Cap));
      return;
    }
  }
}

void warptally::limitRegisters(Twin &T) {
  if (T.Waits == Waiting::ForOtherBlocks)
    capToFitAsManyBlocks(T);
  capToNextStep(T);
}
