// Sums a softened Lennard-Jones energy over atoms. The edit inlines the energy of a pair.
__device__ __forceinline__ float contact_energy(float x, float y, float z) {
  float inverse = __fdividef(1, x * x + y * y + z * z + 0.5F);
  float sixth = inverse * inverse * inverse;
  return sixth * (sixth - 1);
}

__device__ __noinline__ float contact_call(float x, float y, float z) { // edit: contacts
  return contact_energy(x, y, z);                                       // edit: contacts
}

__global__ void contacts_before(const float4 *atoms, float *out, int count) {
  float4 p = atoms[global_x()];
  float sum = 0;
  for (int k = 0; k < count; k++) {
    float4 q = atoms[k];
    sum += q.w * contact_call(q.x - p.x, q.y - p.y, q.z - p.z); // edit: contacts
  }
  out[global_x()] = sum;
}

__global__ void contacts_after(const float4 *atoms, float *out, int count) {
  float4 p = atoms[global_x()];
  float sum = 0;
  for (int k = 0; k < count; k++) {
    float4 q = atoms[k];
    sum += q.w * contact_energy(q.x - p.x, q.y - p.y, q.z - p.z);
  }
  out[global_x()] = sum;
}

PAIR(contacts, "inline") {
  int n = bench.size(sms * 4096, 256), count = bench.size(256, 16);
  float4 *atoms = by_four(bench.floats(4 * n, 0, 2));
  float *out = bench.output(n, 1e-4);
  bench.run([=] { contacts_before<<<n / 256, 256>>>(atoms, out, count); },
            [=] { contacts_after<<<n / 256, 256>>>(atoms, out, count); });
}

// Integrates a function by the midpoint rule. The edit names it, where a pointer did.
__device__ inline float quartic(float x) { // edit: integral
  return 1 + x * (0.5F + x * (0.25F + x * (0.125F + x * 0.0625F)));
}
__device__ float (*integrand)(float) = quartic;

__global__ void integral_before(const float *widths, float *out, int steps) {
  float (*function)(float) = integrand;
  float width = widths[global_x()], x = width / 2, sum = 0;
  for (int step = 0; step < steps; step++, x += width)
    sum += function(x); // edit: integral
  out[global_x()] = sum * width;
}

__global__ void integral_after(const float *widths, float *out, int steps) {
  float width = widths[global_x()], x = width / 2, sum = 0;
  for (int step = 0; step < steps; step++, x += width)
    sum += quartic(x);
  out[global_x()] = sum * width;
}

PAIR(integral, "inline") {
  int n = bench.size(1 << 20, 256), steps = bench.size(256, 16);
  float *widths = bench.floats(n, 0.001F, 0.01F), *out = bench.output(n, 1e-5);
  bench.run([=] { integral_before<<<n / 256, 256>>>(widths, out, steps); },
            [=] { integral_after<<<n / 256, 256>>>(widths, out, steps); });
}

// Counts random points in a circle. The edit inlines the generator, whose state was on the stack.
__device__ __forceinline__ float draw(unsigned &state) {
  state += 0x9e3779b9U;
  return unit_float(mix(state));
}

__device__ __noinline__ float draw_call(unsigned &state) { // edit: darts
  return draw(state);                                      // edit: darts
}

__global__ void darts_before(int *out, int throws) {
  unsigned state = mix(global_x());
  int hits = 0;
  for (int i = 0; i < throws; i++) {
    float x = draw_call(state); // edit: darts
    float y = draw_call(state); // edit: darts
    hits += fmaf(x, x, y * y) < 1;
  }
  out[global_x()] = hits;
}

__global__ void darts_after(int *out, int throws) {
  unsigned state = mix(global_x());
  int hits = 0;
  for (int i = 0; i < throws; i++) {
    float x = draw(state);
    float y = draw(state);
    hits += fmaf(x, x, y * y) < 1;
  }
  out[global_x()] = hits;
}

PAIR(darts, "inline") {
  int n = bench.size(sms * 2048, 256), throws = bench.size(256, 16), *out = bench.output<int>(n);
  bench.run([=] { darts_before<<<n / 256, 256>>>(out, throws); },
            [=] { darts_after<<<n / 256, 256>>>(out, throws); });
}
