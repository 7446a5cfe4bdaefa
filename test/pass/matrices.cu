// wmma's loads and stores are the accesses that ptxas makes of them, which depend on the matrix
// and its layout.
// RUN: %device_ir %s | %sites | sort -k2n | FileCheck %s --implicit-check-not=memory

extern "C" __global__ void fragments(int *global, unsigned stride) {
  __shared__ __align__(32) int tile[1024];
  int words[8];
  float sums[8];
  // CHECK: [[#@LINE+1]]: memory global load 4
  __hmma_m16n16k16_ld_a(words, global, stride, 0);
  // CHECK: [[#@LINE+1]]: memory shared store 4 tile
  __hmma_m16n16k16_st_c_f16(tile, words, stride, 0);
  // CHECK: [[#@LINE+1]]: memory shared load 4 tile
  __hmma_m16n16k16_ld_b(words, tile, stride, 1);
  // CHECK: [[#@LINE+1]]: memory global store 8
  __imma_m16n16k16_st_c_i32(global, words, stride, 0);
  // CHECK: [[#@LINE+1]]: memory shared load 1 tile
  __imma_m32n8k16_ld_a_s8(words, tile, stride, 1);
  // CHECK: [[#@LINE+1]]: memory global store 4
  __imma_m16n16k16_st_c_i32(global, words, stride, 1);
  // CHECK: [[#@LINE+1]]: memory global load 4
  __hmma_m8n32k16_ld_c_f32(sums, reinterpret_cast<float *>(global), stride, 0);
  // CHECK: [[#@LINE+1]]: memory global store 8
  __hmma_m8n32k16_st_c_f32(reinterpret_cast<float *>(global), sums, stride, 1);
}
