//===- Addresses.h - Where an access goes ---------------------------------===//

#ifndef WARPTALLY_DEVICE_TRAFFIC_ADDRESSES_H
#define WARPTALLY_DEVICE_TRAFFIC_ADDRESSES_H

#include "device/Accesses.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace warptally {

constexpr unsigned WidestAccess = 16;

struct Address {
  llvm::Value *Pointer;
  int64_t Offset = 0;
  /// A pointer into the same object, where Pointer was made from an integer.
  const llvm::Value *Relative = nullptr;
};

llvm::Value *emitPointer(Address At, llvm::IRBuilder<> &B);

/// What an instruction for \p AddressSpace makes of \p Operand, a pointer or an integer.
Address addressIn(unsigned AddressSpace, llvm::Value *Operand, llvm::IRBuilder<> &B);

/// The first access of \p I at \p At, as yet without a size. There is none if that is no traffic,
/// or if it can't be counted, and then \p Into gets the reason.
std::optional<Access> accessAt(llvm::Instruction &I, Address At, Operation What, Traffic &Into);

/// Adds the accesses into which \p Bytes are split, if none may be wider than \p Widest.
void addPieces(Access First, uint64_t Bytes, uint64_t Widest, Traffic &Into);

llvm::Value *emitLaneId(llvm::Function &F);

} // namespace warptally

#endif
