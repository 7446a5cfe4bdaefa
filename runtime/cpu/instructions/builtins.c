// The functions that the driver gives device code: printf, assert, malloc and free.
#include "cpu/execute/access.h"
#include "cpu/execute/lanes.h"
#include "cpu/instructions/instructions.h"
#include "cpu/instructions/printf.h"
#include <stdlib.h>

static char *variable_of(const struct warp *warp, u32 lane, struct parameter parameter) {
  return local_memory(warp, lane) + warp->frame->local_begin + parameter.offset;
}

static u64 argument(const struct op *op, const struct warp *warp, u32 lane, u32 index) {
  struct parameter parameter = op->call->signature.parameters.items[index];
  u64 value = 0;
  memcpy(&value, variable_of(warp, lane, parameter), parameter.size < 8 ? parameter.size : 8);
  return value;
}

static void give_back(const struct op *op, const struct warp *warp, u32 lane, u64 value) {
  EACH(result, op->call->signature.results)
    memcpy(variable_of(warp, lane, *result), &value, result->size < 8 ? result->size : 8);
}

static HANDLER(run_printf) {
  struct grid *grid = warp->worker->grid;
  char *text = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&text, &length);
  EACH_LANE(i, stream ? lanes : 0) {
    struct printing printing = {
        .stream = stream, .warp = warp, .lane = i, .next_argument = argument(op, warp, i, 1)};
    give_back(op, warp, i, (u64)print_formatted(&printing, argument(op, warp, i, 0)));
    struct incident *first = printing.has_strayed ? note_stray_reads(warp, op, 1U << i) : NULL;
    if (first)
      snprintf(first->what, sizeof first->what,
               "printf read past its arguments, or a string that is in no allocation");
  }
  if (stream && !fclose(stream))
    grid_print(grid, text, length, false);
  else
    fail_for_memory(grid);
  free(text);
  return op + 1;
}

// In the words of a GPU, since tests look for them.
static HANDLER(run_assertion) {
  struct grid *grid = warp->worker->grid;
  struct wt_dim3 block = warp->block->index;
  EACH_LANE(i, lanes) {
    struct span claim = device_string(warp, i, argument(op, warp, i, 0));
    struct span file = device_string(warp, i, argument(op, warp, i, 1));
    struct span function = device_string(warp, i, argument(op, warp, i, 3));
    u32 thread = warp->index * LANES + i;
    char *text = NULL;
    int length = asprintf(
        &text, "%.*s:%u: %.*s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%.*s` failed.\n",
        (int)file.length, file.text, (u32)argument(op, warp, i, 2), (int)function.length,
        function.text, block.x, block.y, block.z, grid->thread_index[0][thread],
        grid->thread_index[1][thread], grid->thread_index[2][thread], (int)claim.length,
        claim.text);
    if (length < 0)
      break;
    grid_print(grid, text, (size_t)length, true);
    free(text);
  }
  u32 first = first_lane(lanes);
  struct span claim = device_string(warp, first, argument(op, warp, first, 0));
  return fault(warp, op, first, INCIDENT_ASSERTION, "assertion `%.*s` failed",
               SPAN_ARGUMENTS(claim));
}

static HANDLER(run_malloc) {
  EACH_LANE(i, lanes) {
    u64 size = argument(op, warp, i, 0);
    give_back(op, warp, i, memory_allocate(REGION_HEAP, size + !size));
  }
  return op + 1;
}

static HANDLER(run_free) {
  EACH_LANE(i, lanes) {
    u64 address = argument(op, warp, i, 0);
    struct region region = {0};
    if (address &&
        (!memory_find(address, &region) || region.kind != REGION_HEAP || !memory_free(address)))
      return fault(warp, op, i, INCIDENT_BAD_CALL, "free of %s",
                   region.is_freed ? "memory that is already freed"
                                   : "a pointer that is not from malloc");
  }
  forget_freed_regions(warp->worker);
  return op + 1;
}

handler *builtin_named(struct span name, const struct signature *signature) {
  static const struct {
    const char *name;
    handler *run;
    u32 parameters;
  } builtins[] = {{"vprintf", run_printf, 2},
                  {"__assertfail", run_assertion, 5},
                  {"malloc", run_malloc, 1},
                  {"free", run_free, 1}};
  for (size_t i = 0; i < sizeof builtins / sizeof *builtins; i++)
    if (span_is(name, builtins[i].name) && signature->parameters.count == builtins[i].parameters)
      return builtins[i].run;
  return NULL;
}
