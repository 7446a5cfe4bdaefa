// Clamps three colour planes, where each store holds back the next load. The edit loads first.
__global__ void planes_before(const float *in, float *out, int n) {
  for (int i = global_x(); i < n; i += grid_threads()) {
    out[i] = fminf(1.2F * in[i], 1);                 // edit: planes
    out[n + i] = fminf(1.1F * in[n + i], 1);         // edit: planes
    out[2 * n + i] = fminf(1.4F * in[2 * n + i], 1); // edit: planes
  }
}

__global__ void planes_after(const float *in, float *out, int n) {
  for (int i = global_x(); i < n; i += grid_threads()) {
    float red = in[i], green = in[n + i], blue = in[2 * n + i];
    out[i] = fminf(1.2F * red, 1);
    out[n + i] = fminf(1.1F * green, 1);
    out[2 * n + i] = fminf(1.4F * blue, 1);
  }
}

PAIR(planes, "code-reorder") {
  int n = bench.size(1 << 23, 2000), blocks = bench.size(sms * 4, 2);
  float *in = bench.floats(3 * n), *out = bench.output(3 * n);
  bench.run([=] { planes_before<<<blocks, 256>>>(in, out, n); },
            [=] { planes_after<<<blocks, 256>>>(in, out, n); });
}

// A tiled product of small, deep matrices. The edit fetches the next tiles before it multiplies.
__global__ void deep_before(const float *a, const float *b, float *c, int n, int depth) {
  __shared__ float left[16][16], right[16][16];
  int x = threadIdx.x, y = threadIdx.y, row = global_y(), column = global_x();
  float sum = 0;
  for (int base = 0; base < depth; base += 16) {
    left[y][x] = a[row * depth + base + x];   // edit: deep
    right[y][x] = b[(base + y) * n + column]; // edit: deep
    __syncthreads();
    for (int k = 0; k < 16; k++)
      sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void deep_after(const float *a, const float *b, float *c, int n, int depth) {
  __shared__ float left[16][16], right[16][16];
  int x = threadIdx.x, y = threadIdx.y, row = global_y(), column = global_x();
  float sum = 0, next_a = a[row * depth + x], next_b = b[y * n + column];
  for (int base = 16; base <= depth; base += 16) {
    left[y][x] = next_a;
    right[y][x] = next_b;
    __syncthreads();
    if (base < depth) {
      next_a = a[row * depth + base + x];
      next_b = b[(base + y) * n + column];
    }
    for (int k = 0; k < 16; k++)
      sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

PAIR(deep, "code-reorder") {
  int n = bench.size(256, 32), depth = bench.size(4096, 48);
  float *a = bench.floats(n * depth), *b = bench.floats(depth * n), *c = bench.output(n * n, 1e-5);
  dim3 grid(n / 16, n / 16), block(16, 16);
  bench.run([=] { deep_before<<<grid, block>>>(a, b, c, n, depth); },
            [=] { deep_after<<<grid, block>>>(a, b, c, n, depth); });
}

// Weights the differences around rings of 256. The edit loads the weight before the barrier.
__global__ void flux_before(const float *level, const float *weights, float *out) {
  __shared__ float ring[256];
  int t = threadIdx.x, i = global_x();
  ring[t] = level[i];
  __syncthreads(); // edit: flux
  float slope = ring[(t + 1) & 255] - ring[(t + 255) & 255];
  out[i] = slope * weights[i]; // edit: flux
}

__global__ void flux_after(const float *level, const float *weights, float *out) {
  __shared__ float ring[256];
  int t = threadIdx.x, i = global_x();
  float weight = weights[i];
  ring[t] = level[i];
  __syncthreads();
  float slope = ring[(t + 1) & 255] - ring[(t + 255) & 255];
  out[i] = slope * weight;
}

PAIR(flux, "code-reorder") {
  int n = bench.size(1 << 24, 1024);
  float *level = bench.floats(n), *weights = bench.floats(n), *out = bench.output(n);
  bench.run([=] { flux_before<<<n / 256, 256>>>(level, weights, out); },
            [=] { flux_after<<<n / 256, 256>>>(level, weights, out); });
}
