//===- Remarks.h - Says what was proved, and why a buffer was refused -----===//

#ifndef WARPTALLY_EARLY_REMARKS_H
#define WARPTALLY_EARLY_REMARKS_H

#include "early/Plan.h"
#include "support/Sources.h"
#include "llvm/Analysis/LoopInfo.h"
#include <map>
#include <set>

namespace warptally::early {

class Remarks {
public:
  explicit Remarks(const llvm::Module &M) : Files(M) {}

  /// Gives each verdict its text.
  void describe(Plan &P);
  /// For -Rpass=warptally and -Rpass-missed=warptally.
  void emit(const Plan &P);
  static void emitTooLarge(llvm::Function &Root);
  /// True too if it has no lines.
  bool isUsers(const llvm::Function &F);

private:
  Point usersPoint(Point Where);
  std::string lineOf(Point Where);
  std::string lineOf(Point Where, const Context *Owner);
  std::string placeOfHint(Point Where, const Context *Owner);
  std::string reasonFor(const Refusal &Why, const Context *Owner);
  void emit(llvm::Instruction &At, bool IsProved, const std::string &Text);

  Sources Files;
  std::map<const llvm::Function *, llvm::LoopInfo> LoopsOf;
  std::set<std::pair<const llvm::DILocation *, std::string>> Said;
};

} // namespace warptally::early

#endif
