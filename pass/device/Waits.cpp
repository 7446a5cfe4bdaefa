//===- Waits.cpp - Which kernels have blocks that wait for one another ----===//

#include "device/Waits.h"
#include "device/CallText.h"
#include "device/Governors.h"
#include "device/calls/Callees.h"
#include "device/traffic/Addresses.h"
#include "support/Names.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace warptally;

using InstructionSet = SmallSetVector<Instruction *, 16>;

static bool isSeenByOtherBlocks(Instruction &I, Value *Pointer) {
  Traffic Ignored;
  std::optional<Access> A = accessAt(I, {Pointer}, Operation::Load, Ignored);
  std::optional<SyncScope::ID> Scope = getAtomicSyncScopeID(&I);
  return A && A->mayBeGlobal() && Scope != I.getContext().getOrInsertSyncScopeID("block");
}

static bool loadsFromGrid(Instruction &I) {
  auto *Load = dyn_cast<LoadInst>(&I);
  return Load && isSeenByOtherBlocks(I, Load->getPointerOperand());
}

/// Whether \p I reads the thread's or the block's own memory, which values can't be traced through.
static bool loadsUntraced(Instruction &I) {
  return isa<LoadInst>(I) && !loadsFromGrid(I);
}

/// Adds what the instructions in \p Found are computed from in \p Loop and, with \p Control, the
/// branches that decide whether they run.
static void addInputs(InstructionSet &Found, const Cycle &Loop, const Governors *Control) {
  auto Add = [&](const Value *V) {
    if (const auto *I = dyn_cast<Instruction>(V); I && Loop.contains(I->getParent()))
      Found.insert(const_cast<Instruction *>(I));
  };
  SmallPtrSet<const BasicBlock *, 16> Seen;
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    Instruction *I = Found[Next];
    for_each(I->operand_values(), Add);
    if (!Control)
      continue;
    if (const auto *Phi = dyn_cast<PHINode>(I))
      for (const BasicBlock *From : Phi->blocks())
        Add(From->getTerminator());
    if (Seen.insert(I->getParent()).second)
      for (const BasicBlock *Decider : Control->between(*Loop.getHeader(), *I->getParent()))
        Add(Decider->getTerminator());
  }
}

static InstructionSet inputsOf(Instruction &I, const Cycle &Loop) {
  InstructionSet Found;
  Found.insert(&I);
  addInputs(Found, Loop, nullptr);
  return Found;
}

/// Whether the thread itself may make \p I do something else in each round of \p Loop.
static bool movesOn(Instruction &I, const Cycle &Loop) {
  return any_of(inputsOf(I, Loop),
                [](Instruction *Input) { return isa<PHINode>(Input) || loadsUntraced(*Input); });
}

/// Drawing a ticket, as from a queue of work, gives something new each time.
static bool drawsTicket(const AtomicRMWInst &Atomic) {
  const auto *Step = dyn_cast<ConstantInt>(Atomic.getValOperand());
  return Step && !Step->isZero() &&
         is_contained({AtomicRMWInst::Add, AtomicRMWInst::UIncWrap}, Atomic.getOperation());
}

/// Without \p Loop, whether it could be a poll in a loop of a caller's.
static bool isPoll(Instruction &I, const Cycle *Loop) {
  if (isa<LoadInst>(I))
    return (I.isVolatile() || I.isAtomic()) && loadsFromGrid(I);
  if (auto *Atomic = dyn_cast<AtomicRMWInst>(&I))
    return !I.use_empty() && !drawsTicket(*Atomic) &&
           isSeenByOtherBlocks(I, Atomic->getPointerOperand());
  // A swap that tries another value or place each time is a retry or a search.
  auto Repeats = [&] { return !Loop || !movesOn(I, *Loop); };
  if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    return !I.use_empty() && isSeenByOtherBlocks(I, Swap->getPointerOperand()) && Repeats();
  return hasMnemonic(I, [&](const Mnemonic &Name) {
    if (Name.addressSpace() > ADDRESS_SPACE_GLOBAL || !Name.oneOf({"cta", "nc"}).empty())
      return false;
    if (Name.opcode() != "ld")
      return Name.opcode().starts_with("atom") && !I.use_empty();
    return !Name.oneOf({"volatile", "relaxed", "acquire", "mmio", "cv"}).empty() || Repeats();
  });
}

/// A fence or a sleep makes the compiler repeat even plain loads.
static bool pauses(const Instruction &I) {
  return isa<FenceInst>(I) || hasMnemonic(I, [](const Mnemonic &Name) {
           return is_contained({"membar", "fence", "nanosleep"}, Name.opcode()) &&
                  Name.oneOf({"cta", "proxy"}).empty();
         });
}

Waits::Summary Waits::summariseCall(const CallBase &Call) {
  auto *Callee = dyn_cast<Function>(Call.getCalledOperand()->stripPointerCastsAndAliases());
  if (Callee && Callee->isDeclaration())
    return {false, isInDeviceLibrary(*Callee) ? Waiting::Never : Waiting::Unknown};
  SmallVector<Function *> Reached = Callee ? SmallVector<Function *>{Callee} : Targets.of(Call);
  Summary All = {false, Reached.empty() ? Waiting::Unknown : Waiting::Never};
  for (Function *Target : Reached) {
    Summary Its = summarise(*Target);
    All = {All.Polls || Its.Polls, std::max(All.Waits, Its.Waits)};
  }
  return All;
}

Waits::Summary Waits::summarise(Instruction &I, const Cycle *Loop) {
  if (const auto *Call = dyn_cast<CallBase>(&I);
      Call && !Call->isInlineAsm() && !isa<IntrinsicInst>(Call))
    return summariseCall(*Call);
  bool Polls = isPoll(I, Loop);
  bool Loops = Polls && hasMnemonic(I, [](const Mnemonic &Name) { return Name.opcode() == "bra"; });
  return {Polls, Loops ? Waiting::ForOtherBlocks : Waiting::Never};
}

bool Waits::hasWaitingLoop(Function &F) {
  CycleInfo Cycles;
  Cycles.compute(F);
  std::optional<Governors> Control;
  SmallVector<const Cycle *> Pending(Cycles.toplevel_cycles());
  while (!Pending.empty()) {
    const Cycle *Loop = Pending.pop_back_val();
    append_range(Pending, Loop->children());
    SmallVector<BasicBlock *> Exiting;
    Loop->getExitingBlocks(Exiting);
    InstructionSet Deciding;
    for (BasicBlock *Block : Exiting) {
      Instruction &Exit = *Block->getTerminator();
      if (!movesOn(Exit, *Loop) && any_of(make_pointee_range(inputsOf(Exit, *Loop)), loadsFromGrid))
        return true;
      Deciding.insert(&Exit);
    }

    bool Pauses = any_of(Loop->blocks(), [](BasicBlock *Block) { return any_of(*Block, pauses); });
    auto Polls = [&](Instruction &I) {
      return summarise(I, Loop).Polls || (Pauses && loadsFromGrid(I));
    };
    if (none_of(Loop->blocks(), [&](BasicBlock *Block) { return any_of(*Block, Polls); }))
      continue;
    addInputs(Deciding, *Loop, Control ? &*Control : &Control.emplace(F, Cycles));
    if (any_of(Deciding, [&](Instruction *I) { return Polls(*I) || loadsUntraced(*I); }))
      return true;
  }
  return false;
}

Waits::Summary Waits::summarise(Function &F) {
  if (auto [Entry, IsNew] = Known.try_emplace(&F); !IsNew)
    return Entry->second;
  Summary All;
  for (Instruction &I : instructions(F)) {
    Summary Its = summarise(I, nullptr);
    All = {All.Polls || Its.Polls, std::max(All.Waits, Its.Waits)};
  }
  if (hasWaitingLoop(F))
    All.Waits = Waiting::ForOtherBlocks;
  return Known[&F] = All;
}

/// CUB and Thrust size their grids by the input. Their scans and sorts wait only for blocks that
/// have started, however few fit.
static bool waitsOnlyForStartedBlocks(const Function &Kernel) {
  std::string Name = "::" + functionNameOf(Kernel.getName());
  StringRef Scope = StringRef(Name).split('<').first;
  return Scope.contains("::cub::") || Scope.contains("::thrust::");
}

Waiting Waits::of(Function &Kernel) {
  return waitsOnlyForStartedBlocks(Kernel) ? Waiting::Never : summarise(Kernel).Waits;
}
