//===- Instructions.cpp - What instructions do with pointers --------------===//

#include "early/proof/Interpreter.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace warptally::early {

/// cudaMalloc aligns to this, so lower bits tell nothing of which buffer it is.
static constexpr uint64_t BufferAlignment = 256;

/// A value has one set for all its pointers. Those that its numbers overlap escape.
SetId Interpreter::loadValue(SetId From, Type *Type) {
  auto *Record = dyn_cast<StructType>(Type);
  if (!Record) {
    SetId Loaded = load(From, sizeOf(Type));
    if (Type->isPointerTy())
      return Loaded;
    escape(Loaded, Escape::Integer);
    return carriesPointers(*Type) ? Anywhere : Nowhere;
  }
  SetId All = Nowhere; // Which also rules out a certain free.
  for (auto [Index, Member] : enumerate(Record->elements()))
    All = Mem.Sets.unite(
        All,
        loadValue(shifted(From, Layout.getStructLayout(Record)->getElementOffset(Index)), Member));
  return All;
}

void Interpreter::storeValue(SetId To, Type *Type, SetId Value) {
  if (auto *Record = dyn_cast<StructType>(Type)) {
    for (auto [Index, Member] : enumerate(Record->elements()))
      storeValue(shifted(To, Layout.getStructLayout(Record)->getElementOffset(Index)), Member,
                 Value);
  } else if (Type->isPointerTy()) {
    store(To, PointerBytes, Value);
  } else { // A number may be a pointer in disguise, but then one that has escaped.
    store(To, sizeOf(Type), carriesPointers(*Type) ? Mem.Sets.unite(Value, Anywhere) : Anywhere);
  }
}

void Interpreter::executeAccess(Instruction &I) {
  Value *Pointer = getLoadStorePointerOperand(&I);
  if (isPlainNumber(Pointer))
    return;
  SetId At = valueOf(Pointer);
  // Only memory that others know can carry a signal.
  auto IsKnownOutside = [&](Place P) {
    Object::Kind Is = Mem.Objects[P.Object].Is;
    return P.Object != Nowhere &&
           (Now.isShared(P.Object) ||
            (Is != Object::Local && Is != Object::Many && Is != Object::OwnGlobal));
  };
  bool Signals = (I.isAtomic() || I.isVolatile()) && any_of(Mem.Sets[At], IsKnownOutside);
  auto *Store = dyn_cast<StoreInst>(&I);
  if (Store && PatternMatch::match(Store->getValueOperand(), PatternMatch::m_Zero()))
    store(At, sizeOf(getLoadStoreType(&I)), Nowhere);
  else if (Store)
    storeValue(At, getLoadStoreType(&I), valueOf(Store->getValueOperand()));
  if (Signals)
    runOtherCode();
  if (Store)
    return;
  SetId Loaded = loadValue(At, I.getType());
  if (carriesPointers(*I.getType()))
    define(Loaded);
}

void Interpreter::executeComparison(ICmpInst &Comparison) {
  Value *Left = Comparison.getOperand(0);
  Value *Right = Comparison.getOperand(1);
  if (isa<ConstantPointerNull>(Left))
    std::swap(Left, Right);
  if (!isa<ConstantPointerNull>(Right)) {
    use(valueOf(Left)); // A buffer that has been released may share its address with another.
    use(valueOf(Right));
  } else if (Comparison.isEquality()) {
    define(valueOf(Left));
  }
}

static bool isPointerDifference(const User *U) {
  using namespace PatternMatch;
  return match(U, m_Sub(m_PtrToInt(m_Value()), m_PtrToInt(m_Value()))) &&
         all_of(U->operand_values(), IsaPred<Instruction>);
}

void Interpreter::executeToInteger(Instruction &Cast) {
  auto TestsAlignment = [](const User *U) {
    using namespace PatternMatch;
    uint64_t Operand = 0;
    return (match(U, m_And(m_Value(), m_ConstantInt(Operand))) && Operand < BufferAlignment) ||
           (match(U, m_URem(m_Value(), m_ConstantInt(Operand))) && Operand &&
            BufferAlignment % Operand == 0);
  };
  if (all_of(Cast.users(), isPointerDifference))
    define(valueOf(Cast.getOperand(0)));
  else if (!all_of(Cast.users(), TestsAlignment))
    escapeOperands(Escape::Integer);
}

/// The distance between two objects would lead from one to the other. A container's two ends, which
/// may be in the same objects of the host, are taken to be in one.
void Interpreter::executeDifference(Instruction &Difference) {
  auto ObjectsOf = [&](Value *Side) {
    SmallVector<ObjectId> Objects;
    for (Place P : Mem.Sets[valueOf(Side)])
      if (P.Object >= FirstObject || Mem.Objects[Mem.Sets[valueOf(Side)].back().Object].isBuffer())
        Objects.push_back(P.Object);
    return Objects;
  };
  SmallVector<ObjectId> Left = ObjectsOf(Difference.getOperand(0));
  bool IsOneBuffer = Left.size() == 1 && Mem.Objects[Left.front()].Is == Object::Newest;
  bool HasBuffers = any_of(Left, [&](ObjectId Id) { return Mem.Objects[Id].isBuffer(); });
  if (Left != ObjectsOf(Difference.getOperand(1)) || (HasBuffers && !IsOneBuffer))
    escapeOperands(Escape::Integer);
}

void Interpreter::execute(Instruction &I) {
  bool HasPointers = carriesPointers(*I.getType());
  switch (I.getOpcode()) {
  case Instruction::Alloca:
    return;
  case Instruction::Load:
  case Instruction::Store:
    executeAccess(I);
    return;
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg: {
    SetId At = valueOf(I.getOperand(0));
    uint32_t Size = sizeOf(I.getOperand(1)->getType());
    escape(load(At, Size), Escape::Store);
    store(At, Size, Anywhere, /*IsCertain=*/false);
    for (Value *Operand : drop_begin(I.operand_values()))
      escape(valueOf(Operand), Escape::Store);
    runOtherCode();
    if (HasPointers)
      define(Anywhere);
    return;
  }
  case Instruction::Fence:
    runOtherCode();
    return;
  case Instruction::GetElementPtr:
    for (Value *Index : drop_begin(I.operand_values()))
      escape(valueOf(Index), Escape::Integer);
    define(offsetBy(valueOf(I.getOperand(0)), cast<GEPOperator>(I)));
    return;
  case Instruction::BitCast:
  case Instruction::AddrSpaceCast:
  case Instruction::Freeze:
    if (!HasPointers)
      break;
    define(valueOf(I.getOperand(0)));
    return;
  case Instruction::Select:
    if (!HasPointers)
      break;
    define(Mem.Sets.unite(valueOf(I.getOperand(1)), valueOf(I.getOperand(2))));
    return;
  case Instruction::ExtractValue:
    if (HasPointers)
      define(valueOf(I.getOperand(0)));
    return;
  case Instruction::InsertValue:
    if (HasPointers)
      define(Mem.Sets.unite(Mem.Sets.unite(valueOf(I.getOperand(0)), Nowhere),
                            valueOf(I.getOperand(1))));
    return;
  case Instruction::ICmp:
    if (!I.getOperand(0)->getType()->isPointerTy())
      break;
    executeComparison(cast<ICmpInst>(I));
    return;
  case Instruction::PtrToInt:
    executeToInteger(I);
    return;
  case Instruction::Sub:
    if (!isPointerDifference(&I))
      break;
    executeDifference(I);
    return;
  default:
    break;
  }
  escapeOperands(Escape::Integer);
}

} // namespace warptally::early
