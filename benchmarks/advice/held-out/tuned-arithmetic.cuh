// Tuned kernels that arithmetic bounds.

// The power of each of many frequencies in a signal, by Goertzel's recurrence. A thread takes four
// frequencies, and the samples come four at a time.
__global__ void goertzel_tuned(const float4 *__restrict__ signal, const float *__restrict__ factors,
                               float *__restrict__ out, int quads) {
  float c[4], a[4] = {}, b[4] = {};
#pragma unroll
  for (int f = 0; f < 4; f++)
    c[f] = factors[f * grid_threads() + global_x()];
#pragma unroll 8
  for (int k = 0; k < quads; k++) {
    float4 x = signal[k];
#pragma unroll
    for (int f = 0; f < 4; f++) {
      b[f] = fmaf(c[f], a[f], x.x - b[f]);
      a[f] = fmaf(c[f], b[f], x.y - a[f]);
      b[f] = fmaf(c[f], a[f], x.z - b[f]);
      a[f] = fmaf(c[f], b[f], x.w - a[f]);
    }
  }
#pragma unroll
  for (int f = 0; f < 4; f++)
    out[f * grid_threads() + global_x()] = a[f] * a[f] + b[f] * b[f] - c[f] * a[f] * b[f];
}

__global__ void harness_goertzel(const float *signal, const float *factors, float *out, int count) {
  float c = factors[global_x()], a = 0, b = 0;
  for (int k = 0; k < count; k++) {
    float next = fmaf(c, a, signal[k] - b);
    b = a;
    a = next;
  }
  out[global_x()] = a * a + b * b - c * a * b;
}

TUNED(goertzel) {
  int n = bench.size(sms * 4096, 1024), count = bench.size(4096, 32);
  float *signal = bench.floats(count, -1, 1), *factors = bench.floats(n, -1.5F, 1.5F);
  float *out = bench.output(n, 1e-3);
  bench.run([=] { goertzel_tuned<<<n / 1024, 256>>>(by_four(signal), factors, out, count / 4); },
            [=] { harness_goertzel<<<n / 256, 256>>>(signal, factors, out, count); });
}

__device__ __forceinline__ int differing_bits(uint4 a, uint4 b) {
  return __popc(a.x ^ b.x) + __popc(a.y ^ b.y) + __popc(a.z ^ b.z) + __popc(a.w ^ b.w);
}

// The Hamming distance from each descriptor of 128 bits to the nearest of 256 in shared memory.
__global__ void hamming_tuned(const uint4 *__restrict__ queries, const uint4 *__restrict__ known,
                              int *__restrict__ out) {
  __shared__ uint4 tile[256];
  uint4 query = queries[global_x()];
  tile[threadIdx.x] = known[threadIdx.x];
  __syncthreads();
  int nearest = 128;
#pragma unroll 16
  for (const uint4 &other : tile)
    nearest = min(nearest, differing_bits(query, other));
  out[global_x()] = nearest;
}

__global__ void harness_hamming(const uint4 *queries, const uint4 *known, int *out) {
  int nearest = 128;
  for (int k = 0; k < 256; k++)
    nearest = min(nearest, differing_bits(queries[global_x()], known[k]));
  out[global_x()] = nearest;
}

TUNED(hamming) {
  int n = bench.size(sms * 8192, 256);
  auto *queries = reinterpret_cast<uint4 *>(bench.integers(4 * n));
  auto *known = reinterpret_cast<uint4 *>(bench.integers(4 * 256));
  int *out = bench.output<int>(n);
  bench.run([=] { hamming_tuned<<<n / 256, 256>>>(queries, known, out); },
            [=] { harness_hamming<<<n / 256, 256>>>(queries, known, out); });
}

// Steps Duffing oscillators whose state needs double precision.
__global__ void duffing_tuned(const double *__restrict__ starts, float *__restrict__ out, int steps,
                              double dt) {
  double x = starts[global_x()], v = 0;
#pragma unroll 16
  for (int step = 0; step < steps; step++) {
    v = fma(-dt, fma(x * x, x, x), v);
    x = fma(dt, v, x);
  }
  out[global_x()] = static_cast<float>(x);
}

__global__ void harness_duffing(const double *starts, float *out, int steps, double dt) {
  double x = starts[global_x()], v = 0;
  for (int step = 0; step < steps; step++) {
    v -= dt * (x + x * x * x);
    x += dt * v;
  }
  out[global_x()] = static_cast<float>(x);
}

TUNED(duffing) {
  int n = bench.size(sms * 2048, 256), steps = bench.size(3200, 32);
  auto *starts = bench.input<double>(n, [&](int) { return bench.uniform(-1, 1); });
  float *out = bench.output(n, 1e-5);
  bench.run([=] { duffing_tuned<<<n / 256, 256>>>(starts, out, steps, 0.001); },
            [=] { harness_duffing<<<n / 256, 256>>>(starts, out, steps, 0.001); });
}

__device__ __forceinline__ unsigned rule_thirty(unsigned above, unsigned word, unsigned below) {
  return __funnelshift_r(word, above, 1) ^ (word | __funnelshift_l(below, word, 1));
}

// Runs rule 30 on rings of 128 cells, each in four of a thread's registers.
__global__ void automaton_tuned(const uint4 *__restrict__ in, uint4 *__restrict__ out, int steps) {
  uint4 r = in[global_x()];
  for (int done = 0; done < steps; done += 16)
#pragma unroll
    for (int step = 0; step < 16; step++)
      r = make_uint4(rule_thirty(r.y, r.x, r.w), rule_thirty(r.z, r.y, r.x),
                     rule_thirty(r.w, r.z, r.y), rule_thirty(r.x, r.w, r.z));
  out[global_x()] = r;
}

__global__ void harness_automaton(const unsigned *in, unsigned *out, int steps) {
  unsigned word = in[global_x()];
  int lane = threadIdx.x % 4;
  for (int step = 0; step < steps; step++) {
    unsigned above = __shfl_sync(all_lanes, word, (lane + 1) % 4, 4);
    unsigned below = __shfl_sync(all_lanes, word, (lane + 3) % 4, 4);
    word = (word >> 1 | above << 31) ^ (word | word << 1 | below >> 31);
  }
  out[global_x()] = word;
}

TUNED(automaton) {
  int n = bench.size(sms * 2048, 256), steps = bench.size(1024, 16);
  unsigned *in = bench.integers(4 * n), *out = bench.output<unsigned>(4 * n);
  auto wide = [](unsigned *words) { return reinterpret_cast<uint4 *>(words); };
  bench.run([=] { automaton_tuned<<<n / 256, 256>>>(wide(in), wide(out), steps); },
            [=] { harness_automaton<<<n / 64, 256>>>(in, out, steps); });
}

// Diffuses heat around rings of 256 cells. A lane holds eight, and trades its ends by shuffles.
__global__ void diffuse_tuned(const float4 *__restrict__ in, float4 *__restrict__ out, int steps) {
  int i = 2 * global_x(), lane = threadIdx.x % 32;
  float4 p = in[i], q = in[i + 1];
  float v[] = {p.x, p.y, p.z, p.w, q.x, q.y, q.z, q.w};
  for (int done = 0; done < steps; done += 8)
#pragma unroll
    for (int step = 0; step < 8; step++) {
      float left = __shfl_sync(all_lanes, v[7], (lane + 31) % 32);
      float last = __shfl_sync(all_lanes, v[0], (lane + 1) % 32);
#pragma unroll
      for (int k = 0; k < 8; k++) {
        float here = v[k];
        v[k] = fmaf(0.25F, left + (k < 7 ? v[k + 1] : last), 0.5F * here);
        left = here;
      }
    }
  out[i] = make_float4(v[0], v[1], v[2], v[3]);
  out[i + 1] = make_float4(v[4], v[5], v[6], v[7]);
}

__global__ void harness_diffuse(const float *in, float *out, int steps) {
  __shared__ float ring[256];
  float heat = in[global_x()];
  for (int step = 0; step < steps; step++) {
    ring[threadIdx.x] = heat;
    __syncthreads();
    heat = 0.25F * (ring[(threadIdx.x + 255) % 256] + ring[(threadIdx.x + 1) % 256]) + 0.5F * heat;
    __syncthreads();
  }
  out[global_x()] = heat;
}

TUNED(diffuse) {
  int rings = bench.size(sms * 96, 4), steps = bench.size(800, 8);
  float *in = bench.floats(rings * 256), *out = bench.output(rings * 256, 1e-4);
  bench.run([=] { diffuse_tuned<<<rings / 4, 128>>>(by_four(in), by_four(out), steps); },
            [=] { harness_diffuse<<<rings, 256>>>(in, out, steps); });
}

__device__ __forceinline__ void put_in_order(float &low, float &high) {
  float least = fminf(low, high);
  high = fmaxf(low, high);
  low = least;
}

// The four lowest values that each plane takes on a set of points, kept in order in registers.
__global__ void lowest_tuned(const float4 *__restrict__ planes, const float4 *__restrict__ points,
                             float4 *__restrict__ out, int count) {
  float4 plane = planes[global_x()], low = make_float4(9, 9, 9, 9);
#pragma unroll 8
  for (int k = 0; k < count; k++) {
    float4 p = points[k];
    low.w = fminf(low.w, plane.x * p.x + plane.y * p.y + plane.z * p.z + plane.w * p.w);
    put_in_order(low.z, low.w);
    put_in_order(low.y, low.z);
    put_in_order(low.x, low.y);
  }
  out[global_x()] = low;
}

__global__ void harness_lowest(const float4 *planes, const float4 *points, float *out, int count) {
  float4 plane = planes[global_x()];
  float low[] = {9, 9, 9, 9};
  for (int k = 0; k < count; k++) {
    float4 p = points[k];
    float value = plane.x * p.x + plane.y * p.y + plane.z * p.z + plane.w * p.w;
    for (float &kept : low)
      put_in_order(kept, value);
  }
  for (int k = 0; k < 4; k++)
    out[4 * global_x() + k] = low[k];
}

TUNED(lowest) {
  int n = bench.size(sms * 3072, 256), count = bench.size(768, 16);
  float4 *planes = by_four(bench.floats(4 * n)), *points = by_four(bench.floats(4 * count));
  float *out = bench.output(4 * n, 1e-5);
  bench.run([=] { lowest_tuned<<<n / 256, 256>>>(planes, points, by_four(out), count); },
            [=] { harness_lowest<<<n / 256, 256>>>(planes, points, out, count); });
}
