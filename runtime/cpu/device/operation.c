#include "cpu/device/operation.h"

#include "cpu/device/allocations.h"
#include "cpu/device/binaries.h"
#include <stdlib.h>

struct operation *operation_new(struct operation model) {
  struct operation *operation = allocate(sizeof *operation);
  *operation = model;
  operation->references = 1;
  if (model.kind == OPERATION_LAUNCH)
    model.launch.kernel->binary->references++;
  return operation;
}

struct operation *operation_retain(struct operation *operation) {
  if (operation)
    operation->references++;
  return operation;
}

void operation_release(struct operation *operation) {
  if (!operation || --operation->references)
    return;
  if (operation->kind == OPERATION_LAUNCH)
    binary_release(operation->launch.kernel->binary);
  if (operation->kind == OPERATION_KEEP)
    allocation_end(operation->freed);
  free(operation->storage);
  free(operation);
}
