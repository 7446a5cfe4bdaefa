// A job for the queue, which does what its arguments say and prints a checksum of its buffers.
//
//   +N pN rN aN mN   allocate N MiB: plain, pitched, as an array, from a pool, or mapped by hand
//   ?N               try a plain one, and print how that went
//   -I eI            free the Ith buffer, from 0; or release it early
//   sN               sleep N milliseconds
//   tFILE wFILE      create the file; wait until it is there
//   context reset    make the context; reset the device
//   stack fault      run a kernel that has a large stack; or one that faults
//   thread           allocate 1 MiB in another thread, and free it
//   close die        close all descriptors but the standard ones; raise SIGKILL
//
// Jobs that have the same WITNESS tell each other what they hold, with no help from the queue. Each
// allocation appends the MiB of them all to WITNESS.totals.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <fcntl.h>
#include <string>
#include <sys/file.h>
#include <thread>
#include <unistd.h>
#include <vector>
#include <warptally/early_free.h>

constexpr unsigned samples = 64;
constexpr size_t mebibyte = 1 << 20;

__global__ void mark(unsigned *out, size_t stride, unsigned seed) {
  out[threadIdx.x * stride] = seed * 2654435761U + threadIdx.x;
}

__global__ void gather(unsigned *sum, const unsigned *in, size_t stride) {
  atomicAdd(sum, in[threadIdx.x * stride] * (threadIdx.x + 1));
}

__global__ void use_stack(unsigned *sum, unsigned at) {
  volatile unsigned stack[1024];
  for (unsigned i = 0; i < 1024; i++)
    stack[(i * at) % 1024] = i;
  *sum += stack[at];
}

static __device__ unsigned checksum;

static void check(int status, const char *what) {
  if (status) {
    printf("%s: %s\n", what, cudaGetErrorName((cudaError_t)status));
    exit(1);
  }
}

static unsigned *sum_address() {
  void *address = nullptr;
  check(cudaGetSymbolAddress(&address, checksum), "symbol");
  return (unsigned *)address;
}

// A job's slot counts for as long as the job has its lock on it.
static void tell_witness(long change) {
  static const char *name = getenv("WITNESS");
  static int file = name ? open(name, O_RDWR | O_CREAT, 0600) : -1;
  static off_t own = -1;
  static long held;
  if (file < 0)
    return;
  flock(file, LOCK_EX);
  if (own < 0) {
    own = lseek(file, 0, SEEK_END);
    struct flock slot = {F_WRLCK, SEEK_SET, own, sizeof held, 0};
    fcntl(file, F_SETLK, &slot);
  }
  held += change;
  check(pwrite(file, &held, sizeof held, own) != sizeof held, "witness");
  long total = held, other = 0;
  for (off_t at = 0; pread(file, &other, sizeof other, at) == sizeof other; at += sizeof other) {
    struct flock slot = {F_WRLCK, SEEK_SET, at, sizeof other, 0};
    total += !fcntl(file, F_GETLK, &slot) && slot.l_type != F_UNLCK ? other : 0;
  }
  if (FILE *totals = change > 0 ? fopen((std::string(name) + ".totals").c_str(), "a") : nullptr) {
    fprintf(totals, "%ld\n", total);
    fclose(totals);
  }
  flock(file, LOCK_UN);
}

static void *driver_function(const char *name) {
  void *function = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &function, CUDA_VERSION, cudaEnableDefault), name);
  return function;
}
#define DRIVER(name, ...) check(((decltype(name) *)driver_function(#name))(__VA_ARGS__), #name)

// Its handle is released at once, so only the mapping keeps it.
static void *map_by_hand(size_t bytes) {
  check(cudaFree(nullptr), "context");
  CUmemAllocationProp kind = {};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  CUmemAccessDesc access = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle handle = 0;
  CUdeviceptr address = 0;
  DRIVER(cuMemCreate, &handle, bytes, &kind, 0);
  DRIVER(cuMemAddressReserve, &address, bytes, 0, 0, 0);
  DRIVER(cuMemMap, address, bytes, 0, handle, 0);
  DRIVER(cuMemRelease, handle);
  DRIVER(cuMemSetAccess, address, bytes, &access, 1);
  return (void *)address; // NOLINT(performance-no-int-to-ptr)
}

struct Buffer {
  char kind;
  long mebibytes;
  void *address;

  size_t bytes() const { return (size_t)mebibytes * mebibyte; }
  size_t stride() const { return bytes() / samples / sizeof(unsigned); }
};

static Buffer allocate(char kind, long mebibytes, unsigned seed) {
  Buffer buffer = {kind, mebibytes, nullptr};
  size_t pitch = 0;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned>();
  if (kind == '+')
    check(cudaMalloc(&buffer.address, buffer.bytes()), "cudaMalloc");
  else if (kind == 'p')
    check(cudaMallocPitch(&buffer.address, &pitch, mebibyte, mebibytes), "cudaMallocPitch");
  else if (kind == 'a')
    check(cudaMallocAsync(&buffer.address, buffer.bytes(), nullptr), "cudaMallocAsync");
  else if (kind == 'r')
    check(cudaMallocArray((cudaArray_t *)&buffer.address, &format, 8192, 32 * mebibytes), "array");
  else
    buffer.address = map_by_hand(buffer.bytes());
  tell_witness(mebibytes);
  if (kind != 'r')
    mark<<<1, samples>>>((unsigned *)buffer.address, buffer.stride(), seed);
  return buffer;
}

static void release(Buffer &buffer, bool is_early) {
  if (buffer.kind != 'r')
    gather<<<1, samples>>>(sum_address(), (unsigned *)buffer.address, buffer.stride());
  check(cudaDeviceSynchronize(), "waiting");
  tell_witness(-buffer.mebibytes);
  if (is_early)
    check(wt_early_free(&buffer.address) != buffer.bytes(), "wt_early_free");
  else if (buffer.kind == 'r')
    check(cudaFreeArray((cudaArray_t)buffer.address), "cudaFreeArray");
  else if (buffer.kind == 'a')
    check(cudaFreeAsync(buffer.address, nullptr) || cudaStreamSynchronize(nullptr), "pool");
  else if (buffer.kind == 'm')
    DRIVER(cuMemUnmap, (CUdeviceptr)buffer.address, buffer.bytes());
  else
    check(cudaFree(buffer.address), "cudaFree");
}

static void allocate_and_free() {
  Buffer buffer = allocate('+', 1, 0);
  release(buffer, false);
}

static bool do_named_step(const std::string &step) {
  if (step == "context")
    check(cudaFree(nullptr), "context");
  else if (step == "reset")
    check(cudaDeviceReset(), "reset");
  else if (step == "stack")
    use_stack<<<1, 1>>>(sum_address(), 1);
  else if (step == "fault")
    mark<<<1, 1>>>(nullptr, 0, 0);
  else if (step == "thread")
    std::thread(allocate_and_free).join();
  else if (step == "close")
    closefrom(STDERR_FILENO + 1);
  else if (step == "die")
    raise(SIGKILL);
  else
    return false;
  return true;
}

int main(int count, char **steps) {
  setlinebuf(stdout);
  std::vector<Buffer> buffers;
  for (int i = 1; i < count; i++) {
    char kind = *steps[i];
    const char *rest = steps[i] + 1;
    long number = strtol(rest, nullptr, 10);
    void *tried = nullptr;
    if (do_named_step(steps[i]))
      continue;
    if (kind == '-' || kind == 'e') {
      release(buffers.at(number), kind == 'e');
    } else if (kind == '?') {
      puts(cudaGetErrorName(cudaMalloc(&tried, number * mebibyte)));
    } else if (kind == 's') {
      usleep(1000 * number);
    } else if (kind == 't') {
      close(creat(rest, 0600));
    } else if (kind == 'w') {
      while (access(rest, F_OK))
        usleep(1000);
    } else {
      buffers.push_back(allocate(kind, number, i));
    }
  }
  unsigned sum = 0;
  check(cudaMemcpyFromSymbol(&sum, checksum, sizeof sum), "reading");
  printf("checksum %08x\n", sum);
}
