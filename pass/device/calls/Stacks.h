//===- Stacks.h - Which kernels get the stack that they need --------------===//
//
// The driver gives a kernel the stack that ptxas worked out for it. If the kernel's calls may form
// a cycle, or a frame's size varies, ptxas cannot, and all frames must fit in the program's stack
// limit, by default 1 KiB. Clones have larger frames than their originals, and probes are calls
// too, so a twin would overflow a stack that its kernel fits.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_DEVICE_CALLS_STACKS_H
#define WARPTALLY_DEVICE_CALLS_STACKS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Module.h"
#include <map>
#include <vector>

namespace warptally {

class Stacks {
public:
  /// Looks at \p M before it has twins.
  explicit Stacks(const llvm::Module &M);

  /// Whether ptxas can bound the stack of \p F. Functions of other files are taken to be leaves.
  bool isBounded(const llvm::Function &F);

private:
  bool staysBounded(const llvm::Instruction &I);

  /// By the sizes of their result and parameters, which is all that ptxas tells them apart by.
  std::map<std::vector<uint64_t>, std::vector<const llvm::Function *>> AddressTaken;
  llvm::DenseMap<const llvm::Function *, bool> Known;
};

} // namespace warptally

#endif
