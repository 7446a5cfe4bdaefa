//===- RuntimeCalls.cpp - Emits the calls of runtime/abi/early.h ----------===//

#include "early/RuntimeCalls.h"
#include "abi/early.h"
#include "host/HostPass.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace warptally::early {

/// Of cudaLaunchConfig_t::stream, after two dim3s and a size.
static constexpr unsigned ConfiguredStreamOffset = 32;

CallInst *RuntimeCalls::call(StringRef Name, Type *Result, ArrayRef<Value *> Args) {
  CallInst *Call = callRuntime(B, Name, Result, Args);
  if (Function *Callee = Call->getCalledFunction())
    Callee->addFnAttr(RuntimeMark, Library);
  return Call;
}

void RuntimeCalls::moveBefore(Instruction &At) {
  B.SetInsertPoint(&At);
}

void RuntimeCalls::moveAfter(Instruction &At, unsigned Successor) {
  if (!At.isTerminator()) {
    // The next instruction may get calls before it too, so the place is held by one of our own.
    Instruction *&Anchor = Anchors[{&At, 0}];
    if (!Anchor)
      Anchor = new FreezeInst(B.getFalse(), "", std::next(At.getIterator()));
    B.SetInsertPoint(Anchor);
  } else {
    Instruction *&Anchor = Anchors[{&At, Successor}];
    if (!Anchor) {
      SplitCriticalEdge(&At, Successor);
      Anchor = new FreezeInst(B.getFalse(), "", At.getSuccessor(Successor)->getFirstInsertionPt());
    }
    B.SetInsertPoint(Anchor);
  }
  B.SetCurrentDebugLocation(At.getDebugLoc());
}

Constant *RuntimeCalls::listOf(ArrayRef<unsigned> Buffers, const Plan &P) {
  std::vector<uint32_t> Words = {static_cast<uint32_t>(Buffers.size())};
  for (unsigned Buffer : Buffers)
    Words.push_back(P.Verdicts[Buffer].Ticket.value_or(0));
  // Not shared, since the runtime tells hints apart by it.
  Constant *Array = ConstantDataArray::get(M.getContext(), Words);
  return new GlobalVariable(M, Array->getType(), /*isConstant=*/true, GlobalValue::PrivateLinkage,
                            Array, "__wt_tickets");
}

static std::string symbolOf(const Loan &Each) {
  return ("__wt_borrows_" + Twine(Each.Argument) + "_" + Twine(Each.Offset) + "_" +
          Each.To->getName())
      .str();
}

/// A wt_loans. The symbols are hidden, so that only the file that the linker takes can define them.
GlobalVariable *RuntimeCalls::listOf(ArrayRef<Loan> Loans) {
  SmallVector<Constant *> Fields = {B.getInt64(Loans.size())};
  for (const Loan &Each : Loans) {
    GlobalVariable *Symbol = M.getOrInsertGlobal(symbolOf(Each), B.getInt64Ty());
    Symbol->setLinkage(GlobalValue::ExternalWeakLinkage);
    Symbol->setVisibility(GlobalValue::HiddenVisibility);
    Fields.push_back(Symbol);
  }
  Constant *List = ConstantStruct::getAnon(Fields);
  return new GlobalVariable(M, List->getType(), /*isConstant=*/true, GlobalValue::PrivateLinkage,
                            List, "__wt_loans");
}

void RuntimeCalls::declareBorrowed(const Buffer &Parameter) {
  if (!Parameter.Borrowed)
    return;
  GlobalVariable *Further = listOf(Parameter.Loans);
  Further->setName(symbolOf(*Parameter.Borrowed));
  Further->setLinkage(GlobalValue::ExternalLinkage);
  Further->setVisibility(GlobalValue::HiddenVisibility);
}

Constant *RuntimeCalls::textOf(StringRef Text) {
  Constant *&Known = Texts[Text];
  if (!Known)
    Known = B.CreateGlobalString(Text, "__wt_verdict");
  return Known;
}

Value *RuntimeCalls::streamOf(CallBase &Call, const KnownCall &Known) {
  Value *Null = ConstantPointerNull::get(B.getPtrTy());
  if (Value *Stream = Known.find(Call, 's'))
    return Stream;
  if (Value *Configuration = Known.find(Call, 'c'))
    return B.CreateLoad(B.getPtrTy(),
                        B.CreateConstGEP1_64(B.getInt8Ty(), Configuration, ConfiguredStreamOffset));
  Value *Handle = Known.find(Call, 'b');
  if (!Handle)
    return Null;
  Value *Answer =
      IRBuilder<>(&*Call.getFunction()->getEntryBlock().begin()).CreateAlloca(B.getPtrTy());
  B.CreateStore(Null, Answer);
  callRuntime(B, "cublasGetStream_v2", B.getInt32Ty(), {Handle, Answer});
  return B.CreateLoad(B.getPtrTy(), Answer);
}

void RuntimeCalls::hookAllocation(CallBase &Call, Value *Ticket, Value *Verdict) {
  Hooked.insert(&Call);
  moveBefore(Call);
  call("wt_early_make_room", B.getVoidTy(), Call.getArgOperand(1));
  moveAfter(Call);
  call("wt_early_allocated", B.getVoidTy(),
       {&Call, Call.getArgOperand(0), Call.getArgOperand(1), Ticket, Verdict});
}

void RuntimeCalls::hookAllocation(CallBase &Call, const Buffer &Allocated, const Verdict &Judged,
                                  Value *Tickets) {
  Value *Null = ConstantPointerNull::get(B.getPtrTy());
  Value *Ticket =
      Judged.Ticket ? B.CreateConstGEP1_64(B.getInt64Ty(), Tickets, *Judged.Ticket) : Null;
  Value *Text = textOf(Judged.Text);
  if (Judged.Ticket && !Allocated.Loans.empty()) {
    Value *IsKept =
        B.CreateIsNull(call("wt_early_are_borrowed", B.getInt32Ty(), listOf(Allocated.Loans)));
    Ticket = B.CreateSelect(IsKept, Null, Ticket);
    Text = B.CreateSelect(IsKept, textOf(Judged.TextIfKept), Text);
  }
  hookAllocation(Call, Ticket, Text);
}

void RuntimeCalls::hookFree(CallBase &Call, Value *Tickets, Value *List) {
  Hooked.insert(&Call);
  moveBefore(Call);
  Call.setArgOperand(
      0, call("wt_early_freeing", B.getPtrTy(), {Call.getArgOperand(0), Tickets, List}));
  moveAfter(Call);
  call("wt_early_waited", B.getVoidTy(), {});
}

void RuntimeCalls::emit(Instruction &At, const Action &Planned, const Plan &P, Value *Tickets) {
  auto *Call = dyn_cast<CallBase>(&At);
  moveBefore(At);
  if (Planned.Settles)
    call("wt_early_settle", B.getVoidTy(), {});
  if (std::optional<KnownCall> Known =
          Planned.Work ? knownCall(*Call, *Planned.Callee) : std::nullopt)
    call("wt_early_work", B.getVoidTy(),
         {streamOf(*Call, *Known),
          B.getInt32(Planned.Work.value_or(0) | (Known->IsPerThread ? WT_WORK_PER_THREAD : 0))});
  if (Planned.Allocates)
    hookAllocation(*Call, P.Found.Buffers[*Planned.Allocates], P.Verdicts[*Planned.Allocates],
                   Tickets);
  if (Planned.Lends) {
    call("wt_early_lend", B.getVoidTy(), B.getInt32(1));
    moveAfter(At);
    call("wt_early_lend", B.getVoidTy(), B.getInt32(-1U));
  }
  if (!Planned.MayFree.empty())
    hookFree(*Call, Tickets, listOf(Planned.MayFree, P));
  for (const auto &[Successor, Dying] : Planned.Hints) {
    moveAfter(At, Successor);
    call("wt_early_hint", B.getVoidTy(), {Tickets, listOf(Dying, P)});
  }
}

void RuntimeCalls::hookTheRest() {
  SmallVector<std::pair<CallBase *, KnownCall::Kind>> Calls;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && !Hooked.contains(Call))
        if (std::optional<KnownCall> Known = knownCall(*Call))
          Calls.emplace_back(Call, Known->Is);
  Value *Null = ConstantPointerNull::get(B.getPtrTy());
  for (auto [Call, Kind] : Calls) {
    if (Kind == KnownCall::Allocation) {
      hookAllocation(*Call, Null, Null);
    } else if (Kind == KnownCall::Free) {
      hookFree(*Call, Null, Null);
    } else if (Kind == KnownCall::TakesMemory) {
      moveBefore(*Call);
      call("wt_early_make_room", B.getVoidTy(), B.getInt64(0));
    } else if (Kind == KnownCall::Wait || Kind == KnownCall::BlockingWork) {
      moveAfter(*Call);
      call("wt_early_waited", B.getVoidTy(), {});
    }
  }
  for (Instruction *Anchor : make_second_range(Anchors))
    Anchor->eraseFromParent();
  Anchors.clear();
}

} // namespace warptally::early
