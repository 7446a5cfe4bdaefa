// photo.cu with its four faults mended. Each change has a comment.
#include "photo_support.cuh"

__global__ void expose(const float *in, float *out, float gain) {
  // The lanes of a warp run along a row, where the pixels are contiguous.
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  out[row * side + column] = fminf(in[row * side + column] * gain, 255);
}

__global__ void turn(const float *in, float *out) {
  __shared__ float tile[32][33]; // The padding spreads each column over all the banks.
  int x = threadIdx.x;
  for (int y = threadIdx.y; y < 32; y += blockDim.y)
    tile[y][x] = in[(blockIdx.y * 32 + y) * side + blockIdx.x * 32 + x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += blockDim.y)
    out[(blockIdx.x * 32 + y) * side + blockIdx.y * 32 + x] = tile[x][y];
}

__global__ void add_up(const float *in, float *totals) {
  __shared__ float sums[256];
  unsigned t = threadIdx.x;
  sums[t] = in[blockIdx.x * blockDim.x + t];
  __syncthreads();
  // The threads that still have work are neighbours, so whole warps drop out together.
  for (unsigned gap = blockDim.x / 2; gap > 0; gap /= 2) {
    if (t < gap)
      sums[t] += sums[t + gap];
    __syncthreads();
  }
  if (t == 0)
    totals[blockIdx.x] = sums[0];
}

int main() {
  float *photo = upload_photo();
  float *exposed = nullptr;
  float *turned = nullptr;
  float *totals = nullptr;
  CHECK(cudaMalloc(&exposed, pixels * sizeof(float)));
  CHECK(cudaMalloc(&turned, pixels * sizeof(float)));
  CHECK(cudaMalloc(&totals, pixels / 256 * sizeof(float)));

  for (int frame = 0; frame < frames; frame++) {
    expose<<<dim3(side / 32, side / 8), dim3(32, 8)>>>(photo, exposed, gain);
    turn<<<dim3(side / 32, side / 32), dim3(32, 8)>>>(exposed, turned);
    add_up<<<pixels / 256, 256>>>(turned, totals);
  }
  bool is_right = check_totals(totals);

  CHECK(cudaFree(photo));
  CHECK(cudaFree(exposed)); // This one was forgotten.
  CHECK(cudaFree(turned));
  CHECK(cudaFree(totals));
  return is_right ? 0 : 1;
}
