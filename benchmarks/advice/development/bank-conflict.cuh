// Transposes through a shared tile. The edit pads its rows by one.
__global__ void turn_before(const float *in, float *out, int side) {
  __shared__ float tile[32][32]; // edit: turn
  int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int k = 0; k < 32; k += 8)
    tile[y + k][x] = in[(top + y + k) * side + left + x];
  __syncthreads();
  for (int k = 0; k < 32; k += 8)
    out[(left + y + k) * side + top + x] = tile[x][y + k]; // edit: turn
}

__global__ void turn_after(const float *in, float *out, int side) {
  __shared__ float tile[32][33];
  int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int k = 0; k < 32; k += 8)
    tile[y + k][x] = in[(top + y + k) * side + left + x];
  __syncthreads();
  for (int k = 0; k < 32; k += 8)
    out[(left + y + k) * side + top + x] = tile[x][y + k];
}

PAIR(turn, "bank-conflict") {
  int side = bench.size(4096, 64);
  float *in = bench.floats(side * side), *out = bench.output(side * side);
  dim3 grid(side / 32, side / 32), block(32, 8);
  bench.run([=] { turn_before<<<grid, block>>>(in, out, side); },
            [=] { turn_after<<<grid, block>>>(in, out, side); });
}

// Each thread counts the hexadecimal digits of its words. The edit gives each thread a bank.
__global__ void digits_before(const unsigned *in, int *out, int n, int rows) {
  __shared__ int counts[256][16]; // edit: digits
  int t = threadIdx.x;
  for (int digit = 0; digit < 16; digit++)
    counts[t][digit] = 0; // edit: digits
  for (int row = 0; row < rows; row++) {
    unsigned word = in[row * n + global_x()];
    for (int shift = 0; shift < 32; shift += 4)
      counts[t][word >> shift & 15]++; // edit: digits
  }
  for (int digit = 0; digit < 16; digit++)
    out[digit * n + global_x()] = counts[t][digit]; // edit: digits
}

__global__ void digits_after(const unsigned *in, int *out, int n, int rows) {
  __shared__ int counts[16][256];
  int t = threadIdx.x;
  for (int digit = 0; digit < 16; digit++)
    counts[digit][t] = 0;
  for (int row = 0; row < rows; row++) {
    unsigned word = in[row * n + global_x()];
    for (int shift = 0; shift < 32; shift += 4)
      counts[word >> shift & 15][t]++;
  }
  for (int digit = 0; digit < 16; digit++)
    out[digit * n + global_x()] = counts[digit][t];
}

PAIR(digits, "bank-conflict") {
  int n = bench.size(sms * 2048, 256), rows = bench.size(64, 4), *out = bench.output<int>(16 * n);
  unsigned *in = bench.integers(n * rows);
  bench.run([=] { digits_before<<<n / 256, 256>>>(in, out, n, rows); },
            [=] { digits_after<<<n / 256, 256>>>(in, out, n, rows); });
}

// Multiplies a matrix by its transpose in tiles. The edit pads the tile that is read by columns.
__global__ void gram_before(const float *a, float *out, int n, int depth) {
  __shared__ float left[16][16], right[16][16]; // edit: gram
  int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int base = 0; base < depth; base += 16) {
    left[y][x] = a[global_y() * depth + base + x];
    right[y][x] = a[(blockIdx.x * 16 + y) * depth + base + x];
    __syncthreads();
    for (int k = 0; k < 16; k++)
      sum += left[y][k] * right[x][k]; // edit: gram
    __syncthreads();
  }
  out[global_y() * n + global_x()] = sum;
}

__global__ void gram_after(const float *a, float *out, int n, int depth) {
  __shared__ float left[16][16], right[16][17];
  int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int base = 0; base < depth; base += 16) {
    left[y][x] = a[global_y() * depth + base + x];
    right[y][x] = a[(blockIdx.x * 16 + y) * depth + base + x];
    __syncthreads();
    for (int k = 0; k < 16; k++)
      sum += left[y][k] * right[x][k];
    __syncthreads();
  }
  out[global_y() * n + global_x()] = sum;
}

PAIR(gram, "bank-conflict") {
  int n = bench.size(1024, 32), depth = bench.size(256, 32);
  float *a = bench.floats(n * depth), *out = bench.output(n * n);
  dim3 grid(n / 16, n / 16), block(16, 16);
  bench.run([=] { gram_before<<<grid, block>>>(a, out, n, depth); },
            [=] { gram_after<<<grid, block>>>(a, out, n, depth); });
}
