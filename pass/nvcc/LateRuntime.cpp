//===- LateRuntime.cpp - Objects that link without the runtime ------------===//
//
// Many Makefiles compile with nvcc and link with g++, which knows nothing of the runtime. So each
// call goes through a pointer that the linker fills if it can, and that is looked up otherwise.
//
//===----------------------------------------------------------------------===//

#include "host/HostPass.h"
#include "nvcc/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>

using namespace llvm;
using namespace warptally;

static constexpr StringLiteral RuntimeFile = "libwarptally.so";
/// As when the dynamic loader misses a library.
static constexpr int MissingStatus = 127;

/// The runtime that lies beside this plugin.
static std::string runtimePath(StringRef File) {
  Dl_info Plugin = {};
  dladdr(RuntimeFile.data(), &Plugin);
  return (sys::path::parent_path(Plugin.dli_fname) + "/" + File).str();
}

/// Units that need the same thing share it.
static void shareWithinLibrary(GlobalObject &Object) {
  Object.setLinkage(GlobalValue::LinkOnceODRLinkage);
  Object.setVisibility(GlobalValue::HiddenVisibility);
  Object.setComdat(Object.getParent()->getOrInsertComdat(Object.getName()));
}

/// A function that gives the address for a name in the runtime \p File, and keeps errno.
static Function *createFinder(Module &M, StringRef File) {
  IRBuilder<> B(M.getContext());
  Type *Pointer = B.getPtrTy();
  Function *Finder = Function::Create(FunctionType::get(Pointer, Pointer, /*isVarArg=*/false),
                                      GlobalValue::ExternalLinkage,
                                      File == RuntimeFile ? "__wt_find" : "__wt_find_early", M);
  shareWithinLibrary(*Finder);
  auto Call = [&](StringRef Name, Type *Result, auto *...Arguments) {
    return B.CreateCall(M.getOrInsertFunction(Name, Result, Arguments->getType()...),
                        {Arguments...});
  };
  auto *Missing = BasicBlock::Create(M.getContext(), "missing");
  auto *Opened = BasicBlock::Create(M.getContext(), "opened");
  auto *Found = BasicBlock::Create(M.getContext(), "found");
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Finder));
  Value *Errno = Call("__errno_location", Pointer);
  Value *Saved = B.CreateLoad(B.getInt32Ty(), Errno);
  // First where `warptally run` or the user points, so that a process has one runtime.
  PHINode *Library = PHINode::Create(Pointer, 2, "", Opened);
  for (const std::string &Path : {File.str(), runtimePath(File)}) {
    Value *Handle = Call("dlopen", Pointer, B.CreateGlobalString(Path), B.getInt32(RTLD_NOW));
    Library->addIncoming(Handle, B.GetInsertBlock());
    auto *Next = BasicBlock::Create(M.getContext(), "", Finder);
    B.CreateCondBr(B.CreateIsNull(Handle), Next, Opened);
    B.SetInsertPoint(Next);
  }
  B.CreateBr(Missing);

  Opened->insertInto(Finder);
  B.SetInsertPoint(Opened);
  Value *Address = Call("dlsym", Pointer, Library, Finder->getArg(0));
  B.CreateCondBr(B.CreateIsNull(Address), Missing, Found);

  Found->insertInto(Finder);
  B.SetInsertPoint(Found);
  B.CreateStore(Saved, Errno);
  B.CreateRet(Address);

  Missing->insertInto(Finder);
  B.SetInsertPoint(Missing);
  FunctionCallee Print = M.getOrInsertFunction(
      "dprintf", FunctionType::get(B.getInt32Ty(), {B.getInt32Ty(), Pointer}, /*isVarArg=*/true));
  B.CreateCall(Print, {B.getInt32(2),
                       B.CreateGlobalString("warptally: this program needs the runtime: %s; start "
                                            "it with `warptally run`\n"),
                       Call("dlerror", Pointer)});
  Call("_exit", B.getVoidTy(), B.getInt32(MissingStatus));
  B.CreateUnreachable();
  return Finder;
}

/// Sends all uses of \p Callee to a function that jumps to it, and so leaves no frame.
static void callThroughPointer(Function &Callee, Function &Finder) {
  Module &M = *Callee.getParent();
  IRBuilder<> B(M.getContext());
  Function *Thunk = Function::Create(Callee.getFunctionType(), GlobalValue::ExternalLinkage,
                                     "__" + Callee.getName() + "_thunk", M);
  Thunk->setAttributes(Callee.getAttributes().removeFnAttributes(M.getContext()));
  shareWithinLibrary(*Thunk);
  Callee.replaceAllUsesWith(Thunk);
  Callee.setLinkage(GlobalValue::ExternalWeakLinkage);
  Callee.setDSOLocal(false);
  auto *Slot =
      new GlobalVariable(M, B.getPtrTy(), /*isConstant=*/false, GlobalValue::ExternalLinkage,
                         &Callee, "__" + Callee.getName() + "_address");
  shareWithinLibrary(*Slot);

  auto *Entry = BasicBlock::Create(M.getContext(), "", Thunk);
  auto *Find = BasicBlock::Create(M.getContext(), "find", Thunk);
  auto *Jump = BasicBlock::Create(M.getContext(), "jump", Thunk);
  B.SetInsertPoint(Entry);
  LoadInst *Known = B.CreateLoad(B.getPtrTy(), Slot);
  Known->setAtomic(AtomicOrdering::Acquire);
  B.CreateCondBr(B.CreateIsNull(Known), Find, Jump);

  B.SetInsertPoint(Find);
  Value *Found = B.CreateCall(&Finder, B.CreateGlobalString(Callee.getName()));
  B.CreateStore(Found, Slot)->setAtomic(AtomicOrdering::Release);
  B.CreateBr(Jump);

  B.SetInsertPoint(Jump);
  PHINode *Target = B.CreatePHI(B.getPtrTy(), 2);
  Target->addIncoming(Known, Entry);
  Target->addIncoming(Found, Find);
  CallInst *Call = B.CreateCall(Callee.getFunctionType(), Target,
                                SmallVector<Value *>(make_pointer_range(Thunk->args())));
  Call->setAttributes(Thunk->getAttributes());
  Call->setTailCallKind(CallInst::TCK_MustTail);
  if (Call->getType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(Call);
}

PreservedAnalyses LateRuntimePass::run(Module &M, ModuleAnalysisManager &) {
  SmallVector<Function *> Callees;
  for (Function &F : M)
    if (F.hasFnAttribute(RuntimeMark) && F.isDeclaration() && !F.hasExternalWeakLinkage())
      Callees.push_back(&F);
  if (Callees.empty())
    return PreservedAnalyses::all();
  StringRef File = Callees.front()->getFnAttribute(RuntimeMark).getValueAsString();
  Function *Finder = createFinder(M, File.empty() ? StringRef(RuntimeFile) : File);
  for (Function *Callee : Callees)
    callThroughPointer(*Callee, *Finder);
  return PreservedAnalyses::none();
}
