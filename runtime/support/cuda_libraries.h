// Where NVIDIA's libraries are found at run time. `warptally doctor` looks where the runtime does.
#ifndef WARPTALLY_SUPPORT_CUDA_LIBRARIES_H
#define WARPTALLY_SUPPORT_CUDA_LIBRARIES_H

#define CUDA_DRIVER_LIBRARY "libcuda.so.1"
#define CUPTI_LIBRARY "libcupti.so.13"

// Gives a dlopen handle, or null. WARPTALLY_CUPTI, if set, names the only file to try.
// `toolkit` is one more toolkit to look in, or null.
void *open_cupti(const char *toolkit);

#endif
