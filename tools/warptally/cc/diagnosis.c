#include "cc/diagnosis.h"

#include "output/terminal.h"
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#define PROPERTY(member, attribute)                                                                \
  {"no member named '" member "' in '(struct )?cudaDeviceProp'", NULL,                             \
   "CUDA 13 has no cudaDeviceProp::" member "; get it with cudaDeviceGetAttribute(&value, "        \
   "cudaDevAttr" attribute ", device)"}

#define SAME_QUALIFIERS                                                                            \
  "the same __host__, __device__ or __global__ on a function's definition as on its declaration"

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
    {"deleted constructor of '(const )?__cuda_builtin_", NULL,
     "clang can't copy threadIdx, blockIdx, blockDim or gridDim as they are; for auto write uint3 "
     "or dim3"},
    {"function '.*' cannot overload __(global|host|device)__", NULL,
     "clang needs " SAME_QUALIFIERS},
    {"out-of-line definition of .* does not match any declaration", NULL,
     "if nvcc accepts that definition: clang needs " SAME_QUALIFIERS},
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
     NULL,
     "device code that calls into another file, or launches a kernel, needs -rdc=true; within one "
     "file, clang needs " SAME_QUALIFIERS},
    {"undefined reference to .__cudaRegisterLinkedBinary", NULL,
     "that object holds nvcc's relocatable device code; build it with warptally cc too"},
};
enum { OBSTACLES = sizeof obstacles / sizeof *obstacles };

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

// An obstacle that the messages are being searched for.
struct watch {
  const struct obstacle *obstacle;
  regex_t error, source;
  bool awaits_source;
  bool is_met;
};

static bool begin_watch(struct watch *watch, const struct obstacle *obstacle) {
  *watch = (struct watch){.obstacle = obstacle};
  if (regcomp(&watch->error, obstacle->error, REG_EXTENDED | REG_NOSUB))
    return false;
  if (!obstacle->source || !regcomp(&watch->source, obstacle->source, REG_EXTENDED | REG_NOSUB))
    return true;
  regfree(&watch->error);
  return false;
}

static void watch_line(struct watch *watch, const char *line) {
  watch->is_met |= watch->awaits_source && !regexec(&watch->source, line, 0, NULL, 0);
  bool is_error = !strstr(line, "warning: ") && !regexec(&watch->error, line, 0, NULL, 0);
  watch->awaits_source = is_error && watch->obstacle->source;
  watch->is_met |= is_error && !watch->obstacle->source;
}

static void end_watch(struct watch *watch) {
  if (watch->is_met)
    say("%s", watch->obstacle->advice);
  regfree(&watch->error);
  if (watch->obstacle->source)
    regfree(&watch->source);
}

// The length of the sequence at the start that sets a colour, or 0.
static size_t colour_length(const char *text) {
  size_t length = strncmp(text, "\033[", 2) ? 0 : 2 + strspn(text + 2, "0123456789;");
  return length && text[length] == 'm' ? length + 1 : 0;
}

// Compilers print the names of files as they are.
static void pass_on_line(FILE *out, const char *line, size_t length, bool has_colour) {
  for (const char *at = line; at < line + length;) {
    size_t kept = has_colour ? colour_length(at) : 0;
    kept += !kept && (*at == '\t' || *at == '\n');
    struct shown_character shown =
        kept ? (struct shown_character){at, kept, false} : take_character(&at);
    fwrite(shown.bytes, 1, shown.length, out);
    at += kept;
  }
  fflush(out);
}

void pass_on_messages(FILE *messages, bool has_failed, bool has_colour) {
  struct watch watches[OBSTACLES];
  size_t count = 0;
  for (size_t i = 0; has_failed && i < OBSTACLES; i++)
    count += begin_watch(&watches[count], &obstacles[i]);
  FILE *buffered = open_buffered_stderr();
  char *line = NULL;
  size_t room = 0;
  for (ssize_t length = 0; (length = getline(&line, &room, messages)) > 0;) {
    pass_on_line(buffered ? buffered : stderr, line, (size_t)length, has_colour);
    remove_colour(line);
    for (size_t i = 0; i < count; i++)
      watch_line(&watches[i], line);
  }
  free(line);
  if (buffered)
    fclose(buffered);
  for (size_t i = 0; i < count; i++)
    end_watch(&watches[i]);
}
