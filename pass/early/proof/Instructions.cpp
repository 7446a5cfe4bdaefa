//===- Instructions.cpp - What instructions do with pointers --------------===//

#include "early/proof/Interpreter.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace warptally::early {

/// cudaMalloc aligns to this, so lower bits tell nothing of which buffer it is.
static constexpr uint64_t BufferAlignment = 256;

ObjectId Interpreter::objectFor(const Context *In, Value &Origin, Object::Kind Is) {
  auto [Entry, IsNew] = ObjectAt.try_emplace({In, &Origin});
  if (IsNew)
    Entry->second = Mem.add({Is, Nowhere, isa<CallBase>(Origin) ? nullptr : In, &Origin});
  return Entry->second;
}

ObjectId Interpreter::bufferFor(Value &Origin) {
  Object Instance = {Object::Newest, Nowhere, nullptr, &Origin,
                     static_cast<unsigned>(Result.Buffers.size())};
  Result.Buffers.push_back({Here, std::nullopt, std::nullopt});
  ObjectId Newest = Mem.add(Instance);
  Instance.Is = Object::Earlier;
  Mem.add(Instance);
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
    ObjectId Id = objectFor(nullptr, C, IsOwn ? Object::OwnGlobal : Object::OpenGlobal);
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

SetId Interpreter::offsetBy(SetId Base, GEPOperator &Step) {
  // An index into an array that is a member stays within it.
  Type *Member = memberTypeOf(Step.getPointerOperand());
  bool IsBounded = hasCertainLength(Member) && Member->isArrayTy() &&
                   Member == Step.getSourceElementType() && Step.getNumIndices() == 2 &&
                   PatternMatch::match(Step.getOperand(1), PatternMatch::m_Zero());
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
        P = P.spread(Stride, IsBounded ? Member->getArrayNumElements() : 0);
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

Event &Interpreter::event() {
  if (Current->Events.empty() || Current->Events.back().At != Here.At)
    Current->Events.emplace_back().At = Here.At;
  return Current->Events.back();
}

void Interpreter::use(SetId Set) {
  for (Place P : Mem.Sets[Set])
    if (const Object &O = Mem.Objects[P.Object]; O.isBuffer())
      event().Uses.push_back(O.Is == Object::Newest ? newestBit(O.Buffer) : earlierBit(O.Buffer));
}

void Interpreter::refuse(ArrayRef<ObjectId> Buffers, Escape Way) {
  for (ObjectId Id : Buffers) {
    std::optional<Refusal> &Refused = Result.Buffers[Mem.Objects[Id].Buffer].Refused;
    if (!Refused && Way != Given.BrokenRule)
      Refused = {Way, Here, Culprit.str()};
  }
}

void Interpreter::escapeOperands(Escape Way) {
  for (Value *Operand : Here.At->operand_values())
    escape(valueOf(Operand), Way);
  if (carriesPointers(*Here.At->getType()))
    define(Anywhere);
}

/// Code out of sight runs, or another thread is told that it may.
void Interpreter::runOtherCode() {
  if (IsDevice)
    return;
  refuse(Mem.publish(Now), Escape::Global);
  event().LosesStreams = true;
}

/// Notes an access, and returns whether it is to memory whose contents are followed.
bool Interpreter::reach(Place At) {
  if (At.Object == Anywhere)
    refuse(Mem.publish(Now), Escape::Global);
  if (Mem.Objects[At.Object].isBuffer())
    use(Mem.Sets.of(At));
  return Mem.Objects[At.Object].hasCells();
}

SetId Interpreter::load(SetId From, uint32_t Size) {
  std::optional<SetId> Found;
  for (Place P : Mem.Sets[From]) {
    if (P.Object == Nowhere)
      continue;
    SetId Held = reach(P) ? Mem.read(Now, P, Size) : Anywhere;
    Found = Mem.Sets.unite(Found.value_or(Held), Held);
  }
  return Found.value_or(Nowhere);
}

void Interpreter::store(SetId To, uint32_t Size, SetId Value, bool IsCertain) {
  ArrayRef<Place> Targets = Mem.Sets[To];
  if (Targets.front().Object == Nowhere) // Such a store would end the program.
    Targets = Targets.drop_front();
  for (Place P : Targets) {
    if (reach(P) && !Now.isShared(P.Object))
      Mem.write(Now, P, Size, Value, IsCertain && Targets.size() == 1);
    else
      escape(Value, Escape::Store);
  }
}

void Interpreter::copy(SetId To, SetId From, uint32_t Size) {
  auto IsFollowed = [&](Place P) {
    return P.Object == Nowhere || (P.isExact() && Mem.Objects[P.Object].hasCells());
  };
  ArrayRef<Place> Targets = Mem.Sets[To];
  ArrayRef<Place> Sources = Mem.Sets[From];
  if (Size == ToTheEnd || Targets.size() > 1 || To == Nowhere || From == Nowhere ||
      !all_of(concat<const Place>(Targets, Sources), IsFollowed) ||
      Now.isShared(Targets.front().Object)) {
    store(To, Size, Mem.Sets.unite(load(From, Size), Nowhere), /*IsCertain=*/false);
    return;
  }
  for (Place Source : Sources)
    if (Source.Object != Nowhere)
      Mem.copy(Now, Targets.front(), Source, Size, /*IsCertain=*/Sources.size() == 1);
}

/// \p Pointer is freed, or found to be null. Returns the buffers that it may be. If it can only be
/// the newest of one, that is gone, and may then be left anywhere.
SmallVector<unsigned, 1> Interpreter::release(State &In, SetId Pointer) {
  ArrayRef<Place> Places = Mem.Sets[Pointer];
  SmallVector<unsigned, 1> Buffers;
  for (Place P : Places)
    if (const Object &O = Mem.Objects[P.Object]; O.isBuffer() && !is_contained(Buffers, O.Buffer))
      Buffers.push_back(O.Buffer);
  if (Places.size() == 1 && Places.front().isExact() && !IsDevice &&
      Mem.Objects[Places.front().Object].Is == Object::Newest)
    Mem.redirect(In, Places.front().Object, Nowhere);
  return Buffers;
}

void Interpreter::executeAccess(Instruction &I) {
  Value *Pointer = getLoadStorePointerOperand(&I);
  Type *Accessed = getLoadStoreType(&I);
  auto *Store = dyn_cast<StoreInst>(&I);
  SetId Stored = Store ? valueOf(Store->getValueOperand()) : Nowhere;
  if (isPlainNumber(Pointer))
    return;
  SetId At = valueOf(Pointer);
  // Only memory that others know can carry a signal.
  auto IsKnownOutside = [&](Place P) {
    Object::Kind Is = Mem.Objects[P.Object].Is;
    return P.Object == Elsewhere || P.Object == Anywhere || Is == Object::OpenGlobal ||
           Now.isShared(P.Object);
  };
  bool Signals = (I.isAtomic() || I.isVolatile()) && any_of(Mem.Sets[At], IsKnownOutside);
  if (Store) {
    // A number may be a pointer in disguise, but then one that has escaped.
    if (!carriesPointers(*Accessed) &&
        !PatternMatch::match(Store->getValueOperand(), PatternMatch::m_Zero()))
      Stored = Anywhere;
    // Parts of an aggregate may be anything, which rules out a certain free.
    store(At, sizeOf(Accessed), Accessed->isPointerTy() ? Stored : Mem.Sets.unite(Stored, Nowhere));
  }
  if (Signals)
    runOtherCode();
  if (Store)
    return;
  SetId Loaded = load(At, sizeOf(Accessed));
  if (carriesPointers(*Accessed))
    define(Loaded);
  else
    escape(Loaded, Escape::Integer);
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

/// The distance between two buffers would lead from one to the other.
void Interpreter::executeDifference(Instruction &Difference) {
  SetId Both = Mem.Sets.unite(valueOf(Difference.getOperand(0)), valueOf(Difference.getOperand(1)));
  ArrayRef<Place> Places = Mem.Sets[Both];
  bool IsWithinOne = Places.size() == 1 &&
                     Mem.Objects[Places.front().Object].Is == Object::Newest &&
                     all_of(Difference.operand_values(),
                            [&](Value *Side) { return Mem.Sets.isFollowed(valueOf(Side)); });
  for (Place P : Places)
    if (!IsWithinOne && Mem.Objects[P.Object].isBuffer())
      refuse(P.Object, Escape::Integer);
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
    if (!HasPointers)
      break; // A number beside a pointer may have been loaded from one.
    define(Mem.Sets.unite(valueOf(I.getOperand(0)), Nowhere));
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
