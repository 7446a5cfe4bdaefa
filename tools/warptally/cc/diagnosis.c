#include "cc/diagnosis.h"

#include "output/terminal.h"
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#define PROPERTY(member, attribute)                                                                \
  {"no member named '" member "' in '(struct )?cudaDeviceProp'", NULL,                             \
   "CUDA 13 has no cudaDeviceProp::" member "; get it with cudaDeviceGetAttribute(&value, "        \
   "cudaDevAttr" attribute ", device)"}

static const struct obstacle {
  const char *error;  // A pattern for the message.
  const char *source; // A pattern for the line of source that it quotes, or null.
  const char *advice;
} obstacles[] = {
    {"error: ", "<<[ \t]+<|<[ \t]+<<|>>[ \t]+>[ \t]*\\(|>[ \t]+>>[ \t]*\\(",
     "clang needs a launch's brackets without spaces: write <<< and >>>"},
    {SHARED_OBJECT_ERROR, NULL,
     "clang refuses a __shared__ variable whose type has a constructor or a destructor. For "
     "`__shared__ T x;` write `__shared__ __align__(alignof(T)) char x_bytes[sizeof(T)]; T &x = "
     "*reinterpret_cast<T *>(x_bytes);`"},
    {PERCENT_SIGN_ERROR, NULL, "in inline assembly, give a register's name two percent signs"},
    {"undeclared identifier '__(nv_atomic|NV_ATOMIC)_", NULL,
     "clang has none of nvcc's __nv_atomic functions; use cuda::atomic_ref from <cuda/atomic>"},
    PROPERTY("clockRate", "ClockRate"),
    PROPERTY("memoryClockRate", "MemoryClockRate"),
    PROPERTY("computeMode", "ComputeMode"),
    PROPERTY("deviceOverlap", "AsyncEngineCount"),
    PROPERTY("kernelExecTimeoutEnabled", "KernelExecTimeout"),
    PROPERTY("singleToDoublePrecisionPerfRatio", "SingleToDoublePrecisionPerfRatio"),
    PROPERTY("maxTexture1DLinear", "MaxTexture1DLinearWidth"),
    {"no template named 'texture'|undeclared identifier 'cuda(Bind|Unbind)Texture", NULL,
     "CUDA 13 has no texture references; make a cudaTextureObject_t with cudaCreateTextureObject, "
     "and pass it to the kernel"},
    {"no matching function for call to 'cudaMem(Advise|PrefetchAsync)'", NULL,
     "in CUDA 13, cudaMemAdvise and cudaMemPrefetchAsync take a location: for `device` write "
     "cudaMemLocation{cudaMemLocationTypeDevice, device}, for cudaCpuDeviceId write "
     "cudaMemLocation{cudaMemLocationTypeHost, 0}, and give a prefetch 0 before its stream"},
    {"error: ", "thrust::(unary|binary)_function",
     "CUDA 13's Thrust has no unary_function or binary_function; remove that base class"},
    {"error: .*(libcu\\+\\+|Thrust|CUB) requires at least C\\+\\+ ?17", NULL,
     "CUDA 13's Thrust, CUB and libcu++ need -std=c++17; NVCC_APPEND_FLAGS=-std=c++17 overrides a "
     "Makefile's choice"},
    {"undefined reference to .__kmpc_", NULL, "link with -Xcompiler -fopenmp too"},
    {"undeclared identifier 'cudaThread|undefined reference to .cudaThread", NULL,
     "CUDA 13 has no cudaThread functions; write cudaDeviceSynchronize, cudaDeviceReset and so on"},
    {"undeclared identifier '__(shfl|shfl_up|shfl_down|shfl_xor|any|all|ballot)'|"
     "'(shfl|vote)' without '.sync'|Cannot select: intrinsic %llvm.nvvm.(shfl|vote)",
     NULL,
     "these GPUs have only the warp functions that take a mask: write __shfl_sync(0xffffffff, ...) "
     "and so on"},
    {"unavailable: __managed__", NULL,
     "clang has no __managed__ variables; allocate the memory with cudaMallocManaged, and pass the "
     "pointer to the kernel"},
    {"'omp.h' file not found|cannot find -lomp", NULL,
     "OpenMP needs clang's own library: apt-get install libomp-22-dev"},
    {"Unresolved extern function|kernel launch from __device__ or __global__ function requires",
     NULL, "device code that calls into another file, or launches a kernel, needs -rdc=true"},
    {"undefined reference to .__cudaRegisterLinkedBinary", NULL,
     "that object holds nvcc's relocatable device code; build it with warptally cc too"},
};
enum { OBSTACLES = sizeof obstacles / sizeof *obstacles };

static bool matches(const char *pattern, const char *line) {
  regex_t compiled;
  if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB))
    return false;
  bool is_match = !regexec(&compiled, line, 0, NULL, 0);
  regfree(&compiled);
  return is_match;
}

void remove_colour(char *line) {
  char *end = line;
  for (const char *at = line; *at; at += *at != 0) {
    if (*at == '\033')
      at += strcspn(at, "m");
    else
      *end++ = *at;
  }
  *end = 0;
}

void pass_on_messages(FILE *messages, bool has_failed) {
  bool is_met[OBSTACLES] = {0};
  bool awaits_source[OBSTACLES] = {0};
  char *line = NULL;
  size_t room = 0;
  for (ssize_t length = 0; (length = getline(&line, &room, messages)) > 0;) {
    fwrite(line, 1, (size_t)length, stderr);
    remove_colour(line);
    for (size_t i = 0; has_failed && i < OBSTACLES; i++) {
      const struct obstacle *obstacle = &obstacles[i];
      is_met[i] |= awaits_source[i] && matches(obstacle->source, line);
      bool is_error = !is_met[i] && !strstr(line, "warning: ") && matches(obstacle->error, line);
      awaits_source[i] = is_error && obstacle->source;
      is_met[i] |= is_error && !obstacle->source;
    }
  }
  free(line);
  for (size_t i = 0; i < OBSTACLES; i++)
    if (is_met[i])
      say("%s", obstacles[i].advice);
}
