// The steps that turn one source into what the command asks for.
#include "cc/plan.h"

#include <string.h>

#define TEXT(...) arena_printf(plan->build->arena, __VA_ARGS__)

static const char *without_ending(const struct plan *plan, const char *path) {
  const char *ending = strrchr(basename(path), '.');
  return ending ? TEXT("%.*s", (int)(ending - path), path) : path;
}

static const char *stem_of(const struct plan *plan, const char *path) {
  return without_ending(plan, basename(path));
}

const char *output_path(const struct plan *plan, const char *usual_name) {
  const char *const *settings = plan->build->settings;
  if (settings[SET_OUTPUT])
    return settings[SET_OUTPUT];
  return settings[SET_OUTPUT_FOLDER] ? TEXT("%s/%s", settings[SET_OUTPUT_FOLDER], usual_name)
                                     : usual_name;
}

// `output` may be null, for clang's own choice.
static struct step *add_compile_step(struct plan *plan, const struct input *source,
                                     words architectures, words mode, const char *output) {
  struct arena *arena = plan->build->arena;
  words command = compile_command(plan, source, architectures);
  add_list(arena, &command, mode);
  if (source->language_name)
    ADD(arena, command, "-x", source->language_name);
  ADD(arena, command, source->word, output ? "-o" : NULL, output);
  struct step *step = APPEND(arena, plan->steps);
  step->command = command;
  return step;
}

// The value of the last such flag, or `otherwise`.
static const char *value_of(words flags, const char *name, const char *otherwise) {
  for (size_t i = 1; i < flags.count; i++)
    if (!strcmp(flags.items[i - 1], name))
      otherwise = flags.items[i];
  return otherwise;
}

static bool lists_dependencies_too(const struct build *build) {
  return has_word(build->common, "-MD") || has_word(build->common, "-MMD");
}

// `usual` is where they go without -MF.
static struct dependency_files name_dependency_files(const struct plan *plan, const char *usual) {
  words flags = plan->build->common;
  return (struct dependency_files){.host = TEXT("%s/%zu-host.d", plan->scratch, plan->steps.count),
                                   .device =
                                       TEXT("%s/%zu-device.d", plan->scratch, plan->steps.count),
                                   .output = value_of(flags, "-MF", usual),
                                   .has_empty_rules = has_word(flags, "-MP")};
}

// Its dependencies, if they are asked for, go to the file `stem`.d.
static void add_object_step(struct plan *plan, const struct input *source, words mode,
                            const char *object, const char *stem) {
  const struct build *build = plan->build;
  struct dependency_files files = name_dependency_files(plan, TEXT("%s.d", stem));
  bool has_two_lists = lists_dependencies_too(build) && source->language == LANGUAGE_CUDA;
  ADD(build->arena, mode, "-c");
  if (has_two_lists)
    ADD(build->arena, mode, "-MF", files.host, "-Xarch_device", TEXT("-MF%s", files.device));
  else if (lists_dependencies_too(build))
    ADD(build->arena, mode, "-MF", files.output);
  struct step *step = add_compile_step(plan, source, build->architectures, mode, object);
  if (has_two_lists)
    step->dependencies = files;
}

static void plan_dependencies(struct plan *plan, const struct input *source) {
  const struct build *build = plan->build;
  const char *output = build->settings[SET_OUTPUT];
  const char *folder = build->settings[SET_OUTPUT_FOLDER];
  struct dependency_files files = name_dependency_files(plan, output ? output : "-");
  for (int is_host = source->language != LANGUAGE_CUDA; is_host < 2; is_host++) {
    words mode = {0};
    ADD(build->arena, mode, is_host ? "--cuda-host-only" : "--cuda-device-only", "-MF",
        is_host ? files.host : files.device);
    if (folder && !has_word(build->common, "-MT"))
      ADD(build->arena, mode, "-MQ", TEXT("%s/%s.o", folder, stem_of(plan, source->word)));
    add_compile_step(plan, source, (words){build->architectures.items, 1}, mode, NULL);
  }
  plan->steps.items[plan->steps.count - 1].dependencies = files;
}

static void plan_one_output(struct plan *plan, const struct input *source) {
  const struct build *build = plan->build;
  struct arena *arena = build->arena;
  const char *stem = stem_of(plan, source->word);
  const char *output = build->settings[SET_OUTPUT];
  words architectures = build->architectures;
  words mode = {0};
  switch (build->goal) {
  case GOAL_OBJECTS:
    output = output_path(plan, TEXT("%s.o", stem));
    add_object_step(plan, source, mode, output, without_ending(plan, output));
    return;
  case GOAL_PTX:
    ADD(arena, mode, "--cuda-device-only", "-S");
    output = output_path(plan, TEXT("%s.ptx", stem));
    break;
  case GOAL_CUBIN:
    ADD(arena, mode, "--cuda-device-only", "-c");
    output = output_path(plan, TEXT("%s.cubin", stem));
    break;
  case GOAL_PREPROCESSED:
    if (!has_word(build->common, "--cuda-host-only"))
      ADD(arena, mode, "--cuda-device-only");
    ADD(arena, mode, "-E");
    architectures.count = 1;
    break;
  case GOAL_DEPENDENCIES:
    plan_dependencies(plan, source);
    return;
  default:
    ADD(arena, mode, has_word(build->common, "-S") ? NULL : "-c");
  }
  add_compile_step(plan, source, architectures, mode, output);
}

static void plan_fatbin(struct plan *plan, const struct input *source) {
  struct arena *arena = plan->build->arena;
  words command = {0};
  ADD(arena, command, TEXT("%s/bin/fatbinary", plan->tools.toolkit), "-64", "--compress=false",
      "--create", output_path(plan, TEXT("%s.fatbin", stem_of(plan, source->word))));
  EACH(architecture, plan->build->architectures) {
    for (int is_ptx = 0; is_ptx < 2; is_ptx++) {
      const char *image = TEXT("%s/%zu.image", plan->scratch, plan->steps.count);
      words mode = {0};
      ADD(arena, mode, "--cuda-device-only", is_ptx ? "-S" : "-c");
      add_compile_step(plan, source, (words){architecture, 1}, mode, image);
      ADD(arena, command,
          TEXT("--image3=kind=%s,sm=%s,file=%s", is_ptx ? "ptx" : "elf",
               *architecture + strlen("sm_"), image));
    }
  }
  APPEND(arena, plan->steps)->command = command;
}

void plan_source(struct plan *plan, const struct input *source) {
  if (plan->build->goal == GOAL_FATBIN)
    plan_fatbin(plan, source);
  else
    plan_one_output(plan, source);
}

const char *plan_object(struct plan *plan, const struct input *source, const char *output) {
  const struct build *build = plan->build;
  const char *stem = stem_of(plan, source->word);
  const char *object = TEXT("%s/%zu-%s.o", plan->scratch, plan->steps.count, stem);
  words mode = {0};
  if (lists_dependencies_too(build) && !has_word(build->common, "-MT") &&
      !has_word(build->common, "-MQ"))
    ADD(build->arena, mode, "-MQ", output);
  if (is_joined(build, source))
    ADD(build->arena, mode, TEXT("-mllvm=-warptally-save-host=%s.bc", object));
  add_object_step(plan, source, mode, object, stem);
  return object;
}

void plan_joined_object(struct plan *plan, words objects, const char *output) {
  struct input first = {TEXT("%s.bc", objects.items[0]), true, "ir", LANGUAGE_OTHER};
  words mode = {0};
  ADD(plan->build->arena, mode, "-c", "-Wno-override-module");
  for (size_t i = 1; i < objects.count; i++)
    ADD(plan->build->arena, mode, "-Xclang", "-mlink-bitcode-file", "-Xclang",
        TEXT("%s.bc", objects.items[i]));
  add_compile_step(plan, &first, (words){0}, mode, output);
}
