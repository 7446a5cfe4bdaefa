// Dilates an image by a 9x9 window, in blocks of 8x16. The edit pads the tile's rows from 16 to 24,
// so that a warp's four rows share no bank.
__global__ void dilate_before(const float *in, float *out, int width) {
  __shared__ float tile[24][16]; // edit: dilate
  for (int k = 0; k < 3; k++) {
    int at = k * 128 + threadIdx.y * 8 + threadIdx.x, y = at / 16, x = at % 16;
    tile[y][x] = in[(blockIdx.y * 16 + y) * (width + 8) + blockIdx.x * 8 + x];
  }
  __syncthreads();
  float high = 0;
#pragma unroll
  for (int k = 0; k < 81; k++)
    high = fmaxf(high, tile[threadIdx.y + k / 9][threadIdx.x + k % 9]); // edit: dilate
  out[global_y() * width + global_x()] = high;
}

__global__ void dilate_after(const float *in, float *out, int width) {
  __shared__ float tile[24][24];
  for (int k = 0; k < 3; k++) {
    int at = k * 128 + threadIdx.y * 8 + threadIdx.x, y = at / 16, x = at % 16;
    tile[y][x] = in[(blockIdx.y * 16 + y) * (width + 8) + blockIdx.x * 8 + x];
  }
  __syncthreads();
  float high = 0;
#pragma unroll
  for (int k = 0; k < 81; k++)
    high = fmaxf(high, tile[threadIdx.y + k / 9][threadIdx.x + k % 9]);
  out[global_y() * width + global_x()] = high;
}

PAIR(dilate, "bank-conflict") {
  int width = bench.size(2560, 16), height = bench.size(1440, 32);
  float *in = bench.floats((width + 8) * (height + 8)), *out = bench.output(width * height);
  dim3 grid(width / 8, height / 16), block(8, 16);
  bench.run([=] { dilate_before<<<grid, block>>>(in, out, width); },
            [=] { dilate_after<<<grid, block>>>(in, out, width); });
}

// Scrambles words through a shared table of 128, which lanes index at random. The edit keeps a copy
// of the table in each bank.
__global__ void sbox_before(const unsigned *box, const unsigned *in, unsigned *out, int rounds) {
  __shared__ unsigned table[128]; // edit: sbox
  if (threadIdx.x < 128)
    table[threadIdx.x] = box[threadIdx.x];
  __syncthreads();
  unsigned word = in[global_x()];
  for (int round = 0; round < rounds; round++)
    word = word * 0x2c1b3c6dU + table[word >> 25]; // edit: sbox
  out[global_x()] = word;
}

__global__ void sbox_after(const unsigned *box, const unsigned *in, unsigned *out, int rounds) {
  __shared__ unsigned table[128][32];
  for (int k = threadIdx.x; k < 128 * 32; k += 512)
    table[k / 32][k % 32] = box[k / 32];
  __syncthreads();
  unsigned word = in[global_x()];
  for (int round = 0; round < rounds; round++)
    word = word * 0x2c1b3c6dU + table[word >> 25][threadIdx.x % 32];
  out[global_x()] = word;
}

PAIR(sbox, "bank-conflict") {
  int n = bench.size(sms * 4096, 512), rounds = bench.size(800, 64);
  unsigned *box = bench.integers(128), *in = bench.integers(n), *out = bench.output<unsigned>(n);
  bench.run([=] { sbox_before<<<n / 512, 512>>>(box, in, out, rounds); },
            [=] { sbox_after<<<n / 512, 512>>>(box, in, out, rounds); });
}
