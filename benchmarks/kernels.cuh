// Kernels of different character, written as people write them and not tuned for the profiler.
#pragma once

constexpr int tile = 32;

__global__ void streaming(const float *x, const float *y, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 2.5F * x[i] + y[i];
}

__global__ void gather(const float *x, const int *index, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = x[index[i] % n];
}

// Blocks of 32 x 8 threads. The tile is not padded, so reading its columns conflicts.
__global__ void transpose(const float *in, float *out, int n) {
  __shared__ float square[tile][tile];
  int x = threadIdx.x;
  for (int y = threadIdx.y; y < tile; y += 8)
    square[y][x] = in[(blockIdx.y * tile + y) * n + blockIdx.x * tile + x];
  __syncthreads();
  for (int y = threadIdx.y; y < tile; y += 8)
    out[(blockIdx.x * tile + y) * n + blockIdx.y * tile + x] = square[x][y];
}

__global__ void naive_product(const float *a, const float *b, float *out, int n) {
  int row = blockIdx.y * tile + threadIdx.y;
  int column = blockIdx.x * tile + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[row * n + k] * b[k * n + column];
  out[row * n + column] = sum;
}

__global__ void tiled_product(const float *a, const float *b, float *out, int n) {
  __shared__ float left[tile][tile];
  __shared__ float right[tile][tile];
  int x = threadIdx.x;
  int y = threadIdx.y;
  int row = blockIdx.y * tile + y;
  int column = blockIdx.x * tile + x;
  float sum = 0;
  for (int start = 0; start < n; start += tile) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; k++)
      sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  out[row * n + column] = sum;
}

__global__ void stencil(const float *in, float *out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1)
    return;
  int at = y * n + x;
  out[at] = 0.6F * in[at] + 0.1F * (in[at - 1] + in[at + 1] + in[at - n] + in[at + n]);
}

// Blocks of 256 threads, each with two elements.
__global__ void reduction(const float *in, float *out) {
  __shared__ float sums[256];
  unsigned t = threadIdx.x;
  unsigned i = blockIdx.x * 2 * blockDim.x + t;
  sums[t] = in[i] + in[i + blockDim.x];
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (t < half)
      sums[t] += sums[t + half];
    __syncthreads();
  }
  if (t == 0)
    out[blockIdx.x] = sums[0];
}

__global__ void escape_time(int *out, int n, int limit) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  float c_real = 3.0F * x / n - 2.0F;
  float c_imaginary = 3.0F * y / n - 1.5F;
  float real = 0;
  float imaginary = 0;
  int steps = 0;
  for (; steps < limit && real * real + imaginary * imaginary < 4.0F; steps++) {
    float next = real * real - imaginary * imaginary + c_real;
    imaginary = 2.0F * real * imaginary + c_imaginary;
    real = next;
  }
  out[y * n + x] = steps;
}

// Compressed sparse rows, a thread to a row.
__global__ void sparse_product(const int *starts, const int *columns, const float *values,
                               const float *x, float *out, int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float sum = 0;
  for (int at = starts[row]; at < starts[row + 1]; at++)
    sum += values[at] * x[columns[at] % rows];
  out[row] = sum;
}

// Blocks of 256 threads.
__global__ void n_body(const float4 *bodies, float4 *out, int n) {
  __shared__ float4 others[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 self = bodies[i];
  float3 pull = {0, 0, 0};
  for (int start = 0; start < n; start += 256) {
    float4 staged = bodies[start + threadIdx.x];
    others[threadIdx.x] = make_float4(staged.x, staged.y, staged.z, 0.5F * staged.w);
    __syncthreads();
    for (int k = 0; k < 256; k++) {
      float4 other = others[k];
      float3 d = {other.x - self.x, other.y - self.y, other.z - self.z};
      float inverse = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + 0.01F);
      float strength = other.w * inverse * inverse * inverse;
      pull = {pull.x + d.x * strength, pull.y + d.y * strength, pull.z + d.z * strength};
    }
    __syncthreads();
  }
  out[i] = make_float4(pull.x, pull.y, pull.z, self.w);
}

// Blocks of 256 threads.
__global__ void histogram(const int *in, int *out, int n) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[in[i] & 255], 1);
  __syncthreads();
  atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

// An inclusive scan of each block's 256 elements, by doubling.
__global__ void scan(const float *in, float *out) {
  __shared__ float sums[2][256];
  unsigned t = threadIdx.x;
  unsigned i = blockIdx.x * blockDim.x + t;
  int from = 0;
  sums[from][t] = in[i];
  __syncthreads();
  for (unsigned reach = 1; reach < blockDim.x; reach *= 2, from ^= 1) {
    sums[from ^ 1][t] = t >= reach ? sums[from][t] + sums[from][t - reach] : sums[from][t];
    __syncthreads();
  }
  out[i] = sums[from][t];
}
