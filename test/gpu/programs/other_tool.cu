// A program that is a client of CUPTI itself. It starts to be one `before` or `after` its first
// launch, and `subscribes`, `records` kernels, or does `both`. It prints what CUPTI gave it.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cupti.h>
#include <dlfcn.h>

#define CUPTI(name) reinterpret_cast<decltype(&(name))>(dlsym(library, #name))

static void *library;
static int records;

__global__ void step(int *out) {
  if (out)
    out[threadIdx.x] = 1;
}

static void give_buffer(uint8_t **buffer, size_t *size, size_t *most_records) {
  *size = 1 << 16;
  *buffer = static_cast<uint8_t *>(malloc(*size));
  *most_records = 0;
}

static void take_buffer(CUcontext /*context*/, uint32_t /*stream*/, uint8_t *buffer,
                        size_t /*size*/, size_t filled) {
  for (CUpti_Activity *record = nullptr;
       !CUPTI(cuptiActivityGetNextRecord)(buffer, filled, &record);)
    records++;
  free(buffer);
}

static void start(const char *path, const char *how) {
  library = dlopen(path, RTLD_NOW);
  CUpti_SubscriberHandle subscriber = nullptr;
  auto ignore = [](void *, CUpti_CallbackDomain, CUpti_CallbackId, const void *) {};
  if (strcmp(how, "records") != 0)
    puts(CUPTI(cuptiSubscribe)(&subscriber, ignore, nullptr) ? "refused" : "subscribed");
  if (strcmp(how, "subscribes") != 0) {
    CUPTI(cuptiActivityRegisterCallbacks)(give_buffer, take_buffer);
    CUPTI(cuptiActivityEnable)(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  }
}

int main(int argc, char **argv) {
  if (argc != 4)
    return 98;
  if (!strcmp(argv[2], "after"))
    step<<<1, 32>>>(nullptr);
  start(argv[1], argv[3]);
  for (int i = 0; i < 3; i++)
    step<<<1, 32>>>(nullptr);
  cudaDeviceSynchronize();
  if (strcmp(argv[3], "subscribes") != 0) {
    CUPTI(cuptiActivityFlushAll)(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    printf("%s records\n", records >= 3 ? "all" : "too few");
  }
  return cudaGetLastError();
}
