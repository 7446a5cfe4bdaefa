// Sums the embeddings of each bag's tokens, from a table that stays in L2. The edit unrolls by 8.
__global__ void bags_before(const int *tokens, const float *table, float *out, int length) {
  const int *bag = tokens + blockIdx.x * length;
  float sum = 0;
#pragma unroll 1
  for (int k = 0; k < length; k++) // edit: bags
    sum += table[bag[k] * 128 + threadIdx.x];
  out[global_x()] = sum;
}

__global__ void bags_after(const int *tokens, const float *table, float *out, int length) {
  const int *bag = tokens + blockIdx.x * length;
  float sum = 0;
#pragma unroll 8
  for (int k = 0; k < length; k++)
    sum += table[bag[k] * 128 + threadIdx.x];
  out[global_x()] = sum;
}

PAIR(bags, "loop-unroll") {
  int bags = bench.size(sms * 6, 2), length = bench.size(640, 20), words = bench.size(16000, 50);
  int *tokens = bench.integers<int>(bags * length, words);
  float *table = bench.floats(words * 128), *out = bench.output(bags * 128, 1e-5);
  bench.run([=] { bags_before<<<bags, 128>>>(tokens, table, out, length); },
            [=] { bags_after<<<bags, 128>>>(tokens, table, out, length); });
}

/// One Euler step of an epidemic, whose groups are susceptible, exposed, infectious and recovered.
__device__ __forceinline__ float4 epidemic_step(float4 g, float contact) {
  float infected = contact * g.x * g.z;
  return make_float4(fmaf(g.w, 0.001F, g.x - infected), fmaf(g.y, 0.98F, infected),
                     fmaf(g.y, 0.02F, g.z * 0.99F), fmaf(g.z, 0.01F, g.w * 0.999F));
}

// Follows an epidemic for many contact rates. The edit unrolls by 16 for 2, which paid for the loop
// at every other step.
__global__ void epidemic_before(const float *contacts, float *out, int steps) {
  float contact = contacts[global_x()];
  float4 groups = make_float4(0.99F, 0, 0.01F, 0);
#pragma unroll 2
  for (int step = 0; step < steps; step++) // edit: epidemic
    groups = epidemic_step(groups, contact);
  out[global_x()] = groups.w;
}

__global__ void epidemic_after(const float *contacts, float *out, int steps) {
  float contact = contacts[global_x()];
  float4 groups = make_float4(0.99F, 0, 0.01F, 0);
#pragma unroll 16
  for (int step = 0; step < steps; step++)
    groups = epidemic_step(groups, contact);
  out[global_x()] = groups.w;
}

PAIR(epidemic, "loop-unroll") {
  int n = bench.size(sms * 2048, 256), steps = bench.size(2400, 40);
  float *contacts = bench.floats(n, 0.02F, 0.05F), *out = bench.output(n, 1e-3);
  bench.run([=] { epidemic_before<<<n / 256, 256>>>(contacts, out, steps); },
            [=] { epidemic_after<<<n / 256, 256>>>(contacts, out, steps); });
}
