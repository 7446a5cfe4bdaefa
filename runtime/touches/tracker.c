#include "touches/tracker.h"

#include "touches/likeness.h"
#include "touches/log.h"
#include "touches/rewriting.h"
#include "touches/sources.h"
#include <stdio.h>
#include <stdlib.h>

#define NO_PTX "the program holds no PTX for it; build it with `warptally cc` or -gline-tables-only"

// With no more than the least, registers never limit how many blocks an SM holds.
enum { LEAST_REGISTERS = 32, REGISTER_STEP = 8, MOST_REGISTERS = 255 };

struct making {
  const struct kernel *kernel;
  struct table table;
  char *twin_name;
  char *table_name;
  unsigned architecture; // Of the PTX that the driver's code came from; zero if it is not known.
  struct rewriting job;
  char *ptx;
  const char *problem;
};

static unsigned attribute_of(CUfunction function, CUfunction_attribute attribute) {
  int value = 0;
  return driver.cuFuncGetAttribute(&value, attribute, function) ? 0 : (unsigned)value;
}

// As many as the twin occupies, so that the same blocks fit. The probes' own may have to spill.
static unsigned registers_for(CUfunction twin) {
  unsigned registers = attribute_of(twin, CU_FUNC_ATTRIBUTE_NUM_REGS);
  registers = (registers + REGISTER_STEP - 1) / REGISTER_STEP * REGISTER_STEP;
  if (registers < LEAST_REGISTERS)
    return LEAST_REGISTERS;
  return registers < MOST_REGISTERS ? registers : MOST_REGISTERS;
}

static uint64_t find_variable(void *module, const char *name, size_t *size) {
  CUdeviceptr address = 0;
  return driver.cuModuleGetGlobal(&address, size, module, name) ? 0 : address;
}

// A unit is the twin's if it has the twin's table. Static kernels of two files may even share
// that, and then must have the same code too.
static bool try_unit(const struct unit *unit, void *state) {
  struct making *making = state;
  const struct unit_item *twin = unit_find(unit, phrase_of(making->twin_name));
  const struct unit_item *table = unit_find(unit, phrase_of(making->table_name));
  if (!twin || !twin->body.start || !table ||
      (making->architecture && making->architecture != unit_architecture(unit)) ||
      !unit_item_holds(table, making->table.bytes, making->table.size))
    return true;
  making->job.unit = unit;
  making->job.twin = twin;
  char *earlier = making->ptx;
  making->ptx = rewrite_twin(&making->job, &making->problem);
  if (earlier && making->ptx && !is_same_code(earlier, making->ptx))
    making->problem = "its code cannot be told from that of another file's kernel of this name";
  free(earlier);
  return !making->problem && making->kernel->shares_symbol;
}

static char *prefixed(const char *prefix, const char *symbol) {
  char *name = NULL;
  return asprintf(&name, "%s%s", prefix, symbol) < 0 ? NULL : name;
}

static CUfunction make(struct making *making, CUfunction twin, CUmodule own_module) {
  if (making->table.header.flags & WT_TABLE_OPEN_STACK) {
    making->problem = "it may recurse or uses alloca, and probes could overflow its stack";
    return NULL;
  }
  if (making->table.header.flags & WT_TABLE_NO_ROOM) {
    making->problem = "its parameters leave no room for the counters' address";
    return NULL;
  }
  making->architecture = attribute_of(twin, CU_FUNC_ATTRIBUTE_PTX_VERSION);
  making->job = (struct rewriting){.log_offset = log_offset(&making->table),
                                   .registers = registers_for(twin),
                                   .find_variable = find_variable,
                                   .module = own_module};
  making->problem = NO_PTX;
  sources_visit(making->kernel->entry->twin, try_unit, making);
  if (making->problem)
    return NULL;
  CUmodule module = NULL;
  CUfunction tracker = NULL;
  CUresult error = driver.cuModuleLoadData(&module, making->ptx);
  if (!error)
    error = driver.cuModuleGetFunction(&tracker, module, making->twin_name);
  if (!error)
    return tracker;
  static char refusal[128];
  snprintf(refusal, sizeof refusal, "the driver did not compile its PTX (%s)",
           driver_error_name(error));
  making->problem = refusal;
  return NULL;
}

CUfunction tracker_load(const struct kernel *kernel, const struct context *context, CUfunction twin,
                        const char **problem) {
  const char *symbol = kernel->entry->symbol;
  struct making making = {.kernel = kernel,
                          .twin_name = prefixed(WT_TWIN_PREFIX, symbol),
                          .table_name = prefixed(WT_TABLE_PREFIX, symbol),
                          .problem = "its table could not be read"};
  CUmodule module = NULL;
  size_t size = 0;
  char *table = driver.cuFuncGetModule(&module, twin)
                    ? NULL
                    : context_read_global(context, module, WT_TABLE_PREFIX, symbol, &size);
  bool is_ready =
      making.twin_name && making.table_name && table && table_parse(&making.table, table, size);
  CUfunction tracker = is_ready ? make(&making, twin, module) : NULL;
  *problem = making.problem;
  free(table);
  free(making.twin_name);
  free(making.table_name);
  free(making.ptx);
  return tracker;
}
