#include "cc/plan.h"

#include "output/terminal.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

#define TEXT(...) arena_printf(plan->build->arena, __VA_ARGS__)

static bool write_scratch_file(const char *path, const char *text) {
  FILE *file = fopen(path, "we");
  bool is_written = file && fputs(text, file) >= 0;
  if ((file && fclose(file)) || !is_written) {
    say("cannot write %s: %s", path, strerror(errno));
    return false;
  }
  return true;
}

// The file's name, without its folder and its ending.
static const char *stem_of(const struct plan *plan, const char *path) {
  const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  const char *ending = strrchr(name, '.');
  return ending ? TEXT("%.*s", (int)(ending - name), name) : name;
}

static const char *output_path(const struct plan *plan, const char *usual_name) {
  const char *const *settings = plan->build->settings;
  if (settings[SET_OUTPUT])
    return settings[SET_OUTPUT];
  return settings[SET_OUTPUT_FOLDER] ? TEXT("%s/%s", settings[SET_OUTPUT_FOLDER], usual_name)
                                     : usual_name;
}

// `output` may be null, for clang's own choice.
static void add_compile_step(struct plan *plan, const struct input *source, words architectures,
                             words mode, const char *output) {
  struct arena *arena = plan->build->arena;
  words command = compile_command(plan, source, architectures);
  add_list(arena, &command, mode);
  if (source->language_name)
    ADD(arena, command, "-x", source->language_name);
  ADD(arena, command, source->word, output ? "-o" : NULL, output);
  APPEND(arena, plan->steps)->command = command;
}

static bool is_source(const struct input *input) {
  return input->language != FOR_LINKER;
}

// Each source by itself gives what the command asks for.
static void plan_one_output(struct plan *plan, const struct input *source) {
  const struct build *build = plan->build;
  struct arena *arena = build->arena;
  const char *stem = stem_of(plan, source->word);
  const char *output = build->settings[SET_OUTPUT];
  words architectures = build->architectures;
  words mode = {0};
  switch (build->goal) {
  case GOAL_OBJECTS:
    ADD(arena, mode, "-c");
    output = output_path(plan, TEXT("%s.o", stem));
    break;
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
    ADD(arena, mode, "--cuda-host-only");
    if (build->settings[SET_OUTPUT_FOLDER] && !has_word(build->common, "-MT"))
      ADD(arena, mode, "-MQ", TEXT("%s/%s.o", build->settings[SET_OUTPUT_FOLDER], stem));
    break;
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

static bool plan_each_source(struct plan *plan) {
  const struct build *build = plan->build;
  size_t sources = 0;
  EACH(input, build->inputs) {
    sources += is_source(input);
    if (is_source(input) && build->goal == GOAL_FATBIN)
      plan_fatbin(plan, input);
    else if (is_source(input))
      plan_one_output(plan, input);
    else if (input->is_file)
      say("warning: %s is not used: it is no source, and nothing is linked", input->word);
  }
  if (!sources)
    say("there is no source to compile; give -x cu for a CUDA file with another ending");
  else if (sources > 1 && build->settings[SET_OUTPUT])
    say("-o names one file, but each of the %zu sources gives its own", sources);
  else if (build->architectures.count > 1 && (build->goal == GOAL_PTX || build->goal == GOAL_CUBIN))
    say("-ptx and -cubin are for one architecture; -fatbin takes several");
  else
    return true;
  return false;
}

// Compiles a source on the way to `output`, and gives its object, or null.
static const char *plan_object(struct plan *plan, const struct input *source, const char *output) {
  const struct build *build = plan->build;
  const char *stem = stem_of(plan, source->word);
  const char *object = TEXT("%s/%zu-%s.o", plan->scratch, plan->steps.count, stem);
  words mode = {0};
  ADD(build->arena, mode, "-c");
  if (has_word(build->common, "-MD") || has_word(build->common, "-MMD")) {
    if (!has_word(build->common, "-MF"))
      ADD(build->arena, mode, "-MF", TEXT("%s.d", stem));
    if (!has_word(build->common, "-MT") && !has_word(build->common, "-MQ"))
      ADD(build->arena, mode, "-MQ", output);
  }
  add_compile_step(plan, source, build->architectures, mode, object);
  return write_scratch_file(object, "") ? object : NULL; // Under -###, the link looks for it.
}

static void plan_archive(struct plan *plan, words files, const char *output) {
  const struct build *build = plan->build;
  struct step *removal = APPEND(build->arena, plan->steps);
  ADD(build->arena, removal->command, "rm", "-f", "--", output);
  struct step *step = APPEND(build->arena, plan->steps);
  const char *archiver = build->settings[SET_ARCHIVER];
  ADD(build->arena, step->command, archiver ? archiver : "ar", "qcs");
  add_list(build->arena, &step->command, build->archiver);
  ADD(build->arena, step->command, output);
  add_list(build->arena, &step->command, files);
}

static bool has_one_output(const struct build *build) {
  return build->goal < GOAL_OBJECTS || build->goal == GOAL_DEVICE_LINK;
}

static const char *one_output(const struct plan *plan) {
  enum goal goal = plan->build->goal;
  if (goal == GOAL_DEVICE_LINK)
    return output_path(plan, "a_dlink.o");
  return output_path(plan, goal == GOAL_ARCHIVE ? "a.a" : "a.out");
}

static bool plan_objects(struct plan *plan) {
  const struct build *build = plan->build;
  EACH(input, build->inputs) {
    const char *word = is_source(input) ? plan_object(plan, input, one_output(plan)) : input->word;
    if (!word)
      return false;
    if (input->is_file || build->goal != GOAL_ARCHIVE)
      ADD(build->arena, plan->link_inputs, word);
  }
  return true;
}

void plan_linking(struct plan *plan) {
  const struct build *build = plan->build;
  if (!has_one_output(build))
    return;
  struct arena *arena = build->arena;
  const char *output = one_output(plan);
  words inputs = plan->link_inputs;
  if (build->goal == GOAL_ARCHIVE)
    plan_archive(plan, inputs, output);
  else if (build->goal == GOAL_DEVICE_LINK)
    plan_device_link(plan, inputs, output);
  else
    plan_link(plan, inputs, output);
  if (build->goal == GOAL_RUN) {
    struct step *run = APPEND(arena, plan->steps);
    run->is_users = true;
    ADD(arena, run->command, strchr(output, '/') ? output : TEXT("./%s", output));
    add_list(arena, &run->command, build->run_arguments);
  }
}

// Each step sees only one of the files, so clang can't notice these mistakes.
static bool check_files(const struct build *build) {
  const char *output = build->settings[SET_OUTPUT];
  EACH(input, build->inputs) {
    if (!input->is_file || !strcmp(input->word, "-"))
      continue;
    if (output && !strcmp(input->word, output)) {
      say("%s is both an input and the output", output);
      return false;
    }
    if (!build->settings[SET_DRY_RUN] && access(input->word, R_OK)) {
      say("cannot read %s: %s", input->word, strerror(errno));
      return false;
    }
  }
  return true;
}

bool plan_compiling(struct plan *plan) {
  const struct build *build = plan->build;
  if (!check_files(build) ||
      !write_scratch_file(TEXT("%s/" LATE_MACROS_FILE, plan->scratch), late_macros(build)))
    return false;
  return has_one_output(build) ? plan_objects(plan) : plan_each_source(plan);
}
