// Allocations and copies by line, the peak, and only the leaks that are real.
// DEFINE: %{summary} = jq -r '"peak \(.memory.peak_bytes)", \
// DEFINE:   (.memory | .allocations, .copies | sort_by(.line)[] | "\(.line): \(.kind // .direction) \(.count) \(.bytes)"), \
// DEFINE:   "leaks \([.findings[] | [.line, .bytes]])", .warnings[].code'
// RUN: %fake_cc -O0 -w %s -o %t && %fake warptally run --quiet -o %t.profile -- %t
// RUN: %report --format json %t.profile | %{summary} | FileCheck %s
// RUN: %fake_cc -O3 %s -o %t && %fake warptally run --quiet -o %t.profile -- %t
// RUN: %report --format json %t.profile | %{summary} | FileCheck %s

// A program that gives up has not leaked.
// RUN: %status 5 %fake warptally run --quiet -o %t.profile -- %t fail
// RUN: %report --format json %t.profile | %{summary} | FileCheck %s --check-prefix=FAILED
// FAILED: leaks []
// FAILED: leaks-unchecked

// CHECK: peak 4724

#include <dlfcn.h>
#include <memory>

// This frees through a pointer to cudaFree, after CUDA has shut down.
static std::unique_ptr<void, cudaError_t (*)(void *)> owner(nullptr, cudaFree);

int main(int argc, char ** /*argv*/) {
  float *kept = nullptr;
  for (int i = 0; i < 3; i++) {
    // CHECK-NEXT: [[#LEAK:@LINE+1]]: device 3 3000
    cudaMalloc(&kept, 1000);
    if (i == 0)
      cudaFree(kept);
  }
  void *owned = nullptr;
  // CHECK-NEXT: [[#@LINE+1]]: device 1 500
  cudaMalloc(&owned, 500);
  owner.reset(owned);
  void *pitched = nullptr;
  size_t pitch = 0;
  // CHECK-NEXT: [[#@LINE+1]]: device 1 200
  cudaMallocPitch(&pitched, &pitch, 100, 2);
  cudaPitchedPtr volume = {};
  // CHECK-NEXT: [[#@LINE+1]]: device 1 2024
  cudaMalloc3D(&volume, {8, 11, 23});
  void *pinned = nullptr;
  // CHECK-NEXT: [[#@LINE+1]]: pinned 1 9000
  cudaMallocHost(&pinned, 9000);
  void *refused = nullptr;
  cudaMalloc(&refused, size_t{1} << 40);
  // CHECK-NEXT: [[#@LINE+1]]: host-to-device 1 64
  cudaMemcpy(kept, pinned, 64, cudaMemcpyHostToDevice);

  cudaFree(pinned);
  cudaFree(volume.ptr);
  reinterpret_cast<cudaError_t (*)(void *)>(dlsym(RTLD_DEFAULT, "cudaFree"))(pitched);
  return argc > 1 ? 5 : 0;
}
// CHECK-NEXT: leaks {{\[\[}}[[#LEAK]],2000]]
// CHECK-NEXT: unseen-frees
// CHECK-NEXT: no-kernels
