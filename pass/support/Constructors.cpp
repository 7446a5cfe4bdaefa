//===- Constructors.cpp - When a unit's kernels become known --------------===//

#include "support/Constructors.h"
#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

bool warptally::registerBeforeInitializers(Module &M) {
  Function *Registering = M.getFunction("__cuda_module_ctor");
  if (!Registering)
    return false;
  transformGlobalCtors(M, [&](Constant *Entry) {
    if (Entry->getOperand(1) != Registering)
      return Entry;
    // The priority that relocatable device code is registered with.
    Constant *Priority = ConstantInt::get(Entry->getOperand(0)->getType(), ConstructorPriority + 1);
    return ConstantStruct::get(cast<StructType>(Entry->getType()),
                               {Priority, Registering, Entry->getAggregateElement(2)});
  });
  return true;
}
