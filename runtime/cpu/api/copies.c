// Copies and fills of bytes in a row, and variables by their symbols.
#include "cpu/api/entry.h"
#include "cpu/device/binaries.h"
#include "cpu/device/memory.h"
#include "cpu/device/transfer.h"

BLOCKING_ENTRY(cudaMemcpy, (void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind),
               (to, from, bytes, kind)) {
  return copy_submit(transfer_of_bytes(to, from, bytes), kind, call_stream(NULL), false);
}

STREAM_ENTRY(cudaMemcpyAsync,
             (void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
              cudaStream_t stream),
             (to, from, bytes, kind, stream)) {
  return copy_submit(transfer_of_bytes(to, from, bytes), kind, call_stream(stream), true);
}

ENTRY(cudaMemcpyPeerAsync,
      (void *to, int to_device, const void *from, int from_device, size_t bytes,
       cudaStream_t stream),
      (to, to_device, from, from_device, bytes, stream)) {
  return to_device || from_device
             ? cudaErrorInvalidDevice
             : cudaMemcpyAsync_body(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

ENTRY(cudaMemcpyPeer, (void *to, int to_device, const void *from, int from_device, size_t bytes),
      (to, to_device, from, from_device, bytes)) {
  return cudaMemcpyPeerAsync_body(to, to_device, from, from_device, bytes, NULL);
}

BLOCKING_ENTRY(cudaMemset, (void *to, int value, size_t bytes), (to, value, bytes)) {
  return fill_submit(transfer_of_bytes(to, NULL, bytes), value, call_stream(NULL), false);
}

STREAM_ENTRY(cudaMemsetAsync, (void *to, int value, size_t bytes, cudaStream_t stream),
             (to, value, bytes, stream)) {
  return fill_submit(transfer_of_bytes(to, NULL, bytes), value, call_stream(stream), true);
}

// The variable is the side that `copy` leaves null.
static cudaError_t copy_variable(const void *symbol, size_t offset, struct transfer copy,
                                 bool is_to_variable, enum cudaMemcpyKind kind, cudaStream_t stream,
                                 bool is_async) {
  uint64_t address = 0;
  size_t size = 0;
  cudaError_t error = variable_require(symbol, &address, &size);
  if (error)
    return error;
  if (offset > size || copy.extent.width > size - offset)
    return cudaErrorInvalidValue;
  if (!direction_allows(kind, is_to_variable, !is_to_variable))
    return cudaErrorInvalidMemcpyDirection;
  (is_to_variable ? &copy.to : &copy.from)->address = address + offset;
  return copy_submit(copy, kind, call_stream(stream), is_async);
}

BLOCKING_ENTRY(cudaMemcpyToSymbol,
               (const void *symbol, const void *from, size_t bytes, size_t offset,
                enum cudaMemcpyKind kind),
               (symbol, from, bytes, offset, kind)) {
  return copy_variable(symbol, offset, transfer_of_bytes(NULL, from, bytes), true, kind, NULL,
                       false);
}

STREAM_ENTRY(cudaMemcpyToSymbolAsync,
             (const void *symbol, const void *from, size_t bytes, size_t offset,
              enum cudaMemcpyKind kind, cudaStream_t stream),
             (symbol, from, bytes, offset, kind, stream)) {
  return copy_variable(symbol, offset, transfer_of_bytes(NULL, from, bytes), true, kind, stream,
                       true);
}

BLOCKING_ENTRY(cudaMemcpyFromSymbol,
               (void *to, const void *symbol, size_t bytes, size_t offset,
                enum cudaMemcpyKind kind),
               (to, symbol, bytes, offset, kind)) {
  return copy_variable(symbol, offset, transfer_of_bytes(to, NULL, bytes), false, kind, NULL,
                       false);
}

STREAM_ENTRY(cudaMemcpyFromSymbolAsync,
             (void *to, const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind,
              cudaStream_t stream),
             (to, symbol, bytes, offset, kind, stream)) {
  return copy_variable(symbol, offset, transfer_of_bytes(to, NULL, bytes), false, kind, stream,
                       true);
}

ENTRY(cudaGetSymbolAddress, (void **pointer, const void *symbol), (pointer, symbol)) {
  uint64_t address = 0;
  cudaError_t error = variable_require(symbol, &address, &(size_t){0});
  return error ? error : GIVE(pointer, memory_pointer(address));
}

ENTRY(cudaGetSymbolSize, (size_t *size, const void *symbol), (size, symbol)) {
  return size ? variable_require(symbol, &(uint64_t){0}, size) : cudaErrorInvalidValue;
}
