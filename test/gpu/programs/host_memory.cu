#include "host.cuh"

#include <numeric>

constexpr auto to_device = cudaMemcpyHostToDevice;
constexpr auto to_host = cudaMemcpyDeviceToHost;
constexpr auto on_device = cudaMemcpyDeviceToDevice;

__device__ int table[4] = {1, 2, 3, 4};
__constant__ int weights[4];

__global__ void weigh() {
  table[threadIdx.x] *= weights[threadIdx.x];
}

static void describe(const char *name, const void *pointer) {
  cudaPointerAttributes is;
  OK(cudaPointerGetAttributes(&is, pointer));
  printf("%s: type %d, device %d, on device %d, on host %d\n", name, is.type, is.device,
         is.devicePointer == pointer, is.hostPointer == pointer);
}

static unsigned hash_of(const std::vector<char> &bytes) {
  return std::accumulate(bytes.begin(), bytes.end(), 0U, [](unsigned hash, char byte) {
    return hash * 31 + static_cast<unsigned char>(byte);
  });
}

static void host_allocations() {
  char *pinned = nullptr;
  void *mapped = nullptr;
  unsigned flags = 0;
  TRY(cudaMallocHost(&pinned, 0));
  TRY(cudaHostAlloc(&pinned, 100, 64));
  TRY(cudaHostAlloc(&pinned, 100, cudaHostAllocPortable));
  TRY(cudaHostGetFlags(&flags, pinned + 1));
  SHOW(flags);
  describe("pinned", pinned);
  TRY(cudaHostGetDevicePointer(&mapped, pinned + 4, 0));
  SHOW(mapped == pinned + 4);
  TRY(cudaHostGetDevicePointer(&mapped, pinned, 1));
  TRY(cudaHostRegister(pinned, 100, 0));
  TRY(cudaHostUnregister(pinned));
  TRY(cudaFree(pinned));
  TRY(cudaFreeHost(pinned));
  TRY(cudaFreeHost(pinned));
  TRY(cudaFreeHost(nullptr));

  alignas(4096) static char own[8192];
  describe("pageable", own);
  TRY(cudaHostGetDevicePointer(&mapped, own, 0));
  TRY(cudaHostGetFlags(&flags, own));
  TRY(cudaHostRegister(own, 0, 0));
  TRY(cudaHostRegister(own, 4096, 64));
  TRY(cudaHostRegister(own, 4096, 0));
  TRY(cudaHostRegister(own + 100, 8000, 0));
  describe("registered", own);
  TRY(cudaFreeHost(own));
  TRY(cudaHostUnregister(own + 4));
  TRY(cudaHostUnregister(own));
  TRY(cudaHostUnregister(own));
}

void allocations() {
  char local = 0;
  char *data = &local;
  TRY(cudaMalloc(&data, 0));
  SHOW(data == nullptr);
  TRY(cudaMalloc(static_cast<void **>(nullptr), 4));
  TRY(cudaMalloc(&data, 1ULL << 44));
  TRY(cudaMalloc(&data, ~0ULL));
  TRY(cudaMalloc(&data, 100));
  SHOW(reinterpret_cast<size_t>(data) % 256);
  describe("device", data + 5);
  describe("null", nullptr);
  TRY(cudaFree(data + 4));
  TRY(cudaFreeHost(data));
  TRY(cudaFree(data));
  TRY(cudaFree(data));
  TRY(cudaFree(&local));
  TRY(cudaFree(nullptr));

  size_t pitch = 1;
  TRY(cudaMallocPitch(&data, &pitch, 513, 3));
  SHOW(pitch);
  const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
  TRY(cudaMemAdvise(data, 100, cudaMemAdviseSetReadMostly, gpu));
  TRY(cudaMemPrefetchAsync(data, 100, gpu, 0));
  TRY(cudaFree(data));
  TRY(cudaMallocPitch(&data, &pitch, 100, 0));
  SHOW(pitch);

  TRY(cudaMallocManaged(&data, 0));
  TRY(cudaMallocManaged(&data, 100, 0));
  TRY(cudaMallocManaged(&data, 4096));
  describe("managed", data);
  TRY(cudaMemAdvise(data, 4096, cudaMemAdviseSetPreferredLocation, gpu));
  TRY(cudaMemPrefetchAsync(data, 4096, gpu, 0));
  TRY(cudaMemPrefetchAsync(data, 4096, {cudaMemLocationTypeDevice, 99}, 0));
  TRY(cudaStreamAttachMemAsync(new_stream(), data));
  TRY(cudaFree(data));
  host_allocations();
}

void pools() {
  cudaStream_t stream = new_stream();
  cudaMemPool_t pool = nullptr;
  int *value = nullptr;
  TRY(cudaMallocAsync(&value, 0, stream));
  TRY(cudaMallocAsync(&value, 1ULL << 44, stream));
  TRY(cudaMallocAsync(&value, 1024, stream));
  TRY(cudaDeviceGetDefaultMemPool(&pool, 0));
  unsigned long long bytes = 0;
  TRY(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
  SHOW(bytes);
  TRY(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes));
  TRY(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
  TRY(cudaFreeAsync(value, stream));
  TRY(cudaFreeAsync(nullptr, stream));
  TRY(cudaFreeAsync(&bytes, stream));
  TRY(cudaFreeAsync(new_value(), stream));
  TRY(cudaStreamSynchronize(stream));
  TRY(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
  SHOW(bytes);
  TRY(cudaMemPoolTrimTo(pool, 0));
  TRY(cudaMemPoolDestroy(pool));

  cudaMemPoolProps properties = {};
  TRY(cudaMemPoolCreate(&pool, &properties));
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  TRY(cudaMemPoolCreate(&pool, &properties));
  TRY(cudaMallocFromPoolAsync(&value, sizeof *value, pool, stream));
  TRY(cudaMemsetAsync(value, 0, sizeof *value, stream));
  append(value, 7, stream);
  SHOW(take(value));
  TRY(cudaMemPoolDestroy(pool));
  TRY(cudaFree(value));
}

void copies() {
  std::vector<char> host(1024);
  std::iota(host.begin(), host.end(), 0);
  char *a = nullptr;
  char *b = nullptr;
  char *pinned = nullptr;
  OK(cudaMalloc(&a, 1000));
  OK(cudaMalloc(&b, 1000));
  OK(cudaMallocHost(&pinned, 1000));
  TRY(cudaMemcpy(a, host.data(), 1000, to_device));
  TRY(cudaMemcpy(a, host.data(), 1001, to_device));
  TRY(cudaMemcpy(host.data(), a + 500, 501, to_host));
  TRY(cudaMemcpy(pinned + 500, a, 501, to_host));
  TRY(cudaMemcpy(nullptr, nullptr, 0, to_host));
  TRY(cudaMemcpy(nullptr, a, 4, to_host));
  TRY(cudaMemcpy(a, nullptr, 4, to_device));
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange)
  TRY(cudaMemcpy(a, host.data(), 4, static_cast<cudaMemcpyKind>(9)));
  TRY(cudaMemcpy(a, host.data(), 4, to_host));
  TRY(cudaMemcpy(host.data(), a, 4, to_device));
  TRY(cudaMemcpy(a, host.data(), 4, on_device));
  TRY(cudaMemcpy(a, host.data(), 4, cudaMemcpyHostToHost));
  TRY(cudaMemcpy(b, a, 4, to_host));
  TRY(cudaMemcpy(b, a, 4, to_device));
  TRY(cudaMemcpy(pinned, a, 4, to_device));
  TRY(cudaMemcpy(pinned, a, 4, on_device));
  TRY(cudaMemcpy(&host[4], host.data(), 4, to_device));
  TRY(cudaMemcpy(&host[4], host.data(), 4, cudaMemcpyDefault));
  TRY(cudaMemcpy(b, a, 1000, cudaMemcpyDefault));
  TRY(cudaMemcpyPeer(b, 0, a + 100, 0, 50));
  TRY(cudaMemcpyPeer(b, 99, a, 0, 50));
  TRY(cudaMemset(b + 200, 0x1ff, 10));
  TRY(cudaMemset(b, 0, 1001));
  TRY(cudaMemset(nullptr, 0, 0));
  TRY(cudaMemset(host.data(), 0, 4));
  TRY(cudaMemset(pinned, 3, 1000));
  SHOW(pinned[999]);
  TRY(cudaMemcpyAsync(b + 300, pinned, 10, to_device));
  // Pageable memory has been read, or written, by the time that these return.
  TRY(cudaMemcpyAsync(b + 400, host.data(), 10, to_device));
  host[1] = 99;
  TRY(cudaMemcpyAsync(host.data(), b, 1000, to_host));
  SHOW(hash_of(host));
  OK(cudaFree(a));
  TRY(cudaMemcpy(a, host.data(), 4, to_device));
  TRY(cudaMemset(a, 0, 4));
}

static void arrays(std::vector<char> &host) {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const cudaChannelFormatDesc odd = cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindSigned);
  cudaArray_t flat = nullptr;
  cudaArray_t solid = nullptr;
  TRY(cudaMallocArray(&flat, &odd, 8, 8));
  TRY(cudaMallocArray(&flat, &format, 0, 8));
  TRY(cudaMallocArray(&flat, &format, 8, 8));
  TRY(cudaMemcpy2DToArray(flat, 0, 0, host.data(), 40, 32, 8, to_device));
  TRY(cudaMemcpy2DToArray(flat, 4, 0, host.data(), 40, 32, 8, to_device));
  TRY(cudaMemcpy2DToArray(flat, 0, 1, host.data(), 40, 32, 8, to_device));
  TRY(cudaMemcpy2DToArray(flat, 0, 0, host.data(), 40, 32, 8, to_host));
  TRY(cudaMemcpy2DFromArray(host.data(), 16, flat, 8, 2, 16, 4, to_host));
  SHOW(hash_of(host));

  TRY(cudaMalloc3DArray(&solid, &format, {4, 4, 4}));
  cudaMemcpy3DParms in = {.srcPtr = {host.data(), 20, 5, 5}, .dstArray = solid};
  in.extent = {4, 4, 4};
  in.kind = to_device;
  TRY(cudaMemcpy3D(&in));
  in.dstPtr = in.srcPtr;
  TRY(cudaMemcpy3D(&in));
  cudaMemcpy3DParms out = {.srcArray = solid,
                           .srcPos = {1, 1, 1},
                           .dstPos = {4, 0, 1},
                           .dstPtr = {host.data(), 16, 4, 3},
                           .extent = {2, 3, 2},
                           .kind = to_host};
  TRY(cudaMemcpy3D(&out));
  out.dstPos.x = 2;
  TRY(cudaMemcpy3D(&out));
  SHOW(hash_of(host));
  out.dstPos.x = 0;
  TRY(cudaMemcpy3D(&out));
  SHOW(hash_of(host));
  cudaExtent extent = {};
  unsigned flags = 0;
  TRY(cudaArrayGetInfo(&format, &extent, &flags, flat));
  SHOW(extent.width * 100 + extent.height * 10 + extent.depth);
  TRY(cudaMemcpy2DFromArray(host.data(), 16, flat, 1, 0, 16, 2, to_host));
  TRY(cudaMemcpy2DFromArray(host.data(), 16, flat, 0, 0, 15, 2, to_host));
  TRY(cudaFreeArray(flat));
  TRY(cudaFreeArray(nullptr));
}

void boxes() {
  std::vector<char> host(4096);
  std::iota(host.begin(), host.end(), 0);
  cudaPitchedPtr box = {};
  TRY(cudaMalloc3D(&box, {30, 4, 3}));
  SHOW(box.pitch * 10000 + box.xsize * 100 + box.ysize);
  TRY(cudaMemset3D(box, 1, {30, 4, 3}));
  TRY(cudaMemset3D(box, 1, {30, 4, 4}));
  TRY(cudaMemset3D(box, 1, {30, 5, 2}));
  TRY(cudaMemset2D(box.ptr, box.pitch, 2, 10, 6));
  TRY(cudaMemset2D(box.ptr, 8, 2, 10, 6));
  TRY(cudaMemcpy2D(box.ptr, box.pitch, host.data(), 7, 5, 3, to_device));
  TRY(cudaMemcpy2D(box.ptr, box.pitch, host.data(), 4, 5, 3, to_device));
  TRY(cudaMemcpy2D(box.ptr, box.pitch, host.data(), 7, 5, 13, to_device));
  TRY(cudaMemcpy2D(box.ptr, box.pitch, host.data(), 7, 0, 13, to_device));
  TRY(cudaMemcpy2D(box.ptr, box.pitch, host.data(), 4, 5, 1, to_device));
  TRY(cudaMemset2D(box.ptr, 8, 2, 10, 1));
  cudaMemcpy3DParms copy = {.srcPtr = box, .dstPos = {1, 1, 1}, .dstPtr = {host.data(), 32, 32, 5}};
  copy.extent = {30, 4, 3};
  copy.kind = to_host;
  TRY(cudaMemcpy3D(&copy));
  SHOW(hash_of(host));
  copy.dstPos = {3, 0, 0};
  TRY(cudaMemcpy3D(&copy));
  copy.dstPos = {0, 2, 0};
  TRY(cudaMemcpy3D(&copy));
  copy.dstPos = {};
  copy.dstPtr.pitch = 20;
  TRY(cudaMemcpy3D(&copy));
  arrays(host);
}

void symbols() {
  int values[5] = {5, 6, 7, 8};
  size_t size = 0;
  void *address = nullptr;
  TRY(cudaMemcpyToSymbol(weights, values, 16));
  TRY(cudaMemcpyToSymbol(weights, values, 20));
  TRY(cudaMemcpyToSymbol(weights, values, 8, 12));
  TRY(cudaMemcpyToSymbol(weights, values, 4, 0, to_host));
  TRY(cudaMemcpyToSymbol(values, values, 4));
  TRY(cudaMemcpyToSymbolAsync(table, values, 4, 12));
  weigh<<<1, 4>>>();
  TRY(cudaMemcpyFromSymbol(values, table, 12, 4));
  SHOW(values[0] * 10000 + values[1] * 100 + values[2]);
  TRY(cudaGetSymbolSize(&size, table));
  SHOW(size);
  TRY(cudaGetSymbolSize(&size, values));
  TRY(cudaGetSymbolAddress(&address, table));
  describe("variable", address);
  SHOW(take(static_cast<int *>(address)));
  TRY(cudaFree(address));
  TRY(cudaDeviceReset());
  TRY(cudaMemcpyFromSymbol(values, table, 16));
  SHOW(values[0] * 10 + values[3]);
}
