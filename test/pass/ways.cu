// A branch's ways are named by their lines, and only some accesses offer an ordinary request.
// RUN: %device_ir %s | %tables | jq -r '.symbol as $name | .code.sites[] | "\($name) \(.chain[-1][1]) " \
// RUN:   + if .kind == "branch" then [.ways[]? | .first[1] // "none"] | sort | tojson \
// RUN:     elif .ordinary then "offers" else "silent" end' | FileCheck %s

#define KERNEL extern "C" __global__ void

KERNEL uniform(volatile int *out, int flag) {
  // CHECK: uniform [[#@LINE+1]] []
  if (flag)
    *out = 1;
}

KERNEL sunk(volatile int *out, int scale) {
  int value = 1000 / scale;
  // CHECK: sunk [[#@LINE+1]] {{\[}}[[#@LINE+2]],"none"]
  if (threadIdx.x < 10)
    *out = value;
}

KERNEL one_line(volatile int *out) {
  // CHECK: one_line [[#@LINE+1]] {{\[}}[[#@LINE+1]],[[#@LINE+1]]]
  int value = threadIdx.x < 10 ? out[1] : atomicAdd(const_cast<int *>(out), 1);
  out[2] = value;
}

KERNEL nest(volatile int *out, int trips) {
#pragma unroll 1
  for (int i = 0; i < trips; i++) {
    // CHECK: nest [[#@LINE+1]] offers
    int first = out[i];
#pragma unroll 1
    for (int j = 0; j < trips; j++) {
      // CHECK: nest [[#@LINE+1]] offers
      int second = out[first + j];
      // CHECK: nest [[#@LINE+1]] silent
      out[second] = 0;
    }
  }
}
