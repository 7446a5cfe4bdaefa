//===- Description.h - An anatomy as JSON ---------------------------------===//

#ifndef WARPTALLY_DEVICE_ANATOMY_DESCRIPTION_H
#define WARPTALLY_DEVICE_ANATOMY_DESCRIPTION_H

#include "device/anatomy/Anatomy.h"
#include "llvm/Support/JSON.h"

namespace warptally {

/// Adds the member `anatomy` to the open object, unless there are no steps.
void describeAnatomy(llvm::json::OStream &J, const Anatomy &Parts,
                     llvm::function_ref<size_t(SourceFile *)> IndexOfFile);

} // namespace warptally

#endif
