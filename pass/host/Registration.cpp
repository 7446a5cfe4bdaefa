//===- Registration.cpp - Makes twins known to cudart and the runtime -----===//

#include "abi/abi.h"
#include "host/HostPass.h"
#include "support/Constructors.h"
#include "support/Names.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace warptally;

namespace {

enum { CallStub = 1, CallDeviceFunction = 2, CallDeviceName = 3 };
enum { EntryAddress = 4, EntryName = 5 };

} // namespace

SmallVector<Registration> warptally::findRegistrations(Module &M) {
  SmallVector<Registration> Found;
  auto Add = [&](Value *Record, Value *Address, Value *Name) {
    StringRef Symbol;
    if (auto *Stub = dyn_cast<Function>(Address); Stub && getConstantStringInfo(Name, Symbol))
      Found.push_back({Stub, Symbol, Record});
  };
  if (Function *Register = M.getFunction("__cudaRegisterFunction"))
    for (User *U : Register->users())
      if (auto *Call = dyn_cast<CallInst>(U))
        Add(Call, Call->getArgOperand(CallStub), Call->getArgOperand(CallDeviceName));
  if (!M.getFunction("__cudaPopCallConfiguration"))
    return Found; // Any offloading entries are OpenMP's.
  for (GlobalVariable &G : M.globals()) {
    if (!G.getName().starts_with(".offloading.entry.") || !G.hasInitializer())
      continue;
    auto *Entry = dyn_cast<ConstantStruct>(G.getInitializer());
    if (Entry && Entry->getNumOperands() > EntryName)
      Add(&G, Entry->getOperand(EntryAddress), Entry->getOperand(EntryName));
  }
  return Found;
}

/// A byte whose address stands for the twin. Units that share a stub share this too.
static GlobalVariable *createHandle(Module &M, const Function &Stub) {
  Type *Byte = Type::getInt8Ty(M.getContext());
  auto *Handle = new GlobalVariable(M, Byte, /*isConstant=*/false,
                                    Stub.hasLocalLinkage() ? GlobalValue::InternalLinkage
                                                           : GlobalValue::WeakODRLinkage,
                                    Constant::getNullValue(Byte), "__wt_handle_" + Stub.getName());
  if (!Stub.hasLocalLinkage())
    Handle->setVisibility(GlobalValue::HiddenVisibility);
  return Handle;
}

static Constant *createString(Module &M, StringRef Text) {
  return IRBuilder<>(M.getContext()).CreateGlobalString(Text, "__wt_text", 0, &M);
}

/// Repeats the kernel's registration for its twin.
static void registerTwin(Module &M, const Registration &Kernel, Constant *Handle) {
  std::string Symbol = (WT_TWIN_PREFIX + Kernel.Symbol).str();
  Constant *Name = createString(M, Symbol);
  if (auto *Call = dyn_cast<CallInst>(Kernel.Record)) {
    auto *Copy = cast<CallInst>(Call->clone());
    Copy->setArgOperand(CallStub, Handle);
    Copy->setArgOperand(CallDeviceFunction, Name);
    Copy->setArgOperand(CallDeviceName, Name);
    Copy->insertAfter(Call);
    return;
  }
  auto *Entry = cast<GlobalVariable>(Kernel.Record);
  auto *Original = cast<ConstantStruct>(Entry->getInitializer());
  SmallVector<Constant *> Fields;
  for (Value *Field : Original->operand_values())
    Fields.push_back(cast<Constant>(Field));
  cast<GlobalVariable>(Name)->setSection(cast<GlobalVariable>(Fields[EntryName])->getSection());
  Fields[EntryAddress] = Handle;
  Fields[EntryName] = Name;
  auto *Copy = new GlobalVariable(M, Original->getType(), /*isConstant=*/true, Entry->getLinkage(),
                                  ConstantStruct::get(Original->getType(), Fields),
                                  ".offloading.entry." + Symbol);
  Copy->copyAttributesFrom(Entry);
}

static GlobalVariable *createConstant(Module &M, Constant *Value, StringRef Name) {
  return new GlobalVariable(M, Value->getType(), /*isConstant=*/true, GlobalValue::PrivateLinkage,
                            Value, Name);
}

/// A function without parameters that passes \p Descriptor to \p Hook.
static Function *createCaller(Module &M, StringRef Hook, Constant *Descriptor) {
  IRBuilder<> B(M.getContext());
  Function *Caller = Function::Create(FunctionType::get(B.getVoidTy(), /*isVarArg=*/false),
                                      GlobalValue::InternalLinkage, "__" + Hook, M);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Caller));
  B.CreateCall(M.getOrInsertFunction(Hook, B.getVoidTy(), B.getPtrTy()), Descriptor);
  B.CreateRetVoid();
  return Caller;
}

bool warptally::registerKernels(Module &M) {
  SmallVector<Constant *> Entries; // Each a wt_kernel_entry.
  for (const Registration &Kernel : findRegistrations(M)) {
    GlobalVariable *Handle = createHandle(M, *Kernel.Stub);
    registerTwin(M, Kernel, Handle);
    Entries.push_back(ConstantStruct::getAnon({Kernel.Stub, Handle, createString(M, Kernel.Symbol),
                                               createString(M, functionNameOf(Kernel.Symbol)),
                                               createString(M, signatureOf(Kernel.Symbol))}));
  }
  if (Entries.empty())
    return false;

  IRBuilder<> B(M.getContext());
  auto Cudart = [&](StringRef Name, auto... Parameters) {
    return cast<Constant>(M.getOrInsertFunction(Name, B.getInt32Ty(), Parameters...).getCallee());
  };
  Constant *Kernels =
      ConstantArray::get(ArrayType::get(Entries[0]->getType(), Entries.size()), Entries);
  Constant *Descriptor = createConstant( // A wt_module.
      M,
      ConstantStruct::getAnon({B.getInt32(WT_ABI_VERSION), B.getInt32(Entries.size()),
                               createConstant(M, Kernels, "__wt_kernels"),
                               Cudart("cudaGetFuncBySymbol", B.getPtrTy(), B.getPtrTy()),
                               Cudart("cudaPeekAtLastError"), Cudart("cudaGetLastError")}),
      "__wt_module");
  registerBeforeInitializers(M);
  appendToGlobalCtors(M, createCaller(M, "wt_register_module", Descriptor), ConstructorPriority);
  appendToGlobalDtors(M, createCaller(M, "wt_unregister_module", Descriptor), ConstructorPriority);
  return true;
}
