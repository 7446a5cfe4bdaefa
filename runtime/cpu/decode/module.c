#include "cpu/decode/module.h"

#include "cpu/device/memory.h"
#include <stdio.h>
#include <stdlib.h>

enum { ALLOCATION_ALIGNMENT = 512 };

static bool is_definition(const struct ptx_item *item) {
  return item->function ? item->function->body.length
                        : item->variable && item->linkage != LINKAGE_EXTERN;
}

// Which of two definitions of a name is the one that other units and the host mean.
static int rank_of(const struct ptx_item *item) {
  return (item->linkage != LINKAGE_INTERNAL) + (item->linkage == LINKAGE_VISIBLE);
}

static void add_symbols(struct module *module, struct unit *unit) {
  struct pool *pool = &module->pool;
  EACH(item, unit->syntax.items) {
    if (item->alias_of.length || (!is_definition(item) && names_get(&unit->symbols, item->name)))
      continue;
    struct symbol *symbol = POOL_NEW(pool, struct symbol, 1);
    *symbol = (struct symbol){.item = item, .unit = unit};
    *PUSH(pool, module->symbols) = symbol;
    names_put(pool, &unit->symbols, item->name, symbol);
    const struct symbol *rival = names_get(&module->by_name, item->name);
    if (is_definition(item) && (!rival || rank_of(item) > rank_of(rival->item)))
      names_put(pool, &module->by_name, item->name, symbol);
  }
  EACH(item, unit->syntax.items) {
    struct symbol *original = item->alias_of.length ? names_get(&unit->symbols, item->alias_of) : 0;
    if (!original)
      continue;
    names_put(pool, &unit->symbols, item->name, original);
    if (is_definition(original->item) && !names_get(&module->by_name, item->name))
      names_put(pool, &module->by_name, item->name, original);
  }
}

static void link_symbols(struct module *module, struct unit *unit) {
  EACH(item, unit->syntax.items) {
    struct symbol *own = names_get(&unit->symbols, item->name);
    struct symbol *chosen = names_get(&module->by_name, item->name);
    if (own && chosen && item->linkage != LINKAGE_INTERNAL &&
        chosen->item->linkage != LINKAGE_INTERNAL) {
      names_put(&module->pool, &unit->symbols, item->name, chosen);
      own->is_overridden |= own != chosen;
    }
  }
}

static void allocate_variable(struct module *module, struct symbol *symbol) {
  const struct ptx_variable *variable = symbol->item->variable;
  if (!variable || variable->space == SPACE_SHARED || !is_definition(symbol->item) ||
      symbol->is_overridden)
    return;
  bool is_constant = variable->space == SPACE_CONST;
  uint64_t slack = variable->alignment > ALLOCATION_ALIGNMENT ? variable->alignment : 0;
  uint64_t bytes = variable->bytes + slack;
  symbol->allocation =
      memory_allocate(is_constant ? REGION_CONSTANT : REGION_VARIABLE, bytes + !bytes);
  if (!symbol->allocation)
    fail(module->pool.failure, "there is no room for the device variable %.*s",
         SPAN_ARGUMENTS(variable->name));
  symbol->address = slack ? align_up(symbol->allocation, slack) : symbol->allocation;
  module->constant_bytes += is_constant ? (uint32_t)variable->bytes : 0;
}

static void initialize_variable(struct module *module, const struct symbol *symbol) {
  const struct ptx_variable *variable = symbol->item->variable;
  if (!symbol->address || !variable->initial.count)
    return;
  char *bytes =
      memcpy(memory_pointer(symbol->address), variable->initial.items, variable->initial.count);
  EACH(relocation, variable->relocations) {
    struct symbol *target = names_get(&symbol->unit->symbols, relocation->symbol);
    if (!target || (target->item->variable && !target->address))
      fail(module->pool.failure, "the device variable %.*s points to %.*s, which is not defined",
           SPAN_ARGUMENTS(variable->name), SPAN_ARGUMENTS(relocation->symbol));
    target->is_address_taken = true;
    uint64_t address = target->address ? target->address : (uintptr_t)target;
    address = (address + relocation->addend) >> relocation->shift;
    memcpy(bytes + relocation->offset, &address, relocation->bytes);
  }
}

static void read_and_link(struct module *module, const struct ptx_text *texts, size_t count) {
  for (size_t i = 0; i < count; i++)
    ptx_read_unit(&module->pool, (struct span){texts[i].bytes, texts[i].length},
                  &PUSH(&module->pool, module->units)->syntax);
  EACH(unit, module->units)
    add_symbols(module, unit);
  EACH(unit, module->units)
    link_symbols(module, unit);
  EACH(symbol, module->symbols)
    allocate_variable(module, *symbol);
  EACH(symbol, module->symbols)
    initialize_variable(module, *symbol);
}

static bool try_to_load(struct module *module, const struct ptx_text *texts, size_t count,
                        struct failure *failure) {
  module->pool.failure = failure;
  if (setjmp(failure->escape))
    return false;
  read_and_link(module, texts, count);
  return true;
}

struct module *module_load(const struct ptx_text *texts, size_t count,
                           char problem[PROBLEM_BYTES]) {
  struct module *module = calloc(1, sizeof *module);
  if (!module) {
    snprintf(problem, PROBLEM_BYTES, "out of memory");
    return NULL;
  }
  pthread_mutex_init(&module->lock, NULL);
  struct failure failure = {.problem = problem};
  bool is_loaded = try_to_load(module, texts, count, &failure);
  module->pool.failure = NULL;
  if (is_loaded)
    return module;
  module_unload(module);
  return NULL;
}

void module_unload(struct module *module) {
  EACH(symbol, module->symbols) {
    if ((*symbol)->allocation)
      memory_free((*symbol)->allocation);
    program_free((*symbol)->program);
  }
  pool_release(&module->pool);
  pthread_mutex_destroy(&module->lock);
  free(module);
}

bool module_find_variable(struct module *module, const char *name, uint64_t *address,
                          size_t *size) {
  const struct symbol *symbol = names_get(&module->by_name, span_of(name));
  if (!symbol || !symbol->address)
    return false;
  *address = symbol->address;
  *size = symbol->item->variable->bytes;
  return true;
}

static struct symbol *find_kernel(const struct module *module, const char *name) {
  struct symbol *symbol = names_get(&module->by_name, span_of(name));
  return symbol && symbol->item->function && symbol->item->function->is_kernel ? symbol : NULL;
}

const struct program *module_program(struct module *module, const char *name,
                                     char problem[PROBLEM_BYTES]) {
  struct symbol *kernel = find_kernel(module, name);
  if (!kernel) {
    snprintf(problem, PROBLEM_BYTES, "the device code has no kernel %s", name);
    return NULL;
  }
  pthread_mutex_lock(&module->lock);
  if (!kernel->program)
    kernel->program = decode_program(module, kernel, problem);
  const struct program *program = kernel->program;
  pthread_mutex_unlock(&module->lock);
  return program;
}
