// The device code that the program has registered, and its kernels and variables. Code is read when
// it is first needed.
#ifndef WARPTALLY_CPU_DEVICE_BINARIES_H
#define WARPTALLY_CPU_DEVICE_BINARIES_H

#include "cpu/device/collections.h"
#include "cpu/executor.h"
#include <driver_types.h>

struct binary {
  const void *wrapper; // First, because a registration's handle is a pointer to it.
  size_t references;
  struct image *image;
  char *text; // In place of the wrapper and the image, for PTX that the runtime loaded.
  struct module *module;
  struct list symbols;
  bool has_managed_variables;
  char problem[PROBLEM_BYTES]; // Why it can't be loaded, once that has been tried.
};

enum symbol_kind { SYMBOL_KERNEL, SYMBOL_VARIABLE, SYMBOL_MANAGED };

// A kernel's symbol is also its handle, as a cudaKernel_t and as a CUfunction.
struct symbol {
  struct binary *binary;
  enum symbol_kind kind;
  // What the program knows it by. For a managed variable that is at first where its address goes.
  const void *host;
  struct symbol *next_namesake; // The same template in another file.
  const struct program *program;
  struct cudaFuncAttributes attributes; // Once it has a program.
  char name[];
};

struct binary *binary_register(const void *wrapper);
void binary_add_symbol(struct binary *binary, enum symbol_kind kind, const void *host,
                       const char *name);
void binary_unregister(struct binary *binary);
void binary_release(struct binary *binary);
// Stops the run on failure.
void binary_require(struct binary *binary);
// Variables get their first values back, and kernels their first attributes.
void binaries_reset(void);

// A module of the runtime's own, and a kernel of it, which is loaded. Both are null on failure.
struct module *binary_load_text(const char *ptx);
struct symbol *kernel_of_module(const struct module *module, const char *name);

// Finds a kernel by its host stub or its handle, without loading it.
struct symbol *kernel_find(const void *key);
bool kernel_load(struct symbol *kernel, char problem[PROBLEM_BYTES]);
// Of a loaded kernel. False if it can't be set to that. The driver's attributes have the same
// numbers.
bool kernel_set_attribute(struct symbol *kernel, int attribute, int value);
// These load the code, and stop the run if they can't.
cudaError_t kernel_require(const void *key, struct symbol **kernel);
cudaError_t variable_require(const void *key, uint64_t *address, size_t *size);

bool variable_is_managed(uint64_t address);

#endif
