//===- Targets.cpp - Where a module's calls may lead ----------------------===//

#include "device/calls/Targets.h"
#include "device/CallText.h"
#include "device/calls/Stacks.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace warptally;

static constexpr StringLiteral EndsThreadMark = "warptally-ends-thread";

void warptally::markAsEnding(CallBase &Call) {
  Call.addFnAttr(Attribute::get(Call.getContext(), EndsThreadMark));
}

bool warptally::endsThread(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    return (Asm->getAsmString().contains("exit") || Asm->getAsmString().contains("ret")) &&
           hasMnemonic(I, [](const Mnemonic &Name) {
             return is_contained({"exit", "ret"}, Name.opcode());
           });
  return Call->getIntrinsicID() == Intrinsic::nvvm_exit || Call->hasFnAttr(EndsThreadMark);
}

bool warptally::mayBeCalledIndirectly(const Function &F) {
  return !F.isDeclaration() && F.getCallingConv() != CallingConv::PTX_Kernel &&
         F.hasAddressTaken(nullptr, /*IgnoreCallbackUses=*/false, /*IgnoreAssumeLikeCalls=*/true,
                           /*IngoreLLVMUsed=*/true);
}

CallTargets::CallTargets(Module &M) {
  Stacks Depths(M);
  for (const Function &F : M)
    if (F.getCallingConv() == CallingConv::PTX_Kernel && !Depths.isBounded(F))
      OpenStacks.insert(&F);

  for (Function &F : M)
    if (mayBeCalledIndirectly(F))
      AddressTaken[F.getFunctionType()].push_back(&F);
  for (SmallVector<Function *> &Alike : make_second_range(AddressTaken))
    sort(Alike, [](const Function *A, const Function *B) {
      return std::pair(A->getInstructionCount(), A->getName()) <
             std::pair(B->getInstructionCount(), B->getName());
    });

  auto Ends = [this](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call && (endsThread(I) || mayEndThread(*Call));
  };
  for (size_t Known = SIZE_MAX; std::exchange(Known, Ending.size()) != Ending.size();)
    for (const Function &F : M)
      if (any_of(instructions(F), Ends))
        Ending.insert(&F);
}

bool CallTargets::mayEndThread(const CallBase &Call) const {
  if (!Call.isIndirectCall())
    return Ending.contains(Call.getCalledFunction());
  auto Alike = AddressTaken.find(Call.getFunctionType());
  return !Ending.empty() && Alike != AddressTaken.end() &&
         any_of(Alike->second, [this](const Function *F) { return Ending.contains(F); });
}

/// A struct by value and a pointer have the same type here, but are passed differently.
static bool passesAlike(const CallBase &Call, const Function &F) {
  return Call.getCallingConv() == F.getCallingConv() && all_of(F.args(), [&](const Argument &Arg) {
           unsigned At = Arg.getArgNo();
           return Call.getParamByValType(At) == F.getParamByValType(At) &&
                  (!Arg.hasByValAttr() || Call.getParamAlign(At) == Arg.getParamAlign());
         });
}

/// If \p Call has the shape of a virtual call, the index of its function in the object's table.
static std::optional<int64_t> virtualSlotOf(const CallBase &Call) {
  const auto *Entry = dyn_cast<LoadInst>(Call.getCalledOperand());
  if (!Entry)
    return std::nullopt;
  int64_t Offset = 0;
  const DataLayout &DL = Call.getDataLayout();
  if (!isa<LoadInst>(GetPointerBaseWithConstantOffset(Entry->getPointerOperand(), Offset, DL)))
    return std::nullopt;
  return Offset / int64_t(DL.getPointerSize());
}

static bool isInVirtualTable(const User *Part) {
  if (const auto *G = dyn_cast<GlobalVariable>(Part))
    return G->getName().starts_with("_ZTV") || G->getName().starts_with("_ZTC");
  return isa<ConstantAggregate>(Part) && all_of(Part->users(), isInVirtualTable);
}

/// Whether a virtual call through \p Slot could reach the function that \p U takes the address of.
/// Objects point behind a table's header, which has two or more entries and no function.
static bool mayBeInSlot(const Use &U, int64_t Slot) {
  if (const auto *Call = dyn_cast<CallBase>(U.getUser()))
    return !Call->isCallee(&U);
  if (!isInVirtualTable(U.getUser()))
    return !isa<ICmpInst>(U.getUser());
  int64_t Header = int64_t(U.getOperandNo()) - Slot;
  return Slot >= 0 && Header >= 2 &&
         std::none_of(U.getUser()->op_begin(), U.getUser()->op_begin() + Header, IsaPred<Function>);
}

SmallVector<Function *> CallTargets::of(const CallBase &Call) const {
  std::optional<int64_t> Slot = virtualSlotOf(Call);
  SmallVector<Function *> Found = AddressTaken.lookup(Call.getFunctionType());
  erase_if(Found, [&](const Function *F) {
    return !passesAlike(Call, *F) ||
           (Slot && none_of(F->uses(), [&](const Use &U) { return mayBeInSlot(U, *Slot); }));
  });
  return Found;
}
