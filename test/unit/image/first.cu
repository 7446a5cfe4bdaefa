// With second.cu, the program whose device code image_test.c reads. That test names these lines.
__device__ int table[2][2048] = {{1}, {7}};

__device__ __noinline__ int fetch(const int *from) {
  return from[threadIdx.x + 7];
}

extern "C" __global__ void first(int *data, int count) {
#pragma unroll 1
  for (int i = 0; i < count; i++)
    data[i + 100] = table[1][i];
  asm volatile("/* a blank line in a comment\n\n*/ membar\n\n.gl;");
  data[25] = fetch(data);
}

int main() {}
