// When a twin can't run, the untouched kernel does, the program sees no error, and the report says
// why.
// RUN: %fake_cc %s -o %t
// DEFINE: %{try} = warptally run --quiet -o %t.profile -- %t 2>/dev/null && %report %t.profile
// RUN: (%fake FAKE_CUDA=log,fat-twins %{try}) | FileCheck %s -DREASON='the probes need too many registers'
// RUN: (%fake FAKE_CUDA=log,refuse-twins %{try}) | FileCheck %s -DREASON='the driver refused'
// RUN: (%fake FAKE_CUDA=log,no-memory %{try}) | FileCheck %s -DREASON='no memory was free'
// RUN: (%fake FAKE_CUDA=log,no-twins %{try}) | FileCheck %s -DREASON='its device code was built without'
// CHECK: launch step
// CHECK-NEXT: error 0, errno 42
// CHECK: warning: no kernel was counted{{.*}}[[REASON]]
// CHECK: No findings can be made in kernels
// CHECK: Not measured:
// CHECK-NEXT: step, 1 launch: [[REASON]]

// RUN: (%fake FAKE_CUDA=fault %{try}) | FileCheck %s --check-prefix=FAULT
// FAULT: step, 1 launch: it never finished

// Nor is a launch counted whose values would wrap around.
// RUN: (%fake FAKE_CUDA=negative %{try}) | FileCheck %s --check-prefix=NEGATIVE
// NEGATIVE: warning: no kernel was counted
// NEGATIVE: step, 1 launch: its lanes did not meet where expected

// Without CUPTI there is one warning, and the counts still arrive.
// RUN: %fake WARPTALLY_CUPTI=none warptally run -o %t.profile -- %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UNTIMED -DCAUSE='CUPTI was not found' --implicit-check-not=warning
// RUN: %fake FAKE_CUDA=busy-cupti warptally run -o %t.profile -- %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UNTIMED -DCAUSE='another tool' --implicit-check-not=warning
// UNTIMED: warning: [[CAUSE]]
// UNTIMED: step - - 1 1 24 50%

// RUN: %fake FAKE_CUDA=no-device warptally run --device gpu -o %t.profile -- %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NOGPU --implicit-check-not=warning --implicit-check-not=findings
// RUN: %status 2 %report %t.profile | FileCheck %s --check-prefix=NOGPU
// NOGPU: {{(warning: )?}}no GPU can be used (CUDA_ERROR_NO_DEVICE){{.*}}warptally run --device cpu{{.*}}warptally doctor

#include <cerrno>
#include <cstdio>
#include <dlfcn.h>

extern "C" __global__ void step(float *out) {
  out[threadIdx.x] = 1;
}

int main() {
  errno = 42;
  step<<<4, 64>>>(nullptr);
  int kept = errno;
  printf("error %d, errno %d\n", cudaGetLastError(), kept);
  if (const char *error = dlerror())
    printf("warning of the loader: %s\n", error);
}
