#include "touches/rewriter.h"

#include <stdlib.h>
#include <string.h>

// Strings and the like, whose names mean something else in each unit, and the math library's
// tables.
static bool is_made_by_compiler(const struct unit_item *variable) {
  bool has_made_up_name = phrase_has(variable->name, "$") && !phrase_begins(variable->name, "_Z");
  return variable->is_private && phrase_has(variable->head, "=") &&
         (has_made_up_name || phrase_begins(variable->name, "__cudart_"));
}

uint64_t address_of(const struct rewriting *job, const struct unit_item *variable, size_t *size) {
  if (variable->kind != ITEM_VARIABLE || is_made_by_compiler(variable))
    return 0;
  for (size_t i = 0; i < job->unit->linked_count; i++) {
    const struct unit_item *other = unit_find(&job->unit->linked[i], variable->name);
    if (other && other != variable && (other->is_private || variable->is_private))
      return 0; // The driver might give either.
  }
  char *name = strndup(variable->name.start, length_of(variable->name));
  uint64_t address = name ? job->find_variable(job->module, name, size) : 0;
  free(name);
  return address;
}

struct fate *reach(struct rewriter *rewriter, const struct unit_item *item) {
  struct fate *fate = fate_of(rewriter, item);
  if (fate->is_reached)
    return fate;
  fate->is_reached = true;
  fate->address = address_of(rewriter->job, item, &(size_t){0});
  if (fate->address)
    return fate;
  // A constant that the driver does not know is one that the host cannot have set.
  if (item->kind == ITEM_VARIABLE && !is_made_by_compiler(item) &&
      !(item->is_constant && item->is_private))
    rewriter->problem = LOST_VARIABLE;
  fate->next_due = rewriter->due;
  rewriter->due = fate;
  return fate;
}

// Constant memory is a module's own, so the twin's is read as the global memory that it is too.
void write_with_space(const struct rewriter *rewriter, struct phrase text) {
  const char *at =
      length_of(text) ? memmem(text.start, length_of(text), ".const", strlen(".const")) : NULL;
  if (at) {
    fprintf(rewriter->out, "%.*s.global", (int)(at - text.start), text.start);
    text.start = at + strlen(".const");
  }
  fprintf(rewriter->out, "%.*s", PHRASE(text));
}

static void write_variable(struct rewriter *rewriter, const struct unit_item *variable) {
  struct phrase rest = {variable->name.end, variable->head.end};
  for (struct phrase name; length_of(name = scan_name(&rest));) {
    const struct unit_item *item = item_named(rewriter, name);
    if (item && item->kind == ITEM_FUNCTION)
      rewriter->problem = POINTS_TO_CODE;
    else if (item && reach(rewriter, item)->address)
      rewriter->problem = LOST_VARIABLE;
  }
  write_with_space(rewriter, (struct phrase){variable->head.start, variable->name.start});
  fprintf(rewriter->out, "%.*s;\n", (int)(variable->head.end - variable->name.start),
          variable->name.start);
}

static bool begin_text(struct rewriter *rewriter, char **text, size_t *length) {
  rewriter->out = open_memstream(text, length);
  if (!rewriter->out)
    rewriter->problem = NO_MEMORY;
  return rewriter->out;
}

static void end_text(struct rewriter *rewriter) {
  bool has_failed = ferror(rewriter->out);
  if (fclose(rewriter->out) || has_failed)
    rewriter->problem = NO_MEMORY;
}

static void write_module(const struct rewriter *rewriter) {
  const struct unit *unit = rewriter->job->unit;
  fprintf(rewriter->out, ".version %.*s\n.target %.*s\n.address_size 64\n", PHRASE(unit->version),
          PHRASE(unit->target));
  for (enum effect_kind kind = EFFECT_READ; kind < EFFECT_UNKNOWN; kind++)
    if (rewriter->is_called[kind])
      probe_write_function(rewriter->out, kind);
  for (const struct unit_item *item = unit->items; item < unit->items + unit->count; item++) {
    const char *text = fate_of(rewriter, item)->text;
    if (item->kind == ITEM_FILE)
      fprintf(rewriter->out, "%.*s\n", PHRASE(item->head));
    else if (text && item == item->main)
      fputs(text, rewriter->out);
    else if (text && item->main != rewriter->job->twin)
      fprintf(rewriter->out, "%.*s;\n", PHRASE(item->head));
  }
}

char *rewrite_twin(const struct rewriting *job, const char **problem) {
  struct rewriter rewriter = {.job = job, .fates = calloc(job->unit->count, sizeof(struct fate))};
  *problem = NO_MEMORY;
  if (!rewriter.fates)
    return NULL;
  size_t length = 0;
  reach(&rewriter, job->twin);
  while (!rewriter.problem && rewriter.due && begin_text(&rewriter, &rewriter.due->text, &length)) {
    const struct unit_item *item = &job->unit->items[rewriter.due - rewriter.fates];
    rewriter.due = rewriter.due->next_due;
    if (item->kind == ITEM_FUNCTION)
      write_function(&rewriter, item);
    else
      write_variable(&rewriter, item);
    end_text(&rewriter);
  }
  char *ptx = NULL;
  if (!rewriter.problem && begin_text(&rewriter, &ptx, &length)) {
    write_module(&rewriter);
    end_text(&rewriter);
  }
  for (size_t i = 0; i < job->unit->count; i++)
    free(rewriter.fates[i].text);
  free(rewriter.fates);
  *problem = rewriter.problem;
  if (!*problem)
    return ptx;
  free(ptx);
  return NULL;
}
