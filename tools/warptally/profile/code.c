// The `code` object: a kernel's files, sites and blocks.
#include "profile/decoder.h"

#include "support/hash.h"
#include <inttypes.h>

enum { BLOCK_VALUES = AT_LANES + 1 };

const char *const space_names[SPACES] = {"global", "shared", "local", "constant"};
const char *const operation_names[OPERATIONS] = {"load", "store", "atomic"};
const char *const route_names[ROUTES] = {"", "copy", "matrix", "async"};
const char *const site_kind_names[SITE_KINDS] = {"memory", "branch", "predicated", "unmeasured"};

// Where `needed` values start.
static size_t get_at(struct decoder *decoder, const struct item *object, const struct code *code,
                     size_t needed) {
  size_t places = code->value_count >= needed ? code->value_count - needed + 1 : 0;
  return number_below(decoder, member_of(object, "at"), "at", places);
}

static const struct source *source_of(struct decoder *decoder, const struct item *file) {
  return member_of(file, "source") ? map_get(&decoder->sources, get_text(decoder, file, "source"))
                                   : NULL;
}

struct file decode_file(struct decoder *decoder, const struct item *object) {
  struct file file = {.name = optional_path(decoder, object, "name"),
                      .is_users = optional_flag(object, "user"),
                      .source = source_of(decoder, object),
                      .path = optional_path(decoder, object, "path")};
  if (!file.name)
    mark_bad(decoder, "name");
  return file;
}

static void add_file(struct decoder *decoder, const struct item *object, struct code *code) {
  struct file file = decode_file(decoder, object);
  if (file.name)
    *APPEND(decoder->catalog->arena, code->files) = catalog_file(decoder->catalog, file);
}

// It is only shown, so one that is not among the code's is merely unknown.
static uint16_t function_of(const struct item *item, const struct code *code) {
  int64_t index = integer_of(item);
  return is_kind(item, ITEM_INTEGER) && index >= 0 && index < UINT16_MAX &&
                 (size_t)index < code->functions.count
             ? (uint16_t)(index + 1)
             : 0;
}

static struct frame decode_frame(struct decoder *decoder, const struct item *frame,
                                 const char *field, const struct code *code) {
  size_t file = number_below(decoder, element_of(frame, 0), field, code->files.count);
  uint32_t line = line_number(decoder, element_of(frame, 1), field);
  int64_t column = integer_of(element_of(frame, 2));
  return (struct frame){decoder->fault ? NULL : code->files.items[file], line,
                        column > 0 && column <= UINT16_MAX ? (uint16_t)column : 0,
                        function_of(element_of(frame, 3), code)};
}

static void decode_chain(struct decoder *decoder, const struct item *object,
                         const struct code *code, struct site *site) {
  const struct item *chain = get_array(decoder, object, "chain");
  for (size_t i = 0; i < array_length(chain); i++) {
    struct frame frame = decode_frame(decoder, element_of(chain, i), "chain", code);
    if (decoder->fault)
      return;
    *APPEND(decoder->catalog->arena, site->chain) = frame;
  }
}

static void decode_split(struct decoder *decoder, const struct item *array, struct site *site) {
  struct arena *arena = decoder->catalog->arena;
  struct split split = {.index = number_below(decoder, element_of(array, 0), "splits", UINT32_MAX)};
  for (size_t i = 1; i < array_length(array) && !decoder->fault; i++)
    *APPEND(arena, split.ways) =
        (uint8_t)number_below(decoder, element_of(array, i), "splits", site->ways.count);
  *APPEND(arena, site->splits) = split;
}

static void decode_ways(struct decoder *decoder, const struct item *object, const struct code *code,
                        struct site *site) {
  const struct item *ways = get_array(decoder, object, "ways");
  check_limit(decoder, array_length(ways), MOST_WAYS, "ways of a branch");
  for (size_t i = 0; i < array_length(ways) && !decoder->fault; i++) {
    const struct item *way = element_of(ways, i);
    const struct item *first = member_of(way, "first");
    if (!is_kind(way, ITEM_OBJECT))
      mark_bad(decoder, "ways");
    *APPEND(decoder->catalog->arena, site->ways) =
        (struct way){first ? decode_frame(decoder, first, "first", code) : (struct frame){0},
                     optional_flag(way, "leaves_loop"), optional_flag(way, "returns")};
  }
  const struct item *splits = get_array(decoder, object, "splits");
  for (size_t i = 0; i < array_length(splits) && !decoder->fault; i++)
    decode_split(decoder, element_of(splits, i), site);
}

// False for a space or an operation of a later version.
static bool decode_access(struct decoder *decoder, const struct item *object,
                          const struct code *code, struct site *site) {
  size_t space = get_choice(decoder, object, "space", space_names, SPACES);
  size_t op = get_choice(decoder, object, "op", operation_names, OPERATIONS);
  if (space == SPACES || op == OPERATIONS)
    return false;
  site->space = (enum space)space;
  site->op = (enum operation)op;
  site->size = (uint32_t)number_below(decoder, member_of(object, "size"), "size", UINT16_MAX);
  site->variable = optional_name(decoder, object, "variable");
  size_t via =
      member_of(object, "via") ? get_choice(decoder, object, "via", route_names, ROUTES) : ROUTES;
  site->via = via == ROUTES ? VIA_PLAIN : (enum route)via;
  site->whole = optional_number(decoder, object, "whole");
  const struct item *examples = member_of(object, "examples");
  for (size_t i = 0; i < array_length(examples); i++)
    *APPEND(decoder->catalog->arena, site->examples) =
        number_below(decoder, element_of(examples, i), "examples", UINT32_MAX);
  site->borrows_examples = optional_flag(object, "borrows_examples");
  const struct item *ordinary = member_of(object, "ordinary");
  site->has_ordinary = ordinary;
  if (ordinary)
    site->ordinary = number_below(decoder, ordinary, "ordinary", UINT32_MAX);
  site->argument = decode_argument_key(decoder, object);
  site->is_combined = optional_flag(object, "combined");
  site->has_fixed_address = optional_flag(object, "fixed_address");
  const struct item *collisions = member_of(object, "collisions_at");
  site->has_collisions = collisions && op == OP_ATOMIC;
  if (site->has_collisions)
    site->collisions_at = number_below(decoder, collisions, "collisions_at", code->value_count);
  return true;
}

static void decode_site(struct decoder *decoder, const struct item *object, struct code *code) {
  static const size_t values[SITE_KINDS] = {AT_IDEAL + 1, AT_DIVERGENT_WARPS + 1, AT_EXECUTIONS + 1,
                                            AT_EXECUTIONS + 1};
  struct site *site = &code->sites.items[code->sites.count++];
  size_t kind = get_choice(decoder, object, "kind", site_kind_names, SITE_KINDS);
  site->is_approximate = optional_flag(object, "approximate");
  site->leaves_loop = optional_flag(object, "leaves_loop");
  site->is_unknown =
      kind == SITE_KINDS || (kind == SITE_MEMORY && !decode_access(decoder, object, code, site));
  site->kind = site->is_unknown ? SITE_UNMEASURED : (enum site_kind)kind;
  if (site->kind == SITE_UNMEASURED)
    site->reason = site->is_unknown ? "a kind of site that only a newer warptally can show"
                                    : get_name(decoder, object, "reason");
  if (site->kind == SITE_BRANCH && member_of(object, "ways"))
    decode_ways(decoder, object, code, site);
  site->has_counts = !site->is_unknown || member_of(object, "at");
  if (site->has_counts)
    site->at = get_at(decoder, object, code, values[site->kind]);
  if (!site->is_unknown || member_of(object, "chain"))
    decode_chain(decoder, object, code, site);
}

static void decode_block(struct decoder *decoder, const struct item *object, struct code *code) {
  size_t index = code->blocks.count;
  struct block *block = &code->blocks.items[code->blocks.count++];
  block->at = get_at(decoder, object, code, BLOCK_VALUES);
  block->instructions = get_number(decoder, object, "instructions");
  const struct item *parent = member_of(object, "parent");
  block->has_parent = parent;
  if (parent)
    block->parent = number_below(decoder, parent, "parent", index);
  const struct item *governors = get_array(decoder, object, "governors");
  for (size_t i = 0; i < array_length(governors); i++) {
    size_t site = number_below(decoder, element_of(governors, i), "governors", code->sites.count);
    if (!decoder->fault && code->sites.items[site].kind == SITE_BRANCH)
      *APPEND(decoder->catalog->arena, block->governors) = site;
  }
}

static void decode_inlined(struct decoder *decoder, const struct item *array, struct code *code) {
  if (array_length(array) < 4)
    mark_bad(decoder, "inlined");
  struct frame inner = {0};
  for (size_t i = 0; i < array_length(array); i += 2) {
    size_t file = number_below(decoder, element_of(array, i), "inlined", code->files.count);
    uint32_t line = line_number(decoder, element_of(array, i + 1), "inlined");
    if (decoder->fault)
      return;
    struct frame frame = {code->files.items[file], line, 0, 0};
    if (i)
      *APPEND(decoder->catalog->arena, code->inlined) = (struct inlining){inner, frame};
    else
      inner = frame;
  }
}

static void decode_callee(struct decoder *decoder, const struct item *symbol, struct code *code) {
  if (!string_of(symbol))
    mark_bad(decoder, "callees");
  *APPEND(decoder->catalog->arena, code->callees) =
      catalog_string(decoder->catalog, string_of(symbol));
}

static void add_function(struct decoder *decoder, const struct item *name, struct code *code) {
  *APPEND(decoder->catalog->arena, code->functions) =
      catalog_string(decoder->catalog, string_of(name));
}

static void decode_each(struct decoder *decoder, const struct item *object, const char *field,
                        struct code *code,
                        void (*decode)(struct decoder *, const struct item *, struct code *)) {
  const struct item *array = get_array(decoder, object, field);
  for (size_t i = 0; i < array_length(array) && !decoder->fault; i++)
    decode(decoder, element_of(array, i), code);
}

uint64_t hash_sources(struct decoder *decoder, uint64_t hash, const struct item *files) {
  for (size_t i = 0; i < array_length(files); i++) {
    uintptr_t source = (uintptr_t)source_of(decoder, element_of(files, i));
    hash = hash_bytes(hash, (const char *)&source, sizeof source);
  }
  return hash;
}

// Equal for the same kernel of the same build.
static struct key key_of_code(struct decoder *decoder, const struct item *object) {
  return make_key("%" PRIx64,
                  hash_sources(decoder, hash_item(EMPTY_HASH, object), member_of(object, "files")));
}

const struct code *decode_code(struct decoder *decoder, const struct item *object) {
  struct catalog *catalog = decoder->catalog;
  uint64_t values = get_number(decoder, object, "values");
  check_limit(decoder, values, MOST_VALUES, "values of a kernel");
  size_t sites = array_length(member_of(object, "sites"));
  size_t blocks = array_length(member_of(object, "blocks"));
  check_limit(decoder, sites, MOST_SITES, "sites in a kernel");
  check_limit(decoder, blocks, MOST_BLOCKS, "blocks in a kernel");
  if (decoder->fault)
    return NULL;
  struct key key = key_of_code(decoder, object);
  struct code *code = map_get(&catalog->codes, key.text);
  if (code)
    return code;
  code = ARENA_NEW(catalog->arena, struct code, 1);
  code->is_optimized = optional_flag(object, "optimized");
  code->has_line_tables = optional_flag(object, "line_tables");
  code->value_count = values;
  code->sites.items = ARENA_NEW(catalog->arena, struct site, sites);
  code->blocks.items = ARENA_NEW(catalog->arena, struct block, blocks);
  decode_each(decoder, object, "files", code, add_file);
  if (member_of(object, "functions"))
    decode_each(decoder, object, "functions", code, add_function);
  decode_each(decoder, object, "sites", code, decode_site);
  decode_each(decoder, object, "blocks", code, decode_block);
  if (member_of(object, "inlined"))
    decode_each(decoder, object, "inlined", code, decode_inlined);
  if (member_of(object, "callees"))
    decode_each(decoder, object, "callees", code, decode_callee);
  if (member_of(object, "anatomy"))
    code->anatomy = decode_anatomy(decoder, member_of(object, "anatomy"), code);
  if (!decoder->fault)
    map_put(catalog->arena, &catalog->codes, arena_string(catalog->arena, key.text), code);
  return code;
}
