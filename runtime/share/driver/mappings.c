// Memory that the program maps itself. It lasts while it has a handle or a mapping.
#include "share/driver/blocks.h"

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size,
                     const CUmemAllocationProp *prop, unsigned long long flags) {
  uint64_t bytes = prop && prop->location.type == CU_MEM_LOCATION_TYPE_DEVICE ? size : 0;
  CUresult result = CUDA_SUCCESS;
  WITH_SHARE(result, bytes, REAL(cuMemCreate)(handle, size, prop, flags));
  if (result || !bytes)
    return result;
  blocks_lock();
  block_hide(BLOCK_HANDLE, *handle); // An earlier one of that number may live on in a mapping.
  blocks_unlock();
  keep_block((struct block){.kind = BLOCK_HANDLE, .key = *handle, .bytes = bytes}, bytes, bytes);
  return result;
}

// Call with the lock.
static struct block *use_handle(CUmemGenericAllocationHandle handle) {
  struct block *block = block_at(BLOCK_HANDLE, handle);
  if (block)
    block->users++;
  return block;
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *handle, void *addr) {
  CUresult result = REAL(cuMemRetainAllocationHandle)(handle, addr);
  blocks_lock();
  if (!result)
    use_handle(*handle);
  blocks_unlock();
  return result;
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  blocks_lock();
  struct block *block = block_at(BLOCK_HANDLE, handle);
  blocks_unlock();
  CUresult result = REAL(cuMemRelease)(handle);
  blocks_lock();
  uint64_t bytes = result ? 0 : block_drop(block);
  blocks_unlock();
  share_return(bytes);
  return result;
}

CUresult cuMemMap(CUdeviceptr ptr, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
                  unsigned long long flags) {
  CUresult result = REAL(cuMemMap)(ptr, size, offset, handle, flags);
  uint64_t added = 0;
  blocks_lock();
  if (!result)
    block_use((struct block){BLOCK_MAPPING, ptr, size, .parts = {use_handle(handle)}}, &added);
  blocks_unlock();
  return result;
}

// One call may end a row of mappings.
CUresult cuMemUnmap(CUdeviceptr ptr, size_t size) {
  CUresult result = REAL(cuMemUnmap)(ptr, size);
  uint64_t bytes = 0;
  blocks_lock();
  for (struct block *next = NULL; !result && (next = block_within(BLOCK_MAPPING, ptr, size));)
    bytes += block_drop(next);
  blocks_unlock();
  share_return(bytes);
  return result;
}
