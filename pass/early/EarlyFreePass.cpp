//===- EarlyFreePass.cpp - Hints where a buffer is proved dead ------------===//

#include "early/EarlyFreePass.h"
#include "abi/early.h"
#include "early/Remarks.h"
#include "early/Rewriter.h"
#include "early/proof/Interpreter.h"
#include "host/HostPass.h"
#include "support/Constructors.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace warptally::early {

static cl::opt<bool> IsWanted("warptally-early-free",
                              cl::desc("Free device buffers where they are proved dead"));
static cl::opt<bool> IsWholeProgram(
    "warptally-whole-program",
    cl::desc("No other file of the program refers to the functions and variables of this one"));
static cl::opt<std::string> SavedModule(
    "warptally-save-host", cl::Hidden,
    cl::desc("Prove nothing, and write the host's module here, to be compiled with others"));
static cl::opt<Escape> BrokenRule(
    "warptally-break-rule", cl::Hidden, cl::init(Escape::None),
    cl::desc("Overlook one way to escape, to show that tests catch a wrong free"),
    cl::values(clEnumValN(Escape::Kernel, "kernel", "a kernel stores its argument"),
               clEnumValN(Escape::Copy, "copy", "a pointer is copied to the device"),
               clEnumValN(Escape::Call, "call", "an unknown function gets it"),
               clEnumValN(Escape::Integer, "integer", "it is used as a number"),
               clEnumValN(Escape::Global, "global", "other code finds it in a variable")));

static constexpr StringLiteral ProvedMarker = "warptally.early";
/// About a second; a tenth of that for a function that allocates nothing.
static constexpr size_t RootBudget = 10000000;
/// Once this is spent, each further root gets a hundredth.
static constexpr size_t ModuleBudget = 4 * RootBudget;

static constexpr unsigned SmallFunction = 100;

namespace {

/// Chooses the roots of a host's module, and makes a plan for each.
class Prover {
public:
  explicit Prover(Module &M);
  void run(StringRef Library);

private:
  void prove(Function &Root);
  bool interpret(Function &Root, const FunctionSet *Followed, Trace &Found);
  void addRoot(Function *F);
  [[nodiscard]] bool mayBeLentTo(Function &F) const;

  Module &M;
  Globals Variables;
  KernelFacts Kernels;
  Remarks Speaker;
  FunctionSet Allocating;
  FunctionSet UsingCuda;
  /// The user's that use CUDA, and small ones: no algorithm of a library such as Thrust.
  FunctionSet Ordinary;
  FunctionSet Roots;
  std::deque<Plan> Plans;
  size_t Spent = 0;
};

} // namespace

/// Whether it is short, and so is each function that it calls, and those call no more of this
/// module.
static bool isSmall(const Function &F, unsigned Depth = 2) {
  return F.isDeclaration() || (Depth && F.getInstructionCount() <= SmallFunction &&
                               all_of(instructions(F), [&](const Instruction &I) {
                                 const auto *Call = dyn_cast<CallBase>(&I);
                                 return !Call || !Call->getCalledFunction() ||
                                        isSmall(*Call->getCalledFunction(), Depth - 1);
                               }));
}

Prover::Prover(Module &M) : M(M), Variables(M, IsWholeProgram), Kernels(M), Speaker(M) {
  for (Function &F : M) {
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      std::optional<KnownCall> Known = Call ? knownCall(*Call) : std::nullopt;
      if (Known && Known->IsCuda)
        UsingCuda.insert(&F);
      if (Known && Known->Is == KnownCall::Allocation)
        Allocating.insert(&F);
    }
  }
  addCallers(UsingCuda);
  addCallers(Allocating);
  for (Function &F : M)
    if (isSmall(F) || (UsingCuda.contains(&F) && (Speaker.isUsers(F) || isLaunchStub(F))))
      Ordinary.insert(&F);
}

void Prover::addRoot(Function *F) {
  if (F && (Allocating.contains(F) || mayBeLentTo(*F)))
    Roots.insert(F);
}

/// Whether another file may call \p F with a buffer, and then reaches this very definition.
bool Prover::mayBeLentTo(Function &F) const {
  return UsingCuda.contains(&F) && F.hasExternalLinkage() && F.isDSOLocal() && !F.isVarArg() &&
         !IsWholeProgram && !Variables.isMain(F) &&
         any_of(F.args(), [](Argument &Arg) { return Arg.getType()->isPointerTy(); });
}

bool Prover::interpret(Function &Root, const FunctionSet *Followed, Trace &Found) {
  Found = {};
  if (!canInterpret(Root))
    return false;
  size_t Budget = Allocating.contains(&Root) ? RootBudget : RootBudget / 10;
  Premises Given = {&Variables, &Kernels, Followed, BrokenRule,
                    Spent < ModuleBudget ? Budget : RootBudget / 100};
  Interpreter Follower(Root, Given, Found);
  if (mayBeLentTo(Root))
    Follower.followArguments();
  bool IsComplete = Follower.run();
  Spent += std::min(Follower.cost(), Given.Budget);
  return IsComplete;
}

void Prover::prove(Function &Root) {
  Plan &P = Plans.emplace_back();
  FunctionSet None;
  // Where it is too much to follow every call, fewer will do.
  auto Succeeds = [&](const FunctionSet *Followed) { return interpret(Root, Followed, P.Found); };
  if (none_of(ArrayRef<const FunctionSet *>({nullptr, &Ordinary, &None}), Succeeds)) {
    Plans.pop_back();
    if (Allocating.contains(&Root))
      Remarks::emitTooLarge(Root);
    for (Instruction &I : instructions(Root))
      if (auto *Call = dyn_cast<CallBase>(&I))
        addRoot(Call->getCalledFunction());
    return;
  }
  for (const Stretch *S : P.Found.Order)
    for (Function *Callee : S->Unfollowed)
      addRoot(Callee);
  planHints(P);
  Speaker.describe(P);
}

void Prover::run(StringRef Library) {
  for (Function &F : M)
    if (Variables.isMain(F) || F.hasAddressTaken() ||
        (Variables.isEntry(F) && !F.isDiscardableIfUnused()))
      addRoot(&F);
  for (size_t Next = 0; Next < Roots.size(); ++Next)
    prove(*Roots[Next]);

  // A caller knows more of a helper's buffers than the helper does.
  SmallPtrSet<const Function *, 16> Helpers;
  for (const Plan &P : Plans)
    for (const Context &In : drop_begin(P.Found.Contexts))
      Helpers.insert(In.F);
  SmallVector<const Plan *> All;
  for (const Plan &P : Plans) {
    if (!Helpers.contains(P.Found.Contexts.front().F))
      Speaker.emit(P);
    All.push_back(&P);
  }
  RuntimeCalls Calls(M, Library);
  carryOut(All, Calls);
  Calls.hookTheRest();
}

static void save(Module &M) {
  registerBeforeInitializers(M); // Joined with others, its constructor will have another name.
  if (Error Failure = writeToOutput(SavedModule, [&](raw_ostream &Out) {
        WriteBitcodeToFile(M, Out);
        return Error::success();
      }))
    M.getContext().emitError("warptally: " + toString(std::move(Failure)));
  // The rest of this compilation is thrown away, so it gets nothing to do.
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    F.dropAllReferences();
    IRBuilder<>(BasicBlock::Create(M.getContext(), "", &F)).CreateUnreachable();
  }
}

/// So that a program that calls it by hand is linked like any other.
static void markPublicFunctions(Module &M, StringRef Library) {
  for (StringRef Name : {"wt_early_free", "wt_on_release"})
    if (Function *F = M.getFunction(Name); F && F->isDeclaration())
      F->addFnAttr(RuntimeMark, Library);
}

} // namespace warptally::early

PreservedAnalyses warptally::EarlyFreePass::run(Module &M, ModuleAnalysisManager &) const {
  using namespace early;
  if (!IsWanted || M.getNamedMetadata(ProvedMarker))
    return PreservedAnalyses::all();
  StringRef Library = HasCounters ? "" : WT_EARLY_LIBRARY;
  if (M.getTargetTriple().isNVPTX()) {
    recordKernelFacts(M);
  } else if (!SavedModule.empty()) {
    save(M);
  } else if (M.getTargetTriple().getArch() == Triple::x86_64) { // Arguments are known by position.
    Prover(M).run(Library);
    markPublicFunctions(M, Library);
  }
  M.getOrInsertNamedMetadata(ProvedMarker);
  return PreservedAnalyses::none();
}
