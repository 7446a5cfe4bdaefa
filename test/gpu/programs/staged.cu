// A pipeline that keeps every stage's buffer to the end. Each takes 30% of the device's free
// memory, so the fourth does not fit, though no more than two are ever needed.
#include <cstdio>
#include <cstdlib>

// Only this many words of each buffer are used, spread over all of it.
constexpr unsigned samples = 256;

__global__ void start(unsigned *out, size_t stride) {
  out[threadIdx.x * stride] = threadIdx.x;
}

__global__ void advance(unsigned *out, const unsigned *in, size_t stride) {
  out[threadIdx.x * stride] = 2 * in[(samples - 1 - threadIdx.x) * stride] + 1;
}

static void check(cudaError_t status, const char *what) {
  if (status != cudaSuccess) {
    printf("%s: %s\n", what, cudaGetErrorName(status));
    exit(1);
  }
}

int main() {
  size_t available = 0, all = 0;
  check(cudaMemGetInfo(&available, &all), "asking");
  size_t stride = available / 10 * 3 / samples / sizeof(unsigned);
  size_t bytes = stride * samples * sizeof(unsigned);

  unsigned *raw, *cleaned, *filtered, *ranked, *result;
  check(cudaMalloc(&raw, bytes), "stage 1");
  start<<<1, samples>>>(raw, stride);
  check(cudaMalloc(&cleaned, bytes), "stage 2");
  advance<<<1, samples>>>(cleaned, raw, stride);
  check(cudaMalloc(&filtered, bytes), "stage 3");
  advance<<<1, samples>>>(filtered, cleaned, stride);
  check(cudaMalloc(&ranked, bytes), "stage 4");
  advance<<<1, samples>>>(ranked, filtered, stride);
  check(cudaMalloc(&result, bytes), "stage 5");
  advance<<<1, samples>>>(result, ranked, stride);

  unsigned right = 0;
  for (unsigned i = 0; i < samples; i++) {
    unsigned word = 0;
    check(cudaMemcpy(&word, result + i * stride, sizeof word, cudaMemcpyDeviceToHost), "reading");
    right += word == 16 * i + 15;
  }
  check(cudaFree(raw), "freeing");
  check(cudaFree(cleaned), "freeing");
  check(cudaFree(filtered), "freeing");
  check(cudaFree(ranked), "freeing");
  check(cudaFree(result), "freeing");
  check(cudaGetLastError(), "at the end");
  printf("%u of %u right\n", right, samples);
}
