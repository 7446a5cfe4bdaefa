// Notices profiles of different builds: by the executable's id, by a kernel's code, and by source.
#include "analysis/steps.h"

#include <string.h>

// Something that has the same versions in every profile of one build. It can have several, as the
// name of two static kernels does, and a process need not use them all. So a profile differs only
// if it shares none with the earlier ones.
struct subject {
  const char *path; // Of the first profile that had it.
  size_t first;     // The number of that profile.
  size_t matched;   // And of the last that had a version that was known.
};

struct version {
  size_t first;
};

struct doubt {
  const struct subject *subject;
  const char *what;
  const char *name;
};

struct builds {
  struct map subjects;
  struct map versions;
};

struct check {
  struct builder *builder;
  const struct profile *profile;
  size_t number;
  LIST(struct doubt) doubts;
};

void begin_builds(struct builder *builder) {
  builder->builds = ARENA_NEW(builder->arena, struct builds, 1);
}

static void observe(struct check *check, struct key key, const void *version_seen, const char *what,
                    const char *name) {
  struct builder *builder = check->builder;
  bool is_new = false;
  struct subject *subject =
      map_item(builder->arena, &builder->builds->subjects, key.text, sizeof *subject, &is_new);
  if (is_new)
    *subject = (struct subject){.path = check->profile->path, .first = check->number};
  struct version *version =
      map_item(builder->arena, &builder->builds->versions,
               make_key("%p %p", (void *)subject, version_seen).text, sizeof *version, &is_new);
  if (is_new)
    version->first = check->number;
  if (version->first < check->number)
    subject->matched = check->number;
  else if (subject->first < check->number)
    *APPEND(builder->scratch, check->doubts) = (struct doubt){subject, what, name};
}

static const void *identity_of(const struct file *file) {
  return path_of(file);
}

// The file that the kernel itself is written in, or null.
static const void *home_of(const struct code *code) {
  EACH(site, code->sites)
    if (site->chain.count)
      return identity_of(site->chain.items[site->chain.count - 1].file);
  return NULL;
}

// Without a path, a file may only be the namesake of another. The build's id is then the better
// guide, if there is one.
static bool is_comparable(const struct profile *profile, const struct file *file) {
  return file->path || !profile->build;
}

static void observe_kernel(struct check *check, const void *program,
                           const struct profile_kernel *kernel) {
  const struct profile *profile = check->profile;
  EACH(file, kernel->code->files)
    if ((*file)->source && is_comparable(profile, *file))
      observe(check, make_key("source %p %p", program, identity_of(*file)), (*file)->source,
              "different text for ", (*file)->label);
  // A child that is another program has kernels of its own, whatever they are called. One build can
  // have other code for another GPU, or in another file.
  const char *device =
      profile->build && profile->devices.count ? profile->devices.items[0].name : NULL;
  observe(check,
          make_key("code %p %p %p %p", profile->process.parent ? program : NULL,
                   (const void *)kernel->symbol, profile->build ? home_of(kernel->code) : NULL,
                   (const void *)device),
          kernel->code, "different code for the kernel ", kernel->name);
}

void check_build(struct builder *builder, const struct profile *profile) {
  struct check check = {builder, profile, builder->report->processes.count, {0}};
  const char *program = catalog_string(&builder->catalog, basename(profile->program));
  if (profile->build)
    observe(&check, make_key("build %p", (const void *)program), profile->build,
            "different build ids for ", program);
  EACH(kernel, profile->kernels)
    if ((*kernel)->code)
      observe_kernel(&check, program, *kernel);
  EACH(each, profile->calls) {
    const struct calls *calls = *each;
    if (calls->file && calls->text && is_comparable(profile, calls->file))
      observe(
          &check,
          make_key("line %p %p %u", (const void *)program, identity_of(calls->file), calls->line),
          calls->text, "different text for ", calls->file->label);
  }
  EACH(doubt, check.doubts) {
    if (doubt->subject->matched == check.number)
      continue;
    warn(builder, "different-builds",
         "%s and %s are of different builds: they have %s" NAME_FORMAT
         "; kernels whose code differs are listed apart",
         doubt->subject->path, profile->path, doubt->what, doubt->name);
    return;
  }
}
