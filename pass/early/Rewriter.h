//===- Rewriter.h - Gives callees a copy for the actions of their context -===//

#ifndef WARPTALLY_EARLY_REWRITER_H
#define WARPTALLY_EARLY_REWRITER_H

#include "early/RuntimeCalls.h"

namespace warptally::early {

/// Carries out the plans, which must all have been made on the module as it is. A callee with
/// actions is replaced by a copy, whose last parameter points to the root's tickets.
void carryOut(llvm::ArrayRef<const Plan *> Plans, RuntimeCalls &Calls);

} // namespace warptally::early

#endif
