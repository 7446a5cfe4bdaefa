//===- Accesses.cpp - What an instruction does to memory ------------------===//

#include "device/Accesses.h"
#include "device/calls/Callees.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace warptally;

static constexpr uint64_t WidestAccess = 16;

static unsigned addressSpaceOfObject(const Value *Object) {
  if (isa<AllocaInst>(Object))
    return ADDRESS_SPACE_LOCAL;
  if (unsigned Declared = Object->getType()->getPointerAddressSpace())
    return Declared;
  if (isa<GlobalVariable>(Object))
    return ADDRESS_SPACE_GLOBAL;
  // What the host passed to the kernel, alone or inside a struct, points to global memory.
  const auto *Load = dyn_cast<LoadInst>(Object);
  const auto *Arg =
      dyn_cast<Argument>(Load ? getUnderlyingObject(Load->getPointerOperand(), 0) : Object);
  if (!Arg)
    return ADDRESS_SPACE_GENERIC;
  bool FromHost = Arg->getParent()->getCallingConv() == CallingConv::PTX_Kernel;
  if (Load)
    return FromHost && Arg->hasByValAttr() && Arg->onlyReadsMemory() ? ADDRESS_SPACE_GLOBAL
                                                                     : ADDRESS_SPACE_GENERIC;
  if (Arg->hasByValAttr())
    return ADDRESS_SPACE_PARAM;
  return FromHost ? ADDRESS_SPACE_GLOBAL : ADDRESS_SPACE_GENERIC;
}

static unsigned addressSpaceOf(const Value *Pointer, ArrayRef<const Value *> Objects) {
  if (unsigned Declared = Pointer->getType()->getPointerAddressSpace())
    return Declared;
  if (Objects.empty() || !all_equal(map_range(Objects, addressSpaceOfObject)))
    return ADDRESS_SPACE_GENERIC;
  return addressSpaceOfObject(Objects.front());
}

static Traffic accessOf(Instruction &I, Value *Pointer, Type *Ty, MaybeAlign Alignment,
                        Operation What) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, 0);
  Space Where = Space::Generic;
  switch (addressSpaceOf(Pointer, Objects)) {
  case ADDRESS_SPACE_GENERIC:
    break;
  case ADDRESS_SPACE_GLOBAL:
    Where = Space::Global;
    break;
  case ADDRESS_SPACE_SHARED:
    Where = Space::Shared;
    break;
  case ADDRESS_SPACE_PARAM:
    return {};
  case ADDRESS_SPACE_LOCAL:
    Where = Space::Local;
    break;
  case ADDRESS_SPACE_CONST:
    Where = Space::Constant;
    break;
  default:
    return {{}, "cluster or tensor memory"};
  }

  // The back end splits what is too wide or too loosely aligned for one instruction.
  const auto *Variable = Objects.size() == 1 ? dyn_cast<GlobalVariable>(Objects[0]) : nullptr;
  uint64_t Bytes = I.getDataLayout().getTypeStoreSize(Ty);
  uint64_t Widest = std::min(WidestAccess, Alignment ? Alignment->value() : Bytes);
  Traffic Result;
  for (uint64_t Offset = 0; Offset < Bytes; Offset += Result.Accesses.back().Size) {
    unsigned Size = bit_floor(std::min(Widest, Bytes - Offset));
    Result.Accesses.push_back({&I, Pointer, int64_t(Offset), Size, Where, What, Variable});
  }
  return Result;
}

/// Names the PTX instruction or NVVM intrinsic whose first two parts are given, if it is one of
/// those that move data in their own way.
static StringRef specialTraffic(StringRef Opcode, StringRef Variant) {
  bool MovesMatrix = Variant == "load" || Variant == "store";
  return StringSwitch<StringRef>(Opcode)
      .Cases({"tex", "tld4"}, "texture fetch")
      .Cases({"suld", "sust", "sured"}, "surface access")
      .Case("cp", "asynchronous copy")
      .Cases({"ldmatrix", "stmatrix"}, "matrix load or store")
      .Case("wmma", MovesMatrix ? "matrix load or store" : "")
      .Case("wgmma", Variant == "mma_async" ? "matrix load or store" : "")
      .Default("");
}

static StringRef unmeasuredAssembly(StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words, " \t\r\n;{}");
  for (StringRef Word : Words) {
    auto [Opcode, Rest] = Word.split('.');
    if (Rest.empty() || Rest.starts_with("param") || Rest.contains("_group") ||
        Rest.contains("wait"))
      continue;
    if (is_contained({"ld", "ldu", "st", "atom", "red", "multimem"}, Opcode))
      return "access in inline assembly";
    if (StringRef Reason = specialTraffic(Opcode, Rest.split('.').first); !Reason.empty())
      return Reason;
  }
  return "";
}

static Traffic trafficOfIntrinsic(IntrinsicInst &Call) {
  if (isa<AnyMemIntrinsic>(Call))
    return {{}, "struct copy, memcpy or memset"};
  if (Call.getIntrinsicID() == Intrinsic::masked_load)
    return accessOf(Call, Call.getArgOperand(0), Call.getType(), Call.getParamAlign(0),
                    Operation::Load);
  if (Call.getIntrinsicID() == Intrinsic::masked_store)
    return accessOf(Call, Call.getArgOperand(1), Call.getArgOperand(0)->getType(),
                    Call.getParamAlign(1), Operation::Store);

  StringRef Name = Call.getCalledFunction()->getName();
  if (!Name.consume_front("llvm.nvvm.") || Name.contains("wait") || Name.contains("commit"))
    return {};
  auto [Opcode, Rest] = Name.split('.');
  if (Opcode == "atomic" || Opcode == "ldu")
    return accessOf(Call, Call.getArgOperand(0), Call.getType(), std::nullopt,
                    Opcode == "ldu" ? Operation::Load : Operation::Atomic);
  if (Opcode == "wmma") // The shape comes before the variant.
    Rest = Rest.split('.').second;
  return {{}, specialTraffic(Opcode, Rest.split('.').first)};
}

static Traffic trafficOfCall(CallBase &Call) {
  if (const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    return {{}, unmeasuredAssembly(Asm->getAsmString())};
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
    return accessOf(I, Update->getPointerOperand(), I.getType(), std::nullopt, Operation::Atomic);
  if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    return accessOf(I, Swap->getPointerOperand(), Swap->getNewValOperand()->getType(), std::nullopt,
                    Operation::Atomic);
  if (auto *Call = dyn_cast<CallBase>(&I))
    return trafficOfCall(*Call);
  return {};
}
