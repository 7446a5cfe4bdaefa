//===- Assembly.cpp - The traffic of inline assembly ----------------------===//

#include "device/traffic/Assembly.h"
#include "device/traffic/AsmValues.h"
#include "device/traffic/Atomics.h"
#include "device/traffic/Instructions.h"
#include "device/traffic/Matrices.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace warptally;

static constexpr StringLiteral NotFollowed =
    "inline assembly whose address or predicate can't be followed";

static bool isMeasurable(const Statement &S) {
  return (is_contained({"ld", "ldu", "st", "atom", "red", "ldmatrix", "stmatrix"},
                       S.Name.opcode()) &&
          S.Name.addressSpace() != ADDRESS_SPACE_PARAM) ||
         isAsyncCopy(S.Name) || movesFragment(S.Name);
}

static bool mayJump(const Statement &S) {
  return is_contained({"bra", "brx", "call", "ret", "exit"}, S.Name.opcode());
}

static Traffic trafficOfCopyStatement(CallBase &Call, const Statement &S, AsmValues &Values) {
  if (S.Operands.size() < 3)
    return {{}, NotFollowed};
  std::optional<Address> To = Values.addressOf(S.Operands[0], ADDRESS_SPACE_SHARED);
  std::optional<Address> From = Values.addressOf(S.Operands[1], ADDRESS_SPACE_GLOBAL);
  const auto *Bytes = dyn_cast_or_null<ConstantInt>(Values.valueOf(S.Operands[2]));
  bool IsLimited = S.Operands.size() > (S.Name.has("L2::cache_hint") ? 4 : 3);
  Value *Limit = IsLimited ? Values.valueOf(S.Operands[3]) : nullptr;
  if (!To || !From || !Bytes || !is_contained({4U, 8U, 16U}, Bytes->getLimitedValue()) ||
      (IsLimited && !Limit))
    return {{}, NotFollowed};
  // A predicate says that the source is to be ignored.
  if (Limit && Limit->getType()->isIntegerTy(1))
    Limit = IRBuilder<>(&Call).CreateNot(Limit);
  return trafficOfAsyncCopy(Call, S.Name, {*To, *From, unsigned(Bytes->getZExtValue()), Limit});
}

static Traffic trafficOfAccess(CallBase &Call, const Statement &S, Address At, AsmValues &Values) {
  const Mnemonic &Name = S.Name;
  StringRef Vector = Name.oneOf({"v2", "v4", "v8"});
  unsigned Bytes = Name.typeBytes() * (Vector.empty() ? 1 : Vector.back() - '0');
  if (!isPowerOf2_32(Bytes) || Bytes > WidestAccess)
    return {{}, "inline assembly with an access of an uncommon type or width"};
  Operation What = StringSwitch<Operation>(Name.opcode())
                       .StartsWith("ld", Operation::Load)
                       .Case("st", Operation::Store)
                       .Default(Operation::Atomic);
  Traffic Result;
  std::optional<Access> A = accessAt(Call, At, What, Result);
  if (!A)
    return Result;
  A->Size = Bytes;
  A->IsOrdered |= !Name.oneOf({"volatile", "relaxed", "acquire", "release", "mmio"}).empty();
  if (What == Operation::Atomic)
    addAtomic(*A,
              {Name.oneOf({"add", "inc", "min", "max", "and", "or", "xor", "exch", "cas"}),
               Name.has("f32") || Name.has("noftz"), Values.valueOf(S.Operands.back()),
               Name.opcode() == "atom" && !Call.use_empty()},
              Result);
  else
    Result.Accesses.push_back(*A);
  return Result;
}

static Traffic trafficOfUnguarded(CallBase &Call, const Statement &S, AsmValues &Values) {
  if (isAsyncCopy(S.Name))
    return trafficOfCopyStatement(Call, S, Values);
  const auto *Operand = find_if(S.Operands, [](StringRef Each) { return Each.starts_with("["); });
  std::optional<Address> At = Operand == S.Operands.end()
                                  ? std::nullopt
                                  : Values.addressOf(*Operand, S.Name.addressSpace());
  if (!At)
    return {{}, NotFollowed};
  if (S.Name.opcode().ends_with("matrix"))
    return trafficOfRows(Call, S.Name, *At);
  if (!movesFragment(S.Name))
    return trafficOfAccess(Call, S, *At, Values);
  Value *Stride = S.Operands.size() > 2 ? Values.valueOf(S.Operands[2]) : nullptr;
  if (S.Operands.size() > 2 && (!Stride || !Stride->getType()->isIntegerTy()))
    return {{}, NotFollowed};
  return trafficOfFragment(Call, S.Name, *At, Stride);
}

static Traffic trafficOfStatement(CallBase &Call, const Statement &S, AsmValues &Values) {
  Value *Guard = S.Guard.empty() ? nullptr : Values.valueOf(S.Guard);
  if (!S.Guard.empty() && (!Guard || !Guard->getType()->isIntegerTy(1)))
    return {{}, NotFollowed};
  const auto *Known = dyn_cast_or_null<ConstantInt>(Guard);
  if (Known && Known->isZero())
    return {};
  Traffic Result = trafficOfUnguarded(Call, S, Values);
  if (Guard && !Known)
    for (Access &A : Result.Accesses)
      A.Guard = A.Guard ? IRBuilder<>(&Call).CreateAnd(Guard, A.Guard) : Guard;
  return Result;
}

Traffic warptally::trafficOfAssembly(CallBase &Call) {
  std::string Text = withoutComments(cast<InlineAsm>(Call.getCalledOperand())->getAsmString());
  std::vector<Statement> Statements = splitStatements(Text);
  bool NeedsValues = any_of(Statements, isMeasurable);
  bool Jumps = any_of(Statements, mayJump);
  AsmValues Values(Call);
  Traffic All;
  for (const Statement &S : Statements) {
    Traffic Its = {{}, whyNeverMeasured(S.Name, *Call.getFunction())};
    if (Its.Unmeasured.empty() && isMeasurable(S))
      Its = Jumps ? Traffic{{}, "access in inline assembly that branches"}
                  : trafficOfStatement(Call, S, Values);
    append_range(All.Accesses, Its.Accesses);
    if (All.Unmeasured.empty())
      All.Unmeasured = Its.Unmeasured;
    if (NeedsValues)
      Values.execute(S);
  }
  return All;
}
