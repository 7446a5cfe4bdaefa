#include "cc/actions.h"

#include "cc/architectures.h"
#include "cc/host_compiler.h"
#include "output/terminal.h"
#include <string.h>

// nvcc hands these on through a shell.
static void add_split(struct arena *arena, words *list, const char *value) {
  split_at_spaces(arena, value, list);
}

static bool has_open_quote(struct arena *arena, const struct flag *flag, const char *value) {
  return (flag->action == HOST_OPTIONS || flag->action == PTXAS_OPTIONS ||
          flag->action == NVLINK_OPTIONS || flag->action == ARCHIVER_OPTIONS) &&
         !split_at_spaces(arena, value, &(words){0});
}

// The commas of GCC's -Wl, and -fsanitize= are its own.
static void add_host_options(struct arena *arena, words *list, const char *value) {
  words spaced = {0};
  add_split(arena, &spaced, value);
  for (size_t i = 0; i < spaced.count; i++) {
    words parts = split_at_commas(arena, spaced.items[i]);
    bool is_for_tool = false;
    EACH(part, parts) {
      const char **last = part > parts.items ? &list->items[list->count - 1] : NULL;
      if (last && (is_for_tool || (**part != '-' && starts_with(*last, "-f"))))
        *last = arena_printf(arena, "%s,%s", *last, *part);
      else if (strchr(*part, ' ') && **part == '-' && strstr(*part, " -"))
        add_split(arena, list, *part); // Quoted twice, as CMake does.
      else
        ADD(arena, *list, *part);
      is_for_tool |= is_one_of(*part, "-Wl -Wa -Wp");
    }
  }
}

static void add_for_linker(struct build *build, const char *word) {
  APPEND(build->arena, build->inputs)->word = word;
}

static void add_linker_options(struct build *build, const char *value) {
  words options = {0};
  if (*value == '"' || (*value == '-' && !build->speaks_clang))
    add_split(build->arena, &options, value);
  else
    ADD(build->arena, options, value);
  EACH(option, options) {
    add_for_linker(build, "-Xlinker");
    add_for_linker(build, *option);
  }
}

// The rest of the command line was meant for `compiler`.
static void replace_compiler(struct reader *reader, const char *compiler) {
  struct build *build = reader->build;
  words rest = {reader->arguments.items + reader->next, reader->arguments.count - reader->next};
  build->settings[SET_REPLACED_COMPILER] = compiler;
  if (!is_for_host_compiler(reader->arguments))
    return;
  reader->is_for_host = true;
  build->settings[SET_HOST_COMPILER] = compiler;
  ADD(build->arena, build->host_command, compiler);
  add_list(build->arena, &build->host_command, rest);
}

bool apply_flag(struct reader *reader, const struct flag *flag, const char *value) {
  struct build *build = reader->build;
  struct arena *arena = build->arena;
  const char *joined =
      arena_printf(arena, "%s%s", flag->text ? flag->text : "", value ? value : "");
  if (has_open_quote(arena, flag, joined)) {
    say("%s has a quote that is not closed: %s", flag->name, joined);
    return false;
  }
  switch (flag->action) {
  case NO_EFFECT:
    break;
  case REFUSE:
    say("nvcc's %s is not supported: %s", flag->name, flag->text);
    return false;
  case NOTE:
    say("note: nvcc's %s has no effect; %s", flag->name, flag->text);
    break;
  case SET:
    build->settings[flag->setting] = value || flag->text ? joined : "true";
    break;
  case PASS:
    ADD(arena, build->common, flag->text, value);
    break;
  case PASS_JOINED:
    ADD(arena, build->common, joined);
    break;
  case OPTIMIZE:
    joined = arena_printf(arena, "-O%s", joined);
    // fall through
  case PASS_TO_HOST:
    add_words(arena, build->speaks_clang ? &build->common : &build->host,
              (const char *[]){joined, NULL});
    break;
  case LINK:
    add_for_linker(build, joined);
    break;
  case MACRO:
    ADD(arena, build->macros, joined);
    break;
  case INCLUDE:
    ADD(arena, build->includes, joined);
    break;
  case STANDARD:
    if (!is_one_of(joined, "c* gnu* iso9899:*")) {
      say("-std is '%s', but must be like c++17 or c11", joined);
      return false;
    }
    build->settings[strstr(joined, "++") ? SET_CXX_STANDARD : SET_C_STANDARD] = joined;
    break;
  case LANGUAGE:
    build->settings[SET_LANGUAGE] = strcmp(joined, "none") != 0 ? joined : NULL;
    break;
  case ARCHITECTURE:
    reader->architecture = joined;
    break;
  case CODE:
    reader->has_code = true;
    take_codes(arena, joined, &build->architectures);
    break;
  case GENERATE_CODE:
    if (take_generate_code(arena, joined, &build->architectures))
      break;
    say("-gencode is '%s', but must be like arch=compute_90,code=sm_90", joined);
    return false;
  case HOST_OPTIONS:
    add_host_options(arena, &reader->host_options, joined);
    break;
  case LINKER_OPTIONS:
    add_linker_options(build, joined);
    break;
  case PTXAS_OPTIONS:
    add_split(arena, &build->ptxas, joined);
    break;
  case NVLINK_OPTIONS:
    add_split(arena, &build->nvlink, joined);
    break;
  case ARCHIVER_OPTIONS:
    add_split(arena, &build->archiver, joined);
    break;
  case REPLACE_COMPILER:
    replace_compiler(reader, joined);
    break;
  case RUN_ARGUMENTS:
    add_split(arena, &build->run_arguments, joined);
    break;
  }
  return true;
}
