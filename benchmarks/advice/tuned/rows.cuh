// Kernels that reduce or scan rows, and that DRAM bounds.

// Sums each row of 8,192 by a block, with wide loads and shuffles.
__global__ void reduce_tuned(const float4 *__restrict__ in, float *__restrict__ out) {
  __shared__ float partial[8];
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 8; k++) {
    float4 v = in[blockIdx.x * 2048 + k * 256 + threadIdx.x];
    sum += (v.x + v.y) + (v.z + v.w);
  }
  sum = block_sum(sum, partial);
  if (threadIdx.x == 0)
    out[blockIdx.x] = sum;
}

__global__ void harness_reduce(const float *in, float *out) {
  double sum = 0;
  for (int k = 0; k < 8192; k++)
    sum += in[global_x() * 8192 + k];
  out[global_x()] = sum;
}

TUNED(reduce) {
  int rows = bench.size(8192, 4);
  float *in = bench.floats(rows * 8192), *out = bench.output(rows, 1e-5);
  bench.run([=] { reduce_tuned<<<rows, 256>>>(by_four(in), out); },
            [=] { harness_reduce<<<rows / 4, 4>>>(in, out); });
}

// Multiplies a matrix of 1,024 columns by a vector, a warp for each row.
__global__ void gemv_tuned(const float4 *__restrict__ a, const float4 *__restrict__ x,
                           float *__restrict__ y) {
  int row = global_x() / 32, lane = threadIdx.x % 32;
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 256; k += 32) {
    float4 u = a[row * 256 + k + lane], v = x[k + lane];
    sum += u.x * v.x + u.y * v.y + u.z * v.z + u.w * v.w;
  }
  sum = warp_sum(sum);
  if (lane == 0)
    y[row] = sum;
}

__global__ void harness_gemv(const float *a, const float *x, float *y) {
  double sum = 0;
  for (int k = 0; k < 1024; k++)
    sum += a[global_x() * 1024 + k] * x[k];
  y[global_x()] = sum;
}

TUNED(gemv) {
  int rows = bench.size(65536, 32);
  float *a = bench.floats(rows * 1024), *x = bench.floats(1024), *y = bench.output(rows, 1e-5);
  bench.run([=] { gemv_tuned<<<rows / 8, 256>>>(by_four(a), by_four(x), y); },
            [=] { harness_gemv<<<rows / 32, 32>>>(a, x, y); });
}

// The softmax of each row of 512, which a warp holds in registers.
__global__ void softmax_tuned(const float4 *__restrict__ in, float4 *__restrict__ out) {
  int first = global_x() / 32 * 128 + threadIdx.x % 32;
  float4 values[4];
  float most = -INFINITY, sum = 0;
#pragma unroll
  for (int k = 0; k < 4; k++) {
    float4 v = values[k] = in[first + k * 32];
    most = fmaxf(most, fmaxf(fmaxf(v.x, v.y), fmaxf(v.z, v.w)));
  }
#pragma unroll
  for (int step = 16; step > 0; step /= 2)
    most = fmaxf(most, __shfl_xor_sync(all_lanes, most, step));
#pragma unroll
  for (float4 &v : values) {
    v = make_float4(__expf(v.x - most), __expf(v.y - most), __expf(v.z - most), __expf(v.w - most));
    sum += (v.x + v.y) + (v.z + v.w);
  }
  float scale = __fdividef(1, warp_sum(sum));
#pragma unroll
  for (int k = 0; k < 4; k++) {
    float4 v = values[k];
    out[first + k * 32] = make_float4(v.x * scale, v.y * scale, v.z * scale, v.w * scale);
  }
}

__global__ void harness_softmax(const float *in, float *out) {
  int first = global_x() * 512;
  double sum = 0;
  for (int k = first; k < first + 512; k++)
    sum += expf(in[k]);
  for (int k = first; k < first + 512; k++)
    out[k] = expf(in[k]) / sum;
}

TUNED(softmax) {
  int rows = bench.size(65536, 32);
  float *in = bench.floats(rows * 512, -4, 4), *out = bench.output(rows * 512, 1e-4);
  bench.run([=] { softmax_tuned<<<rows / 8, 256>>>(by_four(in), by_four(out)); },
            [=] { harness_softmax<<<rows / 32, 32>>>(in, out); });
}

// The prefix sums of each row of 512, by a warp's shuffles.
__global__ void scan_tuned(const float4 *__restrict__ in, float4 *__restrict__ out) {
  int lane = threadIdx.x % 32, first = global_x() / 32 * 128 + lane;
  float4 values[4];
#pragma unroll
  for (int k = 0; k < 4; k++)
    values[k] = in[first + k * 32];
  float carry = 0;
#pragma unroll
  for (int k = 0; k < 4; k++) {
    float4 v = values[k];
    float sum = (v.x + v.y) + (v.z + v.w);
#pragma unroll
    for (int step = 1; step < 32; step *= 2) {
      float lower = __shfl_up_sync(all_lanes, sum, step);
      sum += lane >= step ? lower : 0;
    }
    sum += carry;
    carry = __shfl_sync(all_lanes, sum, 31);
    out[first + k * 32] = make_float4(sum - v.w - v.z - v.y, sum - v.w - v.z, sum - v.w, sum);
  }
}

__global__ void harness_scan(const float *in, float *out) {
  int first = global_x() * 512;
  double sum = 0;
  for (int k = first; k < first + 512; k++) {
    sum += in[k];
    out[k] = sum;
  }
}

TUNED(scan) {
  int rows = bench.size(65536, 32);
  float *in = bench.floats(rows * 512), *out = bench.output(rows * 512, 1e-5);
  bench.run([=] { scan_tuned<<<rows / 8, 256>>>(by_four(in), by_four(out)); },
            [=] { harness_scan<<<rows / 32, 32>>>(in, out); });
}
