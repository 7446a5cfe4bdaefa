// Branches and switches are sites, and each block names the branches that can turn lanes away from
// it.
// RUN: %device_ir %s > %t.ll
// RUN: cat %t.ll | %sites | grep branch | FileCheck %s
// RUN: cat %t.ll | %tables | jq -c 'select(.symbol == "nested") | .code as $code | .code.blocks[] \
// RUN:   | [.parent, [$code.sites[.governors[]].chain[0][1]]]' | FileCheck %s --check-prefix=BLOCK

extern "C" __global__ void nested(volatile int *out, int trips) {
  // BLOCK: [null,[]]
  // CHECK: nested [[#@LINE+2]]: branch{{$}}
  // BLOCK-NEXT: [0,[[[#@LINE+1]]]]
  if (threadIdx.x < 10) {
    out[trips] = 0;
    __builtin_assume(trips > 0);
#pragma unroll 1
    // CHECK: nested [[#@LINE+2]]: branch loop
    // BLOCK-NEXT: [1,[[[#@LINE+1]]]]
    for (int i = 0; i < trips; i++)
      out[i] = 1;
  }
  // BLOCK-NEXT: [null,[]]
  out[0] = 2;
}

extern "C" __global__ void cases(volatile int *out) {
  // CHECK: cases [[#@LINE+1]]: branch
  switch (threadIdx.x) {
  case 1:
    out[1] = out[2];
    break;
  case 5:
    out[3] = 1;
    break;
  case 9:
    out[4] += out[5];
    break;
  default:
    break;
  }
}
