// The `code` object: a kernel's files, sites and blocks.
#include "profile/decoder.h"

#include "support/hash.h"

enum { BLOCK_VALUES = AT_LANES + 1, MOST_VALUES_OF_SITE = 16 };

const char *const space_names[SPACES] = {"global", "shared", "local", "constant"};
const char *const operation_names[OPERATIONS] = {"load", "store", "atomic"};

// Where `needed` values start.
static size_t get_at(struct decoder *decoder, const json_t *object, const struct code *code,
                     size_t needed) {
  size_t places = code->value_count >= needed ? code->value_count - needed + 1 : 0;
  return number_below(decoder, json_object_get(object, "at"), "at", places);
}

static void decode_file(struct decoder *decoder, const json_t *object, struct code *code) {
  const char *id = optional_string(decoder, object, "source");
  *APPEND(decoder->arena, code->files) = (struct file){
      .name = get_string(decoder, object, "name"),
      .is_users = optional_flag(object, "user"),
      .source =
          id ? map_get(&decoder->known, arena_printf(decoder->arena, "source %s", id)) : NULL};
}

static void decode_chain(struct decoder *decoder, const json_t *object, const struct code *code,
                         struct site *site) {
  const json_t *chain = get_array(decoder, object, "chain");
  for (size_t i = 0; i < json_array_size(chain); i++) {
    const json_t *frame = json_array_get(chain, i);
    size_t file = number_below(decoder, json_array_get(frame, 0), "chain", code->files.count);
    uint64_t line = number_below(decoder, json_array_get(frame, 1), "chain", INT32_MAX);
    if (decoder->bad_field)
      return;
    *APPEND(decoder->arena, site->chain) = (struct frame){&code->files.items[file], (uint32_t)line};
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
  site->variable = optional_string(decoder, object, "variable");
  const json_t *examples = json_object_get(object, "examples");
  for (size_t i = 0; i < json_array_size(examples); i++)
    *APPEND(decoder->arena, site->examples) =
        number_below(decoder, json_array_get(examples, i), "examples", UINT32_MAX);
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
  struct site *site = APPEND(decoder->arena, code->sites);
  size_t kind = get_choice(decoder, object, "kind", kinds, SITE_KINDS);
  site->is_approximate = optional_flag(object, "approximate");
  site->leaves_loop = optional_flag(object, "leaves_loop");
  site->is_unknown =
      kind == SITE_KINDS || (kind == SITE_MEMORY && !decode_access(decoder, object, code, site));
  site->kind = site->is_unknown ? SITE_UNMEASURED : (enum site_kind)kind;
  if (site->kind == SITE_UNMEASURED)
    site->reason = site->is_unknown ? "a kind of site that only a newer warptally can show"
                                    : get_string(decoder, object, "reason");
  site->has_counts = !site->is_unknown || json_object_get(object, "at");
  if (site->has_counts)
    site->at = get_at(decoder, object, code, values[site->kind]);
  if (!site->is_unknown || json_object_get(object, "chain"))
    decode_chain(decoder, object, code, site);
}

static void decode_block(struct decoder *decoder, const json_t *object, struct code *code) {
  size_t index = code->blocks.count;
  struct block *block = APPEND(decoder->arena, code->blocks);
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
    if (!decoder->bad_field && code->sites.items[site].kind == SITE_BRANCH)
      *APPEND(decoder->arena, block->governors) = site;
  }
}

static void decode_each(struct decoder *decoder, const json_t *object, const char *field,
                        struct code *code,
                        void (*decode)(struct decoder *, const json_t *, struct code *)) {
  const json_t *array = get_array(decoder, object, field);
  for (size_t i = 0; i < json_array_size(array) && !decoder->bad_field; i++)
    decode(decoder, json_array_get(array, i), code);
}

static int add_to_hash(const char *bytes, size_t length, void *state) {
  uint64_t *hash = state;
  *hash = hash_bytes(*hash, bytes, length);
  return 0;
}

const struct code *decode_code(struct decoder *decoder, const json_t *object) {
  struct code *code = ARENA_NEW(decoder->arena, struct code, 1);
  code->is_optimized = optional_flag(object, "optimized");
  code->has_line_tables = optional_flag(object, "line_tables");
  // The limit keeps a damaged number from claiming more memory than the record's size explains.
  size_t owners = json_array_size(json_object_get(object, "sites")) +
                  json_array_size(json_object_get(object, "blocks"));
  code->value_count = number_below(decoder, json_object_get(object, "values"), "values",
                                   owners * MOST_VALUES_OF_SITE + 1);
  decode_each(decoder, object, "files", code, decode_file);
  decode_each(decoder, object, "sites", code, decode_site);
  decode_each(decoder, object, "blocks", code, decode_block);
  code->hash = EMPTY_HASH;
  json_dump_callback(object, add_to_hash, &code->hash, JSON_COMPACT);
  return code;
}
