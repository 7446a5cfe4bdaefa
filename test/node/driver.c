// The driver and NVML of a node whose GPUs have memory and nothing else.
//
//   NODE_GPUS     each one's MiB, as "8000 4000". Then `x` takes one process, and `!` none.
//   NODE_NO_NVML  set if NVML does not start.
//
// Each process has a record in the file `node` of the working folder, which counts while it is
// locked.
#include <cuda.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { MOST_GPUS = 8, MOST_BUFFERS = 4096, MOST_RECORDS = 64 };

#define MIB (1ULL << 20)
#define PAGE (2 * MIB)
#define CONTEXT_BYTES (500 * MIB)
#define UNLISTED_BYTES (8 * MIB)

struct record {
  uint64_t process, gpu, bytes;
};

static struct gpu {
  uint64_t bytes;
  char mode;
} gpus[MOST_GPUS];
static int visible[MOST_GPUS], visible_count;
static struct record own;
static int contexts;
static uint64_t buffer_bytes[MOST_BUFFERS], buffer_count; // Each lies at its number times 2^40.
static CUdeviceptr next_small;

static int node_file(void) {
  static int file = -1;
  if (file < 0)
    file = open("node", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0)
    abort();
  return file;
}

static size_t read_records(uint64_t gpu, struct record *records) {
  size_t count = own.bytes && own.gpu == gpu;
  *records = own;
  struct record other;
  for (off_t at = 0; pread(node_file(), &other, sizeof other, at) > 0; at += sizeof other) {
    struct flock lock = {F_WRLCK, SEEK_SET, at, sizeof other, 0};
    if (!fcntl(node_file(), F_GETLK, &lock) && lock.l_type != F_UNLCK && other.gpu == gpu &&
        other.bytes && count < MOST_RECORDS)
      records[count++] = other;
  }
  return count;
}

static uint64_t free_bytes(void) {
  struct record records[MOST_RECORDS];
  uint64_t bytes = gpus[own.gpu].bytes;
  for (size_t i = read_records(own.gpu, records); i--;)
    bytes -= records[i].bytes;
  return bytes;
}

static CUresult change(int64_t bytes) {
  static struct flock lock = {F_WRLCK, SEEK_SET, -1, sizeof own, 0};
  flock(node_file(), LOCK_EX);
  if (lock.l_start < 0) {
    lock.l_start = lseek(node_file(), 0, SEEK_END);
    fcntl(node_file(), F_SETLK, &lock);
  }
  bool fits = bytes <= (int64_t)free_bytes();
  own = (struct record){getpid(), own.gpu, own.bytes + (fits ? bytes : 0)};
  fits &= pwrite(node_file(), &own, sizeof own, lock.l_start) > 0;
  flock(node_file(), LOCK_UN);
  return fits ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuInit(unsigned Flags) {
  int count = 0;
  for (char *at = getenv("NODE_GPUS"); at && *at && count < MOST_GPUS; count++) {
    gpus[count].bytes = strtoull(at, &at, 10) * MIB;
    gpus[count].mode = *at;
    at += *at != '\0';
  }
  char *chosen = getenv("CUDA_VISIBLE_DEVICES");
  for (visible_count = 0; visible_count < count && (!chosen || *chosen); visible_count++) {
    visible[visible_count] = chosen ? (int)strtol(chosen, &chosen, 10) : visible_count;
    chosen = chosen ? chosen + (*chosen == ',') : NULL;
  }
  return visible_count ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuGetErrorName(CUresult error, const char **pStr) {
  *pStr = error == CUDA_ERROR_NO_DEVICE ? "CUDA_ERROR_NO_DEVICE" : "CUDA_ERROR_DEVICE_UNAVAILABLE";
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *driverVersion) {
  *driverVersion = CUDA_VERSION;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev) {
  *name = '\0';
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
  *count = visible_count;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice dev) {
  *uuid = (CUuuid){.bytes[sizeof uuid->bytes - 1] = (char)visible[dev]};
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev) {
  bool is_exclusive = attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_MODE && gpus[visible[dev]].mode == 'x';
  *pi = attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9 : 0;
  if (is_exclusive)
    *pi = CU_COMPUTEMODE_EXCLUSIVE_PROCESS;
  return CUDA_SUCCESS;
}

CUresult cuCtxCreate(CUcontext *pctx, CUctxCreateParams *ctxCreateParams, unsigned flags,
                     CUdevice dev) {
  struct record records[MOST_RECORDS];
  own.gpu = visible[dev];
  if (gpus[own.gpu].mode == '!' || (gpus[own.gpu].mode == 'x' && read_records(own.gpu, records)))
    return CUDA_ERROR_DEVICE_UNAVAILABLE;
  *pctx = (CUcontext)&contexts;
  CUresult result = change(CONTEXT_BYTES);
  contexts += !result;
  return result;
}

CUresult cuCtxDestroy(CUcontext ctx) {
  return change(--contexts ? -(int64_t)CONTEXT_BYTES : -(int64_t)own.bytes);
}

CUresult cuCtxGetCurrent(CUcontext *pctx) {
  *pctx = contexts ? (CUcontext)&contexts : NULL;
  return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *free, size_t *total) {
  *free = free_bytes();
  *total = gpus[own.gpu].bytes;
  return CUDA_SUCCESS;
}

// Small buffers share a page, which they never give back.
CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize) {
  bool is_small = bytesize < MIB;
  if (!is_small || !(next_small % PAGE) || next_small % PAGE + bytesize > PAGE) {
    uint64_t bytes = (bytesize + PAGE - 1) / PAGE * PAGE;
    if (buffer_count + 1 == MOST_BUFFERS || change((int64_t)bytes))
      return CUDA_ERROR_OUT_OF_MEMORY;
    buffer_bytes[++buffer_count] = is_small ? 0 : bytes;
    *(is_small ? &next_small : dptr) = buffer_count << 40;
  }
  if (is_small) {
    *dptr = next_small;
    next_small += bytesize;
  }
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr dptr) {
  return change(-(int64_t)buffer_bytes[dptr >> 40]);
}

// It takes that many MiB, with no allocation.
CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return change((int64_t)(value * MIB));
}

CUresult cuGetProcAddress(const char *symbol, void **pfn, int cudaVersion, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *symbolStatus) {
  *pfn = !strcmp(symbol, "cuMemAlloc") ? (void *)cuMemAlloc : NULL;
  return *pfn ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

struct listed_process {
  unsigned pid;
  unsigned long long bytes;
  unsigned instances[2];
};

int nvmlInit_v2(void) {
  return getenv("NODE_NO_NVML") != NULL;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, struct gpu **device) {
  static const char start[] = "GPU-00000000-0000-0000-0000-0000000000";
  *device = &gpus[strtoul(uuid + strlen(start), NULL, 16) % MOST_GPUS];
  return strncmp(uuid, start, strlen(start)) != 0;
}

int nvmlDeviceGetComputeRunningProcesses_v3(const struct gpu *device, unsigned *count,
                                            struct listed_process *all) {
  struct record records[MOST_RECORDS];
  *count = read_records(device - gpus, records);
  for (size_t i = 0; i < *count; i++)
    all[i] = (struct listed_process){records[i].process, records[i].bytes - UNLISTED_BYTES, {0}};
  return 0;
}
