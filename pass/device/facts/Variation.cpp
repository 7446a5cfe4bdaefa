//===- Variation.cpp - Which values may differ between threads ------------===//

#include "device/facts/Variation.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace warptally;

StringRef warptally::specialRegisterOf(const Value *V) {
  const auto *Call = dyn_cast<IntrinsicInst>(V);
  StringRef Name = Call ? Call->getCalledFunction()->getName() : "";
  return Name.consume_front("llvm.nvvm.read.ptx.sreg.") ? Name : "";
}

static bool isKernelArgument(const Value *V) {
  const auto *Arg = dyn_cast<Argument>(V);
  return Arg && Arg->getParent()->getCallingConv() == CallingConv::PTX_Kernel;
}

static bool isSameStructInAll(const Value *V) {
  const auto *Arg = dyn_cast<Argument>(V);
  return Arg && isKernelArgument(Arg) && Arg->hasByValAttr() && Arg->onlyReadsMemory();
}

/// Whether one generic address may lead each lane to memory of its own.
static bool hasPrivateMemory(const Clone &C) {
  return any_of(instructions(*C.F), IsaPred<AllocaInst>) ||
         any_of(C.F->args(),
                [](const Argument &Arg) { return Arg.hasByValAttr() && !isSameStructInAll(&Arg); });
}

namespace {

class SourcesOfVariation final : public TargetTransformInfoImplCRTPBase<SourcesOfVariation> {
public:
  SourcesOfVariation(const Twin &T, Variation::Among Who)
      : TargetTransformInfoImplCRTPBase(T.kernel().getDataLayout()),
        HasPrivateMemory(any_of(T.Clones, hasPrivateMemory)),
        IsOfBlocks(Who == Variation::Among::Blocks) {}

  bool hasBranchDivergence(const Function *) const override { return true; }
  InstructionUniformity getInstructionUniformity(const Value *V) const override {
    return isSource(V) ? InstructionUniformity::NeverUniform : InstructionUniformity::Default;
  }

private:
  bool isSource(const LoadInst &Load) const {
    unsigned Space = Load.getPointerAddressSpace();
    if (!Load.isSimple() || Space == ADDRESS_SPACE_LOCAL)
      return true;
    if (Space == ADDRESS_SPACE_CONST ||
        isSameStructInAll(getUnderlyingObject(Load.getPointerOperand())))
      return false;
    return IsOfBlocks || (Space == ADDRESS_SPACE_GENERIC && HasPrivateMemory);
  }

  bool isSource(const Value *V) const {
    if (isa<Argument>(V))
      return !isKernelArgument(V);
    if (const auto *Load = dyn_cast<LoadInst>(V))
      return isSource(*Load);
    if (StringRef Register = specialRegisterOf(V); !Register.empty())
      return IsOfBlocks ? !is_contained({"tid", "laneid", "ntid", "nctaid", "warpsize"},
                                        Register.split('.').first)
                        : !is_contained({"ctaid", "ntid", "nctaid", "warpsize"},
                                        Register.split('.').first);
    if (const auto *Call = dyn_cast<IntrinsicInst>(V))
      return !Call->doesNotAccessMemory() || Call->isConvergent() || Call->arg_empty();
    return isa<CallBase, AtomicRMWInst, AtomicCmpXchgInst, VAArgInst>(V);
  }

  bool HasPrivateMemory, IsOfBlocks;
};

} // namespace

Variation::Variation(const Twin &T, Function &F, Among Who) {
  Analyses.registerPass([&] {
    return TargetIRAnalysis([&T, Who](const Function &) {
      return TargetTransformInfo(std::make_unique<SourcesOfVariation>(T, Who));
    });
  });
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return CycleAnalysis(); });
  Analyses.registerPass([] { return UniformityInfoAnalysis(); });
  Info = &Analyses.getResult<UniformityInfoAnalysis>(F);
}

bool Variation::isUniform(const Value *V) const {
  return !isa<Instruction, Argument>(V) || Info->isUniform(V);
}
