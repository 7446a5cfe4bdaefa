#include "cc/architectures.h"

#include "output/terminal.h"
#include "support/gpu.h"
#include <string.h>

// The oldest one's PTX runs on every later GPU.
static const int known[] = {75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121};
enum { KNOWN = sizeof known / sizeof *known, FIRST_WITH_OWN_FEATURES = 90 };

// Brackets and quotes only group, and a name shows by itself where it ends.
static words split_names(struct arena *arena, const char *value) {
  words names = {0};
  for (char *rest = arena_string(arena, value); rest;) {
    const char *name = strsep(&rest, ",[]\"'\\ ");
    if (*name)
      ADD(arena, names, name);
  }
  return names;
}

void take_codes(struct arena *arena, const char *value, words *names) {
  add_list(arena, names, split_names(arena, value));
}

bool take_generate_code(struct arena *arena, const char *value, words *names) {
  words parts = split_names(arena, value);
  size_t before = names->count;
  bool is_code = false;
  bool has_architecture = false;
  EACH(part, parts) {
    const char *name = *part;
    if (is_one_of(name, "arch=* code=*")) {
      is_code = *name == 'c';
      name = strchr(name, '=') + 1;
    }
    has_architecture |= !is_code;
    if (is_code && *name)
      ADD(arena, *names, name);
  }
  return has_architecture && names->count > before;
}

words all_architectures(struct arena *arena, const char *prefix) {
  words names = {0};
  for (size_t i = 0; i < KNOWN; i++)
    ADD(arena, names, arena_printf(arena, "%s%d", prefix, known[i]));
  return names;
}

words linkable_architectures(struct arena *arena) {
  words names = all_architectures(arena, "sm_");
  for (size_t i = 0; i < KNOWN; i++)
    if (known[i] >= FIRST_WITH_OWN_FEATURES)
      ADD(arena, names, arena_printf(arena, "sm_%da", known[i]));
  return names;
}

static void choose(struct arena *arena, words *chosen, long number, const char *suffix) {
  const char *name = arena_printf(arena, "sm_%ld%s", number, suffix);
  if (!has_word(*chosen, name))
    ADD(arena, *chosen, name);
}

static int native_architecture(void) {
  struct gpu gpu = find_gpu();
  return gpu.error || gpu.architecture < known[0] ? known[0] : gpu.architecture;
}

static bool is_known(long number, const char *suffix) {
  for (size_t i = 0; i < KNOWN; i++)
    if (known[i] == number)
      return !*suffix || number >= FIRST_WITH_OWN_FEATURES;
  return false;
}

// False if it names none. `*too_old` becomes the name if CUDA 13 has dropped that GPU.
static bool choose_named(struct arena *arena, const char *name, words *chosen,
                         const char **too_old) {
  if (!strcmp(name, "native")) {
    choose(arena, chosen, native_architecture(), "");
    return true;
  }
  if (is_one_of(name, "all all-major")) {
    for (size_t i = 0; i < KNOWN; i++)
      if (!i || known[i] % 10 == 0 || !strcmp(name, "all"))
        choose(arena, chosen, known[i], "");
    return true;
  }
  if (!is_one_of(name, "sm_* compute_* lto_*"))
    return false;
  char *suffix = NULL;
  long number = strtol(strchr(name, '_') + 1, &suffix, 10);
  if (number < 10 || (*suffix && !is_one_of(suffix, "a f")))
    return false;
  if (number < known[0])
    *too_old = name;
  else if (!is_known(number, suffix))
    return false;
  else // clang has no families; a GPU's own features include its family's.
    choose(arena, chosen, number, *suffix ? "a" : "");
  return true;
}

bool choose_architectures(struct arena *arena, words *names, bool explains) {
  words chosen = {0};
  const char *too_old = NULL;
  EACH(name, *names) {
    if (!choose_named(arena, *name, &chosen, &too_old)) {
      say("'%s' is no GPU architecture of CUDA 13; give one that --list-gpu-code shows, such as "
          "sm_90 or compute_90, or native, all or all-major",
          *name);
      return false;
    }
  }
  int fallback = chosen.count ? 0 : native_architecture();
  if (fallback)
    choose(arena, &chosen, fallback, "");
  if (too_old && explains && fallback)
    say("note: CUDA 13 cannot build for %s; building for sm_%d instead", too_old, fallback);
  else if (too_old && explains)
    say("note: CUDA 13 cannot build for %s; leaving out all before sm_%d", too_old, known[0]);
  *names = chosen;
  return true;
}

void add_native_architecture(struct arena *arena, words *chosen) {
  struct gpu gpu = find_gpu();
  if (gpu.error || gpu.architecture < known[0])
    return;
  EACH(name, *chosen) {
    char *suffix = NULL;
    long number = strtol(*name + strlen("sm_"), &suffix, 10);
    if (number == gpu.architecture ||
        (!*suffix && number / 10 == gpu.architecture / 10 && number < gpu.architecture))
      return;
  }
  choose(arena, chosen, gpu.architecture, "");
}
