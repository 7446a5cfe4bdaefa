// Work runs at once or, by option, only when a wait needs it.
// RUN: %cpu_cc %s -o %t
// RUN: %cpu --quiet --exact -o %t.profile %t | FileCheck %s --check-prefixes=CHECK,EAGER
// RUN: %cpu --quiet --exact --cpu-queue deferred -o %t.profile %t | FileCheck %s --check-prefixes=CHECK,LATE
// RUN: %preload WARPTALLY=off WARPTALLY_CPU_QUEUE=deferred %t 2>%t.errors \
// RUN:   | FileCheck %s --check-prefixes=CHECK,LATE
// RUN: FileCheck %s --check-prefix=FREED <%t.errors

#include <cstdio>

__global__ void set(volatile int *flag, int value) {
  *flag = value;
}

__global__ void relay(const volatile int *from, int *to) {
  while (!*from) {
  }
  *to = *from;
}

__global__ void say() {
  printf("from a kernel\n");
}

int main() {
  int *flags = nullptr;
  cudaStream_t streams[3];
  cudaEvent_t event = nullptr;
  cudaMallocHost(&flags, 3 * sizeof(int));
  cudaEventCreate(&event);
  for (cudaStream_t &stream : streams)
    cudaStreamCreate(&stream);
  auto show = [&](const char *when) {
    printf("%s: %d %d %d\n", when, flags[0], flags[1], flags[2]);
  };
  flags[0] = flags[1] = flags[2] = 0;

  // EAGER: no wait: 1 1 1
  // LATE: no wait: 0 0 0
  for (int i = 0; i < 3; i++)
    set<<<1, 1, 0, streams[i]>>>(flags + i, 1);
  show("no wait");

  // LATE: one stream: 0 1 0
  cudaStreamSynchronize(streams[1]);
  show("one stream");

  // LATE: up to an event: 1 1 0
  cudaEventRecord(event, streams[0]);
  set<<<1, 1, 0, streams[0]>>>(flags, 2);
  cudaStreamWaitEvent(streams[1], event);
  cudaStreamSynchronize(streams[1]);
  show("up to an event");

  // EAGER: polled 0 times
  // LATE: polled 1 times
  // LATE-NEXT: after polling: 2 1 0
  int polls = 0;
  while (cudaStreamQuery(streams[0]) == cudaErrorNotReady)
    polls++;
  printf("polled %d times\n", polls);
  show("after polling");

  // A kernel that waits for another stream's gets it, though no wait names that stream.
  // CHECK: relayed: 7 7 1
  cudaDeviceSynchronize();
  flags[0] = 0;
  relay<<<1, 1, 0, streams[0]>>>(flags, flags + 1);
  set<<<1, 1, 0, streams[1]>>>(flags, 7);
  cudaStreamSynchronize(streams[0]);
  show("relayed");

  // The runtime's own work for a first launch releases no output.
  // CHECK-NEXT: before the wait
  // CHECK-NEXT: from a kernel
  say<<<1, 1>>>();
  puts("before the wait");
  cudaDeviceSynchronize();

  // EAGER: freed in another stream: cudaSuccess
  // LATE: freed in another stream: cudaErrorIllegalAddress
  // FREED: warptally: a queued memset of 4 bytes found its memory freed
  void *data = nullptr;
  cudaMallocAsync(&data, 4, streams[0]);
  cudaMemsetAsync(data, 0, 4, streams[0]);
  cudaFreeAsync(data, streams[1]);
  cudaStreamSynchronize(streams[1]);
  printf("freed in another stream: %s\n", cudaGetErrorName(cudaStreamSynchronize(streams[0])));
}
