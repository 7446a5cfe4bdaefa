//===- Emit.h - Writes a plan's probes into the twin ----------------------===//

#ifndef WARPTALLY_DEVICE_PROBES_EMIT_H
#define WARPTALLY_DEVICE_PROBES_EMIT_H

#include "device/probes/Plan.h"
#include "device/probes/ProbeLibrary.h"

namespace warptally {

void emitProbes(Twin &T, const Plan &P, const Table &Tab, ProbeLibrary &Probes);

} // namespace warptally

#endif
