//===- Locals.h - Which of a thread's variables are in memory -------------===//

#ifndef WARPTALLY_DEVICE_TRAFFIC_LOCALS_H
#define WARPTALLY_DEVICE_TRAFFIC_LOCALS_H

#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/IR/Function.h"

namespace warptally {

/// Predicts which variables of \p F neither the back end nor ptxas will keep in registers.
void markLocalMemory(llvm::Function &F, const llvm::CycleInfo &Cycles, bool Optimized);

/// Whether \p Object is an alloca, or a parameter that is passed by value.
bool isLocalVariable(const llvm::Value &Object);

/// What markLocalMemory() found.
bool staysInMemory(const llvm::Value &Variable);

} // namespace warptally

#endif
