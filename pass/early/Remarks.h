//===- Remarks.h - Says what was proved, and why a buffer was refused -----===//

#ifndef WARPTALLY_EARLY_REMARKS_H
#define WARPTALLY_EARLY_REMARKS_H

#include "early/Plan.h"
#include "support/Sources.h"
#include <set>

namespace warptally::early {

class Remarks {
public:
  explicit Remarks(const llvm::Module &M) : Files(M) {}

  /// Gives each verdict its text.
  void describe(Plan &P);
  /// For -Rpass=warptally and -Rpass-missed=warptally.
  void emit(const Plan &P);
  void emitTooLarge(llvm::Function &Root);

private:
  Point usersPoint(Point Where);
  std::string lineOf(Point Where);
  std::string reasonFor(const Refusal &Why);
  void emit(llvm::Instruction &At, bool IsProved, const std::string &Text);

  Sources Files;
  std::set<std::pair<const llvm::DILocation *, std::string>> Said;
};

} // namespace warptally::early

#endif
