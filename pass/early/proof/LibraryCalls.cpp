//===- LibraryCalls.cpp - What the calls of KnownCalls.h do with pointers -===//

#include "early/proof/Interpreter.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace warptally::early {

/// Whether a call of printf's family may have more pointers than strings to print.
static bool mayPrintAddress(const CallBase &Call, StringRef Name) {
  unsigned Fixed = Call.getFunctionType()->getNumParams();
  if (!Name.contains("printf") || !Fixed)
    return false;
  auto Pointers = count_if(drop_begin(Call.args(), Fixed),
                           [](const Value *V) { return V->getType()->isPointerTy(); });
  StringRef Format;
  getConstantStringInfo(Call.getArgOperand(Fixed - 1), Format);
  while (Format.contains('%')) {
    Format = Format.split('%').second.ltrim("-+ #0123456789.*");
    Pointers -= Format.starts_with("s");
    Format = Format.substr(1);
  }
  return Pointers > 0;
}

void Interpreter::passPointer(Value *Arg, char Role, bool Queues, uint32_t Bytes) {
  SetId Set = valueOf(Arg);
  Escape Way = Queues ? Escape::Copy : Escape::Integer;
  bool IsTyped = Role == 't' || Role == 'c';
  for (Place P : Mem.Sets[Set]) {
    // Nothing but the device's own work may take a buffer; printf would spell out its address.
    if (!Queues && Mem.Objects[P.Object].isBuffer())
      refuse(P.Object, Escape::Call);
    if (Role == 'R' && Mem.Objects[P.Object].hasCells())
      escape(Mem.Sets.of(P), Way);
    // A text or a number is not an open global's pointer.
    if (IsTyped && P.Object >= FirstObject && (Queues || !mayBeAnything(P)))
      passData(Mem.Sets.of(P), extentOf(Arg), /*IsRead=*/true, Role == 't', Way);
  }
  if (Role == 'h')
    store(Set, PointerBytes, Elsewhere, /*IsCertain=*/false);
  else if (!IsTyped)
    passData(Set, Bytes == ToTheEnd ? numbersAt(Arg) : Bytes, Role != 'w', Role == 'w', Way);
}

void Interpreter::passArguments(CallBase &Call, const KnownCall &Known, uint32_t Bytes) {
  if (mayPrintAddress(Call, Culprit))
    for (Value *Arg : drop_begin(Call.args(), Call.getFunctionType()->getNumParams()))
      escape(valueOf(Arg), Escape::Integer);
  bool Queues = Known.Is == KnownCall::Work || Known.Is == KnownCall::BlockingWork;
  for (Use &Arg : Call.args()) {
    char Role = Known.roleOf(Arg.getOperandNo());
    if (StringRef("-nsb").contains(Role))
      escape(valueOf(Arg), Escape::Call);
    else if (!StringRef("ika").contains(Role))
      passPointer(Arg, Role, Queues, Bytes);
  }
}

void Interpreter::allocate(CallBase &Call) {
  auto [Entry, IsNew] = ObjectAt.try_emplace({Here.In, &Call});
  if (IsNew)
    Entry->second = bufferFor(Call);
  ObjectId Newest = Entry->second;
  Mem.redirect(Now, Newest, Newest + 1);
  event().Allocates = Mem.Objects[Newest].Buffer;
  // A call that fails stores null.
  store(valueOf(Call.getArgOperand(0)), PointerBytes, Mem.Sets.of({Newest}));
}

void Interpreter::executeKnown(CallBase &Call, const KnownCall &Known) {
  uint32_t Bytes = countOf(Known.find(Call, 'n'));
  SetId Returned = Elsewhere; // Or a pointer into an argument, as from strchr.
  for (Value *Arg : Call.args())
    if (Arg->getType()->isPointerTy() && !Known.IsCuda && Call.getType()->isPointerTy())
      Returned =
          Mem.Sets.unite(Returned, Mem.Sets.map(valueOf(Arg), [](Place P) { return P.spread(1); }));
  switch (Known.Is) {
  case KnownCall::Copy:
    copy(valueOf(Call.getArgOperand(0)), valueOf(Call.getArgOperand(1)), Bytes);
    break;
  case KnownCall::Fill:
    store(valueOf(Call.getArgOperand(0)), Bytes, Nowhere);
    break;
  case KnownCall::New:
    Returned = Mem.Sets.of({objectFor(Here.In, Call, Object::Many)});
    break;
  case KnownCall::Exit:
    outlive(Nowhere);
    break;
  case KnownCall::Allocation:
    allocate(Call);
    break;
  case KnownCall::Free:
    event().MayFree = release(Now, valueOf(Call.getArgOperand(0)), /*IsFreed=*/true);
    break;
  case KnownCall::Launch:
    launch(Call, Known);
    [[fallthrough]];
  default:
    passArguments(Call, Known, Bytes);
  }
  if (carriesPointers(*Call.getType()))
    define(Returned);
  if (Known.Is < KnownCall::Allocation)
    return;
  Event &E = event();
  E.Queues = Known.Is >= KnownCall::Launch && Known.Is <= KnownCall::BlockingWork;
  E.TakesTime = Known.Is <= KnownCall::GraphLaunch && Known.Is != KnownCall::Free;
  E.LosesStreams = Known.Is >= KnownCall::StreamChange;
  if (Known.Is == KnownCall::GraphLaunch) // It may read globals, or call the program.
    runOtherCode();
  E.BeginsCapture = Known.Is == KnownCall::BeginCapture;
  E.EndsCapture = Known.Is == KnownCall::EndCapture;
}

} // namespace warptally::early
