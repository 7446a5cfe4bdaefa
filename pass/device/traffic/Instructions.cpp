//===- Instructions.cpp - The traffic of PTX's instructions ---------------===//

#include "device/traffic/Instructions.h"
#include "support/Architecture.h"

using namespace llvm;
using namespace warptally;

static bool onlyWaits(const Mnemonic &Name) {
  return any_of(Name.parts(), [](StringRef Part) {
    return Part.starts_with("wait") || Part.starts_with("commit");
  });
}

StringRef warptally::whyNeverMeasured(const Mnemonic &Name, const Function &Within) {
  StringRef Opcode = Name.opcode();
  // Later GPUs have instructions for these that take no wavefronts.
  if ((Opcode == "mbarrier" && Name.oneOf({"pending", "pending_count"}).empty()) ||
      (Opcode == "cp" && Name.has("mbarrier")))
    return architectureOf(Within) < 90 ? "barrier in shared memory, before sm_90" : "";
  if (onlyWaits(Name))
    return "";
  if (Opcode == "tex" || Opcode == "tld4")
    return "texture fetch";
  if (is_contained({"suld", "sust", "sured"}, Opcode))
    return "surface access";
  if ((Opcode == "cp" || Opcode == "st") && Name.has("bulk"))
    return "bulk copy (TMA)";
  if ((Opcode == "st" || Opcode == "red") && Name.has("async"))
    return "distributed shared memory";
  if (Opcode == "wgmma" && Name.has("mma_async"))
    return "warp group's matrix product (wgmma)";
  if (Opcode == "tcgen05" && !Name.oneOf({"ld", "st", "cp", "mma"}).empty())
    return "tensor memory";
  return Opcode == "multimem" ? "access to several devices at once (multimem)" : "";
}

bool warptally::isAsyncCopy(const Mnemonic &Name) {
  return Name.opcode() == "cp" && !Name.oneOf({"ca", "cg"}).empty();
}

bool warptally::movesFragment(const Mnemonic &Name) {
  return Name.opcode() == "wmma" && !Name.oneOf({"load", "store"}).empty();
}

Traffic warptally::trafficOfAsyncCopy(Instruction &I, const Mnemonic &Name, const AsyncCopy &Copy) {
  IRBuilder<> B(&I);
  Traffic Result;
  auto Add = [&](Address At, Operation What, CostRule Rule, Value *Partner, Value *Guard) {
    const auto *Known = dyn_cast<ConstantInt>(Guard);
    std::optional<Access> A = accessAt(I, At, What, Result);
    if (!A || (Known && Known->isZero()))
      return;
    A->Size = Copy.Bytes;
    A->Via = Origin::AsyncCopy;
    A->Rule = Rule;
    A->Partner = Partner;
    A->Guard = Known ? nullptr : Guard;
    Result.Accesses.push_back(*A);
  };
  Value *Reads = Copy.Reads ? B.CreateIsNotNull(Copy.Reads) : B.getTrue();
  Value *Source = emitPointer(Copy.From, B);
  if (Name.has("cg")) {
    Add(Copy.From, Operation::Load, CostRule::PastCache, emitPointer(Copy.To, B), Reads);
    Add(Copy.To, Operation::Store, CostRule::PastCache, Source, Reads);
    Add(Copy.To, Operation::Store, CostRule::Serial, nullptr, B.CreateNot(Reads));
    return Result;
  }
  if (Reads != B.getTrue())
    Source = B.CreateSelect(Reads, Source, Constant::getNullValue(Source->getType()));
  Add(Copy.From, Operation::Load, CostRule::Plain, nullptr, Reads);
  Add(Copy.To, Operation::Store, CostRule::ThroughCache, Source, B.getTrue());
  return Result;
}
