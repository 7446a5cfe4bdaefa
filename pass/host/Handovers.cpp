//===- Handovers.cpp - Calls that are given buffers, and are not watched --===//

#include "host/Handovers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace warptally;

static bool startsWithAny(StringRef Name, ArrayRef<StringRef> Prefixes) {
  return any_of(Prefixes, [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

/// cudart and the driver name their functions alike, after "cuda" and "cu".
static std::optional<wt_handover> handoverToCuda(StringRef Rest, bool IsDriver) {
  if (startsWithAny(Rest, {"CreateTextureObject", "CreateSurfaceObject", "TensorMap"}))
    return WT_FOR_KERNELS;
  if (startsWithAny(Rest, {"IpcGetMemHandle", "MemPoolExportPointer"}))
    return WT_FOR_GOOD;
  if (startsWithAny(Rest, {"MemcpyBatch", "Memcpy3DBatch", "Memcpy3DPeer"}) ||
      (IsDriver && startsWithAny(Rest, {"LaunchKernel", "LaunchCooperative", "GraphLaunch",
                                        "Memcpy2D", "Memcpy3D"})))
    return WT_FOR_UNKNOWN_WORK;
  if (Rest.starts_with("Graph") && !Rest.contains("Get") &&
      (Rest.contains("Memcpy") || Rest.contains("Memset") ||
       startsWithAny(Rest, {"GraphAddNode", "GraphNodeSetParams", "GraphExecNodeSetParams"})))
    return WT_FOR_GRAPHS;
  if (IsDriver && startsWithAny(Rest, {"TexObjectCreate", "SurfObjectCreate"}))
    return WT_FOR_KERNELS;
  if (IsDriver && startsWithAny(Rest, {"Memcpy", "Memset", "StreamWaitValue", "StreamWriteValue"}))
    return WT_FOR_NOW;
  if (Rest.starts_with("Memcpy") && Rest.contains("Array"))
    return WT_FOR_NOW;
  return std::nullopt;
}

std::optional<wt_handover> warptally::handoverOf(StringRef Name) {
  if (startsWithAny(Name, {"cublasLt", "cublasSetWorkspace", "cufftSetWorkArea", "cufftXt",
                           "cusparse", "cusolver", "cudnn", "cudss", "cutensor", "custatevec",
                           "nccl", "nvjpeg", "nvcomp", "MPI_"}))
    return WT_FOR_LATER_CALLS;
  if (startsWithAny(Name, {"cublas", "cufft", "curand", "nppi", "npps"}))
    return WT_FOR_LIBRARY;
  if (Name.consume_front("cuda"))
    return handoverToCuda(Name, /*IsDriver=*/false);
  if (Name.consume_front("cu"))
    return handoverToCuda(Name, /*IsDriver=*/true);
  return std::nullopt;
}

uint64_t warptally::bytesBehind(const Use &Argument) {
  constexpr uint64_t LargestObject = 1024;
  constexpr uint64_t ResourceUpToItsBuffer = 16; // Of a cudaResourceDesc.
  const auto &Call = *cast<CallBase>(Argument.getUser());
  StringRef Name = Call.getCalledOperand()->getName();
  if (Argument.getOperandNo() == 1 &&
      startsWithAny(Name, {"cudaCreateTextureObject", "cudaCreateSurfaceObject"}))
    return ResourceUpToItsBuffer;
  if (!Argument->getType()->isPointerTy())
    return 0;
  const auto *Variable = dyn_cast<AllocaInst>(Argument->stripPointerCasts());
  std::optional<TypeSize> Size =
      Variable ? Variable->getAllocationSize(Call.getDataLayout()) : std::nullopt;
  return Size && *Size <= LargestObject ? Size->getFixedValue() : 0;
}
