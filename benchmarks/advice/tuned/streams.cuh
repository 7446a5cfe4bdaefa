// Kernels that DRAM bounds.

// Scales and adds, four floats a lane.
__global__ void axpy_tuned(const float4 *__restrict__ x, const float4 *__restrict__ y,
                           float4 *__restrict__ out, float a) {
  int i = global_x();
  float4 u = x[i], v = y[i];
  out[i] = make_float4(a * u.x + v.x, a * u.y + v.y, a * u.z + v.z, a * u.w + v.w);
}

__global__ void harness_axpy(const float *x, const float *y, float *out, float a) {
  out[global_x()] = a * x[global_x()] + y[global_x()];
}

TUNED(axpy) {
  int n = bench.size(1 << 25, 2048);
  float *x = bench.floats(n), *y = bench.floats(n), *out = bench.output(n, 1e-6);
  bench.run([=] { axpy_tuned<<<n / 1024, 256>>>(by_four(x), by_four(y), by_four(out), 1.5F); },
            [=] { harness_axpy<<<n / 256, 256>>>(x, y, out, 1.5F); });
}

// Transposes through a padded tile, with sixteen loads a thread in flight.
__global__ void transpose_tuned(const float *__restrict__ in, float *__restrict__ out, int side) {
  __shared__ float tile[64][65];
  int x = threadIdx.x, y = threadIdx.y, left = blockIdx.y * 64, top = blockIdx.x * 64;
#pragma unroll
  for (int k = 0; k < 64; k += 4)
    tile[y + k][x] = in[(top + y + k) * side + left + x];
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 64; k += 4)
    out[(left + y + k) * side + top + x] = tile[x][y + k];
}

__global__ void harness_transpose(const float *in, float *out, int side) {
  out[global_x()] = in[global_x() % side * side + global_x() / side];
}

TUNED(transpose) {
  int side = bench.size(6144, 128), n = side * side;
  float *in = bench.floats(n), *out = bench.output(n);
  bench.run([=] { transpose_tuned<<<dim3(side / 64, side / 64), dim3(64, 4)>>>(in, out, side); },
            [=] { harness_transpose<<<n / 256, 256>>>(in, out, side); });
}

// A five-point stencil. Each thread takes four columns of four rows, and loads them all first.
__global__ void stencil_tuned(const float *__restrict__ in, float *__restrict__ out, int pitch) {
  int first = global_y() * 4 * pitch + global_x() * 4;
  float4 rows[6];
  // Half of the warp reads the element to the west of its 128, and half that to the east.
  int lane = threadIdx.x, to_edge = (lane < 16 ? -1 : 128) - 4 * lane;
  float edges[4];
#pragma unroll
  for (int k = 0; k < 6; k++)
    rows[k] = *by_four(in + first + (k - 1) * pitch);
#pragma unroll
  for (int k = 0; k < 4; k++)
    edges[k] = in[first + k * pitch + to_edge];
#pragma unroll
  for (int k = 0; k < 4; k++) {
    float west = __shfl_up_sync(all_lanes, rows[k + 1].w, 1);
    float east = __shfl_down_sync(all_lanes, rows[k + 1].x, 1);
    west = lane == 0 ? edges[k] : west;
    east = lane == 31 ? edges[k] : east;
    float4 up = rows[k], at = rows[k + 1], down = rows[k + 2];
    *by_four(out + first + k * pitch) =
        make_float4(0.25F * (west + at.y + up.x + down.x), 0.25F * (at.x + at.z + up.y + down.y),
                    0.25F * (at.y + at.w + up.z + down.z), 0.25F * (at.z + east + up.w + down.w));
  }
}

__global__ void harness_stencil(const float *in, float *out, int pitch) {
  int i = global_y() * pitch + global_x();
  out[i] = 0.25F * (in[i - 1] + in[i + 1] + in[i - pitch] + in[i + pitch]);
}

TUNED(stencil) {
  int side = bench.size(6144, 128), pitch = side + 32;
  float *in = bench.floats((side + 2) * pitch) + pitch, *out = bench.output(side * pitch, 1e-6);
  dim3 block(32, 8);
  bench.run([=] { stencil_tuned<<<dim3(side / 128, side / 32), block>>>(in, out, pitch); },
            [=] { harness_stencil<<<dim3(side / 32, side / 8), block>>>(in, out, pitch); });
}

// A histogram of 256 bins, private to each block.
__global__ void histogram_tuned(const uint4 *__restrict__ in, unsigned *out, int n) {
  __shared__ unsigned bins[256][32];
  unsigned lane = threadIdx.x % 32;
  for (int bin = threadIdx.x / 32; bin < 256; bin += 32)
    bins[bin][lane] = 0;
  __syncthreads();
  for (int i = global_x(); i < n / 2; i += grid_threads()) {
    uint4 a = in[i], b = in[i + n / 2];
    unsigned keys[] = {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w};
#pragma unroll
    for (unsigned key : keys)
      atomicAdd(&bins[key >> 24][lane], 1);
  }
  __syncthreads();
  if (threadIdx.x < 256) {
    unsigned count = 0;
#pragma unroll
    for (int k = 0; k < 32; k++)
      count += bins[threadIdx.x][lane ^ k];
    atomicAdd(&out[threadIdx.x], count);
  }
}

__global__ void harness_histogram(const unsigned *in, unsigned *out) {
  atomicAdd(&out[in[global_x()] >> 24], 1);
}

TUNED(histogram) {
  int n = bench.size(1 << 26, 1 << 14), blocks = bench.size(sms * 2, 1);
  unsigned *in = bench.integers(n), *out = bench.output<unsigned>(256);
  bench.run([=] { histogram_tuned<<<blocks, 1024>>>(reinterpret_cast<uint4 *>(in), out, n / 4); },
            [=] { harness_histogram<<<n / 256, 256>>>(in, out); });
}
