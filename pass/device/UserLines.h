//===- UserLines.h - Makes a twin's PTX name the user's lines -------------===//

#ifndef WARPTALLY_DEVICE_USERLINES_H
#define WARPTALLY_DEVICE_USERLINES_H

#include "device/Twin.h"

namespace warptally {

/// PTX keeps only the innermost frame of a location, which is often in a system header, and the CPU
/// executor has nothing else to name a fault by. This gives that frame the user's file and line,
/// so it comes after everything that reads the twin's locations.
void moveToUserLines(const Twin &T, Sources &Files);

} // namespace warptally

#endif
