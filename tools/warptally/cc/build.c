#include "cc/build.h"

#include "cc/architectures.h"
#include "cc/flags.h"
#include "cc/foreign_flags.h"
#include "cc/host_compiler.h"
#include "output/terminal.h"
#include <ctype.h>
#include <string.h>
#include <unistd.h>

// Shorter words are too often close to a flag by chance, as -ldl is to -ldir.
enum { SHORTEST_MISSPELLING = 8 };

struct reader {
  struct build *build;
  words arguments;
  size_t next;
  bool is_for_host; // These are the words of -Xcompiler.
};

struct notes {
  const char *architecture; // Of -arch, which counts only without -code.
  bool has_code;
  words host_options;
};

static const char *peek(const struct reader *reader) {
  return reader->next < reader->arguments.count ? reader->arguments.items[reader->next] : NULL;
}

static const char *take_value(struct reader *reader, const char *word) {
  const char *value = peek(reader);
  if (!value)
    say("%s needs a value", word);
  reader->next++;
  return value;
}

// nvcc hands these on through a shell.
static void add_split(struct arena *arena, words *list, const char *value) {
  split_at_spaces(arena, value, list);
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

static bool act(struct reader *reader, struct notes *notes, const struct flag *flag,
                const char *value) {
  struct build *build = reader->build;
  struct arena *arena = build->arena;
  const char *joined = arena_printf(arena, "%s%s", flag->text ? flag->text : "", value ? value : "");
  switch (flag->action) {
  case NO_EFFECT:
    break;
  case REFUSE:
    say("nvcc's %s is not supported: %s", flag->name, flag->text);
    return false;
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
    build->settings[strstr(joined, "++") ? SET_CXX_STANDARD : SET_C_STANDARD] = joined;
    break;
  case LANGUAGE:
    build->settings[SET_LANGUAGE] = strcmp(joined, "none") != 0 ? joined : NULL;
    break;
  case ARCHITECTURE:
    notes->architecture = joined;
    break;
  case CODE:
    notes->has_code = true;
    take_codes(arena, joined, &build->architectures);
    break;
  case GENERATE_CODE:
    if (take_generate_code(arena, joined, &build->architectures))
      break;
    say("-gencode is '%s', but must be like arch=compute_90,code=sm_90", joined);
    return false;
  case HOST_OPTIONS:
    add_host_options(arena, &notes->host_options, joined);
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

static words split_value(const struct reader *reader, const struct flag *flag, const char *value) {
  struct arena *arena = reader->build->arena;
  words whole = {0};
  ADD(arena, whole, value);
  if (flag->rule != VALUE_LIST || reader->build->speaks_clang || reader->is_for_host ||
      !access(value, F_OK))
    return whole;
  words parts = split_at_commas(arena, value);
  EACH(part, parts) // As in -DSIZES=1,2, where no second macro follows.
    if (flag->action == MACRO && !isalpha((unsigned char)**part) && **part != '_')
      return whole;
  return parts;
}

static bool take_flag(struct reader *reader, struct notes *notes, const struct flag *flag,
                      const char *word, const char *value) {
  if (flag->goal > reader->build->goal)
    reader->build->goal = flag->goal;
  if (flag->rule == SWITCH && value) {
    say("%.*s takes no value", (int)strcspn(word, "="), word);
    return false;
  }
  if (flag->rule == SWITCH)
    return act(reader, notes, flag, NULL);
  if (flag->action == OPTIMIZE && !value && !(peek(reader) && is_one_of(peek(reader), "0 1 2 3")))
    value = ""; // GCC's plain -O.
  if (!value)
    value = take_value(reader, word);
  if (!value)
    return false;
  words values = split_value(reader, flag, value);
  EACH(each, values) {
    if (flag->choices && !is_one_of(*each, flag->choices)) {
      say("%s is '%s', but must be one of: %s", flag->name, *each, flag->choices);
      return false;
    }
    if ((**each || flag->rule != VALUE_LIST) && !act(reader, notes, flag, *each))
      return false;
  }
  return true;
}

// -Werror is nvcc's if one of nvcc's kinds follows, and the host compiler has no -G or -t.
static const struct flag *find_meant_flag(const struct reader *reader, const char *word,
                                          const char **value) {
  const struct flag *flag = find_flag(word, value);
  if (flag && !strcmp(flag->name, "--Werror")) {
    const char *kinds = *value ? *value : peek(reader);
    struct arena *arena = reader->build->arena;
    return kinds && is_one_of(split_at_commas(arena, kinds).items[0], flag->choices) ? flag : NULL;
  }
  if (flag)
    return flag;
  const char *meant = is_one_of(word, "-l* -o*") && strlen(word) >= SHORTEST_MISSPELLING
                          ? nearest_flag(reader->build->arena, word)
                          : NULL;
  return meant && !strncmp(meant, word, 4) ? NULL : find_joined_flag(word, value);
}

static bool take_foreign_flag(struct reader *reader, const char *word) {
  struct build *build = reader->build;
  const char *meant = nearest_flag(build->arena, word);
  bool is_misspelt = meant && strcspn(word, "=") >= SHORTEST_MISSPELLING &&
                     is_one_of(word, "--* -gen* -max* -Xcomp* -Xl* -Xpt*") &&
                     !is_one_of(word, "--cuda-* --offload-* --stdlib* --rtlib* --param");
  if (is_misspelt || !is_for_clang(word)) {
    say("cc has no flag %s; %s", word,
        meant ? arena_printf(build->arena, "did you mean %s?", meant)
              : "it takes those of nvcc and of clang");
    return false;
  }
  const char *value = takes_next_word(word) ? take_value(reader, word) : NULL;
  if (takes_next_word(word) && !value)
    return false;
  if (reader->is_for_host || (build->settings[SET_FORWARD_TO_HOST] && !is_one_of(word, "-X* -###")))
    take_host_flag(build, word, value);
  else
    take_clang_flag(build, word, value);
  return true;
}

static bool take_word(struct reader *reader, struct notes *notes) {
  struct build *build = reader->build;
  const char *word = reader->arguments.items[reader->next++];
  if (!*word)
    return true; // An empty variable of a Makefile, in quotes.
  if (*word != '-' || !word[1]) {
    *APPEND(build->arena, build->inputs) =
        (struct input){word, true, build->settings[SET_LANGUAGE], FOR_LINKER};
    return true;
  }
  const char *value = NULL;
  const struct flag *flag = find_meant_flag(reader, word, &value);
  return flag ? take_flag(reader, notes, flag, word, value) : take_foreign_flag(reader, word);
}

static enum language language_named(const char *name) {
  if (is_one_of(name, "cu cuda"))
    return LANGUAGE_CUDA;
  if (is_one_of(name, "c++ cpp cc cxx C CPP ii"))
    return LANGUAGE_CXX;
  return is_one_of(name, "c i") ? LANGUAGE_C : LANGUAGE_OTHER;
}

// nvcc's -x holds for all sources, wherever it stands; clang's for those that follow it.
static void find_language(const struct build *build, struct input *input) {
  const char *ending = strrchr(input->word, '.');
  ending = ending ? ending + 1 : "";
  if (!input->language_name && !build->speaks_clang)
    input->language_name = build->settings[SET_LANGUAGE];
  if (is_one_of(ending, "o obj a so lib") || strstr(input->word, ".so."))
    return;
  if (input->language_name)
    input->language = language_named(input->language_name);
  else if (language_named(ending) != LANGUAGE_OTHER || is_one_of(ending, "s S ll bc h hpp"))
    input->language = language_named(ending);
  if (input->language == LANGUAGE_CUDA)
    input->language_name = "cuda";
  else if (input->language == LANGUAGE_C && !input->language_name)
    input->language_name = "c"; // clang++ would take it for C++.
}

bool read_build(struct build *build, words arguments) {
  EACH(word, arguments)
    build->speaks_clang |= is_one_of(*word, "--cuda-gpu-arch=* --offload-arch=*");
  struct notes notes = {0};
  struct reader reader = {.build = build, .arguments = arguments};
  while (peek(&reader))
    if (!take_word(&reader, &notes))
      return false;
  const char *host_compiler = build->settings[SET_HOST_COMPILER];
  if (host_compiler && !add_mpi_flags(build->arena, host_compiler, &notes.host_options))
    return false;
  // Last, and together, since a flag and its value may come in two.
  reader = (struct reader){.build = build, .arguments = notes.host_options, .is_for_host = true};
  while (peek(&reader))
    if (!take_word(&reader, &notes))
      return false;

  if (notes.architecture && !notes.has_code)
    ADD(build->arena, build->architectures, notes.architecture);
  EACH(input, build->inputs)
    if (input->is_file)
      find_language(build, input);
  return true;
}
