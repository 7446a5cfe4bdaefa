// Finds each node's eighth ancestor in a graph that stays in L2, in a grid-stride loop. The edit
// takes 1,056 blocks for 48.
__global__ void ancestors_before(const int *parents, int *out, int n) {
  for (int i = global_x(); i < n; i += grid_threads()) {
    int node = i;
    for (int hop = 0; hop < 8; hop++)
      node = parents[node];
    out[i] = node;
  }
}

__global__ void ancestors_after(const int *parents, int *out, int n) {
  for (int i = global_x(); i < n; i += grid_threads()) {
    int node = i;
    for (int hop = 0; hop < 8; hop++)
      node = parents[node];
    out[i] = node;
  }
}

PAIR(ancestors, "block-increase") {
  int n = bench.size(2500000, 2000), few = bench.size(48, 2), many = bench.size(sms * 8, 5);
  int *parents = bench.input<int>(n, [=](int i) { return (i + 4096 + mix(i) % 4) % n; });
  int *out = bench.output<int>(n);
  auto before = [=] {
    ancestors_before<<<few, 256>>>(parents, out, n); // edit: ancestors
  };
  bench.run(before, [=] { ancestors_after<<<many, 256>>>(parents, out, n); });
}

// The distance that each projectile flies against drag. The edit divides 110 blocks of 1,024
// threads into 880 of 128.
__global__ void flight_before(const float *speeds, float *out, int steps) {
  float u = speeds[global_x()], v = 2 - u, x = 0, y = 0;
  for (int step = 0; step < steps; step++) {
    float keep = 1 - 0.0005F * (u * u + v * v);
    u *= keep;
    v = v * keep - 0.0004F;
    x += u;
    y += v;
  }
  out[global_x()] = x * x + y * y;
}

__global__ void flight_after(const float *speeds, float *out, int steps) {
  float u = speeds[global_x()], v = 2 - u, x = 0, y = 0;
  for (int step = 0; step < steps; step++) {
    float keep = 1 - 0.0005F * (u * u + v * v);
    u *= keep;
    v = v * keep - 0.0004F;
    x += u;
    y += v;
  }
  out[global_x()] = x * x + y * y;
}

PAIR(flight, "block-increase") {
  int blocks = bench.size(110, 1), steps = bench.size(4000, 10);
  float *speeds = bench.floats(blocks * 1024, 0.5F, 1.5F), *out = bench.output(blocks * 1024, 1e-4);
  auto before = [=] {
    flight_before<<<blocks, 1024>>>(speeds, out, steps); // edit: flight
  };
  bench.run(before, [=] { flight_after<<<blocks * 8, 128>>>(speeds, out, steps); });
}
