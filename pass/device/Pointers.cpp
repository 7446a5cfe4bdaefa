//===- Pointers.cpp - Which buffers a kernel can reach --------------------===//

#include "device/Pointers.h"
#include "abi/abi.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace warptally;

namespace {

/// What one kernel and its callees do with addresses.
class PointerSurvey {
public:
  explicit PointerSurvey(const Function &Kernel) : Kernel(Kernel) {}
  uint32_t run();

private:
  enum class Home : uint8_t { Parameter, Frame, Elsewhere };
  Home homeOf(const Value *Address) const;
  bool comesFromMemory(const Value *Integer) const;
  bool mayBeAddress(const Value *Stored) const;
  void visitLoad(const LoadInst &Load);
  void visitCall(const CallBase &Call);
  void visit(const Instruction &I);

  const Function &Kernel;
  SetVector<const Function *> Functions;
  bool Follows = false, Keeps = false;
  bool LoadsPointerFromFrame = false, FillsFrameFromMemory = false;
};

} // namespace

static bool holdsPointerType(const Type *T) {
  return T->isPointerTy() || any_of(T->subtypes(), holdsPointerType);
}

static bool isAsWideAsAddress(const Value *V) {
  return V->getType()->isIntOrIntVectorTy() && V->getType()->getScalarSizeInBits() >= 64;
}

/// Whether \p Test holds for \p Start or for a wide integer that it is computed from.
static bool anyWideSource(const Value *Start, function_ref<bool(const Value *)> Test) {
  SetVector<const Value *> Sources;
  Sources.insert(Start);
  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    const Value *V = Sources[Next];
    if (Test(V))
      return true;
    if (const auto *I = dyn_cast<Instruction>(V))
      for (const Value *Operand : I->operand_values())
        if (isAsWideAsAddress(Operand))
          Sources.insert(Operand);
  }
  return false;
}

PointerSurvey::Home PointerSurvey::homeOf(const Value *Address) const {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Address, Objects, nullptr, /*MaxLookup=*/0);
  Home Found = Home::Parameter;
  for (const Value *Object : Objects) {
    const auto *Parameter = dyn_cast<Argument>(Object);
    if (Parameter && Parameter->getParent() == &Kernel && Parameter->hasByValAttr())
      continue;
    if (!isa<AllocaInst>(Object))
      return Home::Elsewhere;
    Found = Home::Frame;
  }
  return Found;
}

bool PointerSurvey::comesFromMemory(const Value *Integer) const {
  return anyWideSource(Integer, [&](const Value *V) {
    if (const auto *Load = dyn_cast<LoadInst>(V))
      return homeOf(Load->getPointerOperand()) != Home::Parameter;
    if (const auto *Parameter = dyn_cast<Argument>(V))
      return Parameter->getParent() != &Kernel;
    return isa<CallBase, AtomicRMWInst, ExtractValueInst>(V) && !isa<MinMaxIntrinsic>(V);
  });
}

/// An integer that is computed from a size is no address, but one that is copied may be.
bool PointerSurvey::mayBeAddress(const Value *Stored) const {
  if (holdsPointerType(Stored->getType()))
    return true;
  if (!isAsWideAsAddress(Stored))
    return false;
  const auto *Load = dyn_cast<LoadInst>(Stored);
  return isa<Argument>(Stored) || (Load && homeOf(Load->getPointerOperand()) != Home::Elsewhere) ||
         anyWideSource(Stored, [](const Value *V) { return isa<PtrToIntInst>(V); });
}

/// The runtime looks only at aligned words of the arguments.
void PointerSurvey::visitLoad(const LoadInst &Load) {
  if (!holdsPointerType(Load.getType()))
    return;
  Home From = homeOf(Load.getPointerOperand());
  LoadsPointerFromFrame |= From == Home::Frame;
  Follows |= From == Home::Elsewhere || Load.getAlign() < sizeof(uint64_t);
}

/// Textures, surfaces and tensor maps stand for buffers.
static bool reachesBufferByHandle(StringRef Operation) {
  return any_of(ArrayRef<StringRef>{"tex.", "tld4.", "suld.", "sust.", "sured.", ".tensor"},
                [&](StringRef Part) { return Operation.contains(Part); });
}

void PointerSurvey::visitCall(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (const auto *Copy = dyn_cast<MemTransferInst>(&Call)) {
    bool IsToFrame = homeOf(Copy->getDest()) != Home::Elsewhere;
    bool IsFromMemory = homeOf(Copy->getSource()) == Home::Elsewhere;
    FillsFrameFromMemory |= IsToFrame && IsFromMemory;
    Keeps |= !IsToFrame && !IsFromMemory;
  } else if (const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    Follows |= reachesBufferByHandle(Assembly->getAsmString()) || holdsPointerType(Call.getType());
  } else if (Callee && Callee->isIntrinsic()) {
    Follows |= reachesBufferByHandle(Callee->getName());
  } else if (Callee && !Callee->isDeclaration()) {
    Functions.insert(Callee);
  } else if (!Callee ||
             !is_contained({"vprintf", "__assertfail", "malloc", "free"}, Callee->getName())) {
    Follows = Keeps = true;
  }
}

void PointerSurvey::visit(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    visitLoad(*Load);
  } else if (const auto *Store = dyn_cast<StoreInst>(&I)) {
    Keeps |= homeOf(Store->getPointerOperand()) == Home::Elsewhere &&
             mayBeAddress(Store->getValueOperand());
  } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
    Keeps |= mayBeAddress(I.getOperand(I.getNumOperands() - 1));
    Follows |= holdsPointerType(I.getType());
  } else if (isa<IntToPtrInst>(I)) {
    Follows |= comesFromMemory(I.getOperand(0));
  } else if (const auto *Call = dyn_cast<CallBase>(&I)) {
    visitCall(*Call);
  }
}

uint32_t PointerSurvey::run() {
  Functions.insert(&Kernel);
  for (size_t Next = 0; Next < Functions.size(); ++Next) // Visiting adds callees.
    for (const Instruction &I : instructions(Functions[Next]))
      visit(I);
  Follows |= LoadsPointerFromFrame && FillsFrameFromMemory;
  return (Follows ? WT_TABLE_FOLLOWS_POINTERS : 0) | (Keeps ? WT_TABLE_KEEPS_POINTERS : 0);
}

SmallVector<uint32_t> warptally::parameterSizesOf(const Function &Kernel) {
  SmallVector<uint32_t> Sizes;
  for (const Argument &Parameter : Kernel.args())
    Sizes.push_back(Kernel.getDataLayout().getTypeAllocSize(
        Parameter.hasByValAttr() ? Parameter.getParamByValType() : Parameter.getType()));
  return Sizes;
}

uint32_t warptally::pointerFlagsOf(const Function &Kernel) {
  return PointerSurvey(Kernel).run();
}
