//===- KernelAttributes.cpp - Attributes of nvcc's that clang drops -------===//

#include "nvcc/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace warptally;

namespace {
enum { AnnotatedValue = 0, AnnotationText = 1, AnnotationArguments = 4 };
} // namespace

static SmallVector<std::string> numbersOf(const Constant &Annotation) {
  SmallVector<std::string> Numbers;
  const auto *Arguments =
      dyn_cast<GlobalVariable>(Annotation.getOperand(AnnotationArguments)->stripPointerCasts());
  for (unsigned I = 0; Arguments && Arguments->getInitializer()->getAggregateElement(I); ++I)
    if (auto *Number = dyn_cast<ConstantInt>(Arguments->getInitializer()->getAggregateElement(I)))
      Numbers.push_back(utostr(Number->getZExtValue()));
  return Numbers;
}

/// Returns whether the annotation was one of ours.
static bool apply(const Constant &Annotation) {
  auto *Kernel = dyn_cast<Function>(Annotation.getOperand(AnnotatedValue)->stripPointerCasts());
  StringRef Name;
  if (!Kernel || !getConstantStringInfo(Annotation.getOperand(AnnotationText), Name) ||
      !Name.starts_with("nvvm."))
    return false;
  SmallVector<std::string> Numbers = numbersOf(Annotation);
  // Without numbers, the launch gives the cluster's shape; the back end takes zeros for that.
  if (Name == "nvvm.cluster_dim")
    Numbers.resize(3, Numbers.empty() ? "0" : "1");
  if (Kernel->getParent()->getTargetTriple().isNVPTX())
    Kernel->addFnAttr(Name, join(Numbers, ","));
  return true;
}

PreservedAnalyses KernelAttributesPass::run(Module &M, ModuleAnalysisManager &) {
  GlobalVariable *Annotations = M.getNamedGlobal("llvm.global.annotations");
  if (!Annotations || !Annotations->hasInitializer())
    return PreservedAnalyses::all();
  SmallVector<Constant *> Others;
  for (Value *Annotation : Annotations->getInitializer()->operand_values())
    if (!apply(*cast<Constant>(Annotation)))
      Others.push_back(cast<Constant>(Annotation));
  if (Others.empty()) // It would make the kernels look as if their addresses were taken.
    Annotations->eraseFromParent();
  return PreservedAnalyses::none();
}
