// Loops whose launches differ from one another. For each, prints its name, a hash of its output,
// its launches, and its time in microseconds by the host's clock, with a wait for the last launch.
//
//   varying STEPS [small]
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <vector>

// These only give each loop a kernel of its own, and so a row of its own in a report.
struct fixed_grid;
struct shrinking_grid;
template <int> struct period;
struct long_period_2;
struct hidden_period_2;
struct replayed_period_3;

// Gaussian elimination. Step t finds a factor for each row below row t, and then subtracts.
template <typename Loop>
__global__ void find_factors(const float *a, float *factors, int n, int t) {
  int row = t + 1 + blockIdx.x * blockDim.x + threadIdx.x;
  if (row < n)
    factors[row] = a[row * n + t] / a[t * n + t];
}

template <typename Loop> __global__ void eliminate(float *a, const float *factors, int n, int t) {
  int column = t + blockIdx.x * blockDim.x + threadIdx.x;
  int row = t + 1 + blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && column < n)
    a[row * n + column] -= factors[row] * a[t * n + column];
}

// Every `every`th step takes ten times as many samples as the others, and scattered ones.
__device__ void blend_in(const float *in, float *out, int step, int every) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned n = gridDim.x * blockDim.x;
  bool is_heavy = step % every == every - 1;
  float sum = 0;
#pragma unroll 1
  for (int k = 0; k < (is_heavy ? 20 : 2); k++)
    sum += in[(i * (is_heavy ? 3 : 1) + 32 * k) % n];
  out[i] = 0.5F * out[i] + sum;
}

template <typename Loop> __global__ void blend(const float *in, float *out, int step, int every) {
  blend_in(in, out, step, every);
}

// The same with arguments that never change: each thread counts the steps itself.
template <typename Loop>
__global__ void blend_unprompted(const float *in, float *out, int *steps, int every) {
  blend_in(in, out, steps[blockIdx.x * blockDim.x + threadIdx.x]++, every);
}

__global__ void warm_up() {}

namespace {

void check(cudaError_t error) {
  if (error != cudaSuccess) {
    fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
    exit(1);
  }
}

template <typename T> struct buffer {
  std::vector<T> host;
  T *device = nullptr;

  buffer(size_t count, const std::function<T(size_t)> &element) : host(count) {
    for (size_t i = 0; i < count; i++)
      host[i] = element(i);
    check(cudaMalloc(&device, count * sizeof(T)));
    check(cudaMemcpy(device, host.data(), count * sizeof(T), cudaMemcpyHostToDevice));
  }
  explicit buffer(size_t count) : buffer(count, [](size_t) { return T(); }) {}
  buffer(const buffer &) = delete;
  buffer &operator=(const buffer &) = delete;
  ~buffer() { check(cudaFree(device)); }

  unsigned hash() {
    check(cudaMemcpy(host.data(), device, host.size() * sizeof(T), cudaMemcpyDeviceToHost));
    unsigned sum = 0;
    for (const T &element : host) {
      unsigned bits = 0;
      memcpy(&bits, &element, sizeof bits);
      sum = 31 * sum + bits;
    }
    return sum;
  }
};

float ripple(size_t i) {
  return static_cast<float>(i * 7 % 13) / 13;
}

void measure(const char *name, int steps, int launches_a_step, buffer<float> &output,
             const std::function<void(int)> &step) {
  using std::chrono::steady_clock;
  check(cudaDeviceSynchronize());
  steady_clock::time_point start = steady_clock::now();
  for (int i = 0; i < steps; i++)
    step(i);
  check(cudaDeviceSynchronize());
  std::chrono::duration<double, std::micro> time = steady_clock::now() - start;
  check(cudaGetLastError());
  printf("%s %08x %d %.1f\n", name, output.hash(), steps * launches_a_step, time.count());
}

template <typename Loop> void gaussian(const char *name, int steps, bool shrinks) {
  const int n = steps + 1;
  buffer<float> a(static_cast<size_t>(n) * n,
                  [n](size_t i) { return ripple(i) + (i % (n + 1) ? 0 : static_cast<float>(n)); });
  buffer<float> factors(n);
  measure(name, steps, 2, a, [&](int t) {
    unsigned rest = shrinks ? n - t : n;
    unsigned tiles = (rest + 15) / 16;
    find_factors<Loop><<<(rest + 63) / 64, 64>>>(a.device, factors.device, n, t);
    eliminate<Loop><<<dim3(tiles, tiles), dim3(16, 16)>>>(a.device, factors.device, n, t);
  });
}

template <typename Loop> void periodic(const char *name, int steps, unsigned blocks, int every) {
  buffer<float> in(blocks * 256UL, ripple);
  buffer<float> out(blocks * 256UL);
  measure(name, steps, 1, out,
          [&](int step) { blend<Loop><<<blocks, 256>>>(in.device, out.device, step, every); });
}

template <typename Loop>
void unprompted(const char *name, int steps, unsigned blocks, int every, bool by_graph) {
  buffer<float> in(blocks * 256UL, ripple);
  buffer<float> out(blocks * 256UL);
  buffer<int> taken(blocks * 256UL);
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  auto launch = [&](int) {
    blend_unprompted<Loop><<<blocks, 256, 0, stream>>>(in.device, out.device, taken.device, every);
  };
  if (by_graph) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launch(0);
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiate(&executable, graph));
    measure(name, steps, 1, out, [&](int) { check(cudaGraphLaunch(executable, stream)); });
    check(cudaGraphExecDestroy(executable));
    check(cudaGraphDestroy(graph));
  } else {
    measure(name, steps, 1, out, launch);
  }
  check(cudaStreamDestroy(stream));
}

} // namespace

int main(int argc, char **argv) {
  bool is_small = argc == 3 && !strcmp(argv[2], "small");
  long asked = argc == 2 || is_small ? strtol(argv[1], nullptr, 10) : 0;
  if (asked < 1 || asked > 40000) {
    fputs("usage: varying STEPS [small], with 1 to 40000 steps\n", stderr);
    return 2;
  }
  const int steps = static_cast<int>(asked);
  const unsigned few = is_small ? 1 : 128;
  const unsigned many = is_small ? 2 : 16384;
  warm_up<<<1, 1>>>(); // What a process pays once is no loop's cost.
  gaussian<fixed_grid>("fixed_grid", steps, false);
  gaussian<shrinking_grid>("shrinking_grid", steps, true);
  periodic<period<2>>("period<2>", steps, few, 2);
  periodic<period<3>>("period<3>", steps, few, 3);
  periodic<period<4>>("period<4>", steps, few, 4);
  periodic<long_period_2>("long_period_2", steps, many, 2);
  unprompted<hidden_period_2>("hidden_period_2", steps, few, 2, false);
  unprompted<replayed_period_3>("replayed_period_3", steps, few, 3, true);
}
