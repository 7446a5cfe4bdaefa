//===- AsmValues.h - What the registers of inline assembly hold -----------===//

#ifndef WARPTALLY_DEVICE_TRAFFIC_ASMVALUES_H
#define WARPTALLY_DEVICE_TRAFFIC_ASMVALUES_H

#include "device/traffic/Addresses.h"
#include "device/traffic/PtxText.h"
#include "llvm/ADT/StringMap.h"

namespace warptally {

/// Follows straight-line assembly, and repeats as IR the few instructions from which addresses and
/// predicates are usually made. What any other instruction writes is unknown, which is null.
class AsmValues {
public:
  /// The IR goes before \p Call.
  explicit AsmValues(llvm::CallBase &Call);

  /// For a register, a negated predicate or an integer.
  llvm::Value *valueOf(llvm::StringRef Operand);
  /// For an operand such as [base+16].
  std::optional<Address> addressOf(llvm::StringRef Operand, unsigned AddressSpace);

  void execute(const Statement &S);

private:
  llvm::Value *resultOf(const Statement &S);
  llvm::Value *integerOf(llvm::StringRef Operand, unsigned Bits);
  llvm::Value *convertAddress(const Statement &S);
  llvm::Value *convertInteger(const Statement &S);
  llvm::Value *combine(const Statement &S);
  void forget(llvm::StringRef Operand);

  llvm::IRBuilder<> B;
  llvm::StringMap<llvm::Value *> Registers;
};

} // namespace warptally

#endif
