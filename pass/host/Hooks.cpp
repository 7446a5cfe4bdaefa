//===- Hooks.cpp - Tells the runtime of the program's CUDA calls ----------===//

#include "abi/abi.h"
#include "host/CudartNames.h"
#include "host/Handovers.h"
#include "host/HostPass.h"
#include "host/Wrappers.h"
#include "support/Sources.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace warptally;

static constexpr size_t MaxLineBytes = 400;

/// The runtime's function that stands in for a launch call; empty for any other.
static StringRef standInFor(StringRef Name) {
  return StringSwitch<StringRef>(Name)
      .Case("cudaLaunchKernel", "wt_launch_kernel")
      .Case("cudaLaunchCooperativeKernel", "wt_launch_cooperative")
      .Case("cudaLaunchKernelExC", "wt_launch_extended")
      .Case("cudaGraphLaunch", "wt_launch_graph")
      .Default("");
}

/// Appends what lets the runtime repeat \p Setter on its own copy of the graph.
static void appendSetterFunctions(SmallVectorImpl<Value *> &Values, Function &Setter) {
  Module &M = *Setter.getParent();
  IRBuilder<> B(M.getContext());
  StringRef Rest = Setter.getName().drop_front(StringRef("cudaGraphExec").size());
  auto *InGraph = FunctionType::get(B.getInt32Ty(), Setter.getFunctionType()->params().drop_front(),
                                    /*isVarArg=*/false);
  Values.resize(WT_SETTER_FUNCTIONS, B.getInt64(0));
  Values.append({M.getOrInsertFunction(("cudaGraph" + Rest).str(), InGraph).getCallee(),
                 M.getOrInsertFunction("cudaPeekAtLastError", B.getInt32Ty()).getCallee(),
                 M.getOrInsertFunction("cudaGetLastError", B.getInt32Ty()).getCallee()});
}

/// Points \p B at the code that runs when \p Call has returned.
static void moveAfter(IRBuilder<> &B, CallBase &Call) {
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call)) {
    BasicBlock *Next = Invoke->getNormalDest();
    if (!Next->getSinglePredecessor())
      Next = SplitEdge(Invoke->getParent(), Next);
    B.SetInsertPoint(Next->getFirstInsertionPt());
  } else {
    B.SetInsertPoint(Call.getNextNode());
  }
  B.SetCurrentDebugLocation(Call.getDebugLoc());
}

CallInst *warptally::callRuntime(IRBuilder<> &B, StringRef Name, Type *Result,
                                 ArrayRef<Value *> Args) {
  SmallVector<Type *> Types;
  for (Value *Arg : Args)
    Types.push_back(Arg->getType());
  Module *M = B.GetInsertBlock()->getModule();
  CallInst *Call =
      B.CreateCall(M->getOrInsertFunction(Name, FunctionType::get(Result, Types, false)), Args);
  Call->setDoesNotThrow();
  return Call;
}

/// Gives pointers to \p Free, as in a unique_ptr's deleter, a function that calls it and so is
/// hooked.
static void routePointersThroughThunk(Function &Free) {
  auto TakesAddress = [](Use &U) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    return !Call || !Call->isCallee(&U);
  };
  if (none_of(Free.uses(), TakesAddress))
    return;
  Function *Thunk = Function::Create(Free.getFunctionType(), GlobalValue::LinkOnceODRLinkage,
                                     "__wt_thunk_" + Free.getName(), Free.getParent());
  Free.replaceUsesWithIf(Thunk, TakesAddress);
  IRBuilder<> B(BasicBlock::Create(Free.getContext(), "", Thunk));
  CallInst *Call = B.CreateCall(&Free, SmallVector<Value *>(make_pointer_range(Thunk->args())));
  B.CreateRet(Call);
}

namespace {

class Hooker {
public:
  explicit Hooker(Module &M) : M(M), Files(M), Wrapping(findWrappers(M)) {}
  bool run();

private:
  Constant *createSite(IRBuilder<> &B, const Frame &At, uint32_t Flags);
  uint32_t flagsOf(const CallBase &Call);
  Constant *siteOf(CallBase &Call);
  void hookLaunch(CallBase &Call, StringRef StandIn, bool PerThreadStream);
  void hookWatched(CallBase &Call, wt_call Kind);
  void hookHandover(CallBase &Call, wt_handover Kind);
  void hookEntry(CallBase &Call);
  void hookEntries();

  Module &M;
  Sources Files;
  Wrappers Wrapping;
  DenseMap<const SourceFile *, std::pair<Constant *, Constant *>> NamesAndPaths;
  /// Functions that make hooked calls, directly or not.
  SetVector<Function *> Reaching;
  /// What each landing pad has to leave, by the block that it is reached from.
  DenseMap<const BasicBlock *, PHINode *> EnteredAtPad;
};

} // namespace

Constant *Hooker::createSite(IRBuilder<> &B, const Frame &At, uint32_t Flags) {
  auto &[FileName, Path] = NamesAndPaths[At.File];
  if (!FileName) {
    FileName = B.CreateGlobalString(At.File->Name, "__wt_file");
    Path = B.CreateGlobalString(validUTF8(At.File->Path), "__wt_path");
  }
  std::string Text = At.File->line(At.Line, MaxLineBytes).str();
  Constant *Site = ConstantStruct::getAnon({FileName, B.CreateGlobalString(Text, "__wt_line"),
                                            B.getInt32(At.Line), B.getInt32(WT_SITE_TO_FLAGS),
                                            ConstantPointerNull::get(B.getPtrTy()), Path,
                                            B.getInt32(At.Column), B.getInt32(Flags)});
  return new GlobalVariable(M, Site->getType(), /*isConstant=*/false, GlobalValue::PrivateLinkage,
                            Site, "__wt_site");
}

/// A library's function may call a wrapper too, as make_unique calls a constructor.
uint32_t Hooker::flagsOf(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  const DISubprogram *Source = Callee ? Callee->getSubprogram() : nullptr;
  bool MayCallWrapper = !Source || Callee->isDeclaration() || Wrapping.Functions.contains(Callee) ||
                        (Source->getFile() && !Files.get(*Source->getFile()).IsUsers);
  return (Wrapping.Allocations.contains(&Call) ? WT_SITE_IN_WRAPPER : 0) |
         (MayCallWrapper ? WT_SITE_MAY_CALL_WRAPPER : 0);
}

/// A new wt_call_site, or null if the call is not in the user's code.
Constant *Hooker::siteOf(CallBase &Call) {
  IRBuilder<> B(&Call);
  Constant *Null = ConstantPointerNull::get(B.getPtrTy());
  // A stub carries the kernel's line. The line of its launch comes with the configuration.
  if (isLaunchStub(*Call.getFunction()))
    return Null;
  Reaching.insert(Call.getFunction());
  Location Loc = Files.locate(Call.getDebugLoc());
  const Frame *At = Loc.userFrame();
  return At ? createSite(B, *At, flagsOf(Call)) : Null;
}

static Value *widen(IRBuilder<> &B, Value *Arg) {
  return Arg->getType()->isPointerTy() ? B.CreatePtrToInt(Arg, B.getInt64Ty())
                                       : B.CreateZExt(Arg, B.getInt64Ty());
}

/// An array of \p Values as 64-bit words, filled in just before \p Call.
static Value *storeWords(CallBase &Call, ArrayRef<Value *> Values) {
  IRBuilder<> B(&*Call.getFunction()->getEntryBlock().begin());
  Value *Words = B.CreateAlloca(ArrayType::get(B.getInt64Ty(), Values.size()));
  B.SetInsertPoint(&Call);
  for (auto [Index, Arg] : enumerate(Values)) {
    Value *Word = widen(B, Arg);
    B.CreateStore(Word, B.CreateConstGEP1_64(B.getInt64Ty(), Words, Index));
  }
  return Words;
}

void Hooker::hookLaunch(CallBase &Call, StringRef StandIn, bool PerThreadStream) {
  IRBuilder<> B(&Call);
  SmallVector<Value *> Args(Call.args());
  Args.append({Call.getCalledOperand(), siteOf(Call), B.getInt32(PerThreadStream)});
  Call.replaceAllUsesWith(callRuntime(B, StandIn, Call.getType(), Args));
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call)) {
    Invoke->getUnwindDest()->removePredecessor(Invoke->getParent());
    B.CreateBr(Invoke->getNormalDest());
  }
  Call.eraseFromParent();
}

void Hooker::hookWatched(CallBase &Call, wt_call Kind) {
  SmallVector<Value *> Values(Call.args());
  if (Kind == WT_CALL_SET_NODE)
    appendSetterFunctions(Values, *cast<Function>(Call.getCalledOperand()));
  Value *Words = storeWords(Call, Values);
  IRBuilder<> B(&Call);
  SmallVector<Value *, 4> Args = {siteOf(Call), B.getInt32(Kind), Words};
  callRuntime(B, "wt_before_call", B.getVoidTy(), Args);
  if (Kind == WT_CALL_CONFIGURE)
    return;
  moveAfter(B, Call);
  Args.push_back(&Call);
  callRuntime(B, "wt_after_call", B.getVoidTy(), Args);
}

void Hooker::hookHandover(CallBase &Call, wt_handover Kind) {
  IRBuilder<> B(&Call);
  SmallVector<Value *> Values; // Two for each wt_argument.
  for (const Use &Arg : Call.args())
    if (Arg->getType()->isPointerTy() || Arg->getType()->isIntegerTy(64))
      Values.append({Arg.get(), B.getInt64(bytesBehind(Arg))});
  callRuntime(
      B, "wt_hand_over", B.getVoidTy(),
      {siteOf(Call), B.getInt32(Kind), storeWords(Call, Values), B.getInt32(Values.size() / 2)});
}

void Hooker::hookEntry(CallBase &Call) {
  Constant *Site = siteOf(Call);
  if (Site->isNullValue())
    return;
  IRBuilder<> B(&Call);
  Value *Entered = callRuntime(B, "wt_enter_library", B.getPtrTy(), Site);
  moveAfter(B, Call);
  callRuntime(B, "wt_leave_library", B.getVoidTy(), Entered);
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  if (!Invoke)
    return;
  BasicBlock *Pad = Invoke->getUnwindDest();
  PHINode *&AtPad = EnteredAtPad[Pad];
  if (!AtPad) {
    AtPad = PHINode::Create(B.getPtrTy(), 2, "", Pad->begin());
    for (BasicBlock *From : predecessors(Pad))
      AtPad->addIncoming(B.CreateIntToPtr(B.getInt64(WT_NOT_ENTERED), B.getPtrTy()), From);
    B.SetInsertPoint(Pad->getFirstInsertionPt());
    callRuntime(B, "wt_leave_library", B.getVoidTy(), AtPad);
  }
  AtPad->setIncomingValueForBlock(Invoke->getParent(), Entered);
}

/// Gives hooked calls the chain of the user's lines that led to them. Those in library code take
/// its last line for their own.
void Hooker::hookEntries() {
  for (size_t Next = 0; Next < Reaching.size(); ++Next) // siteOf adds callers.
    for (CallBase *Call : directCallsTo(*Reaching[Next]))
      hookEntry(*Call);
  if (Reaching.empty())
    return;
  SmallVector<CallBase *> ToOtherFiles;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && looksLikeWrapperCall(*Call))
        ToOtherFiles.push_back(Call);
  for (CallBase *Call : ToOtherFiles)
    hookEntry(*Call);
}

/// False for a function that merely shares its name with one of cudart's.
static bool looksLikeCudart(const CallBase &Call) {
  return Call.getType()->isIntegerTy(32) && all_of(Call.args(), [](const Value *Arg) {
           return Arg->getType()->isPointerTy() || Arg->getType()->isIntegerTy(32) ||
                  Arg->getType()->isIntegerTy(64);
         });
}

bool Hooker::run() {
  bool Changed = false;
  for (CallBase *Call : findPrivateInstantiations(M)) {
    IRBuilder<> B(Call);
    Value *Null = ConstantPointerNull::get(B.getPtrTy());
    callRuntime(B, "wt_before_call", B.getVoidTy(),
                {Null, B.getInt32(WT_CALL_PRIVATE_GRAPH), Null});
    Changed = true;
  }
  for (Function *F : SmallVector<Function *, 0>(make_pointer_range(M))) {
    StringRef Name = F->getName();
    bool PerThreadStream = consumePerThreadSuffix(Name);
    std::optional<wt_call> Kind = watchedCall(Name);
    StringRef StandIn = standInFor(Name);
    if (!F->isDeclaration())
      continue;
    if (std::optional<wt_handover> Handover = handoverOf(Name)) {
      for (CallBase *Call : directCallsTo(*F)) {
        hookHandover(*Call, *Handover);
        Changed = true;
      }
    }
    if (!Kind && StandIn.empty())
      continue;
    if (Kind == WT_CALL_FREE && F->getReturnType()->isIntegerTy(32))
      routePointersThroughThunk(*F);
    for (CallBase *Call : directCallsTo(*F)) {
      if (!looksLikeCudart(*Call))
        continue;
      if (Kind)
        hookWatched(*Call, *Kind);
      else
        hookLaunch(*Call, StandIn, PerThreadStream);
      Changed = true;
    }
  }
  hookEntries();
  return Changed;
}

bool warptally::hookCalls(Module &M) {
  return Hooker(M).run();
}
