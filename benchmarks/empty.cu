// Launches an empty kernel once, and then as often as the argument says. Prints the microseconds
// that those further launches took, until the last had finished.
#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void empty() {}

static void launch(long times) {
  for (long i = 0; i < times; i++)
    empty<<<1, 32>>>();
  cudaDeviceSynchronize();
}

int main(int argc, char **argv) {
  if (argc != 2)
    return 2;
  launch(1);
  auto start = std::chrono::steady_clock::now();
  launch(strtol(argv[1], nullptr, 10));
  std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  printf("%.1f\n", time.count());
  return cudaGetLastError() != cudaSuccess;
}
