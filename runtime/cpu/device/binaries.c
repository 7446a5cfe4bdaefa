#include "cpu/device/binaries.h"

#include "cpu/device/device.h"
#include "cpu/device/h100.h"
#include "cpu/device/kernel_names.h"
#include "cpu/device/memory.h"
#include "cpu/device/queue.h"
#include "cpu/device/stopping.h"
#include "image/image.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ASSUMED_REGISTERS = 32 }; // For a kernel that has only PTX.

static struct list binaries;
static struct map symbols; // By host address; kernels also by their own.

struct binary *binary_register(const void *wrapper) {
  struct binary *binary = allocate(sizeof *binary);
  binary->wrapper = wrapper;
  binary->references = 1;
  list_add(&binaries, binary);
  return binary;
}

static void publish(struct symbol *symbol) {
  struct symbol *last = map_get(&symbols, symbol->host);
  while (last && last->next_namesake)
    last = last->next_namesake;
  if (last)
    last->next_namesake = symbol;
  else
    map_put(&symbols, symbol->host, symbol);
}

static void withdraw(struct symbol *symbol) {
  struct symbol *first = map_get(&symbols, symbol->host);
  struct symbol **link = &first;
  while (*link != symbol)
    link = &(*link)->next_namesake;
  *link = symbol->next_namesake;
  symbol->next_namesake = NULL;
  if (first)
    map_put(&symbols, symbol->host, first);
  else
    map_remove(&symbols, symbol->host);
}

void binary_add_symbol(struct binary *binary, enum symbol_kind kind, const void *host,
                       const char *name) {
  size_t name_bytes = strlen(name) + 1;
  struct symbol *symbol = allocate(sizeof *symbol + name_bytes);
  *symbol = (struct symbol){.binary = binary, .kind = kind, .host = host};
  memcpy(symbol->name, name, name_bytes);
  list_add(&binary->symbols, symbol);
  binary->has_managed_variables |= kind == SYMBOL_MANAGED;
  publish(symbol);
  if (kind == SYMBOL_KERNEL)
    map_put(&symbols, symbol, symbol);
}

static void unload(struct binary *binary) {
  if (binary->module)
    module_unload(binary->module);
  binary->module = NULL;
  EACH(struct symbol, symbol, binary->symbols)
    symbol->program = NULL;
}

void binary_release(struct binary *binary) {
  if (--binary->references)
    return;
  unload(binary);
  if (binary->image)
    image_close(binary->image);
  EACH(struct symbol, symbol, binary->symbols)
    free(symbol);
  list_clear(&binary->symbols);
  free(binary->text);
  free(binary);
}

void binary_unregister(struct binary *binary) {
  if (device.is_exiting || !list_remove(&binaries, binary))
    return;
  // Its library is about to be unmapped.
  if (binary->references > 1)
    queue_run_all();
  EACH(struct symbol, symbol, binary->symbols) {
    withdraw(symbol);
    map_remove(&symbols, symbol);
  }
  binary_release(binary);
}

// Host code reaches a managed variable through a pointer, and names it by its address.
static void place_managed_variable(struct symbol *symbol) {
  uint64_t address = 0;
  size_t size = 0;
  if (!module_find_variable(symbol->binary->module, symbol->name, &address, &size))
    return;
  withdraw(symbol);
  symbol->host = *(void **)symbol->host = memory_pointer(address);
  publish(symbol);
}

static bool load(struct binary *binary) {
  if (binary->module || binary->problem[0])
    return binary->module;
  if (!binary->image)
    binary->image = image_open(binary->wrapper, binary->problem);
  if (!binary->image)
    return false;
  size_t count = 0;
  const struct ptx_text *texts = image_texts(binary->image, &count);
  binary->module = module_load(texts, count, binary->problem);
  if (!binary->module)
    return false;
  binary->problem[0] = '\0';
  EACH(struct symbol, symbol, binary->symbols)
    if (symbol->kind == SYMBOL_MANAGED)
      place_managed_variable(symbol);
  return true;
}

void binary_require(struct binary *binary) {
  if (!load(binary))
    stop_at_call("the device code can't be run on the CPU: %s", binary->problem);
}

// Host code keeps the addresses of managed variables, so their modules stay.
void binaries_reset(void) {
  EACH(struct binary, binary, binaries)
    if (binary->references == 1 && !binary->has_managed_variables)
      unload(binary);
}

struct symbol *kernel_find(const void *key) {
  struct symbol *symbol = map_get(&symbols, key);
  return symbol && symbol->kind == SYMBOL_KERNEL ? symbol : NULL;
}

static struct cudaFuncAttributes first_attributes(const struct symbol *kernel) {
  const struct program_facts *facts = program_facts(kernel->program);
  int registers =
      kernel->binary->image ? (int)image_registers(kernel->binary->image, kernel->name) : 0;
  if (!registers)
    registers = ASSUMED_REGISTERS;
  int threads = h100_max_threads(registers);
  if (facts->max_threads && facts->max_threads < (uint32_t)threads)
    threads = (int)facts->max_threads;
  uint32_t spare =
      facts->shared_bytes < H100_SHARED_BYTES ? H100_SHARED_BYTES - facts->shared_bytes : 0;
  return (struct cudaFuncAttributes){.sharedSizeBytes = facts->shared_bytes,
                                     .constSizeBytes = facts->constant_bytes,
                                     .localSizeBytes = facts->local_bytes,
                                     .maxThreadsPerBlock = threads,
                                     .numRegs = registers,
                                     .ptxVersion = (int)facts->architecture,
                                     .binaryVersion = H100_ARCHITECTURE,
                                     .maxDynamicSharedSizeBytes = (int)spare,
                                     .preferredShmemCarveout = cudaSharedmemCarveoutDefault,
                                     .clusterDimMustBeSet = facts->needs_cluster};
}

bool kernel_load(struct symbol *kernel, char problem[PROBLEM_BYTES]) {
  if (kernel->program)
    return true;
  if (!load(kernel->binary)) {
    memcpy(problem, kernel->binary->problem, PROBLEM_BYTES);
    return false;
  }
  kernel->program = module_program(kernel->binary->module, kernel->name, problem);
  if (kernel->program)
    kernel->attributes = first_attributes(kernel);
  return kernel->program;
}

struct module *binary_load_text(const char *ptx) {
  size_t length = strlen(ptx);
  struct binary *binary = binary_register(NULL);
  binary->text = memcpy(allocate(length + 1), ptx, length + 1);
  struct module *module = binary->module =
      module_load(&(struct ptx_text){binary->text, length}, 1, binary->problem);
  if (!module)
    binary_unregister(binary);
  return module;
}

// With no stub, the kernel goes by the address of its text.
struct symbol *kernel_of_module(const struct module *module, const char *name) {
  EACH(struct binary, binary, binaries) {
    if (!binary->text || binary->module != module)
      continue;
    if (!kernel_find(binary->text))
      binary_add_symbol(binary, SYMBOL_KERNEL, binary->text, name);
    struct symbol *kernel = kernel_find(binary->text);
    char problem[PROBLEM_BYTES];
    return kernel && !strcmp(kernel->name, name) && kernel_load(kernel, problem) ? kernel : NULL;
  }
  return NULL;
}

static bool set_within(int *attribute, int value, int least, int most) {
  if (value < least || value > most)
    return false;
  *attribute = value;
  return true;
}

bool kernel_set_attribute(struct symbol *kernel, int attribute, int value) {
  struct cudaFuncAttributes *own = &kernel->attributes;
  switch (attribute) {
  case cudaFuncAttributeMaxDynamicSharedMemorySize:
    return set_within(&own->maxDynamicSharedSizeBytes, value, 0,
                      H100_SHARED_BYTES_ON_REQUEST - (int)own->sharedSizeBytes);
  case cudaFuncAttributePreferredSharedMemoryCarveout:
    return set_within(&own->preferredShmemCarveout, value, cudaSharedmemCarveoutDefault,
                      cudaSharedmemCarveoutMaxShared);
  case cudaFuncAttributeNonPortableClusterSizeAllowed:
    return set_within(&own->nonPortableClusterSizeAllowed, value, 0, 1);
  case cudaFuncAttributeClusterSchedulingPolicyPreference:
    return set_within(&own->clusterSchedulingPolicyPreference, value, 0,
                      cudaClusterSchedulingPolicyLoadBalancing);
  default:
    return false;
  }
}

cudaError_t kernel_require(const void *key, struct symbol **kernel) {
  *kernel = kernel_find(key);
  if (!*kernel)
    return key ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction;
  char problem[PROBLEM_BYTES];
  if (kernel_load(*kernel, problem))
    return cudaSuccess;
  char name[KERNEL_NAME_BYTES];
  name_kernel(name, (*kernel)->name);
  stop_at_call("%s can't be run on the CPU: %s", name, problem);
}

cudaError_t variable_require(const void *key, uint64_t *address, size_t *size) {
  const struct symbol *symbol = map_get(&symbols, key);
  if (!symbol || symbol->kind == SYMBOL_KERNEL)
    return cudaErrorInvalidSymbol;
  binary_require(symbol->binary);
  return module_find_variable(symbol->binary->module, symbol->name, address, size)
             ? cudaSuccess
             : cudaErrorInvalidSymbol;
}

bool variable_is_managed(uint64_t address) {
  const struct symbol *symbol = map_get(&symbols, memory_pointer(address));
  return symbol && symbol->kind == SYMBOL_MANAGED;
}
