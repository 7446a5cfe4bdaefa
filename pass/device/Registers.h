//===- Registers.h - Keeps twins launchable -------------------------------===//

#ifndef WARPTALLY_DEVICE_REGISTERS_H
#define WARPTALLY_DEVICE_REGISTERS_H

#include "device/Twin.h"

namespace warptally {

/// Caps the twin's registers, so that it can run with any block size that its kernel seems fit
/// for, and with as many blocks at once if those wait for one another. Call it before probes are
/// added.
void limitRegisters(Twin &T);

} // namespace warptally

#endif
