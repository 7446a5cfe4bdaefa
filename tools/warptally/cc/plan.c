#include "cc/plan.h"

#include "cc/inputs.h"
#include "output/terminal.h"
#include <errno.h>
#include <string.h>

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

static bool is_source(const struct input *input) {
  return input->language != FOR_LINKER;
}

static bool plan_each_source(struct plan *plan) {
  const struct build *build = plan->build;
  size_t sources = 0;
  EACH(input, build->inputs) {
    sources += is_source(input);
    if (is_source(input))
      plan_source(plan, input);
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

static const char *one_output(const struct plan *plan) {
  enum goal goal = plan->build->goal;
  if (goal == GOAL_DEVICE_LINK)
    return output_path(plan, "a_dlink.o");
  return output_path(plan, goal == GOAL_ARCHIVE ? "a.a" : "a.out");
}

static bool plan_objects(struct plan *plan) {
  const struct build *build = plan->build;
  words joined = {0};
  EACH(input, build->inputs) {
    const char *word = is_source(input) ? plan_object(plan, input, one_output(plan)) : input->word;
    if (is_source(input) && !write_scratch_file(word, "")) // Under -###, the link looks for it.
      return false;
    if (is_joined(build, input))
      ADD(build->arena, joined, word);
    if (is_joined(build, input) ? joined.count == 1 : input->is_file || build->goal != GOAL_ARCHIVE)
      ADD(build->arena, plan->link_inputs, word);
  }
  if (joined.count)
    plan_joined_object(plan, joined, joined.items[0]);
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

bool plan_compiling(struct plan *plan) {
  const struct build *build = plan->build;
  if (build->settings[SET_JOIN_SOURCES] &&
      (!build->settings[SET_EARLY_FREE] || !has_one_output(build))) {
    say("--join-sources needs --early-free, and a command that compiles and links");
    return false;
  }
  if (!check_inputs(build) ||
      !write_scratch_file(TEXT("%s/" LATE_MACROS_FILE, plan->scratch), late_macros(build)))
    return false;
  return has_one_output(build) ? plan_objects(plan) : plan_each_source(plan);
}
