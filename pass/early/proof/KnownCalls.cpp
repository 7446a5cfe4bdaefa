//===- KnownCalls.cpp - What library functions do with their arguments ----===//

#include "early/proof/KnownCalls.h"
#include "host/CudartNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace warptally::early {

namespace {
struct CallFamily {
  KnownCall::Kind Is;
  StringLiteral Arguments;
  StringLiteral Names;
};
} // namespace

// In a name, ? stands for each of cuBLAS's letters for a type.
static constexpr CallFamily CudaFamilies[] = {
    {KnownCall::Allocation, "-n", "cudaMalloc"},
    {KnownCall::Free, "i", "cudaFree"},
    {KnownCall::TakesMemory, "h-",
     "cudaMallocManaged cudaMallocAsync cudaMallocFromPoolAsync cublasCreate_v2"},
    {KnownCall::TakesMemory, "hh-", "cudaMallocPitch"},
    {KnownCall::TakesMemory, "t",
     "cudaMalloc3D cudaMallocArray cudaMalloc3DArray cudaMallocMipmappedArray"},
    {KnownCall::Launch, "k----a-s", "cudaLaunchKernel cudaLaunchCooperativeKernel"},
    {KnownCall::Launch, "cka", "cudaLaunchKernelExC"},
    {KnownCall::BlockingWork, "wrn-", "cudaMemcpy"},
    {KnownCall::Work, "wRn-s", "cudaMemcpyAsync"},
    {KnownCall::BlockingWork, "w-r-", "cudaMemcpy2D"},
    {KnownCall::Work, "w-R----s", "cudaMemcpy2DAsync"},
    {KnownCall::BlockingWork, "---r-", "cudaMemcpyToArray cudaMemcpy2DToArray"},
    {KnownCall::BlockingWork, "w-", "cudaMemcpyFromArray cudaMemcpy2DFromArray"},
    {KnownCall::BlockingWork, "irn-", "cudaMemcpyToSymbol"},
    {KnownCall::Work, "iRn--s", "cudaMemcpyToSymbolAsync"},
    {KnownCall::BlockingWork, "win-", "cudaMemcpyFromSymbol"},
    {KnownCall::Work, "win--s", "cudaMemcpyFromSymbolAsync"},
    {KnownCall::Work, "w-", "cudaMemset cudaMemset2D"},
    {KnownCall::Work, "w-ns", "cudaMemsetAsync"},
    {KnownCall::Work, "w----s", "cudaMemset2DAsync"},
    {KnownCall::Work, "w-r-n", "cudaMemcpyPeer"},
    {KnownCall::Work, "w-r-ns", "cudaMemcpyPeerAsync"},
    {KnownCall::Work, "-s-", "cudaEventRecord cudaEventRecordWithFlags"},
    {KnownCall::Wait, "-", "cudaDeviceSynchronize cudaStreamSynchronize cudaEventSynchronize"},
    {KnownCall::StreamChange, "-", "cudaStreamDestroy cudaStreamWaitEvent cudaDeviceReset"},
    {KnownCall::GraphLaunch, "-", "cudaGraphLaunch"},
    {KnownCall::BeginCapture, "-", "cudaStreamBeginCapture"},
    {KnownCall::EndCapture, "-h", "cudaStreamEndCapture"},
    {KnownCall::Plain, "h-",
     "cudaMallocHost cudaHostAlloc cudaEventCreate cudaEventCreateWithFlags cudaStreamCreate "
     "cudaStreamCreateWithFlags cudaStreamCreateWithPriority cudaGraphInstantiate "
     "cudaGraphInstantiateWithFlags"},
    {KnownCall::Plain, "-",
     "__cudaPushCallConfiguration cudaGetLastError cudaPeekAtLastError cudaGetErrorString "
     "cudaGetErrorName cudaSetDevice cudaSetDeviceFlags "
     "cudaEventQuery cudaEventDestroy cudaStreamQuery cudaFreeHost cudaFreeArray "
     "cudaFuncSetAttribute cudaFuncSetCacheConfig cudaDeviceSetCacheConfig cudaDeviceSetLimit "
     "cudaProfilerStart cudaProfilerStop cudaGraphDestroy cudaGraphExecDestroy cublasDestroy_v2 "
     "cublasSetStream_v2 cublasSetMathMode cublasSetPointerMode_v2 cublasSetAtomicsMode "
     "cublasGetStatusString cublasGetStatusName"},
    {KnownCall::Plain, "t",
     "__cudaPopCallConfiguration cudaGetDevice cudaGetDeviceCount cudaGetDeviceProperties "
     "cudaDeviceGetAttribute cudaDeviceGetLimit cudaDeviceGetStreamPriorityRange cudaMemGetInfo "
     "cudaDriverGetVersion cudaRuntimeGetVersion cudaEventElapsedTime cudaFuncGetAttributes "
     "cudaCreateChannelDesc cudaOccupancyMaxActiveBlocksPerMultiprocessor "
     "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags"},
    {KnownCall::BlockingWork, "--r-w-", "cublasSetVector cublasGetVector"},
    {KnownCall::BlockingWork, "---r-w-", "cublasSetMatrix cublasGetMatrix"},
    {KnownCall::Work, "--R-w-s", "cublasSetVectorAsync cublasGetVectorAsync"},
    {KnownCall::Work, "---R-w-s", "cublasSetMatrixAsync cublasGetMatrixAsync"},
    {KnownCall::Work, "bt",
     "cublas?axpy_v2 cublas?copy_v2 cublas?swap_v2 cublas?scal_v2 cublas?dot_v2 cublas?dotu_v2 "
     "cublas?dotc_v2 cublas?nrm2_v2 cublas?asum_v2 cublas?rot_v2 cublasIsamax_v2 cublasIdamax_v2 "
     "cublasIsamin_v2 cublasIdamin_v2 cublas?gemv_v2 cublas?ger_v2 cublas?symv_v2 cublas?trmv_v2 "
     "cublas?trsv_v2 cublas?gemm_v2 cublas?symm_v2 cublas?syrk_v2 cublas?syr2k_v2 cublas?trmm_v2 "
     "cublas?trsm_v2 cublas?geam cublas?dgmm cublas?gemmStridedBatched cublas?gemmBatched "
     "cublasHgemm cublasHgemmStridedBatched cublasSgemmEx cublasGemmEx cublasGemmBatchedEx "
     "cublasGemmStridedBatchedEx"},
};

static constexpr CallFamily LibraryFamilies[] = {
    {KnownCall::New, "-",
     "malloc calloc aligned_alloc memalign _Znwm _Znam _ZnwmSt11align_val_t _ZnamSt11align_val_t"},
    {KnownCall::Plain, "i",
     "free _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm _ZdlPvSt11align_val_t _ZdlPvmSt11align_val_t abort _exit "
     "_Exit __assert_fail _ZSt9terminatev _ZSt20__throw_length_errorPKc _ZSt17__throw_bad_allocv "
     "_ZSt28__throw_bad_array_new_lengthv _ZSt19__throw_logic_errorPKc"},
    {KnownCall::Exit, "-", "exit"},
    {KnownCall::Copy, "wrn-", "memcpy memmove __memcpy_chk __memmove_chk"},
    {KnownCall::Fill, "w-n-", "memset __memset_chk"},
    {KnownCall::Plain, "w-", "fread"},
    {KnownCall::Plain, "r-", "fwrite"},
    {KnownCall::Plain, "rrn", "memcmp"},
    {KnownCall::Plain, "t",
     "printf fprintf sprintf snprintf __printf_chk __fprintf_chk __sprintf_chk __snprintf_chk puts "
     "fputs putchar fputc putc perror fflush fopen fclose fseek ftell rewind feof ferror fgets "
     "fgetc getc scanf fscanf sscanf __isoc99_scanf __isoc99_fscanf __isoc99_sscanf "
     "__isoc23_scanf __isoc23_fscanf __isoc23_sscanf strlen strcmp strncmp strcasecmp strncasecmp "
     "strcpy strncpy strcat strchr strrchr strstr strerror atoi atol atoll atof strtol strtoul "
     "strtoll strtoull strtod strtof __isoc23_strtol __isoc23_strtoul __isoc23_strtoll "
     "__isoc23_strtoull getenv time clock clock_gettime gettimeofday rand srand random srandom "
     "drand48 srand48 omp_get_wtime __errno_location _ZNSt6chrono3_V212steady_clock3nowEv "
     "_ZNSt6chrono3_V212system_clock3nowEv"},
    {KnownCall::Plain, "-",
     "sqrt sqrtf pow powf exp expf exp2 exp2f log logf log2 log2f log10 log10f sin sinf cos cosf "
     "tan tanf tanh tanhf atan atanf atan2 atan2f fmod fmodf erf erff"},
};

static StringMap<KnownCall> tableOfCalls() {
  StringMap<KnownCall> Table;
  auto Add = [&](const CallFamily &Family, bool IsCuda) {
    for (StringRef Name : split(Family.Names, ' ')) {
      auto [Before, After] = Name.split('?');
      for (char Type : StringRef("SDCZ"))
        Table[After.empty() ? Name.str() : (Before + Twine(Type) + After).str()] = {
            Family.Is, Family.Arguments, IsCuda};
    }
  };
  for (const CallFamily &Family : CudaFamilies)
    Add(Family, true);
  for (const CallFamily &Family : LibraryFamilies)
    Add(Family, false);
  return Table;
}

Value *KnownCall::find(const CallBase &Call, char Role) const {
  size_t Index = Arguments.find(Role);
  return Index < Call.arg_size() ? Call.getArgOperand(Index) : nullptr;
}

/// False for a function that merely shares its name with the library's.
static bool fits(const CallBase &Call, const KnownCall &Known) {
  for (auto [Index, Role] : enumerate(Known.Arguments)) {
    if (StringRef("-it").contains(Role))
      continue;
    if (Index >= Call.arg_size())
      return false;
    Type *Given = Call.getArgOperand(Index)->getType();
    if (Role == 'n' ? !Given->isIntegerTy(64) : !Given->isPointerTy())
      return false;
  }
  if (Known.Is == KnownCall::Allocation || Known.Is == KnownCall::Free)
    return Call.getType()->isIntegerTy(32) && Call.arg_size() == Known.Arguments.size() &&
           Call.getArgOperand(0)->getType()->isPointerTy();
  return true;
}

std::optional<KnownCall> knownCall(const CallBase &Call, const Function &Callee) {
  static const StringMap<KnownCall> Table = tableOfCalls();
  StringRef Name = Callee.getName();
  bool IsPerThread = consumePerThreadSuffix(Name);
  auto Entry = Table.find(Name);
  if (Entry == Table.end() || !Callee.isDeclarationForLinker() || Call.isMustTailCall() ||
      !fits(Call, Entry->second))
    return std::nullopt;
  KnownCall Known = Entry->second;
  Known.IsPerThread = IsPerThread;
  return Known;
}

std::optional<KnownCall> knownCall(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee ? knownCall(Call, *Callee) : std::nullopt;
}

} // namespace warptally::early
