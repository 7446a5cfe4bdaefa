// Questions about the device, and its settings.
#include "cpu/api/entry.h"
#include "cpu/device/capture.h"
#include "cpu/device/h100.h"
#include "cpu/device/memory.h"
#include "cpu/device/options.h"
#include <stdio.h>
#include <strings.h>

#define PCI_ADDRESS "0000:00:00.0"

enum { MAX_STACK_BYTES = 512 << 10, LIMITS = cudaLimitPersistingL2CacheSize + 1 };

struct settings {
  uint64_t resets;
  unsigned flags;
  enum cudaFuncCache cache;
  size_t limits[LIMITS];
};

// As they are since the last reset.
static struct settings *settings(void) {
  static struct settings current = {.resets = UINT64_MAX};
  if (current.resets != device.resets)
    current = (struct settings){.resets = device.resets,
                                .limits = {[cudaLimitStackSize] = 1024,
                                           [cudaLimitPrintfFifoSize] = 8650752,
                                           [cudaLimitMallocHeapSize] = DEFAULT_HEAP_BYTES,
                                           [cudaLimitDevRuntimePendingLaunchCount] = 2048,
                                           [cudaLimitMaxL2FetchGranularity] = 64}};
  return &current;
}

QUERY_ENTRY(cudaDriverGetVersion, (int *version), (version)) {
  return GIVE(version, CUDART_VERSION);
}

QUERY_ENTRY(cudaRuntimeGetVersion, (int *version), (version)) {
  return GIVE(version, CUDART_VERSION);
}

QUERY_ENTRY(cudaGetDeviceCount, (int *count), (count)) {
  return GIVE(count, 1);
}

QUERY_ENTRY(cudaGetDevice, (int *number), (number)) {
  return GIVE(number, 0);
}

QUERY_ENTRY(cudaSetDevice, (int number), (number)) {
  return require_device(number);
}

QUERY_ENTRY(cudaSetValidDevices, (int *numbers, int count), (numbers, count)) {
  if (count < 0 || count > 1 || (count && !numbers))
    return cudaErrorInvalidValue;
  return count ? require_device(*numbers) : cudaSuccess;
}

QUERY_ENTRY(cudaChooseDevice, (int *number, const struct cudaDeviceProp *wishes),
            (number, wishes)) {
  return wishes ? GIVE(number, 0) : cudaErrorInvalidValue;
}

QUERY_ENTRY(cudaGetDeviceProperties, (struct cudaDeviceProp * properties, int number),
            (properties, number)) {
  if (!properties)
    return cudaErrorInvalidValue;
  if (!number)
    h100_properties(properties);
  return require_device(number);
}

QUERY_ENTRY(cudaDeviceGetAttribute, (int *value, enum cudaDeviceAttr attribute, int number),
            (value, attribute, number)) {
  return number ? cudaErrorInvalidDevice : require(value && h100_attribute(attribute, value));
}

QUERY_ENTRY(cudaDeviceGetPCIBusId, (char *text, int room, int number), (text, room, number)) {
  if (number)
    return cudaErrorInvalidDevice;
  return require(text && room > 0 && snprintf(text, (size_t)room, PCI_ADDRESS) < room);
}

QUERY_ENTRY(cudaDeviceGetByPCIBusId, (int *number, const char *text), (number, text)) {
  if (!text)
    return cudaErrorInvalidValue;
  return strcasecmp(text, PCI_ADDRESS) ? cudaErrorInvalidDevice : GIVE(number, 0);
}

QUERY_ENTRY(cudaDeviceCanAccessPeer, (int *can, int number, int peer), (can, number, peer)) {
  return number || peer ? cudaErrorInvalidDevice : GIVE(can, 0);
}

ENTRY(cudaDeviceEnablePeerAccess, (int peer, unsigned flags), (peer, flags)) {
  if (peer)
    return cudaErrorInvalidDevice;
  return flags ? cudaErrorInvalidValue : cudaErrorPeerAccessUnsupported;
}

ENTRY(cudaDeviceDisablePeerAccess, (int peer), (peer)) {
  return peer ? cudaErrorInvalidDevice : cudaErrorPeerAccessNotEnabled;
}

QUERY_ENTRY(cudaSetDeviceFlags, (unsigned flags), (flags)) {
  unsigned schedule = flags & cudaDeviceScheduleMask;
  if (flags & ~(unsigned)cudaDeviceMask || schedule & (schedule - 1))
    return cudaErrorInvalidValue;
  if (flags & cudaDeviceSyncMemops)
    stop_unsupported("cudaDeviceSyncMemops");
  settings()->flags = flags;
  return cudaSuccess;
}

QUERY_ENTRY(cudaGetDeviceFlags, (unsigned *flags), (flags)) {
  return GIVE(flags, settings()->flags | cudaDeviceMapHost);
}

QUERY_ENTRY(cudaInitDevice, (int number, unsigned device_flags, unsigned flags),
            (number, device_flags, flags)) {
  if (number)
    return cudaErrorInvalidDevice;
  return flags == cudaInitDeviceFlagsAreValid ? cudaSetDeviceFlags_body(device_flags)
                                              : require(!flags);
}

static cudaError_t check_limit(enum cudaLimit limit) {
  return limit == cudaLimitDevRuntimeSyncDepth ? cudaErrorUnsupportedLimit
                                               : require((unsigned)limit < LIMITS);
}

ENTRY(cudaDeviceGetLimit, (size_t *value, enum cudaLimit limit), (value, limit)) {
  cudaError_t error = check_limit(limit);
  return error ? error : GIVE(value, settings()->limits[limit]);
}

ENTRY(cudaDeviceSetLimit, (enum cudaLimit limit, size_t value), (limit, value)) {
  cudaError_t error = check_limit(limit);
  if (error || (limit == cudaLimitStackSize && value >= MAX_STACK_BYTES))
    return error ? error : cudaErrorInvalidValue;
  if (limit == cudaLimitMallocHeapSize)
    memory_limit_heap(value);
  settings()->limits[limit] = value;
  return cudaSuccess;
}

ENTRY(cudaDeviceGetCacheConfig, (enum cudaFuncCache * cache), (cache)) {
  return GIVE(cache, settings()->cache);
}

ENTRY(cudaDeviceSetCacheConfig, (enum cudaFuncCache cache), (cache)) {
  if ((unsigned)cache > cudaFuncCachePreferEqual)
    return cudaErrorInvalidValue;
  settings()->cache = cache;
  return cudaSuccess;
}

ENTRY(cudaDeviceGetSharedMemConfig, (enum cudaSharedMemConfig * banks), (banks)) {
  return GIVE(banks, cudaSharedMemBankSizeFourByte);
}

ENTRY(cudaDeviceSetSharedMemConfig, (enum cudaSharedMemConfig banks), (banks)) {
  return require((unsigned)banks <= cudaSharedMemBankSizeEightByte);
}

ENTRY(cudaDeviceGetStreamPriorityRange, (int *least, int *greatest), (least, greatest)) {
  GIVE_IF_ASKED(least, 0);
  GIVE_IF_ASKED(greatest, H100_GREATEST_PRIORITY);
  return cudaSuccess;
}

ENTRY(cudaMemGetInfo, (size_t *free_bytes, size_t *total_bytes), (free_bytes, total_bytes)) {
  GIVE_IF_ASKED(free_bytes, options.memory_bytes - memory_used());
  GIVE_IF_ASKED(total_bytes, options.memory_bytes);
  return cudaSuccess;
}

ENTRY(cudaDeviceSynchronize, (void), ()) {
  cudaError_t error = captures_refuse_device_wait();
  if (error)
    return error;
  queue_await_all();
  return device_report();
}

QUERY_ENTRY(cudaDeviceReset, (void), ()) {
  device_reset();
  return cudaSuccess;
}

// There is no cache to reset, and no other profiler to tell.
ENTRY(cudaCtxResetPersistingL2Cache, (void), ()) {
  return cudaSuccess;
}

ENTRY(cudaProfilerStart, (void), ()) {
  return cudaSuccess;
}

ENTRY(cudaProfilerStop, (void), ()) {
  return cudaSuccess;
}
