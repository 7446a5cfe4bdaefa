//===- KernelFacts.h - What each kernel does with the pointers it is given ===//
//
// The device's compilation finds that out, and the host's needs it. The host's module holds the
// device's code as a constant, so the facts travel in the name of a variable: a name can be read in
// PTX, machine code and bitcode alike.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_EARLY_PROOF_KERNELFACTS_H
#define WARPTALLY_EARLY_PROOF_KERNELFACTS_H

#include "llvm/IR/Module.h"

namespace warptally::early {

/// In order of harm. The values are the letters of the name.
enum class Handling : char { Ignored = 'a', Accessed = 'b', Kept = 'c' };

struct ParameterFacts {
  uint32_t Bytes = 0;
  /// By offset.
  llvm::SmallVector<std::pair<uint32_t, Handling>, 1> Pointers;
};

/// The size of a parameter and the pointers in it, all as ignored.
ParameterFacts layoutOf(const llvm::Argument &Parameter);

/// Adds the facts of each kernel to a device's module.
void recordKernelFacts(llvm::Module &M);

/// The facts that a host's module carries.
class KernelFacts {
public:
  struct Kernel {
    llvm::StringRef Symbol;
    /// False if there are no facts, or if those for two GPUs do not fit together.
    bool IsKnown = false;
    /// It may access memory through a pointer that is not among its arguments.
    bool FollowsPointers = false;
    llvm::SmallVector<ParameterFacts> Parameters;
  };

  explicit KernelFacts(llvm::Module &M);
  /// Null if the module does not register \p Stub as a kernel's.
  [[nodiscard]] const Kernel *of(const llvm::Function &Stub) const;

private:
  llvm::DenseMap<const llvm::Function *, Kernel> ByStub;
};

} // namespace warptally::early

#endif
