// Sampling never starts or stops while another thread gives the GPU work, at which the fake aborts.
// RUN: %fake_cc -O2 %s -o %t
// DEFINE: %{run} = warptally run --quiet -o %t.profile -- %t
// DEFINE: %{sampled} = %report --format json %t.profile | jq -e '.kernels[0].samples.wait > 0'

// Launches that have hooks are waited for, however slow they are.
// RUN: %fake FAKE_CUDA=racing %{run} 300 2>&1 | count 0
// RUN: %{sampled}

// Memsets have none.
// RUN: %fake FAKE_CUDA=racing %{run} 0 2>&1 | count 0
// RUN: %{sampled}

// A further run ends, although another thread is inside a launch as it exits.
// RUN: %fake FAKE_CUDA=racing timeout 60 warptally run --quiet --exact --sass -o %t.profile -- %t 20
// RUN: grep '"type":"sass"' %t.profile

// A launch that does not return costs samples, and not the program's progress or its end.
// RUN: %fake FAKE_CUDA=racing %{run} 100000000 0 2>&1 | grep 'its last stall samples are missing'
// RUN: %fake FAKE_CUDA=racing %{run} 100000000 1 2>&1 | grep 'another thread waits inside a launch'

#include <atomic>
#include <cstdlib>
#include <thread>
#include <unistd.h>

__device__ float cells[64];

__global__ void step() {
  cells[threadIdx.x] += 1;
}

static std::atomic<bool> is_over;
static std::atomic<int> workers;

static void work(int blocks, int device) {
  cudaSetDevice(device);
  char byte = 0;
  for (workers++; !is_over;) {
    if (blocks)
      step<<<blocks, 64>>>();
    else
      cudaMemsetAsync(&byte, 0, 1);
    usleep(100);
  }
  workers--;
}

// This runs after the runtime's own handler.
static void end_work() {
  is_over = true;
  for (int naps = 0; workers && naps < 100; naps++)
    usleep(10000);
}

// The arguments are the threads' blocks, or 0 for memsets, and a device for them that is already
// being sampled.
int main(int argc, char **argv) {
  atexit(end_work);
  int blocks = static_cast<int>(strtol(argv[1], nullptr, 10));
  int device = argc > 2 && argv[2][0] == '1';
  if (argc > 2) {
    cudaSetDevice(device);
    step<<<1, 64>>>();
    cudaSetDevice(0);
  }
  for (int i = 0; i < 4; i++)
    std::thread(work, blocks, device).detach();
  while (workers < 4)
    std::this_thread::yield();
  usleep(200000);
  for (int i = 0; i < 50; i++)
    step<<<1, 64>>>();
}
