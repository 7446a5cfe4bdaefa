#include "launch/twin.h"

#include "launch/code.h"
#include "launch/registry.h"
#include "profile/writer.h"
#include "session/session.h"
#include "session/settings.h"
#include "touches/tracker.h"
#include <stdlib.h>

// cudaGetFuncBySymbol is the one call that the runtime makes through the program's cudart.
static CUfunction look_up(const struct wt_module *cudart, const void *handle) {
  void *function = NULL;
  int earlier_error = cudart->peek_at_last_error();
  if (!cudart->get_func_by_symbol(&function, handle))
    return function;
  if (!earlier_error)
    cudart->get_last_error();
  return NULL;
}

static int attribute_of(CUfunction function, CUfunction_attribute attribute) {
  int value = 0;
  return driver.cuFuncGetAttribute(&value, attribute, function) ? 0 : value;
}

// A failed look-up would replace an error that the program has yet to see. While there is one, only
// a twin that is sure to be found is looked up.
static bool may_look_up_twin(const struct kernel *kernel, CUfunction untouched) {
  CUmodule module = NULL;
  CUdeviceptr address = 0;
  size_t size = 0;
  return !kernel->module->peek_at_last_error() ||
         (!driver.cuFuncGetModule(&module, untouched) &&
          driver_find_global(module, WT_TABLE_PREFIX, kernel->entry->symbol, &address, &size));
}

static void warn_of_unknown_touches(const struct kernel *kernel, const char *problem) {
  record_warning("touches-unknown",
                 "--lifetimes cannot tell what %s touches, so findings that rest on it are "
                 "uncertain: %s",
                 kernel->entry->name, problem);
}

static void load_tracker(struct twin *twin, const struct kernel *kernel, CUfunction probed) {
  if (twin->has_tried_tracker)
    return;
  twin->has_tried_tracker = true;
  const char *problem = NULL;
  twin->tracker = tracker_load(kernel, twin->context, probed, &problem);
  if (!twin->tracker)
    warn_of_unknown_touches(kernel, problem);
}

void twin_preload(struct kernel *kernel) {
  CUfunction untouched = look_up(kernel->module, kernel->stub);
  CUfunction probed = untouched && may_look_up_twin(kernel, untouched)
                          ? look_up(kernel->module, kernel->entry->twin)
                          : NULL;
  if (!probed)
    return;
  attribute_of(probed, CU_FUNC_ATTRIBUTE_NUM_REGS);
  if (!settings.lifetimes || !settings_select_kernel(kernel->entry->name))
    return;
  session_lock();
  struct twin *twin = twin_find(kernel);
  if (twin)
    load_tracker(twin, kernel, probed);
  session_unlock();
}

struct twin *twin_find(struct kernel *kernel) {
  // This also gives a new thread its context, so it comes first.
  CUfunction untouched = look_up(kernel->module, kernel->stub);
  struct context *context = untouched ? context_current() : NULL;
  if (!context)
    return NULL;
  for (struct twin *known = kernel->twins; known; known = known->next)
    if (known->context == context)
      return known;
  struct twin *twin = calloc(1, sizeof *twin);
  if (twin) {
    *twin = (struct twin){.next = kernel->twins, .context = context, .untouched = untouched};
    kernel->twins = twin;
  }
  return twin;
}

struct kernel *kernel_of_function(CUfunction function) {
  const char *symbol = NULL;
  if (!function || driver.cuFuncGetName(&symbol, function))
    return NULL;
  const struct kernel *kernel = NULL;
  for (size_t i = 0; (kernel = registry_find_named(symbol, i)); i++)
    if (look_up(kernel->module, kernel->stub) == function)
      return kernel_for_launch(kernel->stub);
  return NULL;
}

// How many blocks one SM holds at once; zero if unknown.
static int resident_blocks(CUfunction function, const struct geometry *geometry) {
  int blocks = 0;
  return driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(
             &blocks, function, (int)volume_of(geometry->block), geometry->shared_bytes)
             ? 0
             : blocks;
}

void twin_describe(const struct twin *twin, struct group *group, const struct geometry *geometry) {
  if (group->is_described)
    return;
  group->is_described = true;
  uint32_t threads = group->shape.block_threads;
  int blocks = resident_blocks(twin->untouched, geometry);
  group->registers = attribute_of(twin->untouched, CU_FUNC_ATTRIBUTE_NUM_REGS);
  group->local_bytes = attribute_of(twin->untouched, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  group->active_warps = blocks * (int)((threads + WT_WARP_SIZE - 1) / WT_WARP_SIZE);
  group->max_warps = twin->context->max_warps;
}

static enum skip load_twin(struct twin *twin, struct kernel *kernel) {
  CUmodule module = NULL;
  CUmodule untouched_module = NULL;
  twin->probed = look_up(kernel->module, kernel->entry->twin);
  if (!twin->probed || driver.cuFuncGetModule(&module, twin->probed) ||
      driver.cuFuncGetModule(&untouched_module, twin->untouched))
    return SKIP_NO_TWIN;
  enum skip problem = code_load(kernel, twin->context, module);
  if (problem)
    return problem;
  // cudart may take a template kernel from another file, which has its own device variables.
  if (module != untouched_module && kernel->table.header.flags & WT_TABLE_USES_GLOBALS)
    return SKIP_NO_TWIN;
  if (kernel->table.header.flags & WT_TABLE_OPEN_STACK &&
      attribute_of(twin->probed, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES) >
          attribute_of(twin->untouched, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES))
    return SKIP_STACK;
  return kernel->table.header.flags & WT_TABLE_NO_ROOM ? SKIP_NO_ROOM : SKIP_NONE;
}

void twin_load_table(const struct twin *twin, struct kernel *kernel) {
  CUmodule module = NULL;
  if (!kernel->has_table && !settings.further.kind &&
      !driver.cuFuncGetModule(&module, twin->untouched))
    code_load(kernel, twin->context, module);
}

// The program may have set these on its kernel at any time, from any file.
static bool mirror_attributes(const struct twin *twin, CUfunction to) {
  static const CUfunction_attribute settable[] = {
      CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
      CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
      CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
      CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH,
      CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT,
      CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH,
      CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
  };
  for (size_t i = 0; i < sizeof settable / sizeof *settable; i++) {
    int wanted = attribute_of(twin->untouched, settable[i]);
    if (wanted != attribute_of(to, settable[i]) &&
        driver.cuFuncSetAttribute(to, settable[i], wanted))
      return false;
  }
  return true;
}

static bool can_run(CUfunction function, uint32_t block_threads) {
  return block_threads <= (uint32_t)attribute_of(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
}

// Blocks that wait for one another hang unless enough of them run at once.
static bool fits_enough_blocks(const struct twin *twin, CUfunction function, uint32_t flags,
                               const struct geometry *geometry) {
  if (!geometry->is_cooperative && !(flags & (WT_TABLE_WAITS | WT_TABLE_CALLS_UNSEEN)))
    return true;
  uint64_t multiprocessors = (uint64_t)twin->context->multiprocessors;
  uint64_t untouched = (uint64_t)resident_blocks(twin->untouched, geometry) * multiprocessors;
  uint64_t probed = (uint64_t)resident_blocks(function, geometry) * multiprocessors;
  uint64_t blocks = volume_of(geometry->grid);
  if (geometry->is_cooperative)
    return blocks <= untouched && blocks <= probed;
  // A grid that never fits has no barrier, though a block may still wait for one far ahead.
  if (probed >= untouched || (blocks > untouched && !(flags & WT_TABLE_WAITS)))
    return true;
  // Clusters leave some places empty.
  return blocks <= probed && !geometry->has_clusters &&
         !attribute_of(twin->untouched, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH);
}

enum skip twin_load(struct twin *twin, struct kernel *kernel) {
  if (!twin->probed && !twin->problem) {
    if (!may_look_up_twin(kernel, twin->untouched))
      return SKIP_NO_TWIN;
    twin->problem = load_twin(twin, kernel);
    if (!twin->problem && settings.lifetimes && kernel->is_selected)
      load_tracker(twin, kernel, twin->probed);
  }
  return twin->problem;
}

// A twin may need fewer registers than its kernel, and must not succeed where that would fail.
static enum skip prepare(const struct twin *twin, CUfunction function, const struct kernel *kernel,
                         const struct geometry *geometry) {
  uint32_t block_threads = (uint32_t)volume_of(geometry->block);
  if (!can_run(twin->untouched, block_threads) || !can_run(function, block_threads))
    return SKIP_REGISTERS;
  if (!mirror_attributes(twin, function))
    return SKIP_REFUSED;
  return fits_enough_blocks(twin, function, kernel->table.header.flags, geometry)
             ? SKIP_NONE
             : SKIP_NOT_RESIDENT;
}

enum skip twin_prepare(struct twin *twin, struct kernel *kernel, const struct geometry *geometry) {
  // The driver takes the size in 32 bits.
  enum skip problem = geometry->shared_bytes > INT32_MAX ? SKIP_REFUSED : twin_load(twin, kernel);
  return problem ? problem : prepare(twin, twin->probed, kernel, geometry);
}

CUfunction twin_choose(struct twin *twin, const struct kernel *kernel,
                       const struct geometry *geometry) {
  if (!twin->tracker)
    return twin->probed;
  if (!prepare(twin, twin->tracker, kernel, geometry))
    return twin->tracker;
  if (!twin->has_refused_tracker)
    warn_of_unknown_touches(kernel, "with those probes it does not fit some of its launches");
  twin->has_refused_tracker = true;
  return twin->probed;
}

void **twin_arguments(const struct kernel *kernel, void *const *arguments, CUdeviceptr *slot) {
  uint32_t count = kernel->table.header.parameters;
  void **all = count && !arguments ? NULL : (void **)calloc(count + 1, sizeof(void *));
  if (!all)
    return NULL;
  for (uint32_t i = 0; i < count; i++)
    all[i] = arguments[i];
  all[count] = slot;
  return all;
}
