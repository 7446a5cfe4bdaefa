//===- KnownCalls.h - What library functions do with their arguments ------===//

#ifndef WARPTALLY_EARLY_PROOF_KNOWNCALLS_H
#define WARPTALLY_EARLY_PROOF_KNOWNCALLS_H

#include "llvm/IR/InstrTypes.h"
#include <optional>

namespace warptally::early {

/// A function that keeps no pointer and calls nothing of the program's.
struct KnownCall {
  enum Kind : uint8_t {
    Plain,
    Copy,         ///< memcpy.
    Fill,         ///< memset.
    New,          ///< It returns new memory of the host.
    Exit,         ///< It runs exit handlers.
    Allocation,   ///< cudaMalloc.
    TakesMemory,  ///< It needs device memory, in a way that the proof leaves alone.
    Free,         ///< cudaFree.
    Launch,       ///< Of a kernel.
    Work,         ///< Any other work for a stream.
    BlockingWork, ///< Such work that the host may wait for.
    Wait,
    GraphLaunch,
    StreamChange, ///< After it, a stream may be gone or captured.
    BeginCapture,
    EndCapture
  };
  Kind Is = Plain;
  /// A letter for each argument; the last one stands for any further ones.
  ///
  ///   -  no pointer that the proof could follow     i  a pointer whose target is left alone
  ///   h  gets a handle                              t  a text, a number or a struct
  ///   r  bytes that are read                        w  bytes that are written
  ///   R  bytes that are read, maybe later           n  their number
  ///   s  the stream                                 b  a handle of cuBLAS, which has the stream
  ///   k  the kernel                                 a  its arguments
  ///   c  a launch's configuration, which has the stream
  llvm::StringRef Arguments;
  /// It belongs to CUDA, and so throws nothing.
  bool IsCuda = false;
  /// The null stream is the thread's own.
  bool IsPerThread = false;

  [[nodiscard]] char roleOf(unsigned Argument) const {
    return Argument < Arguments.size() ? Arguments[Argument] : Arguments.back();
  }
  /// The argument that has \p Role, or null.
  [[nodiscard]] llvm::Value *find(const llvm::CallBase &Call, char Role) const;
};

/// \p Callee is what \p Call is known to reach.
std::optional<KnownCall> knownCall(const llvm::CallBase &Call, const llvm::Function &Callee);
/// The same for a direct call.
std::optional<KnownCall> knownCall(const llvm::CallBase &Call);

} // namespace warptally::early

#endif
