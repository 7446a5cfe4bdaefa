//===- Interpreter.h - Follows pointers through a function and its callees ===//
//
// An abstract interpretation of the IR as clang emits it, so that the result is the same at every
// level of optimisation. Each call is followed in a context of its own. Whatever is not understood
// lets its pointers escape, and a buffer that escapes anywhere is refused.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_EARLY_PROOF_INTERPRETER_H
#define WARPTALLY_EARLY_PROOF_INTERPRETER_H

#include "early/proof/Globals.h"
#include "early/proof/KernelFacts.h"
#include "early/proof/KnownCalls.h"
#include "early/proof/Memory.h"
#include "early/proof/Trace.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include <set>

namespace warptally::early {

/// What a proof knows beforehand. In device code the pointers are null.
struct Premises {
  Globals *Variables = nullptr;
  const KernelFacts *Kernels = nullptr;
  /// If given, calls to any other function are not followed.
  const FunctionSet *Followed = nullptr;
  Escape BrokenRule = Escape::None;
  /// Roughly, the instructions that may be interpreted.
  size_t Budget = 0;
};

/// Whether a value of this type may hold a pointer.
bool carriesPointers(const llvm::Type &Type);
/// A number of bytes if it is given and constant, else ToTheEnd.
uint32_t countOf(const llvm::Value *Bytes);
/// Whether the interpreter can enter \p F, and a copy could stand in for it.
bool canInterpret(const llvm::Function &F);

class Interpreter {
public:
  Interpreter(llvm::Function &Root, const Premises &Given, Trace &Result);

  /// Makes each pointer among the root's arguments a buffer, in their order.
  void followArguments();
  /// Returns false if the budget ran out. The trace is then worthless.
  bool run();
  /// How much of the budget is spent.
  [[nodiscard]] size_t cost() const;

private:
  // Control flow, in Interpreter.cpp.
  Stretch &stretchAt(Point Start);
  void flowTo(Stretch &Target, const State &Arriving);
  Stretch &enterBlock(State &Arriving, const Context &In, llvm::BasicBlock &From,
                      llvm::BasicBlock &To);
  void interpret(Stretch &Next);
  void branch(llvm::Instruction &Terminator);
  void enter(llvm::CallBase &Call, llvm::Function &Callee);
  void leave(llvm::ReturnInst &Return);
  void unwind(bool MayLeaveRoot);
  void outlive(SetId Returned);
  void findOrder();

  // Objects and values, in Values.cpp.
  ObjectId objectFor(const Context *In, llvm::Value &Origin, Object::Kind Is);
  ObjectId bufferFor(llvm::Value &Origin);
  SetId valueIn(const State &In, const Context &Frame, llvm::Value &V);
  SetId valueOf(llvm::Value *V) { return valueIn(Now, *Here.In, *V); }
  SetId valueOfConstant(llvm::Constant &C);
  SetId shifted(SetId Set, uint64_t Bytes);
  SetId offsetBy(SetId Base, llvm::GEPOperator &Step);
  void define(SetId Set);
  [[nodiscard]] uint32_t sizeOf(llvm::Type *Type) const;
  [[nodiscard]] uint32_t extentOf(llvm::Value *Pointer) const;
  [[nodiscard]] uint32_t numbersAt(llvm::Value *Pointer) const;
  bool isPlainNumber(llvm::Value *Pointer);

  // Uses, escapes and memory, in Effects.cpp.
  [[nodiscard]] bool mayBeAnything(Place At) const;
  Event &event();
  void use(SetId Set);
  void refuse(llvm::ArrayRef<ObjectId> Buffers, Escape Way);
  void escape(SetId Set, Escape Way) { refuse(Mem.share(Now, Set), Way); }
  void escapeOperands(Escape Way);
  void runOtherCode();
  void followUnknownPointer();
  bool reach(Place At);
  SetId load(SetId From, uint32_t Size);
  void store(SetId To, uint32_t Size, SetId Value, bool IsCertain = true);
  void copy(SetId To, SetId From, uint32_t Size);
  llvm::SmallVector<unsigned, 1> release(State &In, SetId Pointer, bool IsFreed);

  // In Instructions.cpp.
  void execute(llvm::Instruction &I);
  SetId loadValue(SetId From, llvm::Type *Type);
  void storeValue(SetId To, llvm::Type *Type, SetId Value);
  void executeAccess(llvm::Instruction &I);
  void executeComparison(llvm::ICmpInst &Comparison);
  void executeToInteger(llvm::Instruction &Cast);
  void executeDifference(llvm::Instruction &Difference);

  // In Calls.cpp.
  llvm::Function *calleeOf(llvm::CallBase &Call);
  bool shouldFollow(llvm::CallBase &Call, llvm::Function &Callee);
  bool executeCall(llvm::CallBase &Call);
  void executeUnknown(llvm::CallBase &Call, llvm::Function *Callee);
  void executeIntrinsic(llvm::IntrinsicInst &Call);
  void executeAssembly(llvm::CallBase &Call);

  // In LibraryCalls.cpp.
  void executeKnown(llvm::CallBase &Call, const KnownCall &Known);
  void passPointer(llvm::Value *Arg, char Role, bool Queues, uint32_t Bytes);
  void passArguments(llvm::CallBase &Call, const KnownCall &Known, uint32_t Bytes);
  void passData(SetId Pointer, uint32_t Size, bool IsRead, bool IsWritten, Escape Way);
  void allocate(llvm::CallBase &Call);

  // Pointers that go to a kernel or to another file, in Handovers.cpp.
  using PointerVisitor = llvm::function_ref<void(uint32_t Offset, Handling, SetId)>;
  void passByValue(SetId Storage, const ParameterFacts &Facts, PointerVisitor Visit);
  void launch(llvm::CallBase &Call, const KnownCall &Known);
  void lendOrEscape(llvm::CallBase &Call, llvm::Function *Callee);

  const Premises &Given;
  Trace &Result;
  const llvm::DataLayout &Layout;
  const bool IsDevice;
  const bool IsMain;
  Memory Mem;
  size_t Steps = 0;

  struct ByRank {
    bool operator()(const Stretch *A, const Stretch *B) const {
      return std::tie(A->Rank, A->Index) < std::tie(B->Rank, B->Index);
    }
  };
  std::set<Stretch *, ByRank> Pending;
  std::deque<std::optional<State>> Arrivals; ///< By the index of a stretch.
  llvm::DenseMap<State::Name, Stretch *> StretchAt;
  llvm::DenseMap<std::pair<State::Name, llvm::Function *>, Context *> ContextAt;
  llvm::DenseMap<const Context *, llvm::SmallVector<unsigned, 8>> ContextRanks;
  llvm::DenseMap<const llvm::Instruction *, unsigned> Ranks;
  llvm::DenseMap<State::Name, ObjectId> ObjectAt;
  llvm::DenseMap<const llvm::Value *, bool> PlainNumbers;
  llvm::SmallPtrSet<const llvm::Function *, 16> Examined; ///< For FollowsPointers.

  // Where the interpreter is.
  Stretch *Current = nullptr;
  Point Here;
  State Now;
  llvm::StringRef Culprit;
};

} // namespace warptally::early

#endif
