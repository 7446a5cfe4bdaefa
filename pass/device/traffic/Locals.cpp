//===- Locals.cpp - Which of a thread's variables are in memory -----------===//
//
// The back end keeps a variable in registers if all its indices are constants, and puts the others
// in the function's frame. ptxas keeps even that in registers, whole or not at all, if it is small
// and of one type. It turns each access with a variable index into a select for each element, as
// long as the selects are few for the accesses that they save. The limits here are read off the
// machine code of ptxas 13.0.
//
//===----------------------------------------------------------------------===//

#include "device/traffic/Locals.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace warptally;

static constexpr StringLiteral InMemoryMark = "warptally.local";
static constexpr uint64_t MostScalarsInRegisters = 92;
static constexpr double SelectsForAnAccess = 4.5;
static constexpr unsigned LoopWeight = 16;

namespace {

/// How a variable is used. An access in a loop counts as several.
struct Uses {
  uint64_t Bytes = 0;
  bool IsWritten = false;
  /// Its address gets away, or an access has to stay as it is.
  bool IsPinned = false;
  uint64_t Accesses = 0;
  /// Of the accesses with a variable index: how many, and the type of one.
  uint64_t Indexed = 0;
  Type *Element = nullptr;
};

} // namespace

static void addUse(Uses &All, const Use &U, bool IsIndexed, const CycleInfo &Cycles) {
  const auto &I = *cast<Instruction>(U.getUser());
  if (I.isLifetimeStartOrEnd() || I.isDroppable() || isa<ICmpInst>(I))
    return;
  const auto *Copy = dyn_cast<MemIntrinsic>(&I);
  bool IsStore = isa<StoreInst>(I) && U.getOperandNo() == StoreInst::getPointerOperandIndex();
  if (!Copy && !IsStore && !isa<LoadInst>(I)) {
    // An argument that is passed by value is copied first.
    const auto *Call = dyn_cast<CallBase>(&I);
    All.IsPinned |= !Call || !Call->isArgOperand(&U) || !Call->isByValArgument(U.getOperandNo());
    return;
  }
  All.IsPinned |= I.isVolatile();
  All.IsWritten |= IsStore || (Copy && &U == &Copy->getRawDestUse());
  uint64_t Weight = Cycles.getCycle(I.getParent()) ? LoopWeight : 1;
  if (IsIndexed) {
    All.Indexed += Weight;
    All.Element = Copy ? Type::getInt64Ty(I.getContext()) : getLoadStoreType(&I);
  }
  std::optional<APInt> Bytes = Copy ? Copy->getLengthInBytes() : std::nullopt;
  All.Accesses += Weight * (Bytes ? divideCeil(Bytes->getZExtValue(), sizeof(uint32_t)) : 1);
}

static bool mayPointElsewhere(const Value &Choice) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(&Choice, Objects, nullptr, 0);
  return Objects.size() > 1;
}

static Uses usesOf(const Value &Variable, const CycleInfo &Cycles) {
  Uses All;
  SmallVector<std::pair<const Value *, bool>> Pending = {{&Variable, false}};
  SmallPtrSet<const Value *, 16> Seen;
  while (!Pending.empty()) {
    auto [Pointer, IsIndexed] = Pending.pop_back_val();
    for (const Use &U : Pointer->uses()) {
      const User *Next = U.getUser();
      const auto *GEP = dyn_cast<GetElementPtrInst>(Next);
      bool IsChoice = isa<PHINode, SelectInst>(Next);
      All.IsPinned |= IsChoice && mayPointElsewhere(*Next);
      bool Varies = IsChoice || (GEP && !GEP->hasAllConstantIndices());
      if (!Varies && !GEP && !isa<AddrSpaceCastInst>(Next))
        addUse(All, U, IsIndexed, Cycles);
      else if (Seen.insert(Next).second)
        Pending.emplace_back(Next, IsIndexed || Varies);
    }
  }
  return All;
}

static bool fitsInRegisters(ArrayRef<Uses> Frame, const DataLayout &DL) {
  uint64_t Bytes = 0;
  uint64_t Accesses = 0;
  uint64_t Indexed = 0;
  for (const Uses &Each : Frame) {
    if (Each.IsPinned ||
        DL.getTypeStoreSize(Each.Element) != DL.getTypeStoreSize(Frame.front().Element))
      return false;
    Bytes += Each.Bytes;
    Accesses += Each.Accesses;
    Indexed += Each.Indexed;
  }
  Type *Element = Frame.front().Element;
  uint64_t Scalar = DL.getTypeStoreSize(Element->getScalarType());
  if ((Scalar != 2 && Scalar != 4) || Bytes / Scalar > MostScalarsInRegisters)
    return false;
  uint64_t Selects = Indexed * (Bytes / DL.getTypeStoreSize(Element));
  return double(Selects) <= SelectsForAnAccess * double(Accesses);
}

static void markInMemory(Value &Variable) {
  if (auto *Arg = dyn_cast<Argument>(&Variable))
    Arg->addAttr(Attribute::get(Arg->getContext(), InMemoryMark));
  else
    cast<AllocaInst>(Variable).setMetadata(InMemoryMark, MDNode::get(Variable.getContext(), {}));
}

void warptally::markLocalMemory(Function &F, const CycleInfo &Cycles, bool Optimized) {
  const DataLayout &DL = F.getDataLayout();
  SmallVector<Value *> Variables;
  SmallVector<Uses> Frame;
  auto Consider = [&](Value &Variable, Uses All) {
    All.IsPinned |= !Optimized;
    if (All.IsPinned || All.Indexed) {
      Variables.push_back(&Variable);
      Frame.push_back(All);
    }
  };
  for (Instruction &I : instructions(F)) {
    if (const auto *Variable = dyn_cast<AllocaInst>(&I)) {
      Uses All = usesOf(I, Cycles);
      All.IsPinned |= !Variable->isStaticAlloca();
      All.Bytes = Variable->getAllocationSize(DL).value_or(TypeSize::getZero());
      Consider(I, All);
    }
  }
  // A parameter is read where it lies, unless it is written. Then it is copied to a variable.
  for (Argument &Arg : F.args()) {
    if (Uses All = Arg.hasByValAttr() ? usesOf(Arg, Cycles) : Uses(); All.IsWritten) {
      All.Bytes = DL.getTypeAllocSize(Arg.getParamByValType());
      All.Accesses += All.Bytes / sizeof(uint32_t);
      Consider(Arg, All);
    }
  }
  if (!Frame.empty() && !fitsInRegisters(Frame, DL))
    for (Value *Variable : Variables)
      markInMemory(*Variable);
}

bool warptally::isLocalVariable(const Value &Object) {
  const auto *Arg = dyn_cast<Argument>(&Object);
  return isa<AllocaInst>(Object) || (Arg && Arg->hasByValAttr());
}

bool warptally::staysInMemory(const Value &Variable) {
  if (const auto *Arg = dyn_cast<Argument>(&Variable))
    return Arg->getParent()->getAttributes().hasParamAttr(Arg->getArgNo(), InMemoryMark);
  return cast<AllocaInst>(Variable).hasMetadata(InMemoryMark);
}
