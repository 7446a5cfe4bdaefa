//===- PtxText.h - The statements of a piece of inline assembly -----------===//

#ifndef WARPTALLY_DEVICE_TRAFFIC_PTXTEXT_H
#define WARPTALLY_DEVICE_TRAFFIC_PTXTEXT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace warptally {

/// An opcode and its modifiers, such as ld.global.v4.f32.
class Mnemonic {
public:
  explicit Mnemonic(llvm::StringRef Text);

  llvm::StringRef opcode() const { return Parts.empty() ? "" : Parts.front(); }
  llvm::ArrayRef<llvm::StringRef> parts() const { return Parts; }
  bool has(llvm::StringRef Modifier) const { return is_contained(Parts, Modifier); }
  /// The first modifier that is one of \p Choices, or else an empty one.
  llvm::StringRef oneOf(std::initializer_list<llvm::StringRef> Choices) const;
  /// The size of the last type that it names, or zero.
  unsigned typeBytes() const;
  /// The state space that it names, as LLVM's address space.
  unsigned addressSpace() const;

private:
  llvm::SmallVector<llvm::StringRef, 8> Parts;
};

/// An instruction, a declaration, or a brace that opens or closes a scope, which is its opcode.
struct Statement {
  /// What follows the @, or empty.
  llvm::StringRef Guard;
  Mnemonic Name;
  llvm::SmallVector<llvm::StringRef, 4> Operands;
};

std::string withoutComments(llvm::StringRef Text);

/// \p Text has no comments, and the statements point into it. Labels are left out.
std::vector<Statement> splitStatements(llvm::StringRef Text);

} // namespace warptally

#endif
