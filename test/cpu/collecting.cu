// Counts arrive though the program never waits: with more launches than slots, before a reset, and
// at exit. So do the stray reads of a launch that is not counted.
// RUN: %cpu_cc %s -o %t
// RUN: for queue in eager deferred; do \
// RUN:   %cpu --exact --kernel step --cpu-queue $queue -o %t.profile %t 2>&1 | FileCheck %s || exit 1; done
// CHECK: step 3001 3001
// CHECK: out of bounds: 1 read strayed

__global__ void step(int *data) {
  data[threadIdx.x]++;
}

__global__ void stray(int *data) {
  data[0] = data[32];
}

static int *launch_steps(int count) {
  int *data = nullptr;
  cudaMalloc(&data, 32 * sizeof(int));
  for (int i = 0; i < count; i++)
    step<<<1, 32>>>(data);
  return data;
}

int main() {
  launch_steps(3000);
  cudaDeviceReset();
  stray<<<1, 1>>>(launch_steps(1));
}
