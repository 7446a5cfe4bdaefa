// The `code` object: a kernel's files, sites and blocks.
#include "profile/decoder.h"

#include "support/hash.h"
#include <inttypes.h>

enum { BLOCK_VALUES = AT_LANES + 1 };

const char *const space_names[SPACES] = {"global", "shared", "local", "constant"};
const char *const operation_names[OPERATIONS] = {"load", "store", "atomic"};

// Where `needed` values start.
static size_t get_at(struct decoder *decoder, const json_t *object, const struct code *code,
                     size_t needed) {
  size_t places = code->value_count >= needed ? code->value_count - needed + 1 : 0;
  return number_below(decoder, json_object_get(object, "at"), "at", places);
}

static const struct source *source_of(struct decoder *decoder, const json_t *file) {
  return json_object_get(file, "source")
             ? map_get(&decoder->sources, get_text(decoder, file, "source"))
             : NULL;
}

static void decode_file(struct decoder *decoder, const json_t *object, struct code *code) {
  struct file file = {.name = optional_path(decoder, object, "name"),
                      .is_users = optional_flag(object, "user"),
                      .source = source_of(decoder, object),
                      .path = optional_path(decoder, object, "path")};
  if (!file.name)
    mark_bad(decoder, "name");
  else
    *APPEND(decoder->catalog->arena, code->files) = catalog_file(decoder->catalog, file);
}

static void decode_chain(struct decoder *decoder, const json_t *object, const struct code *code,
                         struct site *site) {
  const json_t *chain = get_array(decoder, object, "chain");
  for (size_t i = 0; i < json_array_size(chain); i++) {
    const json_t *frame = json_array_get(chain, i);
    size_t file = number_below(decoder, json_array_get(frame, 0), "chain", code->files.count);
    uint32_t line = line_number(decoder, json_array_get(frame, 1), "chain");
    json_int_t column = json_integer_value(json_array_get(frame, 2));
    if (decoder->fault)
      return;
    *APPEND(decoder->catalog->arena, site->chain) = (struct frame){
        code->files.items[file], line, column > 0 && column <= UINT16_MAX ? (uint16_t)column : 0};
  }
}

// False for a space or an operation of a later version.
static bool decode_access(struct decoder *decoder, const json_t *object, const struct code *code,
                          struct site *site) {
  size_t space = get_choice(decoder, object, "space", space_names, SPACES);
  size_t op = get_choice(decoder, object, "op", operation_names, OPERATIONS);
  if (space == SPACES || op == OPERATIONS)
    return false;
  site->space = (enum space)space;
  site->op = (enum operation)op;
  site->size = (uint32_t)number_below(decoder, json_object_get(object, "size"), "size", UINT16_MAX);
  site->variable = optional_name(decoder, object, "variable");
  static const char *const routes[ROUTES] = {"", "copy", "matrix", "async"};
  size_t via =
      json_object_get(object, "via") ? get_choice(decoder, object, "via", routes, ROUTES) : ROUTES;
  site->via = via == ROUTES ? VIA_PLAIN : (enum route)via;
  site->whole = optional_number(decoder, object, "whole");
  const json_t *examples = json_object_get(object, "examples");
  for (size_t i = 0; i < json_array_size(examples); i++)
    *APPEND(decoder->catalog->arena, site->examples) =
        number_below(decoder, json_array_get(examples, i), "examples", UINT32_MAX);
  site->is_combined = optional_flag(object, "combined");
  site->has_fixed_address = optional_flag(object, "fixed_address");
  const json_t *collisions = json_object_get(object, "collisions_at");
  site->has_collisions = collisions && op == OP_ATOMIC;
  if (site->has_collisions)
    site->collisions_at = number_below(decoder, collisions, "collisions_at", code->value_count);
  return true;
}

static void decode_site(struct decoder *decoder, const json_t *object, struct code *code) {
  static const char *const kinds[SITE_KINDS] = {"memory", "branch", "predicated", "unmeasured"};
  static const size_t values[SITE_KINDS] = {AT_IDEAL + 1, AT_DIVERGENT_WARPS + 1, AT_EXECUTIONS + 1,
                                            AT_EXECUTIONS + 1};
  struct site *site = APPEND(decoder->catalog->arena, code->sites);
  size_t kind = get_choice(decoder, object, "kind", kinds, SITE_KINDS);
  site->is_approximate = optional_flag(object, "approximate");
  site->leaves_loop = optional_flag(object, "leaves_loop");
  site->is_unknown =
      kind == SITE_KINDS || (kind == SITE_MEMORY && !decode_access(decoder, object, code, site));
  site->kind = site->is_unknown ? SITE_UNMEASURED : (enum site_kind)kind;
  if (site->kind == SITE_UNMEASURED)
    site->reason = site->is_unknown ? "a kind of site that only a newer warptally can show"
                                    : get_name(decoder, object, "reason");
  site->has_counts = !site->is_unknown || json_object_get(object, "at");
  if (site->has_counts)
    site->at = get_at(decoder, object, code, values[site->kind]);
  if (!site->is_unknown || json_object_get(object, "chain"))
    decode_chain(decoder, object, code, site);
}

static void decode_block(struct decoder *decoder, const json_t *object, struct code *code) {
  size_t index = code->blocks.count;
  struct block *block = APPEND(decoder->catalog->arena, code->blocks);
  block->at = get_at(decoder, object, code, BLOCK_VALUES);
  block->instructions = get_number(decoder, object, "instructions");
  const json_t *parent = json_object_get(object, "parent");
  block->has_parent = parent;
  if (parent)
    block->parent = number_below(decoder, parent, "parent", index);
  const json_t *governors = get_array(decoder, object, "governors");
  for (size_t i = 0; i < json_array_size(governors); i++) {
    size_t site =
        number_below(decoder, json_array_get(governors, i), "governors", code->sites.count);
    if (!decoder->fault && code->sites.items[site].kind == SITE_BRANCH)
      *APPEND(decoder->catalog->arena, block->governors) = site;
  }
}

static void decode_each(struct decoder *decoder, const json_t *object, const char *field,
                        struct code *code,
                        void (*decode)(struct decoder *, const json_t *, struct code *)) {
  const json_t *array = get_array(decoder, object, field);
  for (size_t i = 0; i < json_array_size(array) && !decoder->fault; i++)
    decode(decoder, json_array_get(array, i), code);
}

static int add_to_hash(const char *bytes, size_t length, void *state) {
  uint64_t *hash = state;
  *hash = hash_bytes(*hash, bytes, length);
  return 0;
}

// Equal for the same kernel of the same build.
static struct key key_of_code(struct decoder *decoder, const json_t *object) {
  uint64_t hash = EMPTY_HASH;
  json_dump_callback(object, add_to_hash, &hash, JSON_COMPACT);
  const json_t *files = json_object_get(object, "files");
  for (size_t i = 0; i < json_array_size(files); i++) {
    uintptr_t source = (uintptr_t)source_of(decoder, json_array_get(files, i));
    hash = hash_bytes(hash, (const char *)&source, sizeof source);
  }
  return make_key("%" PRIx64, hash);
}

const struct code *decode_code(struct decoder *decoder, const json_t *object) {
  struct catalog *catalog = decoder->catalog;
  uint64_t values = get_number(decoder, object, "values");
  check_limit(decoder, values, MOST_VALUES, "values of a kernel");
  check_limit(decoder, json_array_size(json_object_get(object, "sites")), MOST_SITES,
              "sites in a kernel");
  check_limit(decoder, json_array_size(json_object_get(object, "blocks")), MOST_BLOCKS,
              "blocks in a kernel");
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
  decode_each(decoder, object, "files", code, decode_file);
  decode_each(decoder, object, "sites", code, decode_site);
  decode_each(decoder, object, "blocks", code, decode_block);
  if (!decoder->fault)
    map_put(catalog->arena, &catalog->codes, arena_string(catalog->arena, key.text), code);
  return code;
}
