// The functions of another file, for releasing.cu to lend buffers to.
static __global__ void add_one(int *to, const int *from) {
  to[threadIdx.x] = from[threadIdx.x] + 1;
}

static const int *kept;

void far_step(int *to, const int *from, int words, cudaStream_t stream) {
  add_one<<<1, words, 0, stream>>>(to, from);
}

void far_keep(const int *buffer) {
  cudaDeviceSynchronize();
  kept = buffer;
}

void far_step_from_kept(int *to, int words) {
  add_one<<<1, words>>>(to, kept);
}

void near_keep(const int *buffer);

// It borrows the buffer only if the other file does.
void far_pass_on(const int *buffer) {
  cudaDeviceSynchronize();
  near_keep(buffer);
}
