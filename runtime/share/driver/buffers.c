// Memory that is there from the call that allocates it to the call that frees it.
#include "share/driver/blocks.h"

enum { PITCH_ALIGNMENT = 512 };

static uint64_t product(uint64_t a, uint64_t b) {
  uint64_t result = 0;
  return __builtin_mul_overflow(a, b, &result) ? UINT64_MAX : result;
}

static uint64_t pitch_for(uint64_t width) {
  return product(width / PITCH_ALIGNMENT + (width % PITCH_ALIGNMENT > 0), PITCH_ALIGNMENT);
}

CUresult cuMemAlloc_v2(CUdeviceptr *dptr, size_t bytesize) {
  uint64_t taken = in_pages(bytesize);
  CUresult result = CUDA_SUCCESS;
  WITH_SHARE(result, taken, REAL(cuMemAlloc_v2)(dptr, bytesize));
  if (!result && bytesize)
    keep_buffer(*dptr, bytesize, taken);
  return result;
}

CUresult cuMemAllocPitch_v2(CUdeviceptr *dptr, size_t *pPitch, size_t WidthInBytes, size_t Height,
                            unsigned ElementSizeBytes) {
  uint64_t taken = in_pages(product(pitch_for(WidthInBytes), Height));
  CUresult result = CUDA_SUCCESS;
  WITH_SHARE(result, taken,
             REAL(cuMemAllocPitch_v2)(dptr, pPitch, WidthInBytes, Height, ElementSizeBytes));
  if (!result && taken)
    keep_buffer(*dptr, *pPitch * Height, taken);
  return result;
}

CUresult cuMemFree_v2(CUdeviceptr dptr) {
  struct block *block = begin_free(BLOCK_BUFFER, dptr);
  return end_free(block, REAL(cuMemFree_v2)(dptr));
}

static uint64_t element_bytes(const CUDA_ARRAY3D_DESCRIPTOR *shape) {
  switch (shape->Format) {
  case CU_AD_FORMAT_UNSIGNED_INT8:
  case CU_AD_FORMAT_SIGNED_INT8:
    return shape->NumChannels;
  case CU_AD_FORMAT_UNSIGNED_INT32:
  case CU_AD_FORMAT_SIGNED_INT32:
  case CU_AD_FORMAT_FLOAT:
    return 4ULL * shape->NumChannels;
  default: // No other format has more than 16 bits in a channel.
    return 2ULL * shape->NumChannels;
  }
}

// The driver does not tell an array's layout, so this leaves its padding out.
static uint64_t array_bytes(const CUDA_ARRAY3D_DESCRIPTOR *shape) {
  if (!shape || shape->Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING))
    return 0;
  return product(product(element_bytes(shape), shape->Width),
                 product(shape->Height ? shape->Height : 1, shape->Depth ? shape->Depth : 1));
}

static void keep_array(const void *handle, uint64_t bytes) {
  keep_block((struct block){.kind = BLOCK_ARRAY,
                            .key = (uintptr_t)handle,
                            .bytes = bytes,
                            .context = current_context()},
             bytes, bytes);
}

CUresult cuArrayCreate_v2(CUarray *pHandle, const CUDA_ARRAY_DESCRIPTOR *pAllocateArray) {
  const CUDA_ARRAY_DESCRIPTOR *flat = pAllocateArray;
  uint64_t bytes = flat ? array_bytes(&(CUDA_ARRAY3D_DESCRIPTOR){
                              flat->Width, flat->Height, 0, flat->Format, flat->NumChannels, 0})
                        : 0;
  CUresult result = CUDA_SUCCESS;
  WITH_SHARE(result, bytes, REAL(cuArrayCreate_v2)(pHandle, flat));
  if (!result)
    keep_array(*pHandle, bytes);
  return result;
}

CUresult cuArray3DCreate_v2(CUarray *pHandle, const CUDA_ARRAY3D_DESCRIPTOR *pAllocateArray) {
  uint64_t bytes = array_bytes(pAllocateArray);
  CUresult result = CUDA_SUCCESS;
  WITH_SHARE(result, bytes, REAL(cuArray3DCreate_v2)(pHandle, pAllocateArray));
  if (!result)
    keep_array(*pHandle, bytes);
  return result;
}

// Each level has at most half of the one before.
CUresult cuMipmappedArrayCreate(CUmipmappedArray *pHandle,
                                const CUDA_ARRAY3D_DESCRIPTOR *pMipmappedArrayDesc,
                                unsigned numMipmapLevels) {
  uint64_t bytes = product(array_bytes(pMipmappedArrayDesc), numMipmapLevels > 1 ? 2 : 1);
  CUresult result = CUDA_SUCCESS;
  WITH_SHARE(result, bytes,
             REAL(cuMipmappedArrayCreate)(pHandle, pMipmappedArrayDesc, numMipmapLevels));
  if (!result)
    keep_array(*pHandle, bytes);
  return result;
}

CUresult cuArrayDestroy(CUarray hArray) {
  struct block *block = begin_free(BLOCK_ARRAY, (uintptr_t)hArray);
  return end_free(block, REAL(cuArrayDestroy)(hArray));
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray hMipmappedArray) {
  struct block *block = begin_free(BLOCK_ARRAY, (uintptr_t)hMipmappedArray);
  return end_free(block, REAL(cuMipmappedArrayDestroy)(hMipmappedArray));
}
