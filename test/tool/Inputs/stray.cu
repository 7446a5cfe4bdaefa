// Has a remark for the compiler, and a finding for a run.
__global__ void stray(int *p) {
  p[0] = p[1];
}

int main() {
  int *p = nullptr;
  int *later = nullptr;
  cudaMalloc(&p, sizeof *p);
  stray<<<1, 1>>>(p);
  cudaMalloc(&later, sizeof *later);
  cudaFree(later);
  cudaFree(p);
}
