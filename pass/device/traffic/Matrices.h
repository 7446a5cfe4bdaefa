//===- Matrices.h - Loads and stores for the tensor cores -----------------===//

#ifndef WARPTALLY_DEVICE_TRAFFIC_MATRICES_H
#define WARPTALLY_DEVICE_TRAFFIC_MATRICES_H

#include "device/traffic/Addresses.h"
#include "device/traffic/PtxText.h"

namespace warptally {

/// For ldmatrix and stmatrix.
Traffic trafficOfRows(llvm::Instruction &I, const Mnemonic &Name, Address At);

/// For wmma's loads and stores. \p Stride is in elements, and null if there is no gap.
Traffic trafficOfFragment(llvm::Instruction &I, const Mnemonic &Name, Address At,
                          llvm::Value *Stride);

} // namespace warptally

#endif
