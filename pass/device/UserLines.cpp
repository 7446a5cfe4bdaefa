//===- UserLines.cpp - Makes a twin's PTX name the user's lines -----------===//

#include "device/UserLines.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace warptally;

static const DILocation *userFrameOf(const DILocation *Loc, Sources &Files) {
  while (Loc && !(Loc->getFile() && Files.get(*Loc->getFile()).IsUsers))
    Loc = Loc->getInlinedAt();
  return Loc;
}

/// The scopes stay as they are: their bounds become labels in PTX, which sway ptxas.
static void move(Instruction &I, DIFile *File, unsigned Line, unsigned Column) {
  const DILocation *Own = I.getDebugLoc();
  auto *Scope = DILexicalBlockFile::get(I.getContext(), Own->getScope(), File, /*Discriminator=*/0);
  I.setDebugLoc(DILocation::get(I.getContext(), Line, Column, Scope, Own->getInlinedAt()));
}

void warptally::moveToUserLines(const Twin &T, Sources &Files) {
  for (const Clone &C : T.Clones) {
    const Frame *Caller = C.CalledFrom.userFrame();
    DIFile *CallerFile = Caller ? DIFile::get(C.F->getContext(), Caller->File->Path, "") : nullptr;
    for (Instruction &I : instructions(*C.F)) {
      const DILocation *Own = I.getDebugLoc();
      const DILocation *User = userFrameOf(Own, Files);
      if (User == Own)
        continue;
      if (User)
        move(I, User->getFile(), User->getLine(), User->getColumn());
      else if (Caller)
        move(I, CallerFile, Caller->Line, Caller->Column);
    }
  }
}
