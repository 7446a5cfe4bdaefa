//===- CallText.h - The PTX instructions that a call stands for -----------===//

#ifndef WARPTALLY_DEVICE_CALLTEXT_H
#define WARPTALLY_DEVICE_CALLTEXT_H

#include "device/traffic/PtxText.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstrTypes.h"

namespace warptally {

/// Whether \p I, an NVVM intrinsic or inline assembly, has an instruction that passes \p Test.
inline bool hasMnemonic(const llvm::Instruction &I,
                        llvm::function_ref<bool(const Mnemonic &)> Test) {
  using namespace llvm;
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand())) {
    std::string Text = withoutComments(Asm->getAsmString());
    return any_of(splitStatements(Text), [&](const Statement &S) { return Test(S.Name); });
  }
  StringRef Name = Call->getCalledOperand()->getName();
  return Name.consume_front("llvm.nvvm.") && Test(Mnemonic(Name));
}

} // namespace warptally

#endif
