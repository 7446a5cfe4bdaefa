// The calls that compilers emit to register device code. They come before main, and under the
// dynamic loader's lock, so they only take notes.
#include "cpu/api/entry.h"
#include "cpu/device/binaries.h"

EXPORTED void **__cudaRegisterFatBinary(void *wrapper) {
  device_lock();
  struct binary *binary = binary_register(wrapper);
  device_unlock();
  return (void **)binary;
}

EXPORTED void __cudaRegisterFatBinaryEnd(void **handle) {
  (void)handle;
}

EXPORTED void __cudaUnregisterFatBinary(void **handle) {
  if (device.is_forked || device_is_locked_here())
    return;
  device_lock();
  binary_unregister((struct binary *)handle);
  device_unlock();
}

static void add_symbol(void **handle, enum symbol_kind kind, const void *host, const char *name) {
  device_lock();
  binary_add_symbol((struct binary *)handle, kind, host, name);
  device_unlock();
}

// Each of these is given more arguments, which say nothing that the PTX does not.
EXPORTED void __cudaRegisterFunction(void **handle, const void *stub, const char *symbol,
                                     const char *name) {
  (void)symbol;
  add_symbol(handle, SYMBOL_KERNEL, stub, name);
}

EXPORTED void __cudaRegisterVar(void **handle, const void *shadow, const char *symbol,
                                const char *name) {
  (void)symbol;
  add_symbol(handle, SYMBOL_VARIABLE, shadow, name);
}

EXPORTED void __cudaRegisterManagedVar(void **handle, void **pointer, const char *symbol,
                                       const char *name) {
  (void)symbol;
  add_symbol(handle, SYMBOL_MANAGED, (const void *)pointer, name);
}

// Called before host code first touches a managed variable.
EXPORTED char __cudaInitModule(void **handle) {
  cudaError_t refusal = call_enter(IGNORES_FAULTS);
  if (!refusal)
    binary_require((struct binary *)handle);
  return (char)!call_leave(refusal);
}
