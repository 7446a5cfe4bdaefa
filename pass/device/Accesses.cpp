//===- Accesses.cpp - What an instruction does to memory ------------------===//

#include "device/Accesses.h"
#include "device/calls/Callees.h"
#include "device/traffic/Assembly.h"
#include "device/traffic/Atomics.h"
#include "device/traffic/Copies.h"
#include "device/traffic/Instructions.h"
#include "device/traffic/Matrices.h"

using namespace llvm;
using namespace warptally;

/// The back end splits what is too wide or too loosely aligned for one instruction.
static Traffic accessOf(Instruction &I, Value *Pointer, Type *Ty, MaybeAlign Alignment,
                        Operation What) {
  Traffic Result;
  if (std::optional<Access> First = accessAt(I, {Pointer}, What, Result)) {
    uint64_t Bytes = I.getDataLayout().getTypeStoreSize(Ty);
    noteLongCopy(*First);
    addPieces(*First, Bytes, Alignment ? Alignment->value() : Bytes, Result);
  }
  return Result;
}

static Traffic atomicOf(Instruction &I, Value *Pointer, Type *Ty, const AtomicUpdate &Update) {
  Traffic Result;
  if (std::optional<Access> A = accessAt(I, {Pointer}, Operation::Atomic, Result)) {
    A->Size = I.getDataLayout().getTypeStoreSize(Ty);
    if (A->Size > WidestAccess)
      return {{}, "atomic of more than 16 bytes"};
    addAtomic(*A, Update, Result);
  }
  return Result;
}

static Traffic trafficOfNVVM(IntrinsicInst &Call, const Mnemonic &Name) {
  if (StringRef Reason = whyNeverMeasured(Name, *Call.getFunction()); !Reason.empty())
    return {{}, Reason};
  StringRef Opcode = Name.opcode();
  auto Operand = [&](unsigned Index) { return Call.getArgOperand(Index); };
  if (Opcode == "ldu")
    return accessOf(Call, Operand(0), Call.getType(), std::nullopt, Operation::Load);
  if (Opcode == "atomic")
    return atomicOf(
        Call, Operand(0), Call.getType(),
        {Name.parts()[1], Call.getType()->isFPOrFPVectorTy(), Operand(1), !Call.use_empty()});
  if (Opcode == "ldmatrix" || Opcode == "stmatrix")
    return trafficOfRows(Call, Name, {Operand(0)});
  if (movesFragment(Name))
    return trafficOfFragment(Call, Name, {Operand(0)},
                             Name.has("stride") ? Operand(Call.arg_size() - 1) : nullptr);
  unsigned Bytes = 0;
  if (isAsyncCopy(Name) && !Name.oneOf({"4", "8", "16"}).getAsInteger(10, Bytes))
    return trafficOfAsyncCopy(
        Call, Name, {{Operand(0)}, {Operand(1)}, Bytes, Name.has("s") ? Operand(2) : nullptr});
  return {};
}

static Traffic trafficOfIntrinsic(IntrinsicInst &Call) {
  if (auto *Copy = dyn_cast<MemIntrinsic>(&Call))
    return trafficOfCopy(*Copy);
  if (Call.getIntrinsicID() == Intrinsic::masked_load)
    return accessOf(Call, Call.getArgOperand(0), Call.getType(), Call.getParamAlign(0),
                    Operation::Load);
  if (Call.getIntrinsicID() == Intrinsic::masked_store)
    return accessOf(Call, Call.getArgOperand(1), Call.getArgOperand(0)->getType(),
                    Call.getParamAlign(1), Operation::Store);
  StringRef Name = Call.getCalledFunction()->getName();
  return Name.consume_front("llvm.nvvm.") ? trafficOfNVVM(Call, Mnemonic(Name)) : Traffic{};
}

static Traffic trafficOfCall(CallBase &Call) {
  if (Call.isInlineAsm())
    return trafficOfAssembly(Call);
  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call))
    return trafficOfIntrinsic(*Intrinsic);
  return {{}, whyNotFollowed(Call)};
}

Traffic warptally::trafficOf(Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return accessOf(I, Load->getPointerOperand(), I.getType(), Load->getAlign(), Operation::Load);
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return accessOf(I, Store->getPointerOperand(), Store->getValueOperand()->getType(),
                    Store->getAlign(), Operation::Store);
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return atomicOf(I, Update->getPointerOperand(), I.getType(), updateOf(*Update));
  if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    return atomicOf(I, Swap->getPointerOperand(), Swap->getNewValOperand()->getType(), {"cas"});
  if (auto *Call = dyn_cast<CallBase>(&I))
    return trafficOfCall(*Call);
  return {};
}

std::optional<int64_t> warptally::distanceBetween(const Access &A, const Access &B,
                                                  ScalarEvolution &SE) {
  if (A.Pointer->getType() != B.Pointer->getType())
    return std::nullopt;
  std::optional<APInt> Distance =
      SE.computeConstantDifference(SE.getSCEV(A.Pointer), SE.getSCEV(B.Pointer));
  if (!Distance)
    return std::nullopt;
  return Distance->getSExtValue() + A.Offset - B.Offset;
}
