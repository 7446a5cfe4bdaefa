// What the page's tests look at, beyond the example. Its comments and strings are markup:
// </script><script>window.injected = true</script> <!-- <script> ]]> &lt;b&gt; &amp;
/* <img src=x onerror="window.injected = true"><style>body { display: none }</style>
   </pre></code></div><a href="javascript:window.injected = true">if (a comment) goes on</a> */
#include <cstdio>

template <typename T> struct box {
  T value;
};

__device__ __forceinline__ float fetch(const float *in, int at) {
  return in[at]; // fetched <b>here</b>
}

__device__ __forceinline__ float gather(const float *in, int row) {
  return fetch(in, row * 64); // gathered
}

template <typename T> __global__ void columns(const float *in, T *out) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  out[t].value = gather(in, t);
}

__global__ void sort_out(const float *in, float *out) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t % 4 == 1)       // splits
    out[t] = in[t] + 1; // taken
}

int main() {
  constexpr int threads = 1024;
  float *table = nullptr;
  float *between = nullptr;
  float *result = nullptr;
  cudaMalloc(&table, 64 << 20);                  // dead early
  cudaMalloc(&between, threads * sizeof(float)); // leaked
  cudaMemset(table, 0, threads * 64 * sizeof(float));
  columns<<<threads / 256, 256>>>(table, reinterpret_cast<box<float> *>(between));
  cudaDeviceSynchronize();
  cudaMalloc(&result, 32 << 20);
  for (int i = 0; i < 4; i++)
    sort_out<<<threads / 256, 256>>>(between, result);
  cudaFree(table);
  cudaFree(result);
  puts("</script><svg onload='window.injected = true'>");
  return cudaGetLastError();
}
