// Cases in which a buffer only seems dead, unused or overwritten.
#pragma once

#include "memory_faults.cuh"

struct Pair {
  int count;
  const int *end;
  int *to;
};

static __device__ int *stashed;

static __global__ void from_end(Pair pair) {
  pair.to[end_index()] = pair.end[-1 - end_index()] + pair.count;
}

static __global__ void stash(int *p) {
  stashed = p;
}

static __global__ void from_stash(int *to) {
  to[end_index()] += stashed[end_index()];
}

static __global__ void from_texture(int *to, cudaTextureObject_t texture) {
  to[end_index()] += tex1Dfetch<int>(texture, end_index());
}

// `first` hands over a buffer and `last` uses it, with the peak between them.
template <typename First, typename Last> void around_peak(First first, Last last) {
  int *a = fresh();
  work_on(a, 1);
  first(a);
  int *b = fresh();
  work_on(b, 1);
  last(a, b);
  OK(cudaDeviceSynchronize());
  free_all(a, b);
}

inline void nothing(int * /*a*/) {}

inline void in_struct() {
  around_peak(nothing, [](int *a, int *b) { from_end<<<1, 1>>>({1, a + mib_words - 1, b}); });
}

static __global__ void from_one(int *p) {
  p[1 + end_index()]++;
}

inline void one_based() {
  int *a = fresh();
  OK(cudaMemset(a, 0, mib));
  from_one<<<1, 2>>>(a - 1);
  free_all(a);
}

inline void in_stash() {
  around_peak([](int *a) { stash<<<1, 1>>>(a); },
              [](int * /*a*/, int *b) { from_stash<<<1, 2>>>(b); });
}

inline void in_table() {
  int *table = fresh(sizeof(int *));
  around_peak(
      [&](int *a) {
        OK(cudaMemcpy(table, static_cast<void *>(&a), sizeof a, cudaMemcpyHostToDevice));
      },
      [&](int * /*a*/, int * /*b*/) { follow<<<1, 2>>>(reinterpret_cast<int **>(table)); });
  free_all(table);
}

inline void in_managed_table() {
  int **table = nullptr;
  OK(cudaMallocManaged(&table, sizeof *table));
  around_peak([&](int *a) { *table = a; },
              [&](int * /*a*/, int * /*b*/) { follow<<<1, 2>>>(table); });
  OK(cudaFree(static_cast<void *>(table)));
}

// The kernel may be the first to use either buffer.
inline void reached_unseen() {
  int **table = nullptr;
  OK(cudaMallocManaged(&table, sizeof *table));
  int *a = fresh(), *b = fresh();
  *table = b;
  follow<<<1, 2>>>(table);
  work_on(a, 1);
  free_all(a, b, static_cast<void *>(table));
}

inline void in_graph() {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  OK(cudaStreamCreate(&stream));
  auto replay = [&](int * /*a*/, int * /*b*/) { OK(cudaGraphLaunch(executable, stream)); };
  for (bool is_kernel : {true, false}) {
    around_peak(
        [&](int *a) {
          OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
          if (is_kernel)
            bump<<<1, 2, 0, stream>>>(a);
          else
            OK(cudaMemsetAsync(a, 0, mib, stream));
          OK(cudaStreamEndCapture(stream, &graph));
          OK(cudaGraphInstantiate(&executable, graph, 0));
        },
        replay);
  }
}

inline void in_library() {
  around_peak([](int *a) { cusparseStandInDescribe(a); },
              [](int * /*a*/, int *b) { cusparseStandInRun(b); });
}

inline void in_texture() {
  cudaTextureObject_t texture = 0;
  around_peak(
      [&](int *a) {
        cudaResourceDesc resource = {};
        resource.resType = cudaResourceTypeLinear;
        resource.res.linear = {a, cudaCreateChannelDesc<int>(), mib};
        cudaTextureDesc sampling = {};
        OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
      },
      [&](int * /*a*/, int *b) { from_texture<<<1, 2>>>(b, texture); });
}

// Each pass clears what the next one adds to, and a copy overwrites only half of what was set.
inline void rewritten() {
  std::vector<char> host(mib);
  int *a = fresh();
  OK(cudaMemset(a, 0, mib));
  OK(cudaMemcpy(a, host.data(), mib / 2, cudaMemcpyHostToDevice));
  for (int i = 0; i < 40; i++) {
    work_on(a, 1);
    OK(cudaMemset(a, 0, mib));
  }
  free_all(a);
}

// As in a test of bandwidth.
inline void timed() {
  std::vector<char> host(mib);
  int *a = fresh();
  for (int i = 0; i < 5; i++)
    OK(cudaMemcpy(a, host.data(), mib, cudaMemcpyHostToDevice));
  free_all(a);
}

// One buffer would do for both streams only if they took turns.
inline void overlapped() {
  int *buffers[] = {fresh(), fresh()};
  cudaStream_t streams[2] = {};
  for (int i = 0; i < 2; i++) {
    OK(cudaStreamCreate(&streams[i]));
    bump<<<1, 2, 0, streams[i]>>>(buffers[i]);
  }
  free_all(buffers[0], buffers[1]);
}

// One of each. The host may use managed and pinned memory at any time.
inline void kinds() {
  void *pitched = nullptr;
  size_t pitch = 0;
  cudaPitchedPtr volume = {};
  cudaArray_t array = nullptr;
  void *ordered = nullptr;
  void *managed = nullptr;
  void *pinned = nullptr;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<char>();
  OK(cudaMallocPitch(&pitched, &pitch, 1000, 1000)); // @pitched
  OK(cudaMalloc3D(&volume, {1000, 10, 100}));        // @3d
  OK(cudaMallocArray(&array, &format, 1000, 1000));  // @array
  OK(cudaMallocAsync(&ordered, mib, nullptr));       // @async
  OK(cudaMallocManaged(&managed, mib));              // @managed
  OK(cudaMallocHost(&pinned, mib));                  // @pinned
  OK(cudaMemset3D(volume, 0, {1000, 10, 100}));
  OK(cudaMemsetAsync(ordered, 0, mib));
  OK(cudaMemcpy2D(pitched, pitch, volume.ptr, volume.pitch, 1000, 1000, cudaMemcpyDefault));
  OK(cudaMemcpy2DToArray(array, 0, 0, pitched, pitch, 1000, 1000, cudaMemcpyDefault)); // @to_array
  from_end<<<1, 1>>>({0, static_cast<int *>(ordered) + 1, static_cast<int *>(volume.ptr)});
  OK(cudaMemcpy2DFromArray(pinned, 1000, array, 0, 0, 1000, 1, cudaMemcpyDefault)); // @from_array
  bump<<<1, 1>>>(reinterpret_cast<int *>(static_cast<char *>(pitched) + pitch * 999)); // @last_row
  printf("padding %zu\n", (pitch + volume.pitch - 2000) * 1000);
  OK(cudaFreeAsync(ordered, nullptr));
  OK(cudaFreeArray(array)); // @free_array
  OK(cudaFreeHost(pinned));
  free_all(pitched, volume.ptr, managed);
}
