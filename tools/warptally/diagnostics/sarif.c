// SARIF 2.1.0, as code scanning and editors read it.
#include "diagnostics/diagnostic.h"

#include "diagnostics/sarif_parts.h"
#include "diff/fingerprint.h"
#include "support/hash.h"
#include "support/words.h"
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#define SCHEMA                                                                                     \
  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

static void put_rule(struct sarif *sarif, size_t index) {
  const struct kind_of_diagnostic *kind = &kinds[index];
  struct json *json = &sarif->json;
  const char *accepting =
      index < ACCEPTABLE_KINDS
          ? arena_printf(sarif->arena,
                         " To accept it, write `// warptally: accept %s -- reason` on the line or "
                         "above it.",
                         kind->name)
          : "";
  const char *help = arena_printf(sarif->arena, "%s %s%s", kind->meaning, kind->remedy, accepting);
  open_nested(json, NULL, '{');
  put_string(json, "id", kind->name);
  put_message(sarif, "shortDescription", kind->title);
  put_message(sarif, "fullDescription", kind->meaning);
  open_nested(json, "help", '{');
  put_string(json, "text", help);
  put_string(json, "markdown", help);
  close_nested(json, '}');
  open_nested(json, "defaultConfiguration", '{');
  put_string(json, "level", level_names[kind->level]);
  close_nested(json, '}');
  open_nested(json, "properties", '{');
  open_nested(json, "tags", '[');
  put_string(json, NULL, "cuda");
  put_string(json, NULL, kind->level == LEVEL_ERROR ? "correctness" : "performance");
  close_nested(json, ']');
  close_nested(json, '}');
  close_nested(json, '}');
}

static void put_tool(struct sarif *sarif) {
  struct json *json = &sarif->json;
  open_nested(json, "tool", '{');
  open_nested(json, "driver", '{');
  put_string(json, "name", "warptally");
  put_string(json, "semanticVersion", WT_VERSION);
  open_nested(json, "rules", '[');
  for (size_t i = 0; i < KINDS; i++)
    put_rule(sarif, i);
  close_nested(json, ']');
  close_nested(json, '}');
  close_nested(json, '}');
}

static void put_notification(struct sarif *sarif, const char *code, enum level level,
                             const char *message) {
  struct json *json = &sarif->json;
  open_nested(json, NULL, '{');
  put_string(json, "level", level_names[level]);
  put_message(sarif, "message", plain_message(sarif->arena, *message ? message : code));
  open_nested(json, "descriptor", '{');
  put_string(json, "id", code);
  close_nested(json, '}');
  close_nested(json, '}');
}

static void put_invocation(struct sarif *sarif, const struct diagnostics *all) {
  struct json *json = &sarif->json;
  open_nested(json, "invocations", '[');
  open_nested(json, NULL, '{');
  put_flag(json, "executionSuccessful", all->is_whole);
  open_nested(json, "toolExecutionNotifications", '[');
  EACH(warning, all->warnings)
    put_notification(sarif, warning->code, LEVEL_WARNING, warning->message);
  EACH(each, all->list)
    if (!strcmp((*each)->kind, "not-measured"))
      put_notification(sarif, (*each)->kind, (*each)->level, headline_of(sarif->arena, *each));
  close_nested(json, ']');
  close_nested(json, '}');
  close_nested(json, ']');
}

struct identity {
  const struct diagnostic *diagnostic;
  size_t index;
  uint64_t hash;
};

static int compare_identities(const void *a, const void *b) {
  const struct identity *left = a;
  const struct identity *right = b;
  if (left->hash != right->hash)
    return left->hash < right->hash ? -1 : 1;
  int order = compare_places(&left->diagnostic->place, &right->diagnostic->place);
  if (!order)
    order = left->diagnostic->place.column - right->diagnostic->place.column;
  return order ? order : (left->index > right->index) - (left->index < right->index);
}

// Of the kind, the kernel's name and the line's code, with a number for each that has the same.
// GitHub's upload action adds a primaryLocationLineHash, and warns of any other value for it.
static struct key *make_fingerprints(struct arena *arena, const struct diagnostics *all) {
  LIST(struct identity) identities = {0};
  EACH(each, all->list) {
    const char *text =
        arena_printf(arena, "%s %" PRIx64 " %s", (*each)->kind, hash_code((*each)->place.text),
                     (*each)->kernel ? (*each)->kernel->name : "");
    *APPEND(arena, identities) = (struct identity){*each, (size_t)(each - all->list.items),
                                                   hash_bytes(EMPTY_HASH, text, strlen(text))};
  }
  SORT(identities, compare_identities);
  struct key *prints = ARENA_NEW(arena, struct key, identities.count);
  size_t number = 0;
  EACH(each, identities) {
    number = each > identities.items && each[-1].hash == each->hash ? number + 1 : 1;
    prints[each->index] = make_key("%016" PRIx64 ":%zu", each->hash, number);
  }
  return prints;
}

static void add_sentence(struct arena *arena, words *sentences, const char *text) {
  char *sentence = arena_printf(arena, "%s%s", text, ends_with(text, "?") ? "" : ".");
  char *first = sentence + (*sentence == '[');
  *first = (char)toupper((unsigned char)*first);
  ADD(arena, *sentences, sentence);
}

// Code scanning shows a related location only if the message links to it.
static const char *word_result(struct arena *arena, const struct diagnostic *diagnostic) {
  words sentences = {0};
  add_sentence(arena, &sentences, plain_message(arena, headline_of(arena, diagnostic)));
  size_t id = 0;
  EACH(remark, diagnostic->remarks) {
    const char *text = plain_message(arena, remark->text);
    add_sentence(arena, &sentences,
                 remark->place.file ? arena_printf(arena, "[%s](%zu)", text, ++id) : text);
  }
  return join(arena, sentences, " ");
}

static void put_locations(struct sarif *sarif, const struct diagnostic *diagnostic,
                          struct place place) {
  struct json *json = &sarif->json;
  open_nested(json, "locations", '[');
  open_nested(json, NULL, '{');
  put_physical_location(sarif, &place);
  if (diagnostic->kernel) {
    open_nested(json, "logicalLocations", '[');
    open_nested(json, NULL, '{');
    put_string(json, "fullyQualifiedName", diagnostic->kernel->name);
    put_string(json, "decoratedName", diagnostic->kernel->symbol);
    put_string(json, "kind", "function");
    close_nested(json, '}');
    close_nested(json, ']');
  }
  close_nested(json, '}');
  close_nested(json, ']');
  open_nested(json, "relatedLocations", '[');
  size_t id = 0;
  EACH(remark, diagnostic->remarks) {
    if (!remark->place.file)
      continue;
    open_nested(json, NULL, '{');
    put_number(json, "id", ++id);
    put_physical_location(sarif, &remark->place);
    put_message(sarif, "message", plain_message(sarif->arena, remark->text));
    close_nested(json, '}');
  }
  close_nested(json, ']');
}

// If one result has this array, all must.
static void put_suppressions(struct sarif *sarif, const struct acceptance *acceptance) {
  struct json *json = &sarif->json;
  open_nested(json, "suppressions", '[');
  if (acceptance) {
    open_nested(json, NULL, '{');
    put_string(json, "kind", "inSource");
    if (acceptance->reason)
      put_string(json, "justification", without_controls(sarif->arena, acceptance->reason));
    open_nested(json, "location", '{');
    put_physical_location(sarif, &acceptance->place);
    close_nested(json, '}');
    close_nested(json, '}');
  }
  close_nested(json, ']');
}

static void put_results(struct sarif *sarif, const struct diagnostics *all) {
  struct json *json = &sarif->json;
  const struct key *prints = make_fingerprints(sarif->arena, all);
  open_nested(json, "results", '[');
  for (size_t i = 0; i < all->list.count; i++) {
    const struct diagnostic *diagnostic = all->list.items[i];
    size_t rule = index_of_kind(diagnostic->kind);
    open_nested(json, NULL, '{');
    put_string(json, "ruleId", kinds[rule].name);
    put_number(json, "ruleIndex", rule);
    put_string(json, "level", level_names[diagnostic->level]);
    put_message(sarif, "message", word_result(sarif->arena, diagnostic));
    put_locations(sarif, diagnostic, stand_in(all, diagnostic));
    open_nested(json, "partialFingerprints", '{');
    put_string(json, "kindKernelAndCode/v1", prints[i].text);
    close_nested(json, '}');
    put_suppressions(sarif, diagnostic->acceptance);
    close_nested(json, '}');
  }
  close_nested(json, ']');
}

void write_sarif(const struct diagnostics *all, FILE *out) {
  struct sarif sarif = {{.out = out}, all->tree->arena, all->tree};
  struct json *json = &sarif.json;
  open_nested(json, NULL, '{');
  put_string(json, "$schema", SCHEMA);
  put_string(json, "version", "2.1.0");
  open_nested(json, "runs", '[');
  open_nested(json, NULL, '{');
  put_tool(&sarif);
  put_invocation(&sarif, all);
  open_nested(json, "originalUriBaseIds", '{');
  open_nested(json, ROOT_ID, '{');
  put_string(json, "uri", uri_of(sarif.arena, all->tree->root));
  close_nested(json, '}');
  close_nested(json, '}');
  put_string(json, "columnKind", "utf16CodeUnits");
  put_results(&sarif, all);
  close_nested(json, '}');
  close_nested(json, ']');
  close_nested(json, '}');
  fputc('\n', out);
}

const char *warn_of_strays(struct diagnostics *all) {
  struct arena *arena = all->tree->arena;
  EACH(each, all->list) {
    const struct place *place = &(*each)->place;
    if (!place->file || find_file(all->tree, place)->in_root)
      continue;
    const char *message =
        arena_printf(arena,
                     "%s lies outside %s, so code scanning cannot show its results; give "
                     "--root the folder that held the repository when it was compiled",
                     find_file(all->tree, place)->path, all->tree->root);
    *APPEND(arena, all->warnings) = (struct warning){"outside-root", message, false};
    return message;
  }
  return NULL;
}
