//===- Twin.cpp - A kernel's clone, before it has probes ------------------===//

#include "device/Twin.h"
#include "abi/abi.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InferAddressSpaces.h"
#include "llvm/Transforms/Scalar/SeparateConstOffsetFromGEP.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Vectorize/LoadStoreVectorizer.h"
#include <map>

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace warptally;

static constexpr uint64_t MaxParameterBytes = 32764;
static constexpr StringLiteral EndsThreadMark = "warptally-ends-thread";

bool Twin::isClone(const Function *F) const {
  return any_of(Clones, [F](const Clone &C) { return C.F == F; });
}

static bool hasRoomForSlot(const Function &Kernel) {
  const DataLayout &DL = Kernel.getDataLayout();
  uint64_t Bytes = 0;
  for (const Argument &Arg : Kernel.args()) {
    Type *Ty = Arg.hasByValAttr() ? Arg.getParamByValType() : Arg.getType();
    Align Alignment = DL.getABITypeAlign(Ty);
    if (Arg.hasByValAttr())
      Alignment = std::max(Alignment, Arg.getParamAlign().valueOrOne());
    Bytes = alignTo(Bytes, Alignment) + DL.getTypeAllocSize(Ty);
  }
  return alignTo(Bytes, sizeof(uint64_t)) + sizeof(uint64_t) <= MaxParameterBytes;
}

/// Takes back the promises that probes break, from a function or a call.
template <typename T> static void allowProbes(T &Target) {
  for (Attribute::AttrKind Kind : {Attribute::Memory, Attribute::NoSync, Attribute::Speculatable})
    Target.removeFnAttr(Kind);
  Target.setConvergent();
}

static Function *cloneWithParameters(Function &F, ArrayRef<Type *> Extra, const Twine &Name) {
  SmallVector<Type *> Types(F.getFunctionType()->params());
  append_range(Types, Extra);
  Function *Copy = Function::Create(FunctionType::get(F.getReturnType(), Types, false),
                                    F.getLinkage(), Name, F.getParent());
  ValueToValueMapTy Map;
  for (Argument &Arg : F.args())
    Map[&Arg] = Copy->getArg(Arg.getArgNo());
  SmallVector<ReturnInst *> Returns;
  CloneFunctionInto(Copy, &F, Map, CloneFunctionChangeType::LocalChangesOnly, Returns);
  allowProbes(*Copy);
  return Copy;
}

static Function *createBlank(Function &Kernel, const Twine &Name) {
  IRBuilder<> B(Kernel.getContext());
  Function *Blank = Function::Create(FunctionType::get(B.getVoidTy(), false), Kernel.getLinkage(),
                                     Name, Kernel.getParent());
  Blank->setCallingConv(CallingConv::PTX_Kernel);
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Blank));
  B.CreateRetVoid();
  return Blank;
}

static bool canClone(const Function *Callee) {
  return Callee && !Callee->isDeclaration() && !Callee->isInterposable() && !Callee->isVarArg() &&
         Callee->getCallingConv() != CallingConv::PTX_Kernel;
}

/// \p From, and what it calls directly or through others.
static SetVector<const Function *> reachableFrom(const Function &From) {
  SetVector<const Function *> Reached;
  Reached.insert(&From);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (const Instruction &I : instructions(*Reached[Next]))
      if (const auto *Call = dyn_cast<CallBase>(&I); Call && Call->getCalledFunction())
        Reached.insert(Call->getCalledFunction());
  return Reached;
}

bool warptally::endsThread(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    return Asm->getAsmString().contains("exit;");
  return Call->getIntrinsicID() == Intrinsic::nvvm_exit || Call->hasFnAttr(EndsThreadMark);
}

/// Decides whether \p Call is to go to a clone, and marks one that may end the thread.
static bool prepareCall(CallInst &Call, const Function &Caller) {
  if (!canClone(Call.getCalledFunction()))
    return false;
  SetVector<const Function *> Reached = reachableFrom(*Call.getCalledFunction());
  // A callee could not flush the kernel's tallies, so the kernel does that before the call.
  if (any_of(Reached, [](const Function *F) { return any_of(instructions(*F), endsThread); })) {
    Call.addFnAttr(Attribute::get(Call.getContext(), EndsThreadMark));
    return false;
  }
  // Probes enlarge stack frames, which could overflow a recursion that used to fit.
  return !Reached.contains(&Caller);
}

static CallInst *redirect(CallInst &Call, Function &Callee, const Clone &Caller) {
  IRBuilder<> B(&Call);
  SmallVector<Value *> Args(Call.args());
  Args.push_back(Caller.slot());
  Args.push_back(!Caller.isKernel() ? cast<Value>(Caller.tallies())
                                    : PoisonValue::get(B.getPtrTy(ADDRESS_SPACE_LOCAL)));
  CallInst *New = B.CreateCall(&Callee, Args);
  New->setAttributes(Call.getAttributes());
  New->setCallingConv(Call.getCallingConv());
  New->copyIRFlags(&Call);
  allowProbes(*New);
  Call.replaceAllUsesWith(New);
  Call.eraseFromParent();
  return New;
}

/// The user's line behind a call to \p Callee, if the callee has no such line of its own.
static Location lineToInherit(const Function &Callee, const CallInst &Call, const Clone &Caller,
                              Sources &Files) {
  const DISubprogram *Info = Callee.getSubprogram();
  if (Info && Info->getFile() && Files.get(*Info->getFile()).IsUsers)
    return {};
  Location Here = Files.locateNear(Call);
  if (const Frame *User = Here.userFrame())
    return {{*User}, Here.IsApproximate};
  return Caller.CalledFrom;
}

/// Library functions are cloned for each user's line that calls them, all others once.
static void cloneCallees(Twin &T, Sources &Files) {
  IRBuilder<> B(T.kernel().getContext());
  std::map<std::pair<Function *, std::string>, Function *> Copies;
  for (size_t Next = 0; Next < T.Clones.size(); ++Next) {
    const Clone Caller = T.Clones[Next];
    for (Instruction &I : make_early_inc_range(instructions(*Caller.F))) {
      auto *Call = dyn_cast<CallInst>(&I);
      if (!Call || !prepareCall(*Call, *Caller.Original))
        continue;
      Function *Callee = Call->getCalledFunction();
      Location From = lineToInherit(*Callee, *Call, Caller, Files);
      Function *&Copy = Copies[{Callee, From.key()}];
      bool IsNew = !Copy;
      if (IsNew) {
        Copy = cloneWithParameters(*Callee, {B.getInt64Ty(), B.getPtrTy(ADDRESS_SPACE_LOCAL)},
                                   "__wt_callee_" + Callee->getName());
        Copy->setLinkage(GlobalValue::InternalLinkage);
      }
      CallInst *Redirected = redirect(*Call, *Copy, Caller);
      if (IsNew)
        T.Clones.push_back({Copy, Callee, Redirected, From});
    }
  }
}

/// Whether \p V leads to a variable that each module has its own copy of.
static bool reachesGlobal(const Value *V) {
  if (const auto *G = dyn_cast<GlobalVariable>(V))
    return G->getAddressSpace() != ADDRESS_SPACE_SHARED &&
           (!G->isConstant() || G->isExternallyInitialized());
  const auto *Expr = dyn_cast<ConstantExpr>(V);
  return Expr && any_of(Expr->operand_values(), reachesGlobal);
}

Twin warptally::createTwin(Function &Kernel, Sources &Files) {
  std::string Name = (WT_TWIN_PREFIX + Kernel.getName()).str();
  Twin T{{}, hasRoomForSlot(Kernel)};
  Function *Copy = T.HasSlot
                       ? cloneWithParameters(Kernel, Type::getInt64Ty(Kernel.getContext()), Name)
                       : createBlank(Kernel, Name);
  T.Clones.push_back({Copy, &Kernel, nullptr, {}});
  cloneCallees(T, Files);
  for (const Clone &C : T.Clones)
    for (const Instruction &I : instructions(*C.F))
      T.UsesGlobals |= any_of(I.operand_values(), reachesGlobal);
  return T;
}

/// A kernel's pointer arguments can only point to global memory.
static void markArgumentsGlobal(Function &Kernel) {
  IRBuilder<> B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (Argument &Arg : Kernel.args()) {
    if (Arg.getType() != B.getPtrTy() || Arg.hasByValAttr() || Arg.use_empty())
      continue;
    Value *Global = B.CreateAddrSpaceCast(&Arg, B.getPtrTy(ADDRESS_SPACE_GLOBAL));
    Arg.replaceUsesWithIf(B.CreateAddrSpaceCast(Global, B.getPtrTy()),
                          [Global](Use &U) { return U.getUser() != Global; });
  }
}

void warptally::anticipateBackEnd(Twin &T, FunctionAnalysisManager &FAM) {
  markArgumentsGlobal(T.kernel());
  FunctionPassManager Passes;
  Passes.addPass(InferAddressSpacesPass());
  Passes.addPass(SeparateConstOffsetFromGEPPass());
  Passes.addPass(EarlyCSEPass());
  Passes.addPass(LoadStoreVectorizerPass());
  for (const Clone &C : T.Clones)
    Passes.run(*C.F, FAM);
}
