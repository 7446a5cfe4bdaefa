#include "cc/build.h"

#include "cc/actions.h"
#include "cc/foreign_flags.h"
#include "cc/host_compiler.h"
#include "cc/inputs.h"
#include "cc/response_files.h"
#include "output/terminal.h"
#include <ctype.h>
#include <string.h>
#include <unistd.h>

// Shorter words are too often close to a flag by chance, as -ldl is to -ldir.
enum { SHORTEST_MISSPELLING = 8 };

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

static bool take_flag(struct reader *reader, const struct flag *flag, const char *word,
                      const char *value) {
  if (flag->goal > reader->build->goal)
    reader->build->goal = flag->goal;
  if (flag->rule == SWITCH && value) {
    say("%.*s takes no value", (int)strcspn(word, "="), word);
    return false;
  }
  if (flag->rule == SWITCH)
    return apply_flag(reader, flag, NULL);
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
    if ((**each || flag->rule != VALUE_LIST) && !apply_flag(reader, flag, *each))
      return false;
  }
  return true;
}

// Null where clang's flag of the same name is meant: -Werror is nvcc's if one of its kinds follows.
static const struct flag *find_meant_flag(const struct reader *reader, const char *word,
                                          const char **value) {
  const struct flag *flag = find_flag(word, value);
  if (flag && !strcmp(flag->name, "--Werror")) {
    const char *kinds = *value ? *value : peek(reader);
    struct arena *arena = reader->build->arena;
    return kinds && is_one_of(split_at_commas(arena, kinds).items[0], flag->choices) ? flag : NULL;
  }
  if (flag && !strcmp(flag->name, "--save-temps") && (*value || reader->build->speaks_clang))
    return NULL;
  if (flag)
    return flag;
  const char *meant = is_one_of(word, "-l* -o*") && strlen(word) >= SHORTEST_MISSPELLING
                          ? nearest_flag(reader->build->arena, word)
                          : NULL;
  return meant && !strncmp(meant, word, 4) ? NULL : find_joined_flag(word, value);
}

static bool take_foreign_flag(struct reader *reader, const char *word) {
  struct build *build = reader->build;
  const char *meant = strlen(word) > strlen("-O3") ? nearest_flag(build->arena, word) : NULL;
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

static bool take_word(struct reader *reader) {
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
  return flag ? take_flag(reader, flag, word, value) : take_foreign_flag(reader, word);
}

bool read_build(struct build *build, words arguments) {
  EACH(word, arguments)
    build->speaks_clang |= is_one_of(*word, "--cuda-gpu-arch=* --offload-arch=*");
  struct reader reader = {.build = build, .arguments = arguments};
  while (peek(&reader))
    if (!take_word(&reader))
      return false;
  const char *host_compiler = build->settings[SET_HOST_COMPILER];
  if (host_compiler && !add_mpi_flags(build->arena, host_compiler, &reader.host_options))
    return false;
  // Last, and together, since a flag and its value may come in two.
  reader.arguments = (words){0};
  if (!expand_arguments(build->arena, reader.host_options, false, &reader.arguments))
    return false;
  reader.next = 0;
  reader.is_for_host = true;
  while (peek(&reader))
    if (!take_word(&reader))
      return false;

  if (reader.architecture && !reader.has_code)
    ADD(build->arena, build->architectures, reader.architecture);
  if (build->settings[SET_ONLY_ARCHITECTURE])
    build->architectures = split_at_commas(build->arena, build->settings[SET_ONLY_ARCHITECTURE]);
  find_languages(build);
  return true;
}
