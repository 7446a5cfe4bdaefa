#include "cpu/device/h100.h"

#include "cpu/device/options.h"
#include <cuda_occupancy.h>
#include <stddef.h>
#include <string.h>

#define ATTRIBUTE(name, value) [cudaDevAttr##name] = {value, 0, 0}
#define PROPERTY(name, value, field)                                                               \
  [cudaDevAttr##name] = {value, offsetof(struct cudaDeviceProp, field),                            \
                         sizeof(((struct cudaDeviceProp *)0)->field)}

// What is not listed is zero, which includes all ways to share memory with other processes and
// devices.
static const struct fact {
  int value;
  uint16_t offset; // In the properties.
  uint16_t size;
} facts[cudaDevAttrMax] = {
    PROPERTY(MaxThreadsPerBlock, H100_BLOCK_THREADS, maxThreadsPerBlock),
    PROPERTY(MaxBlockDimX, H100_BLOCK_THREADS, maxThreadsDim[0]),
    PROPERTY(MaxBlockDimY, H100_BLOCK_THREADS, maxThreadsDim[1]),
    PROPERTY(MaxBlockDimZ, H100_BLOCK_DEPTH, maxThreadsDim[2]),
    PROPERTY(MaxGridDimX, INT32_MAX, maxGridSize[0]),
    PROPERTY(MaxGridDimY, H100_GRID_HEIGHT, maxGridSize[1]),
    PROPERTY(MaxGridDimZ, H100_GRID_HEIGHT, maxGridSize[2]),
    PROPERTY(MaxSharedMemoryPerBlock, H100_SHARED_BYTES, sharedMemPerBlock),
    PROPERTY(TotalConstantMemory, 65536, totalConstMem),
    PROPERTY(WarpSize, 32, warpSize),
    PROPERTY(MaxPitch, INT32_MAX, memPitch),
    PROPERTY(MaxRegistersPerBlock, H100_REGISTERS, regsPerBlock),
    ATTRIBUTE(ClockRate, 1980000),
    PROPERTY(TextureAlignment, 512, textureAlignment),
    ATTRIBUTE(GpuOverlap, 1),
    PROPERTY(MultiProcessorCount, H100_MULTIPROCESSORS, multiProcessorCount),
    PROPERTY(CanMapHostMemory, 1, canMapHostMemory),
    PROPERTY(MaxTexture1DWidth, 131072, maxTexture1D),
    PROPERTY(MaxTexture2DWidth, 131072, maxTexture2D[0]),
    PROPERTY(MaxTexture2DHeight, 65536, maxTexture2D[1]),
    PROPERTY(MaxTexture3DWidth, 16384, maxTexture3D[0]),
    PROPERTY(MaxTexture3DHeight, 16384, maxTexture3D[1]),
    PROPERTY(MaxTexture3DDepth, 16384, maxTexture3D[2]),
    PROPERTY(MaxTexture2DLayeredWidth, 32768, maxTexture2DLayered[0]),
    PROPERTY(MaxTexture2DLayeredHeight, 32768, maxTexture2DLayered[1]),
    PROPERTY(MaxTexture2DLayeredLayers, 2048, maxTexture2DLayered[2]),
    PROPERTY(SurfaceAlignment, 512, surfaceAlignment),
    PROPERTY(ConcurrentKernels, 1, concurrentKernels),
    PROPERTY(EccEnabled, 1, ECCEnabled),
    ATTRIBUTE(MemoryClockRate, 2619000),
    PROPERTY(GlobalMemoryBusWidth, 5120, memoryBusWidth),
    PROPERTY(L2CacheSize, 52428800, l2CacheSize),
    PROPERTY(MaxThreadsPerMultiProcessor, 2048, maxThreadsPerMultiProcessor),
    PROPERTY(AsyncEngineCount, 3, asyncEngineCount),
    PROPERTY(UnifiedAddressing, 1, unifiedAddressing),
    PROPERTY(MaxTexture1DLayeredWidth, 32768, maxTexture1DLayered[0]),
    PROPERTY(MaxTexture1DLayeredLayers, 2048, maxTexture1DLayered[1]),
    PROPERTY(MaxTexture2DGatherWidth, 32768, maxTexture2DGather[0]),
    PROPERTY(MaxTexture2DGatherHeight, 32768, maxTexture2DGather[1]),
    PROPERTY(MaxTexture3DWidthAlt, 8192, maxTexture3DAlt[0]),
    PROPERTY(MaxTexture3DHeightAlt, 8192, maxTexture3DAlt[1]),
    PROPERTY(MaxTexture3DDepthAlt, 32768, maxTexture3DAlt[2]),
    PROPERTY(TexturePitchAlignment, 32, texturePitchAlignment),
    PROPERTY(MaxTextureCubemapWidth, 32768, maxTextureCubemap),
    PROPERTY(MaxTextureCubemapLayeredWidth, 32768, maxTextureCubemapLayered[0]),
    PROPERTY(MaxTextureCubemapLayeredLayers, 2046, maxTextureCubemapLayered[1]),
    PROPERTY(MaxSurface1DWidth, 32768, maxSurface1D),
    PROPERTY(MaxSurface2DWidth, 131072, maxSurface2D[0]),
    PROPERTY(MaxSurface2DHeight, 65536, maxSurface2D[1]),
    PROPERTY(MaxSurface3DWidth, 16384, maxSurface3D[0]),
    PROPERTY(MaxSurface3DHeight, 16384, maxSurface3D[1]),
    PROPERTY(MaxSurface3DDepth, 16384, maxSurface3D[2]),
    PROPERTY(MaxSurface1DLayeredWidth, 32768, maxSurface1DLayered[0]),
    PROPERTY(MaxSurface1DLayeredLayers, 2048, maxSurface1DLayered[1]),
    PROPERTY(MaxSurface2DLayeredWidth, 32768, maxSurface2DLayered[0]),
    PROPERTY(MaxSurface2DLayeredHeight, 32768, maxSurface2DLayered[1]),
    PROPERTY(MaxSurface2DLayeredLayers, 2048, maxSurface2DLayered[2]),
    PROPERTY(MaxSurfaceCubemapWidth, 32768, maxSurfaceCubemap),
    PROPERTY(MaxSurfaceCubemapLayeredWidth, 32768, maxSurfaceCubemapLayered[0]),
    PROPERTY(MaxSurfaceCubemapLayeredLayers, 2046, maxSurfaceCubemapLayered[1]),
    ATTRIBUTE(MaxTexture1DLinearWidth, 268435456),
    PROPERTY(MaxTexture2DLinearWidth, 131072, maxTexture2DLinear[0]),
    PROPERTY(MaxTexture2DLinearHeight, 65000, maxTexture2DLinear[1]),
    PROPERTY(MaxTexture2DLinearPitch, 2097120, maxTexture2DLinear[2]),
    PROPERTY(MaxTexture2DMipmappedWidth, 32768, maxTexture2DMipmap[0]),
    PROPERTY(MaxTexture2DMipmappedHeight, 32768, maxTexture2DMipmap[1]),
    PROPERTY(ComputeCapabilityMajor, H100_ARCHITECTURE / 10, major),
    PROPERTY(MaxTexture1DMipmappedWidth, 32768, maxTexture1DMipmap),
    PROPERTY(StreamPrioritiesSupported, 1, streamPrioritiesSupported),
    PROPERTY(GlobalL1CacheSupported, 1, globalL1CacheSupported),
    PROPERTY(LocalL1CacheSupported, 1, localL1CacheSupported),
    PROPERTY(MaxSharedMemoryPerMultiprocessor, 233472, sharedMemPerMultiprocessor),
    PROPERTY(MaxRegistersPerMultiprocessor, H100_REGISTERS, regsPerMultiprocessor),
    PROPERTY(ManagedMemory, 1, managedMemory),
    ATTRIBUTE(SingleToDoublePrecisionPerfRatio, 2),
    PROPERTY(ConcurrentManagedAccess, 1, concurrentManagedAccess),
    PROPERTY(ComputePreemptionSupported, 1, computePreemptionSupported),
    PROPERTY(CanUseHostPointerForRegisteredMem, 1, canUseHostPointerForRegisteredMem),
    PROPERTY(CooperativeLaunch, 1, cooperativeLaunch),
    PROPERTY(MaxSharedMemoryPerBlockOptin, H100_SHARED_BYTES_ON_REQUEST, sharedMemPerBlockOptin),
    PROPERTY(HostRegisterSupported, 1, hostRegisterSupported),
    PROPERTY(MaxBlocksPerMultiprocessor, 32, maxBlocksPerMultiProcessor),
    PROPERTY(MaxPersistingL2CacheSize, 32768000, persistingL2CacheMaxSize),
    PROPERTY(MaxAccessPolicyWindowSize, 134217728, accessPolicyMaxWindowSize),
    PROPERTY(ReservedSharedMemoryPerBlock, 1024, reservedSharedMemPerBlock),
    PROPERTY(HostRegisterReadOnlySupported, 1, hostRegisterReadOnlySupported),
    PROPERTY(MemoryPoolsSupported, 1, memoryPoolsSupported),
    PROPERTY(ClusterLaunch, 1, clusterLaunch),
    ATTRIBUTE(MemSyncDomainCount, 4),
    PROPERTY(NumaId, -1, deviceNumaId),
};

bool h100_attribute(int attribute, int *value) {
  if (attribute <= 0 || attribute >= cudaDevAttrMax)
    return false;
  *value = facts[attribute].value;
  return true;
}

void h100_properties(struct cudaDeviceProp *properties) {
  *properties = (struct cudaDeviceProp){.name = H100_NAME, .totalGlobalMem = options.memory_bytes};
  for (const struct fact *fact = facts; fact < facts + cudaDevAttrMax; fact++) {
    size_t wide = (size_t)fact->value;
    memcpy((char *)properties + fact->offset,
           fact->size == sizeof wide ? (const void *)&wide : &fact->value, fact->size);
  }
}

// Each quarter of a multiprocessor has its own registers, and gives a thread eight at a time.
int h100_max_threads(int registers) {
  int warps = H100_REGISTERS / 4 / ((registers + 7) / 8 * 8 * 32) * 4;
  return warps * 32 < H100_BLOCK_THREADS ? warps * 32 : H100_BLOCK_THREADS;
}

int h100_occupancy(const struct cudaFuncAttributes *kernel, int threads, size_t dynamic_bytes) {
  const cudaOccDeviceProp properties = {
      .computeMajor = H100_ARCHITECTURE / 10,
      .maxThreadsPerBlock = H100_BLOCK_THREADS,
      .maxThreadsPerMultiprocessor = facts[cudaDevAttrMaxThreadsPerMultiProcessor].value,
      .regsPerBlock = H100_REGISTERS,
      .regsPerMultiprocessor = H100_REGISTERS,
      .warpSize = facts[cudaDevAttrWarpSize].value,
      .sharedMemPerBlock = H100_SHARED_BYTES,
      .sharedMemPerMultiprocessor =
          (size_t)facts[cudaDevAttrMaxSharedMemoryPerMultiprocessor].value,
      .numSms = H100_MULTIPROCESSORS,
      .sharedMemPerBlockOptin = H100_SHARED_BYTES_ON_REQUEST,
      .reservedSharedMemPerBlock = (size_t)facts[cudaDevAttrReservedSharedMemoryPerBlock].value};
  const cudaOccFuncAttributes attributes = {.maxThreadsPerBlock = kernel->maxThreadsPerBlock,
                                            .numRegs = kernel->numRegs,
                                            .sharedSizeBytes = kernel->sharedSizeBytes,
                                            .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                                            .maxDynamicSharedSizeBytes =
                                                (size_t)kernel->maxDynamicSharedSizeBytes,
                                            .numBlockBarriers = 1};
  const cudaOccDeviceState state = {.carveoutConfig = kernel->preferredShmemCarveout};
  cudaOccResult result = {0};
  if (dynamic_bytes > attributes.maxDynamicSharedSizeBytes ||
      cudaOccMaxActiveBlocksPerMultiprocessor(&result, &properties, &attributes, &state, threads,
                                              dynamic_bytes))
    return 0;
  return result.activeBlocksPerMultiprocessor;
}
