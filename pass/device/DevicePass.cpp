//===- DevicePass.cpp - Gives every kernel a counting twin ----------------===//

#include "device/DevicePass.h"
#include "abi/abi.h"
#include "device/BackEnd.h"
#include "device/LinkTime.h"
#include "device/Registers.h"
#include "device/Table.h"
#include "device/Twin.h"
#include "device/UserLines.h"
#include "device/probes/Emit.h"
#include "device/probes/Plan.h"
#include "device/probes/ProbeLibrary.h"
#include "device/traffic/Copies.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace warptally;

static void warn(Module &M, const Twine &Message) {
  M.getContext().diagnose(DiagnosticInfoGeneric("warptally: " + Message, DS_Warning));
}

static void instrument(Twin &T, Table &Tab, Sources &Files, const UserConditions &Conditions,
                       ProbeLibrary &Probes, OptimizationLevel Level,
                       FunctionAnalysisManager &FAM) {
  bool Optimized = Level != OptimizationLevel::O0;
  for (const Clone &C : T.Clones)
    expandLongCopies(*C.F, FAM);
  if (Optimized)
    anticipateBackEnd(T, Level, FAM);
  limitRegisters(T);
  Plan Probing = planProbes(T, Tab, Files, Conditions, Optimized, FAM);
  if (Optimized)
    Tab.Parts = dissect(T, Probing.Index, Files, FAM);
  emitProbes(T, Probing, Tab, Probes);
  for (const Clone &C : T.Clones)
    FAM.clear(*C.F, C.F->getName());
}

bool DevicePass::needsTwin(const Function &F) const {
  if (F.getCallingConv() != CallingConv::PTX_Kernel || F.isDeclaration())
    return false;
  if (When == Stage::Linking && !lostItsTwin(F))
    return false;
  return !F.getName().starts_with(WT_TWIN_PREFIX) &&
         !F.getParent()->getFunction((WT_TWIN_PREFIX + F.getName()).str());
}

void DevicePass::warnOfFlags(Function &Kernel) const {
  Module &M = *Kernel.getParent();
  // The linker repeats nothing that the compiler has said.
  if (!Kernel.getSubprogram() && When != Stage::Linking)
    warn(M, "no line tables, so counts will have no source lines; add -gline-tables-only");
  if (Level == OptimizationLevel::O0 && (When != Stage::Linking || !Kernel.hasOptNone()))
    warn(M, "device code is not optimised, so counts will not be those of a release build; "
            "add -O2 or -O3");
}

PreservedAnalyses DevicePass::run(Module &M, ModuleAnalysisManager &MAM) const {
  if (!M.getTargetTriple().isNVPTX())
    return PreservedAnalyses::all();
  Sources Files(M);
  if (When == Stage::BeforeLinking)
    rememberSources(M, Files);
  SmallVector<Function *> Kernels;
  for (Function &F : M)
    if (needsTwin(F))
      Kernels.push_back(&F);
  if (Kernels.empty())
    return PreservedAnalyses::all();
  if (When == Stage::Linking)
    recallSources(M, Files);
  warnOfFlags(*Kernels.front());

  CallTargets Targets(M);
  Expected<ProbeLibrary> Probes = ProbeLibrary::link(M, *Kernels.front());
  if (!Probes) {
    M.getContext().emitError("warptally: " + toString(Probes.takeError()));
    return PreservedAnalyses::none();
  }
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  UserConditions Conditions(M);
  Waits Waiters(Targets);
  TableWriter Writer(M);
  SmallVector<GlobalValue *> Added;
  for (Function *Kernel : Kernels) {
    OptimizationLevel Own = Kernel->hasOptNone() ? OptimizationLevel::O0 : Level;
    Twin T = createTwin(*Kernel, Targets, Files);
    T.IsRelocatable = When != Stage::Compiling;
    T.Waits = Waiters.of(*Kernel);
    Table Tab;
    if (T.HasSlot)
      instrument(T, Tab, Files, Conditions, *Probes, Own, FAM);
    Added.append({&T.kernel(), Writer.write(Tab, T, outlineOf(*Kernel, Targets, Files),
                                            Own != OptimizationLevel::O0)});
    moveToUserLines(T, Files);
  }
  Probes->dropUnused();
  append_range(Added, Writer.sources());
  appendToCompilerUsed(M, Added);
  return PreservedAnalyses::none();
}
