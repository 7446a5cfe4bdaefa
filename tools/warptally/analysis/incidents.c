// What went wrong on the CPU executor. Bad accesses become findings, and the rest warnings.
#include "analysis/steps.h"

#include "profile/format.h"
#include <inttypes.h>
#include <string.h>

// An incident at one place of one of the report's kernels, over all processes.
struct total {
  const struct incident *first;
  const struct kernel *kernel; // Null for a host call.
  struct place place;
  uint64_t lanes;
};

struct gatherer {
  struct builder *builder;
  LIST(struct total *) totals;
  struct map by_place;
  struct map exact;       // The kernels and kinds that have an incident at its own line.
  struct map approximate; // And those that have one near a line.
  struct map unlisted_kernels;
};

// Without "." and "folder/..", as the pass names files.
static const char *tidy_path(struct arena *arena, const char *path) {
  LIST(const char *) parts = {0};
  for (char *rest = arena_string(arena, path); rest;) {
    const char *part = strsep(&rest, "/");
    if (!strcmp(part, "..") && parts.count && strcmp(parts.items[parts.count - 1], "..") != 0)
      parts.count--;
    else if (*part && strcmp(part, ".") != 0)
      *APPEND(arena, parts) = part;
  }
  char *tidy = ARENA_NEW(arena, char, strlen(path) + 1);
  char *end = tidy;
  EACH(part, parts)
    end = stpcpy(stpcpy(end, end > tidy || *path == '/' ? "/" : ""), *part);
  return tidy;
}

// The pass leaves the compiler's working directory out of a name, and PTX does not.
static const struct file *match_file(const struct code *code, const char *path) {
  const struct file *best = NULL;
  if (!code || !path)
    return NULL;
  EACH(file, code->files) {
    size_t length = strlen(file->name);
    const char *end = path + strlen(path) - (length < strlen(path) ? length : strlen(path));
    if (!strcmp(end, file->name) && (end == path || (end[-1] == '/' && *end != '/')) &&
        (!best || length > strlen(best->name)))
      best = file;
  }
  return best;
}

// Static kernels of one name are told apart by their files.
static const struct profile_kernel *match_kernel(const struct profile *profile, const char *symbol,
                                                 const char *path) {
  const struct profile_kernel *best = NULL;
  EACH(kernel, profile->kernels)
    if (!strcmp((*kernel)->symbol, symbol) &&
        (!best || match_file((*kernel)->code, path) ||
         (best->code && !(*kernel)->code && !match_file(best->code, path))))
      best = *kernel;
  return best;
}

// A kernel that was never counted has no files, but another may have the same.
static struct place locate(const struct profile *profile, const struct profile_kernel *recorded,
                           const char *path, uint32_t line) {
  if (!path || !line)
    return (struct place){0};
  const struct file *file = recorded ? match_file(recorded->code, path) : NULL;
  EACH(other, profile->kernels)
    file = file ? file : match_file((*other)->code, path);
  if (!file)
    return (struct place){.file = path, .line = line};
  return (struct place){file->name, line, source_line(file->source, line), file->source,
                        !file->is_users};
}

// For a kernel that no launch is recorded of, as one built without the plugin.
static const struct kernel *unlisted_kernel(struct gatherer *gatherer, const char *symbol) {
  struct arena *arena = gatherer->builder->arena;
  struct kernel *kernel = map_get(&gatherer->unlisted_kernels, symbol);
  if (!kernel) {
    const struct profile_kernel *named = kernel_from_symbol(arena, symbol);
    kernel = ARENA_NEW(arena, struct kernel, 1);
    *kernel = (struct kernel){.symbol = symbol,
                              .name = named->name,
                              .signature = named->signature,
                              .is_unlisted = true,
                              .order = SIZE_MAX - gatherer->unlisted_kernels.count};
    map_put(arena, &gatherer->unlisted_kernels, symbol, kernel);
  }
  return kernel;
}

static const char *kind_key(struct arena *arena, const struct total *total) {
  return arena_printf(arena, "%p %s", (const void *)total->kernel, total->first->kind);
}

static void gather(struct gatherer *gatherer, const struct profile *profile,
                   const struct incident *incident) {
  struct arena *arena = gatherer->builder->arena;
  const char *path = incident->file ? tidy_path(arena, incident->file) : NULL;
  const struct profile_kernel *recorded =
      incident->symbol ? match_kernel(profile, incident->symbol, path) : NULL;
  struct total found = {incident, recorded ? reported_kernel(gatherer->builder, recorded) : NULL,
                        locate(profile, recorded, path, incident->line), 0};
  if (!found.kernel && incident->symbol)
    found.kernel = unlisted_kernel(gatherer, incident->symbol);
  const char *key =
      arena_printf(arena, "%s %d %u %s", kind_key(arena, &found), incident->is_approximate,
                   found.place.line, found.place.file ? found.place.file : "");
  struct total *total = map_get(&gatherer->by_place, key);
  if (!total) {
    total = *APPEND(arena, gatherer->totals) = ARENA_NEW(arena, struct total, 1);
    *total = found;
    map_put(arena, &gatherer->by_place, key, total);
  }
  if (__builtin_add_overflow(total->lanes, incident->lanes, &total->lanes))
    total->lanes = UINT64_MAX;
  if (found.place.file)
    map_put(arena, incident->is_approximate ? &gatherer->approximate : &gatherer->exact,
            kind_key(arena, total), total);
}

static const char *describe_first(struct arena *arena, const struct incident *incident) {
  return incident->who ? arena_printf(arena, "%s, by %s", incident->what, incident->who)
                       : incident->what;
}

static bool is_kind(const struct total *total, const char *kind) {
  return !strcmp(total->first->kind, kind);
}

// `may_be_more` says that reads which may belong to this line were left out.
static void add_bad_access(struct builder *builder, const struct total *total, bool may_be_more) {
  struct arena *arena = builder->arena;
  struct finding *finding = APPEND(arena, builder->report->findings);
  *finding = (struct finding){
      .kind = "out-of-bounds",
      .kernel = total->kernel,
      .place = total->place,
      .is_approximate = total->first->is_approximate && total->place.file,
      .harm = HARM_FAILED_LAUNCH,
      .evidence = describe_first(arena, total->first),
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
  finding->message = arena_printf(arena, "out of bounds%s: %s",
                                  finding->is_approximate ? " near this line" : "", what);
}

// The stand-in for cudart has told the user of it already.
static void add_incident_warning(struct builder *builder, const struct total *total) {
  struct arena *arena = builder->arena;
  const char *message = describe_first(arena, total->first);
  if (total->kernel)
    message = arena_printf(arena, "in kernel %s: %s", total->kernel->name, message);
  if (total->place.file)
    message = arena_printf(arena, "%s%s:%u: %s", total->first->is_approximate ? "near " : "",
                           total->place.file, total->place.line, message);
  add_warning(builder, (struct warning){total->first->kind, message, true});
}

void add_incidents(struct builder *builder, const struct profiles *profiles,
                   const regex_t *filter) {
  struct gatherer gatherer = {.builder = builder};
  EACH(profile, profiles->list)
    EACH(incident, (*profile)->incidents)
      gather(&gatherer, *profile, *incident);
  EACH(each, gatherer.totals) {
    const struct total *total = *each;
    const char *key = kind_key(builder->arena, total);
    bool has_both = map_get(&gatherer.exact, key) && map_get(&gatherer.approximate, key);
    if (has_both && total->first->is_approximate)
      continue;
    if (!total->kernel ||
        !(is_kind(total, PROFILE_STRAY_READ) || is_kind(total, PROFILE_STRAY_WRITE) ||
          is_kind(total, PROFILE_USE_AFTER_FREE)))
      add_incident_warning(builder, total);
    else if (!filter || !regexec(filter, total->kernel->name, 0, NULL, 0))
      add_bad_access(builder, total, has_both);
  }
  builder->has_incidents = gatherer.totals.count;
}
