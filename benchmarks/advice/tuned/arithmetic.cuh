// Kernels that arithmetic bounds.

__device__ __forceinline__ void start_copy(float4 *shared, const float4 *global) {
  auto to = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(global) : "memory");
}

// Multiplies the transpose of `a` by `b`. A block takes 128x128 and a thread 8x8, and the next
// tiles are fetched into a second buffer meanwhile.
__global__ void __launch_bounds__(256, 2)
    sgemm_tuned(const float4 *__restrict__ a, const float4 *__restrict__ b, float4 *__restrict__ c,
                int m, int n, int depth) {
  __shared__ float4 left[2][8][32], right[2][8][32];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32, x = threadIdx.x % 16, y = threadIdx.x / 16;
  a += warp * (m / 4) + blockIdx.y * 32 + lane;
  b += warp * (n / 4) + blockIdx.x * 32 + lane;
  start_copy(&left[0][warp][lane], a);
  start_copy(&right[0][warp][lane], b);
  float sums[8][8] = {};
  for (int tile = 0; tile < depth / 8; tile++) {
    int side = tile & 1;
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
    if (tile + 1 < depth / 8) {
      a += 2 * m;
      b += 2 * n;
      start_copy(&left[side ^ 1][warp][lane], a);
      start_copy(&right[side ^ 1][warp][lane], b);
    }
#pragma unroll
    for (int k = 0; k < 8; k++) {
      float4 p = left[side][k][y], q = left[side][k][y + 16];
      float4 r = right[side][k][x], s = right[side][k][x + 16];
      float us[] = {p.x, p.y, p.z, p.w, q.x, q.y, q.z, q.w};
      float vs[] = {r.x, r.y, r.z, r.w, s.x, s.y, s.z, s.w};
#pragma unroll
      for (int i = 0; i < 64; i++)
        sums[i / 8][i % 8] += us[i / 8] * vs[i % 8];
    }
  }
#pragma unroll
  for (int i = 0; i < 8; i++) {
    float4 *row = c + (blockIdx.y * 128 + i / 4 * 64 + y * 4 + i % 4) * (n / 4) + blockIdx.x * 32;
    row[x] = make_float4(sums[i][0], sums[i][1], sums[i][2], sums[i][3]);
    row[x + 16] = make_float4(sums[i][4], sums[i][5], sums[i][6], sums[i][7]);
  }
}

__global__ void harness_sgemm(const float *a, const float *b, float *c, int m, int n, int depth) {
  float sum = 0;
  for (int k = 0; k < depth; k++)
    sum += a[k * m + global_y()] * b[k * n + global_x()];
  c[global_y() * n + global_x()] = sum;
}

TUNED(sgemm) {
  int m = bench.size(22 * 128, 128), n = bench.size(24 * 128, 128), depth = bench.size(1024, 24);
  float *a = bench.floats(depth * m), *b = bench.floats(depth * n), *c = bench.output(m * n, 1e-5);
  dim3 grid(n / 128, m / 128);
  bench.run([=] { sgemm_tuned<<<grid, 256>>>(by_four(a), by_four(b), by_four(c), m, n, depth); },
            [=] { harness_sgemm<<<dim3(n / 32, m / 8), dim3(32, 8)>>>(a, b, c, m, n, depth); });
}

/// The distance is softened, so rsqrtf's care for denormals would be wasted.
__device__ __forceinline__ void attract(float4 p, float4 q, float4 &pull) {
  float x = q.x - p.x, y = q.y - p.y, z = q.z - p.z, inverse;
  float square = fmaf(x, x, fmaf(y, y, fmaf(z, z, 0.01F)));
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(square));
  float strength = (q.w * inverse) * (inverse * inverse);
  pull.x += strength * x;
  pull.y += strength * y;
  pull.z += strength * z;
}

// The pull of sources on bodies, from shared tiles, with two bodies a thread.
__global__ void nbody_tuned(const float4 *__restrict__ bodies, float4 *__restrict__ out,
                            int count) {
  __shared__ float4 tile[256];
  int i = blockIdx.x * 512 + threadIdx.x;
  float4 first = bodies[i], second = bodies[i + 256], first_pull = {}, second_pull = {};
  for (int base = 0; base < count; base += 256) {
    float4 source = load_four(&bodies[base + threadIdx.x]);
    __syncthreads();
    tile[threadIdx.x] = source;
    __syncthreads();
#pragma unroll 16
    for (float4 q : tile) {
      attract(first, q, first_pull);
      attract(second, q, second_pull);
    }
  }
  out[i] = first_pull;
  out[i + 256] = second_pull;
}

__global__ void harness_nbody(const float4 *bodies, float4 *out, int count) {
  float4 p = bodies[global_x()], pull = {};
  for (int k = 0; k < count; k++) {
    float x = bodies[k].x - p.x, y = bodies[k].y - p.y, z = bodies[k].z - p.z;
    float square = x * x + y * y + z * z + 0.01F, strength = bodies[k].w / (square * sqrtf(square));
    pull = make_float4(pull.x + strength * x, pull.y + strength * y, pull.z + strength * z, 0);
  }
  out[global_x()] = pull;
}

TUNED(nbody) {
  int n = bench.size(sms * 4 * 512, 512), count = bench.size(4096, 256);
  float4 *bodies = by_four(bench.floats(4 * n)), *out = by_four(bench.output(4 * n, 1e-3));
  bench.run([=] { nbody_tuned<<<n / 512, 256>>>(bodies, out, count); },
            [=] { harness_nbody<<<n / 256, 256>>>(bodies, out, count); });
}

/// Advances a linear congruential generator, and gives a float in (0, 1] with no conversion.
__device__ __forceinline__ float next_uniform(unsigned &state) {
  state = state * 0x2c9277b5U + 1;
  return 2 - __uint_as_float(state >> 9 | 0x3f800000);
}

// Prices a call option by Monte Carlo, with intrinsics.
__global__ void option_tuned(float *out, int draws) {
  unsigned state = mix(global_x());
  float sum = 0;
  for (int i = 0; i < draws; i++) {
    float square = -0.08F * __logf(next_uniform(state)), radius, sine, cosine;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(radius) : "f"(fabsf(square)));
    __sincosf(6.2831853F * next_uniform(state), &sine, &cosine);
    sum += fmaxf(__expf(radius * sine) - 1, 0) + fmaxf(__expf(radius * cosine) - 1, 0);
  }
  out[global_x()] = sum;
}

__global__ void harness_option(float *out, int draws) {
  unsigned state = mix(global_x());
  float sum = 0;
  for (int i = 0; i < draws; i++) {
    float radius = 0.2F * sqrtf(-2 * logf(next_uniform(state)));
    float angle = 6.2831853F * next_uniform(state);
    sum += fmaxf(expf(radius * sinf(angle)) - 1, 0) + fmaxf(expf(radius * cosf(angle)) - 1, 0);
  }
  out[global_x()] = sum;
}

TUNED(option) {
  int n = bench.size(sms * 2048, 256), draws = bench.size(512, 16);
  float *out = bench.output(n, 1e-3);
  bench.run([=] { option_tuned<<<n / 256, 256>>>(out, draws); },
            [=] { harness_option<<<n / 256, 256>>>(out, draws); });
}

// Convolves with 129 constant weights. A thread slides a window of registers over twelve outputs,
// a stride at which wide shared loads have no conflict.
__constant__ float convolve_weights[129];

__global__ void convolve_tuned(const float4 *__restrict__ in, float4 *__restrict__ out) {
  __shared__ float4 tile[3 * 128 + 32];
  int t = threadIdx.x, first = blockIdx.x * 3 * 128;
#pragma unroll
  for (int k = 0; k < 3; k++)
    tile[k * 128 + t] = load_four(&in[first + k * 128 + t]);
  if (t < 32)
    tile[3 * 128 + t] = load_four(&in[first + 3 * 128 + t]);
  __syncthreads();
  float sums[12] = {};
#pragma unroll
  for (int k = 0; k < 35; k++) {
    float4 v = tile[3 * t + k];
    float values[] = {v.x, v.y, v.z, v.w};
#pragma unroll
    for (int i = 0; i < 48; i++) {
      int tap = 4 * k + i / 12 - i % 12;
      if (tap >= 0 && tap < 129)
        sums[i % 12] += convolve_weights[tap] * values[i / 12];
    }
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 3; k++)
    tile[3 * t + k] = make_float4(sums[4 * k], sums[4 * k + 1], sums[4 * k + 2], sums[4 * k + 3]);
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 3; k++)
    out[first + k * 128 + t] = load_four(&tile[k * 128 + t]);
}

__global__ void harness_convolve(const float *in, float *out) {
  float sum = 0;
  for (int tap = 0; tap < 129; tap++)
    sum += convolve_weights[tap] * in[global_x() + tap];
  out[global_x()] = sum;
}

TUNED(convolve) {
  int blocks = bench.size(sms * 128, 2), n = blocks * 12 * 128;
  float *in = bench.floats(n + 128), *out = bench.output(n, 1e-5);
  bench.constant(convolve_weights, bench.floats(129));
  bench.run([=] { convolve_tuned<<<blocks, 128>>>(by_four(in), by_four(out)); },
            [=] { harness_convolve<<<n / 256, 256>>>(in, out); });
}
