// What went wrong on the CPU executor. Bad accesses become findings, and the rest warnings.
#include "analysis/steps.h"

#include "analysis/locator.h"
#include "profile/format.h"
#include <inttypes.h>
#include <string.h>

// An incident at one place of one of the report's kernels, over all processes.
struct total {
  const char *kind;
  const struct kernel *kernel; // Null for a host call.
  const struct file *file;     // Null if the place is unknown.
  uint32_t line;
  bool is_approximate;
  const char *first; // What happened the first time.
  struct buffer buffer;
  uint64_t lanes;
};

struct gatherer {
  LIST(struct total *) totals;
  struct map by_place;
  struct map exact;       // The kernels and kinds that have an incident at its own line.
  struct map approximate; // And those that have one near a line.
  struct map unlisted_kernels;
};

void begin_incidents(struct builder *builder) {
  builder->gatherer = ARENA_NEW(builder->arena, struct gatherer, 1);
}

// For a kernel that no launch is recorded of, as one built without the plugin.
static const struct kernel *unlisted_kernel(struct builder *builder, const char *symbol) {
  struct map *kernels = &builder->gatherer->unlisted_kernels;
  bool is_new = false;
  struct kernel *kernel = map_item(builder->arena, kernels, symbol, sizeof *kernel, &is_new);
  if (is_new) {
    const struct profile_kernel *named = kernel_from_symbol(builder, symbol);
    *kernel = (struct kernel){.symbol = symbol,
                              .name = named->name,
                              .signature = named->signature,
                              .is_unlisted = true,
                              .order = SIZE_MAX - kernels->count};
  }
  return kernel;
}

static struct key kind_key(const struct total *total) {
  return make_key("%p %p", (const void *)total->kernel, (const void *)total->kind);
}

static void gather(struct builder *builder, struct location location,
                   const struct incident *incident) {
  struct arena *arena = builder->arena;
  struct gatherer *gatherer = builder->gatherer;
  struct total found = {.kind = incident->kind,
                        .kernel =
                            location.kernel ? reported_kernel(builder, location.kernel) : NULL,
                        .file = incident->line ? location.file : NULL,
                        .line = incident->line,
                        .is_approximate = incident->is_approximate};
  if (!found.kernel && incident->symbol)
    found.kernel = unlisted_kernel(builder, incident->symbol);
  if (!found.file && incident->line)
    found.file = catalog_file(
        &builder->catalog,
        (struct file){.name = catalog_string(&builder->catalog, location.path), .is_users = true});
  bool is_new = false;
  struct total *total =
      map_item(arena, &gatherer->by_place,
               make_key("%s %d %u %p", kind_key(&found).text, found.is_approximate, found.line,
                        (const void *)found.file)
                   .text,
               sizeof *total, &is_new);
  if (is_new) {
    *total = found;
    total->buffer = incident->buffer;
    total->first = incident->who ? arena_printf(arena, "%s, by %s", incident->what, incident->who)
                                 : arena_string(arena, incident->what);
    *APPEND(arena, gatherer->totals) = total;
  }
  add_capped(&total->lanes, incident->lanes);
  if (found.file)
    map_item(arena, found.is_approximate ? &gatherer->approximate : &gatherer->exact,
             kind_key(total).text, 1, NULL);
}

void add_incidents(struct builder *builder, const struct profile *profile) {
  if (!profile->incidents.count)
    return;
  struct locator locator = index_profile(builder->scratch, profile);
  EACH(incident, profile->incidents)
    gather(builder, locate(&locator, (*incident)->symbol, (*incident)->file), *incident);
}

static bool is_kind(const struct total *total, const char *kind) {
  return !strcmp(total->kind, kind);
}

// `may_be_more` says that reads which may belong to this line were left out.
static void add_bad_access(struct builder *builder, const struct total *total, bool may_be_more) {
  struct arena *arena = builder->arena;
  struct finding *finding = APPEND(arena, builder->report->findings);
  *finding = (struct finding){
      .kind = "out-of-bounds",
      .kernel = total->kernel,
      .place = total->file ? place_in(total->file, total->line) : (struct place){0},
      .is_approximate = total->is_approximate && total->file,
      .harm = HARM_FAILED_LAUNCH,
      .buffer = total->buffer,
      .evidence = total->first,
      .advice = "check the index against the size, also for the threads of the last block"};
  const char *what = "a write strayed, and the launch failed";
  if (is_kind(total, PROFILE_USE_AFTER_FREE)) {
    what = "freed memory was used, and the launch failed";
    finding->advice = "free the memory only after the last kernel that uses it";
  } else if (is_kind(total, PROFILE_STRAY_READ)) {
    what = arena_printf(
        arena, "%s%" PRIu64 " read%s strayed, and gave zero where a GPU gives anything or faults",
        may_be_more ? "at least " : "", total->lanes, total->lanes == 1 ? "" : "s");
    finding->harm = HARM_STRAY_READ;
    finding->lanes = total->lanes;
    finding->evidence = arena_printf(arena, "the first: %s", finding->evidence);
  }
  if (total->buffer.file)
    finding->evidence = arena_printf(arena, "%s; the buffer is from %s:%u", finding->evidence,
                                     total->buffer.file->label, total->buffer.line);
  finding->message = arena_printf(arena, "out of bounds%s: %s",
                                  finding->is_approximate ? " near this line" : "", what);
}

// The stand-in for cudart has told the user of it already.
static void add_incident_warning(struct builder *builder, const struct total *total) {
  struct arena *arena = builder->arena;
  const char *message = total->first;
  if (total->kernel)
    message = arena_printf(arena, "in kernel " NAME_FORMAT ": %s", total->kernel->name, message);
  if (total->file)
    message = arena_printf(arena, "%s%s:%u: %s", total->is_approximate ? "near " : "",
                           total->file->label, total->line, message);
  add_warning(builder, (struct warning){total->kind, message, true});
}

bool finish_incidents(struct builder *builder, const regex_t *filter) {
  const struct gatherer *gatherer = builder->gatherer;
  EACH(each, gatherer->totals) {
    const struct total *total = *each;
    struct key key = kind_key(total);
    bool has_both =
        map_get(&gatherer->exact, key.text) && map_get(&gatherer->approximate, key.text);
    if (has_both && total->is_approximate)
      continue;
    if (!total->kernel ||
        !(is_kind(total, PROFILE_STRAY_READ) || is_kind(total, PROFILE_STRAY_WRITE) ||
          is_kind(total, PROFILE_USE_AFTER_FREE)))
      add_incident_warning(builder, total);
    else if (!filter || !regexec(filter, total->kernel->name, 0, NULL, 0))
      add_bad_access(builder, total, has_both);
  }
  return gatherer->totals.count;
}
