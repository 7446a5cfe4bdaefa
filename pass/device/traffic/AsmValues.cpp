//===- AsmValues.cpp - What the registers of inline assembly hold ---------===//

#include "device/traffic/AsmValues.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace warptally;

AsmValues::AsmValues(CallBase &Call) : B(&Call) {
  unsigned NextArgument = 0;
  InlineAsm::ConstraintInfoVector Constraints =
      cast<InlineAsm>(Call.getCalledOperand())->ParseConstraints();
  for (auto [Number, Constraint] : enumerate(Constraints)) {
    if (!Constraint.hasArg())
      continue;
    Value *Argument = Call.getArgOperand(NextArgument++);
    // The input of an operand that is also written has the output's number as its code.
    if (!Constraint.isIndirect && !Constraint.Codes.empty())
      Registers["$" + (isDigit(Constraint.Codes[0][0]) ? Constraint.Codes[0] : utostr(Number))] =
          Argument;
  }
}

static std::optional<int64_t> parseInteger(StringRef Text) {
  Text = Text.trim();
  bool IsNegative = Text.consume_front("-");
  uint64_t Magnitude = 0;
  if (Text.ltrim().rtrim('U').getAsInteger(0, Magnitude))
    return std::nullopt;
  return int64_t(IsNegative ? -Magnitude : Magnitude);
}

Value *AsmValues::valueOf(StringRef Operand) {
  Operand = Operand.trim();
  if (Operand.consume_front("!")) {
    Value *Predicate = Registers.lookup(Operand.ltrim());
    return Predicate && Predicate->getType()->isIntegerTy(1) ? B.CreateNot(Predicate) : nullptr;
  }
  std::optional<int64_t> Literal = parseInteger(Operand);
  Value *Found = Literal ? B.getInt64(*Literal) : Registers.lookup(Operand);
  return Found && Found->getType()->isIntOrPtrTy() ? Found : nullptr;
}

Value *AsmValues::integerOf(StringRef Operand, unsigned Bits) {
  Value *V = valueOf(Operand);
  if (!V || !Bits)
    return nullptr;
  if (V->getType()->isPointerTy())
    return B.CreatePtrToInt(V, B.getIntNTy(Bits));
  // Constants are printed with their sign.
  return B.CreateIntCast(V, B.getIntNTy(Bits), isa<Constant>(V) && !V->getType()->isIntegerTy(1));
}

std::optional<Address> AsmValues::addressOf(StringRef Operand, unsigned AddressSpace) {
  if (!Operand.consume_front("[") || !Operand.consume_back("]"))
    return std::nullopt;
  SmallVector<StringRef, 2> Terms;
  Operand.split(Terms, '+');
  Value *Base = valueOf(Terms.front());
  if (!Base)
    return std::nullopt;
  Address At = addressIn(AddressSpace, Base, B);
  for (StringRef Term : drop_begin(Terms)) {
    const auto *Offset = dyn_cast_or_null<ConstantInt>(integerOf(Term, 64));
    if (!Offset)
      return std::nullopt;
    At.Offset += Offset->getSExtValue();
  }
  return At;
}

Value *AsmValues::convertAddress(const Statement &S) {
  unsigned Named = S.Name.addressSpace();
  Value *Source = valueOf(S.Operands[1]);
  if (!Source || Named == ADDRESS_SPACE_PARAM)
    return nullptr;
  bool FromGeneric = S.Name.has("to");
  Address From = addressIn(FromGeneric ? ADDRESS_SPACE_GENERIC : Named, Source, B);
  return B.CreateAddrSpaceCast(emitPointer(From, B),
                               B.getPtrTy(FromGeneric ? Named : ADDRESS_SPACE_GENERIC));
}

Value *AsmValues::convertInteger(const Statement &S) {
  ArrayRef<StringRef> Parts = S.Name.parts();
  auto IsWide = [](StringRef Type) { return is_contained({"u32", "s32", "u64", "s64"}, Type); };
  if (Parts.size() != 3 || !IsWide(Parts[1]) || !IsWide(Parts[2]))
    return nullptr;
  Value *Source = integerOf(S.Operands[1], 8 * S.Name.typeBytes());
  return Source
             ? B.CreateIntCast(Source, Parts[1].ends_with("64") ? B.getInt64Ty() : B.getInt32Ty(),
                               Parts[2].starts_with("s"))
             : nullptr;
}

static std::optional<CmpInst::Predicate> comparisonOf(StringRef Name, bool IsSigned) {
  return StringSwitch<std::optional<CmpInst::Predicate>>(Name)
      .Case("eq", CmpInst::ICMP_EQ)
      .Case("ne", CmpInst::ICMP_NE)
      .Cases({"lt", "lo"}, IsSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT)
      .Cases({"le", "ls"}, IsSigned ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE)
      .Cases({"gt", "hi"}, IsSigned ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT)
      .Cases({"ge", "hs"}, IsSigned ? CmpInst::ICMP_SGE : CmpInst::ICMP_UGE)
      .Default(std::nullopt);
}

/// For an instruction with two inputs.
Value *AsmValues::combine(const Statement &S) {
  ArrayRef<StringRef> Parts = S.Name.parts();
  StringRef Type = Parts.back();
  if (!is_contained({"pred", "b16", "u16", "s16", "b32", "u32", "s32", "b64", "u64", "s64"}, Type))
    return nullptr;
  unsigned Bits = Type == "pred" ? 1 : 8 * S.Name.typeBytes();
  Value *Left = integerOf(S.Operands[1], Bits);
  Value *Right = integerOf(S.Operands[2], Bits);
  if (!Left || !Right)
    return nullptr;
  if (Parts.size() == 3 && Parts[0] == "setp") {
    std::optional<CmpInst::Predicate> Comparison = comparisonOf(Parts[1], Type.starts_with("s"));
    return Comparison ? B.CreateICmp(*Comparison, Left, Right) : nullptr;
  }
  std::string Name = join(Parts.drop_back(), ".");
  auto Opcode = StringSwitch<std::optional<Instruction::BinaryOps>>(Name)
                    .Case("add", Instruction::Add)
                    .Case("sub", Instruction::Sub)
                    .Case("mul.lo", Instruction::Mul)
                    .Case("and", Instruction::And)
                    .Case("or", Instruction::Or)
                    .Case("xor", Instruction::Xor)
                    .Default(std::nullopt);
  return Opcode ? B.CreateBinOp(*Opcode, Left, Right) : nullptr;
}

Value *AsmValues::resultOf(const Statement &S) {
  if (!S.Guard.empty() || S.Name.parts().empty())
    return nullptr;
  if (S.Operands.size() != 2)
    return S.Operands.size() == 3 ? combine(S) : nullptr;
  if (S.Name.opcode() == "mov")
    return integerOf(S.Operands[1], S.Name.has("pred") ? 1 : 8 * S.Name.typeBytes());
  if (S.Name.opcode() == "cvta")
    return convertAddress(S);
  return S.Name.opcode() == "cvt" ? convertInteger(S) : nullptr;
}

/// For one register, a vector of them, or two results with a bar between them.
void AsmValues::forget(StringRef Operand) {
  SmallVector<StringRef, 4> Names;
  SplitString(Operand, Names, "{}|, \t\r\n");
  for (StringRef Name : Names)
    Registers.erase(Name);
}

void AsmValues::execute(const Statement &S) {
  if (S.Name.opcode() == "reg") {
    for (StringRef Declared : S.Operands)
      forget(Declared);
  } else if (S.Name.opcode() == "}") {
    // A name may now mean another register. Operands keep their meaning.
    for (auto &Entry : Registers)
      if (!Entry.getKey().starts_with("$"))
        Entry.second = nullptr;
  } else if (!S.Operands.empty() && !S.Operands.front().starts_with("[")) {
    Value *Result = resultOf(S);
    forget(S.Operands.front());
    Registers[S.Operands.front()] = Result;
  }
}
