//===- Values.cpp - What each value may point to --------------------------===//

#include "early/proof/Interpreter.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace warptally::early {

ObjectId Interpreter::objectFor(const Context *In, Value &Origin, Object::Kind Is) {
  auto [Entry, IsNew] = ObjectAt.try_emplace({In, &Origin});
  if (IsNew)
    Entry->second = Mem.add({Is, Nowhere, isa<CallBase>(Origin) ? nullptr : In, &Origin});
  return Entry->second;
}

ObjectId Interpreter::bufferFor(Value &Origin) {
  Object Instance = {Object::Newest, Nowhere, nullptr, &Origin,
                     static_cast<unsigned>(Result.Buffers.size())};
  Result.Buffers.emplace_back().Origin = Here;
  ObjectId Newest = Mem.add(Instance);
  for (Object::Kind Other : {Object::Earlier, Object::Freed}) {
    Instance.Is = Other;
    Mem.add(Instance);
  }
  return Newest;
}

SetId Interpreter::valueOfConstant(Constant &C) {
  if (isa<ConstantData>(C))
    return Nowhere;
  if (IsDevice)
    return Elsewhere;
  if (isa<Function>(C))
    return Mem.Sets.of({objectFor(nullptr, C, Object::Code)});
  if (auto *Alias = dyn_cast<GlobalAlias>(&C))
    return Alias->isInterposable() ? Anywhere : valueOfConstant(*Alias->getAliasee());
  if (auto *G = dyn_cast<GlobalVariable>(&C)) {
    if (G->isConstant())
      return Elsewhere;
    bool IsOwn = IsMain && Given.Variables->isMains(*G);
    Object::Kind Otherwise =
        Given.Variables->isOnlyNamed(*G) ? Object::NamedGlobal : Object::OpenGlobal;
    ObjectId Id = objectFor(nullptr, C, IsOwn ? Object::OwnGlobal : Otherwise);
    Mem.Objects[Id].Initial = IsOwn && G->getInitializer()->isNullValue() ? Nowhere : Anywhere;
    return Mem.Sets.of({Id});
  }
  if (auto *Step = dyn_cast<GEPOperator>(&C))
    return offsetBy(valueOf(Step->getPointerOperand()), *Step);
  for (Value *Part : C.operand_values())
    if (isa<Constant>(Part) && !isa<GlobalValue>(C))
      escape(valueOf(Part), Escape::Integer);
  return Anywhere;
}

SetId Interpreter::valueIn(const State &In, const Context &Frame, Value &V) {
  if (auto *C = dyn_cast<Constant>(&V))
    return valueOfConstant(*C);
  if (auto *Variable = dyn_cast<AllocaInst>(&V))
    return Mem.Sets.of(
        {objectFor(&Frame, V, Variable->isStaticAlloca() ? Object::Local : Object::Many)});
  // A test for null carries its pointer only for a branch to read.
  if (const SetId *Known = In.find({&Frame, &V}); Known && !isa<ICmpInst>(V))
    return *Known;
  return carriesPointers(*V.getType()) ? Anywhere : Nowhere;
}

/// The type of the struct's member that \p Pointer was taken from, if that can be seen.
static Type *memberTypeOf(Value *Pointer) {
  auto *Step = dyn_cast<GEPOperator>(Pointer);
  if (!Step || Step->getNumIndices() != 2)
    return nullptr;
  if (Step->getSourceElementType()->isStructTy())
    return Step->getResultElementType();
  bool Decays = Step->hasAllZeroIndices() &&
                memberTypeOf(Step->getPointerOperand()) == Step->getSourceElementType();
  return Decays ? Step->getSourceElementType() : nullptr;
}

/// An array of at most one element may be the start of a longer one.
static bool hasCertainLength(const Type *Member) {
  return Member && (!Member->isArrayTy() || Member->getArrayNumElements() > 1);
}

SetId Interpreter::shifted(SetId Set, uint64_t Bytes) {
  return Mem.Sets.map(Set, [&](Place P) {
    return Bytes && Mem.Objects[P.Object].isBuffer() ? P.spread(1)
                                                     : P.shifted(static_cast<int64_t>(Bytes));
  });
}

SetId Interpreter::offsetBy(SetId Base, GEPOperator &Step) {
  // An index into an array that is a member stays within it, or just past its end.
  Type *Member = memberTypeOf(Step.getPointerOperand());
  bool IsBounded = hasCertainLength(Member) && Member->isArrayTy() &&
                   Member == Step.getSourceElementType() && Step.getNumIndices() == 2 &&
                   PatternMatch::match(Step.getOperand(1), PatternMatch::m_Zero());
  uint64_t Steps =
      IsBounded ? Member->getArrayNumElements() + !all_of(Step.uses(), onlyAccesses) : 0;
  return Mem.Sets.map(Base, [&](Place P) {
    if (Mem.Objects[P.Object].isBuffer() || Step.getType()->isVectorTy())
      return Step.hasAllZeroIndices() ? P : P.spread(1);
    for (auto Index = gep_type_begin(Step); Index != gep_type_end(Step); ++Index) {
      auto *Fixed = dyn_cast<ConstantInt>(Index.getOperand());
      if (StructType *Record = Index.getStructTypeOrNull()) {
        uint64_t Offset = Layout.getStructLayout(Record)->getElementOffset(Fixed->getZExtValue());
        P = P.shifted(static_cast<int64_t>(Offset));
        continue;
      }
      uint64_t Stride = Index.getSequentialElementStride(Layout);
      if (Fixed && Fixed->getValue().isSignedIntN(32) && Stride <= INT32_MAX)
        P = P.shifted(Fixed->getSExtValue() * static_cast<int64_t>(Stride));
      else
        P = P.spread(Stride, Steps);
    }
    return P;
  });
}

void Interpreter::define(SetId Set) {
  if (!Here.At->use_empty())
    Now.set({Here.In, Here.At}, Set);
}

uint32_t Interpreter::sizeOf(Type *Type) const {
  return std::min<uint64_t>(Layout.getTypeStoreSize(Type), ToTheEnd);
}

/// How far a function that takes a text, a number or a struct may reach from \p Pointer.
uint32_t Interpreter::extentOf(Value *Pointer) const {
  Type *Member = memberTypeOf(Pointer);
  return hasCertainLength(Member) ? sizeOf(Member) : ToTheEnd;
}

/// The same for one that takes bytes. Only a member that is an array of numbers bounds those.
uint32_t Interpreter::numbersAt(Value *Pointer) const {
  Type *Member = memberTypeOf(Pointer);
  return Member && Member->isArrayTy() && !carriesPointers(*Member) ? extentOf(Pointer) : ToTheEnd;
}

/// Whether \p Pointer is a variable that never holds anything but numbers, and need not be kept.
bool Interpreter::isPlainNumber(Value *Pointer) {
  if (!isa<AllocaInst>(Pointer))
    return false;
  auto [Entry, IsNew] = PlainNumbers.try_emplace(Pointer);
  if (IsNew)
    Entry->second = all_of(Pointer->users(), [](User *U) {
      return cast<Instruction>(U)->isLifetimeStartOrEnd() ||
             (isa<LoadInst, StoreInst>(U) && !carriesPointers(*getLoadStoreType(U)));
    });
  return Entry->second;
}

} // namespace warptally::early
