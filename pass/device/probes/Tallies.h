//===- Tallies.h - Which costs are summed in registers --------------------===//

#ifndef WARPTALLY_DEVICE_PROBES_TALLIES_H
#define WARPTALLY_DEVICE_PROBES_TALLIES_H

#include "device/probes/Plan.h"

namespace warptally {

/// Adding to the slot costs as much as measuring a request. So the probes that are likely to run
/// most often get tallies, one for all that feed the same counters.
void tallyCosts(FunctionPlan &Own, llvm::ArrayRef<Meter> Meters);

} // namespace warptally

#endif
