// Accesses are checked to the byte, in every space.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s bounds.cu && %cpu_cc bounds.cu -o bounds
// RUN: for what in edges tail shared local null; do %cpu -o profile ./bounds $what 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=READ,${what^^} || exit 1; done
// RUN: for what in write spill freed heap misaligned constant; do %cpu -o profile ./bounds $what 2>&1 \
// RUN:   | FileCheck %s --check-prefix=${what^^} || exit 1; done
// RUN: for what in exact parts text; do %cpu -o profile ./bounds $what 2>&1 \
// RUN:   | FileCheck %s --check-prefix=READ --implicit-check-not='out of bounds' || exit 1; done

#include <cstdio>
#include <string>

// Stray reads give zero, and the lanes beside them their values.
// READ: sum 32 cudaSuccess

__global__ void read_at(int *sum, const char *bytes, int offset) {
  // EDGES: bounds.cu:[[#@LINE+2]]: out of bounds: 2 reads
  // EDGES: read of 1 byte at offset -1 of an allocation of 32 bytes, by thread (0,0,0)
  atomicAdd(sum, bytes[static_cast<int>(threadIdx.x) + offset]);
}

// The part of a vector that is in bounds keeps its value.
__global__ void read_tail(int *sum) {
  extern __shared__ int4 vectors[];
  vectors[0].z = 32;
  __syncthreads();
  // TAIL: bounds.cu:[[#@LINE+1]]: out of bounds: 1 read
  int4 tail = vectors[0];
  *sum = tail.x + tail.y + tail.z + tail.w;
}

// A string that is cut at a precision needs no terminator.
__global__ void print_all(int *sum, const char *bytes) {
  printf("%.32s\n", bytes);
  *sum = 32;
}

__global__ void read_pointer(int *sum, const int *pointer) {
  // NULL: bounds.cu:[[#@LINE+2]]: out of bounds: 32 reads
  // NULL: at 0x0, which is a null pointer
  atomicAdd(sum, pointer[threadIdx.x] + 1);
}

__global__ void use_shared(int *sum, int written) {
  extern __shared__ int tile[];
  // SPILL: bounds.cu:[[#@LINE+3]]: use_shared: write of 4 bytes at offset 128 of the block's shared memory of 128 bytes (thread (32,0,0)
  // SPILL: cudaErrorIllegalAddress
  if (threadIdx.x < written)
    tile[threadIdx.x] = 1;
  __syncthreads();
  // SHARED: bounds.cu:[[#@LINE+1]]: out of bounds: 8 reads
  atomicAdd(sum, tile[threadIdx.x]);
}

__global__ void use_local(int *sum, int index) {
  volatile int ones[4] = {1, 1, 1, 1};
  // LOCAL: bounds.cu:[[#@LINE+2]]: out of bounds: 32 reads
  // LOCAL: of the thread's stack
  atomicAdd(sum, ones[index] + ones[index % 4]);
}

__global__ void write_word(char *bytes, int offset) {
  // WRITE: bounds.cu:[[#@LINE+6]]: write_word: write of 4 bytes at offset 32 of an allocation of 32 bytes
  // WRITE: cudaErrorIllegalAddress
  // MISALIGNED: bounds.cu:[[#@LINE+4]]: write_word: misaligned write of 4 bytes at offset 2 of
  // MISALIGNED: cudaErrorMisalignedAddress
  // CONSTANT: bounds.cu:[[#@LINE+2]]: write_word: write of 4 bytes at offset 0 of a variable of 4 bytes, which is read-only
  // FREED: bounds.cu:[[#@LINE+1]]: write_word: write of 4 bytes at offset 8 of a freed allocation of 32 bytes
  *reinterpret_cast<int *>(bytes + offset) = 0;
}

__global__ void use_heap(int *sum) {
  auto *word = static_cast<volatile int *>(malloc(sizeof(int)));
  *word = 1;
  free(const_cast<int *>(word));
  // HEAP: bounds.cu:[[#@LINE+2]]: use_heap: read of 4 bytes at offset 0 of a freed allocation
  // HEAP: cudaErrorIllegalAddress
  *sum = *word; // NOLINT(clang-analyzer-unix.Malloc)
}

// An atomic on the last half of a buffer works on a word that reaches past its end.
__global__ void use_parts(int *sum) {
  extern __shared__ unsigned short halves[];
  halves[2] = 0;
  __syncthreads();
  __atomic_fetch_add(&halves[2], 1, __ATOMIC_RELAXED);
  __syncthreads();
  int word = 0; // This is how libcu++ loads it.
  asm volatile("ld.relaxed.cta.b32 %0, [%1];" : "=r"(word) : "l"(&halves[2]) : "memory");
  *sum = word & 0xffff;
}

__constant__ int fixed; // NOLINT(bugprone-dynamic-static-initializers)

static void launch(const std::string &what, int *sum, char *bytes) {
  void *constant = nullptr;
  cudaGetSymbolAddress(&constant, fixed);
  if (what == "exact")
    read_at<<<1, 32>>>(sum, bytes, 0);
  if (what == "parts")
    use_parts<<<1, 32, 3 * sizeof(short)>>>(sum);
  if (what == "text")
    print_all<<<1, 1>>>(sum, bytes);
  if (what == "tail")
    read_tail<<<1, 1, 3 * sizeof(int)>>>(sum);
  if (what == "edges")
    read_at<<<1, 34>>>(sum, bytes, -1);
  if (what == "null")
    read_pointer<<<1, 32>>>(sum, nullptr);
  if (what == "shared" || what == "spill")
    use_shared<<<1, 40, 32 * sizeof(int)>>>(sum, what == "shared" ? 32 : 33);
  if (what == "local")
    use_local<<<1, 32>>>(sum, 1000);
  if (what == "write" || what == "misaligned")
    write_word<<<1, 1>>>(bytes, what == "write" ? 32 : 2);
  if (what == "constant")
    write_word<<<1, 1>>>(static_cast<char *>(constant), 0);
  if (what == "heap")
    use_heap<<<1, 1>>>(sum);
  cudaFree(bytes);
  if (what == "freed")
    write_word<<<1, 1>>>(bytes, 8);
}

int main(int /*argc*/, char **argv) {
  int *sum = nullptr;
  char *bytes = nullptr;
  cudaMalloc(&sum, sizeof(int));
  cudaMalloc(&bytes, 32);
  cudaMemset(sum, 0, sizeof(int));
  cudaMemset(bytes, 1, 32);
  launch(argv[1], sum, bytes);
  int total = 0;
  cudaError_t status = cudaMemcpy(&total, sum, sizeof total, cudaMemcpyDeviceToHost);
  printf("sum %d %s\n", total, cudaGetErrorName(status));
  cudaFree(sum);
}
