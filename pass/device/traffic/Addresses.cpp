//===- Addresses.cpp - Where an access goes -------------------------------===//

#include "device/traffic/Addresses.h"
#include "device/traffic/Locals.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace llvm::PatternMatch;
using namespace warptally;

/// Stands for everything that is read without traffic: parameters, and variables in registers.
static constexpr unsigned NoMemory = ADDRESS_SPACE_PARAM;

static unsigned addressSpaceOfObject(const Value *Object) {
  if (isLocalVariable(*Object))
    return staysInMemory(*Object) ? ADDRESS_SPACE_LOCAL : NoMemory;
  if (unsigned Declared = Object->getType()->getPointerAddressSpace())
    return Declared;
  if (isa<GlobalVariable>(Object))
    return ADDRESS_SPACE_GLOBAL;
  // What the host passed to the kernel, alone or inside a struct, points to global memory.
  const auto *Load = dyn_cast<LoadInst>(Object);
  const auto *Arg =
      dyn_cast<Argument>(Load ? getUnderlyingObject(Load->getPointerOperand(), 0) : Object);
  if (!Arg || Arg->getParent()->getCallingConv() != CallingConv::PTX_Kernel)
    return ADDRESS_SPACE_GENERIC;
  return !Load || (Arg->hasByValAttr() && Arg->onlyReadsMemory()) ? ADDRESS_SPACE_GLOBAL
                                                                  : ADDRESS_SPACE_GENERIC;
}

static unsigned addressSpaceOf(const Value *Pointer, ArrayRef<const Value *> Objects) {
  unsigned Common = !Objects.empty() && all_equal(map_range(Objects, addressSpaceOfObject))
                        ? addressSpaceOfObject(Objects.front())
                        : ADDRESS_SPACE_GENERIC;
  unsigned Declared = Pointer->getType()->getPointerAddressSpace();
  return Declared && Common != NoMemory ? Declared : Common;
}

std::optional<Access> warptally::accessAt(Instruction &I, Address At, Operation What,
                                          Traffic &Into) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(At.Relative ? At.Relative : At.Pointer, Objects, nullptr, 0);
  const auto *Variable = Objects.size() == 1 ? dyn_cast<GlobalVariable>(Objects[0]) : nullptr;
  auto In = [&](Space Where) {
    Access A = {&I, At.Pointer, At.Offset, 0, Where, What, Variable};
    A.IsOrdered = I.isVolatile() || I.isAtomic() || What == Operation::Atomic;
    return A;
  };
  switch (addressSpaceOf(At.Pointer, Objects)) {
  case ADDRESS_SPACE_GENERIC:
    return In(Space::Generic);
  case ADDRESS_SPACE_GLOBAL:
    return In(Space::Global);
  case ADDRESS_SPACE_SHARED:
    return In(Space::Shared);
  case ADDRESS_SPACE_LOCAL:
    return In(Space::Local);
  case ADDRESS_SPACE_CONST:
    return In(Space::Constant);
  case NoMemory:
    return std::nullopt;
  case ADDRESS_SPACE_SHARED_CLUSTER:
    Into.Unmeasured = "distributed shared memory";
    return std::nullopt;
  default:
    Into.Unmeasured = "tensor memory";
    return std::nullopt;
  }
}

void warptally::addPieces(Access First, uint64_t Bytes, uint64_t Widest, Traffic &Into) {
  for (Access Piece = First; Bytes; Bytes -= Piece.Size, Piece.Offset += Piece.Size) {
    Piece.Size = bit_floor(std::min({Widest, Bytes, uint64_t(WidestAccess)}));
    Into.Accesses.push_back(Piece);
  }
}

/// The pointer to which the integer \p V adds an offset.
static const Value *pointerBehind(Value *V, unsigned Depth = 0) {
  constexpr unsigned Deepest = 6;
  Value *Left = nullptr;
  Value *Right = nullptr;
  if (match(V, m_PtrToInt(m_Value(Left))))
    return Left;
  if (Depth == Deepest)
    return nullptr;
  if (match(V, m_Trunc(m_Value(Left))))
    return pointerBehind(Left, Depth + 1);
  if (!match(V, m_AddLike(m_Value(Left), m_Value(Right))))
    return nullptr;
  const Value *Found = pointerBehind(Left, Depth + 1);
  return Found ? Found : pointerBehind(Right, Depth + 1);
}

/// Reuses an earlier cast, so that accesses with one base are seen to have it.
static Value *emitSharedCast(Instruction::CastOps Kind, Value *From, Type *To, IRBuilder<> &B) {
  if (!isa<Constant>(From))
    for (User *U : From->users())
      if (auto *Cast = dyn_cast<CastInst>(U);
          Cast && Cast->getOpcode() == Kind && Cast->getType() == To &&
          Cast->getParent() == B.GetInsertBlock() && Cast->comesBefore(&*B.GetInsertPoint()))
        return Cast;
  return B.CreateCast(Kind, From, To);
}

Value *warptally::emitPointer(Address At, IRBuilder<> &B) {
  return At.Offset ? B.CreatePtrAdd(At.Pointer, B.getInt64(At.Offset)) : At.Pointer;
}

Address warptally::addressIn(unsigned AddressSpace, Value *Operand, IRBuilder<> &B) {
  Type *Wanted = B.getPtrTy(AddressSpace);
  bool IsWide = AddressSpace == ADDRESS_SPACE_GENERIC || AddressSpace == ADDRESS_SPACE_GLOBAL;
  int64_t Offset = 0;
  for (;;) {
    Value *Inner = nullptr;
    const APInt *Step = nullptr;
    if (match(Operand, m_AddLike(m_Value(Inner), m_APInt(Step))))
      Offset += Step->getSExtValue();
    else if (!match(Operand, m_PtrToInt(m_Value(Inner))) &&
             (IsWide || !match(Operand, m_Trunc(m_Value(Inner)))))
      break;
    Operand = Inner;
  }
  if (Operand->getType() == Wanted)
    return {Operand, Offset};
  if (Operand->getType()->isPointerTy()) {
    // A global address is generic as it stands.
    if (IsWide && Operand->getType()->getPointerAddressSpace() <= ADDRESS_SPACE_GLOBAL)
      return {emitSharedCast(Instruction::AddrSpaceCast, Operand, Wanted, B), Offset};
    Operand = emitSharedCast(Instruction::PtrToInt, Operand, B.getInt64Ty(), B);
  }
  return {emitSharedCast(Instruction::IntToPtr, Operand, Wanted, B), Offset,
          IsWide ? nullptr : pointerBehind(Operand)};
}

/// One for each function, so that addresses that are made from it can be compared.
Value *warptally::emitLaneId(Function &F) {
  IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *First = &*B.GetInsertPoint();
  return match(First, m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_laneid>())
             ? First
             : B.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, {});
}
