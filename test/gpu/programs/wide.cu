// Shared accesses of 8 and 16 bytes, under patterns and masks that tell the grouping rules apart.
// Kernel <N> takes its elements from pattern N, where a negative one switches the lane off.
#include "check.cuh"

#include <utility>

constexpr int patterns = 16;

constexpr int element(int pattern, int lane) {
  switch (pattern) {
  case 0:
    return lane;
  case 1:
    return 5;
  case 2:
    return lane / 2;
  case 3:
    return lane / 4 * 2 + lane % 2;
  case 4:
    return lane / 2 * 2;
  case 5:
    return lane % 2 ? -1 : lane / 2;
  case 6:
    return lane % 4 < 2 ? lane / 4 * 2 + lane % 2 : -1;
  case 7:
    return lane < 8 ? lane : -1;
  case 8:
    return lane < 16 ? lane / 2 : lane;
  case 9:
    return lane * lane * 7 % 61;
  case 10:
    return lane % 8 ? -1 : lane;
  case 12:
    return lane < 16 ? lane / 2 : lane / 4 * 2 + lane % 2;
  case 13:
    return lane < 8 || lane >= 24 ? lane / 2 : lane;
  case 14:
    return lane < 16 ? lane : lane / 2 * 8;
  case 15:
    return lane / 8 % 2 ? lane / 2 : lane / 4 * 2 + lane % 2;
  default:
    return lane == 3 || lane == 20 || lane == 21 ? lane * 16 : -1;
  }
}

template <typename T, bool Store> __device__ void touch(int at, T *out) {
  extern __shared__ float4 room[];
  T *tile = reinterpret_cast<T *>(room);
  if (at < 0)
    return;
  if constexpr (Store) {
    tile[at] = T{1, 2};
  } else {
    T value = tile[at];
    out[threadIdx.x].x = value.x + value.y;
  }
}

// One template argument each, so that the names have no commas.
#define KERNEL(name, T, store)                                                                     \
  template <int Pattern> __global__ void name(const int *elements, float *out) {                   \
    touch<T, store>(elements[32 * Pattern + threadIdx.x], reinterpret_cast<T *>(out));             \
  }
KERNEL(load8, float2, false)
KERNEL(store8, float2, true)
KERNEL(load16, double2, false)
KERNEL(store16, double2, true)

template <int... Patterns>
void launch_all(const int *elements, float *out, std::integer_sequence<int, Patterns...> /*all*/) {
  for (auto *kernel :
       {load8<Patterns>..., store8<Patterns>..., load16<Patterns>..., store16<Patterns>...})
    kernel<<<1, 32, 16384>>>(elements, out);
}

int main() {
  std::vector<int> host(32 * patterns);
  for (int i = 0; i < 32 * patterns; i++)
    host[i] = element(i / 32, i % 32);
  int *elements = nullptr;
  float *out = new_buffer();
  OK(cudaMalloc(&elements, host.size() * sizeof(int)));
  OK(cudaMemcpy(elements, host.data(), host.size() * sizeof(int), cudaMemcpyHostToDevice));
  launch_all(elements, out, std::make_integer_sequence<int, patterns>());
  OK(cudaDeviceSynchronize());
  OK(cudaFree(elements));
  OK(cudaFree(out));
}
