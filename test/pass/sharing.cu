// Accesses that always cost the same share a probe; those that may not, do not.
// RUN: %device_ir %s | %tables \
// RUN:   | jq -r '"\(.symbol) \([.code.sites[].examples[]?] | unique | length) probes"' | FileCheck %s

// CHECK: whole_sectors 1 probes
extern "C" __global__ void whole_sectors(float *data) {
  float *own = data + threadIdx.x;
  own[0] = own[8] + own[64];
}

// CHECK: part_of_a_sector 2 probes
extern "C" __global__ void part_of_a_sector(float *data) {
  float *own = data + threadIdx.x;
  own[0] = own[1];
}
