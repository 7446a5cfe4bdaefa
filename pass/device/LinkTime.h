//===- LinkTime.h - Makes twins anew where the linker sees all code -------===//
//
// With -fgpu-rdc and -foffload-lto, a file is compiled to bitcode, twins and all, and those serve
// if the linker does not load the plugin. If it does, they are made once more, from the final code
// and with the functions of other files in sight.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_DEVICE_LINKTIME_H
#define WARPTALLY_DEVICE_LINKTIME_H

#include "support/Sources.h"
#include "llvm/IR/PassManager.h"

namespace warptally {

/// Notes in \p M what is known of its source files, and the text of the user's. By the time it is
/// linked they may have been edited, or be elsewhere.
void rememberSources(llvm::Module &M, Sources &Files);
/// Tells \p Files what the modules linked into \p M noted. Their other files get no text.
void recallSources(const llvm::Module &M, Sources &Files);

/// Runs before the link-time optimiser. It removes the twins and tables of compile time, so that
/// they sway no decision about the untouched code.
class DiscardTwinsPass : public llvm::PassInfoMixin<DiscardTwinsPass> {
public:
  static llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Whether that pass removed the twin of \p Kernel. A kernel built without the plugin had none.
bool lostItsTwin(const llvm::Function &Kernel);

} // namespace warptally

#endif
