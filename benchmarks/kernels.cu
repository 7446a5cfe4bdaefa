// Times each kernel of kernels.cuh. Prints its name, a hash of every bit of its output, and times
// in microseconds.
//
//   kernels WAY LAUNCHES [small]
//
// events  a time for each launch, between CUDA events, after one launch that is not timed
// loop    one time, by the host's clock, for all launches and a wait for the last
// apart   a time for each launch and a wait for it, by the host's clock
#include "kernels.cuh"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <vector>

namespace {

struct sizes {
  int side;  // of a square of all elements
  int order; // of the matrices that are multiplied
  int bodies;
  int sweepers; // the blocks of a kernel that strides over all elements
};
constexpr sizes full_size = {1 << 13, 2048, 1 << 16, 2048};
constexpr sizes small_size = {1 << 7, 64, 1 << 9, 6}; // for tests, also on the CPU

using times = std::vector<double>;
using action = std::function<void()>;

void check(cudaError_t error) {
  if (error != cudaSuccess) {
    fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
    exit(1);
  }
}

__device__ unsigned scramble(unsigned x) {
  x = (x ^ x >> 16) * 0x45d9f3bU;
  x = (x ^ x >> 16) * 0x45d9f3bU;
  return x ^ x >> 16;
}

// Rows of the sparse matrix have 16 entries on average, and from 1 to 31.
__global__ void fill(float *x, float *y, int *random, int *starts) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = static_cast<float>(scramble(3 * i) % 4096) / 4093;
  y[i] = static_cast<float>(scramble(3 * i + 1) % 4096) / 4093;
  random[i] = static_cast<int>(scramble(3 * i + 2) >> 1);
  starts[i] = static_cast<int>(16 * i + scramble(i) % 16);
}

__global__ void hash(const unsigned *words, unsigned elements, unsigned *sum) {
  unsigned part = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < elements;
       i += gridDim.x * blockDim.x)
    part += scramble(words[i] ^ scramble(i));
  atomicAdd(sum, part);
}

template <typename T> T *allocate(size_t count) {
  T *buffer = nullptr;
  check(cudaMalloc(&buffer, count * sizeof(T)));
  check(cudaMemset(buffer, 0, count * sizeof(T)));
  return buffer;
}

// The events enclose all that a counted launch puts on the stream; clearing the output ahead of
// them keeps the GPU busy while the host gets that ready.
times between_events(int launches, const action &clear, const action &launch) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  times all;
  launch();
  for (int i = 0; i < launches; i++) {
    float ms = 0;
    clear();
    check(cudaEventRecord(start));
    launch();
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    check(cudaEventElapsedTime(&ms, start, stop));
    all.push_back(1000 * ms);
  }
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  return all;
}

times in_a_loop(int launches, const action &clear, const action &launch) {
  using std::chrono::steady_clock;
  clear();
  check(cudaDeviceSynchronize());
  steady_clock::time_point start = steady_clock::now();
  for (int i = 0; i < launches; i++)
    launch();
  check(cudaDeviceSynchronize());
  return {std::chrono::duration<double, std::micro>(steady_clock::now() - start).count()};
}

times apart(int launches, const action &clear, const action &launch) {
  times all(launches);
  for (double &each : all)
    each = in_a_loop(1, clear, launch)[0];
  return all;
}

struct bench {
  times (*way)(int launches, const action &clear, const action &launch);
  int launches;
  sizes size;

  int elements() const { return size.side * size.side; }

  // `launch` takes the buffer to write to.
  template <typename Out, typename Launch> void measure(const char *name, Launch launch) const {
    auto *out = allocate<unsigned>(elements() + 1);
    times all = way(
        launches, [&] { check(cudaMemsetAsync(out, 0, elements() * sizeof *out)); },
        [&] { launch(reinterpret_cast<Out *>(out)); });
    check(cudaGetLastError());
    unsigned sum = 0;
    hash<<<size.sweepers, 256>>>(out, elements(), out + elements());
    check(cudaMemcpy(&sum, out + elements(), sizeof sum, cudaMemcpyDeviceToHost));
    check(cudaFree(out));
    printf("%s %08x", name, sum);
    for (double each : all)
      printf(" %.1f", each);
    putchar('\n');
  }

  void measure_all() const;
};

void bench::measure_all() const {
  const int n = elements();
  const int side = size.side;
  const int order = size.order;
  const int blocks = n / 256;
  const int rows = n / 32;
  auto *x = allocate<float>(n);
  auto *y = allocate<float>(n);
  auto *random = allocate<int>(n);
  auto *starts = allocate<int>(n);
  fill<<<blocks, 256>>>(x, y, random, starts);

  const dim3 tiles(order / tile, order / tile);
  const dim3 full(tile, tile);
  const dim3 flat(tile, 8);
  measure<float>("streaming", [&](float *out) { streaming<<<blocks, 256>>>(x, y, out, n); });
  measure<float>("gather", [&](float *out) { gather<<<blocks, 256>>>(x, random, out, n); });
  measure<float>("transpose", [&](float *out) {
    transpose<<<dim3(side / tile, side / tile), flat>>>(x, out, side);
  });
  measure<float>("naive_product",
                 [&](float *out) { naive_product<<<tiles, full>>>(x, y, out, order); });
  measure<float>("tiled_product",
                 [&](float *out) { tiled_product<<<tiles, full>>>(x, y, out, order); });
  measure<float>("stencil",
                 [&](float *out) { stencil<<<dim3(side / tile, side / 8), flat>>>(x, out, side); });
  measure<float>("reduction", [&](float *out) { reduction<<<blocks / 2, 256>>>(x, out); });
  measure<int>("escape_time", [&](int *out) {
    escape_time<<<dim3(side / 2 / tile, side / 2 / 8), flat>>>(out, side / 2, 512);
  });
  measure<float>("sparse_product", [&](float *out) {
    sparse_product<<<rows / 256, 256>>>(starts, random, x, y, out, rows);
  });
  measure<float4>("n_body", [&](float4 *out) {
    n_body<<<size.bodies / 256, 256>>>(reinterpret_cast<float4 *>(x), out, size.bodies);
  });
  measure<int>("histogram", [&](int *out) { histogram<<<size.sweepers, 256>>>(random, out, n); });
  measure<float>("scan", [&](float *out) { scan<<<blocks, 256>>>(x, out); });

  check(cudaFree(x));
  check(cudaFree(y));
  check(cudaFree(random));
  check(cudaFree(starts));
}

} // namespace

int main(int argc, char **argv) {
  const struct {
    const char *name;
    decltype(bench::way) way;
  } ways[] = {{"events", between_events}, {"loop", in_a_loop}, {"apart", apart}};
  bool is_small = argc == 4 && !strcmp(argv[3], "small");
  int launches = argc == 3 || is_small ? static_cast<int>(strtol(argv[2], nullptr, 10)) : 0;
  for (const auto &[name, way] : ways) {
    if (launches < 1 || strcmp(argv[1], name) != 0)
      continue;
    bench{way, launches, is_small ? small_size : full_size}.measure_all();
    return 0;
  }
  fputs("usage: kernels events|loop|apart LAUNCHES [small]\n", stderr);
  return 2;
}
