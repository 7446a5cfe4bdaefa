// Kernels that touch known bytes of buffers, by every route and every kind of launch; and, with an
// argument, kernels whose findings have a buffer to name.
#include "check.cuh"

constexpr int mebibyte = 1 << 20;

__device__ unsigned checksum;
__device__ int *remembered;
__constant__ int offsets[2];
__device__ int tallies[4];

// Words [first, first + threads).
__global__ void bump(int *words, int first) {
  int at = first + static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  atomicAdd(&checksum, words[at] = at);
}

__global__ void through_table(int *const *table, int *ignored, int never) {
  int *words = table[threadIdx.x % 2];
  words[threadIdx.x / 2 * (1 + threadIdx.x % 2)] = 1;
  if (never)
    *ignored = 1;
}

__global__ void through_variable() {
  remembered[offsets[threadIdx.x % 2]] = 1;
  atomicAdd(&checksum, offsets[threadIdx.x % 2]);
}

__device__ __noinline__ void store_byte(char *at) {
  *at = 1;
}

__global__ void downwards(char *bytes, int count) {
  for (int at = count - 1 - static_cast<int>(threadIdx.x); at >= 5; at -= 32)
    store_byte(bytes + at);
}

// The twin calls this very function, and not a clone.
__device__ __noinline__ void leave(bool leaves) {
  atomicAdd(&checksum, 1);
  if (leaves)
    asm volatile("exit;");
}

__global__ void leaving(int *words) {
  leave(threadIdx.x >= 8);
  words[threadIdx.x] = 1;
}

__global__ void guarded(int *words) {
  asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 3; @p st.global.v2.u32 [%0+8], {%1, %1}; }"
               :
               : "l"(words + 2 * threadIdx.x), "r"(threadIdx.x));
}

__global__ void printing(int *words, int says) {
  words[threadIdx.x] = 1;
  if (says && !threadIdx.x)
    printf("said\n");
}

__device__ void (*volatile action)(char *) = store_byte;

__global__ void pointing(char *bytes) {
  action(bytes);
}

__global__ void copy_words(int *to, const int *from, size_t step) {
  to[threadIdx.x * step] = from[threadIdx.x * step]; // @copy_words
}

static void routes() {
  int *even = nullptr;
  int *odd = nullptr;
  int *ignored = nullptr;
  int **table = nullptr;
  OK(cudaMalloc(&even, mebibyte));    // @even
  OK(cudaMalloc(&odd, mebibyte));     // @odd
  OK(cudaMalloc(&ignored, mebibyte)); // @ignored
  int *const pointers[] = {even, odd};
  OK(cudaMalloc(&table, sizeof pointers));
  OK(cudaMemcpy((void *)table, (const void *)pointers, sizeof pointers, cudaMemcpyHostToDevice));
  through_table<<<1, 64>>>(table, ignored, 0); // @through_table
  for (void *buffer : {(void *)even, (void *)odd, (void *)ignored, (void *)table})
    OK(cudaFree(buffer));

  int *words = nullptr;
  OK(cudaMalloc(&words, mebibyte)); // @variable
  const int picked[] = {1000, 10};
  OK(cudaMemcpyToSymbol(offsets, picked, sizeof picked));
  int **address = nullptr;
  OK(cudaGetSymbolAddress(reinterpret_cast<void **>(&address), remembered));
  OK(cudaMemcpy((void *)address, (const void *)&words, sizeof words, cudaMemcpyHostToDevice));
  through_variable<<<1, 32>>>(); // @through_variable
  OK(cudaFree(words));

  char *bytes = nullptr;
  OK(cudaMalloc(&bytes, mebibyte)); // @callee
  downwards<<<1, 32>>>(bytes, 333);
  OK(cudaFree(bytes));
  OK(cudaMalloc(&words, mebibyte)); // @guarded
  guarded<<<1, 32>>>(words);
  OK(cudaFree(words));
}

static void replay(int *words, bool has_memset) {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  bump<<<1, 32, 0, stream>>>(words, 64);
  bump<<<1, 96, 0, stream>>>(words, 640);
  if (has_memset)
    OK(cudaMemsetAsync(words + 64, 0, 4, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiate(&executable, graph));
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaFree(words));
}

static void launches() {
  int *words = nullptr;
  int first = 100;
  OK(cudaMalloc(&words, mebibyte)); // @repeated
  for (int i = 0; i < 200; i++)
    bump<<<1, 32>>>(words, i == 137 ? 5000 : 0);
  OK(cudaFree(words));

  OK(cudaMalloc(&words, mebibyte)); // @cooperative
  void *arguments[] = {static_cast<void *>(&words), &first};
  OK(cudaLaunchCooperativeKernel(bump, 4, 64, arguments));
  OK(cudaFree(words));

  OK(cudaMalloc(&words, mebibyte)); // @extended
  const cudaLaunchConfig_t config = {2, 1024, 0, nullptr, nullptr, 0};
  OK(cudaLaunchKernelEx(&config, bump, words, first));
  OK(cudaFree(words));

  OK(cudaMalloc(&words, mebibyte)); // @replayed
  replay(words, false);
}

static void directions() {
  int *source = nullptr;
  int *sink = nullptr;
  OK(cudaMalloc(&source, mebibyte));
  OK(cudaMalloc(&sink, mebibyte));
  OK(cudaMemset(source, 0, mebibyte));
  copy_words<<<1, 2>>>(sink, source, mebibyte / 4 - 1); // @only_written
  OK(cudaFree(source));
  OK(cudaFree(sink));
}

static void unknowns() {
  int *words = nullptr;
  OK(cudaMalloc(&words, mebibyte)); // @silent
  printing<<<1, 32>>>(words, 0);
  OK(cudaFree(words));
  OK(cudaMalloc(&words, mebibyte)); // @printing
  printing<<<1, 32>>>(words, 1);
  OK(cudaFree(words));
  OK(cudaMalloc(&words, mebibyte)); // @leaving
  leaving<<<1, 32>>>(words);
  OK(cudaFree(words));
  OK(cudaMalloc(&words, mebibyte)); // @with_memset
  replay(words, true);
  char *bytes = nullptr;
  OK(cudaMalloc(&bytes, mebibyte)); // @pointing
  pointing<<<1, 1>>>(bytes);
  OK(cudaFree(bytes));
}

struct Sums {
  int count;
  int *first;
  int *second;
};

__global__ void strided(int *__restrict__ to, const int *__restrict__ from) {
  to = static_cast<int *>(__builtin_assume_aligned(to, 256));
  from = static_cast<const int *>(__builtin_assume_aligned(from, 256));
  unsigned at = 32 * threadIdx.x;
  int word = from[at]; // @strided_load
  to[at] = word + 1;   // @strided_store
}

__global__ void contended(Sums sums, int *const *table) {
  atomicAdd(sums.second, static_cast<int>(threadIdx.x)); // @one_address
  atomicAdd(table[0] + threadIdx.x % 2, 1);              // @two_addresses
  atomicAdd(&tallies[threadIdx.x % 2], 1);               // @in_variable
}

static int *allocate(size_t bytes) {
  int *words = nullptr;
  OK(cudaMalloc(&words, bytes));
  return words;
}

static void findings(const char *way) {
  int *from = nullptr;
  int **table = nullptr;
  OK(cudaMalloc(&from, 8192)); // @from
  int *to = allocate(16384);   // @to
  OK(cudaMallocManaged(&table, sizeof *table));
  *table = from;
  contended<<<512, 32>>>({0, from, to}, table);
  strided<<<1, strcmp(way, "strays") ? 64 : 65>>>(to, from);
  OK(cudaFree(from));
  if (!strcmp(way, "freed")) {
    copy_words<<<1, 1>>>(to, from, 0);
    return;
  }
  OK(cudaFree(to));
  OK(cudaMalloc(&from, 8192)); // It may get the same address.
  OK(cudaFree(from));
  OK(cudaFree((void *)table));
}

int main(int argc, char **argv) {
  if (argc > 1) {
    findings(argv[1]);
    return 0;
  }
  routes();
  launches();
  directions();
  unknowns();
  unsigned sum = 0;
  OK(cudaMemcpyFromSymbol(&sum, checksum, sizeof sum));
  printf("checksum %u\n", sum);
}
