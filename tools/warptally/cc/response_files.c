#include "cc/response_files.h"

#include "output/terminal.h"
#include <errno.h>
#include <string.h>

// Both bound what files that name each other can add up to.
enum { MOST_BYTES = 16 << 20, MOST_FILES = 1000 };

struct expansion {
  struct arena *arena;
  words pending; // The next word is the last.
  size_t bytes, files;
};

static void put_first(struct expansion *expansion, words list) {
  for (size_t i = list.count; i--;)
    ADD(expansion->arena, expansion->pending, list.items[i]);
}

// Null after saying what is wrong.
static const char *read_text(struct expansion *expansion, const char *path) {
  FILE *file = fopen(path, "re");
  LIST(char) text = {0};
  int byte = EOF;
  while (file && (byte = getc(file)) > 0 && expansion->bytes++ < MOST_BYTES)
    *APPEND(expansion->arena, text) = (char)byte;
  const char *problem = !file || ferror(file) ? strerror(errno) : NULL;
  if (!problem && byte != EOF)
    problem = byte ? "response files may hold 16 MiB in all" : "it is not text; save it as UTF-8";
  if (file)
    fclose(file);
  if (problem) {
    say("cannot read the response file %s: %s", path, problem);
    return NULL;
  }
  *APPEND(expansion->arena, text) = 0;
  return starts_with(text.items, "\xef\xbb\xbf") ? text.items + 3 : text.items;
}

static bool put_text_first(struct expansion *expansion, const char *text, const char *origin) {
  words list = {0};
  if (!split_at_spaces(expansion->arena, text, &list)) {
    say("%s has a quote that is not closed", origin);
    return false;
  }
  put_first(expansion, list);
  return true;
}

static bool put_files_first(struct expansion *expansion, words paths) {
  for (size_t i = paths.count; i--;) {
    if (++expansion->files > MOST_FILES) {
      say("there are over %d response files; does %s name itself?", MOST_FILES, paths.items[i]);
      return false;
    }
    const char *text = read_text(expansion, paths.items[i]);
    if (!text || !put_text_first(expansion, text, paths.items[i]))
      return false;
  }
  return true;
}

static const char *next_word(struct expansion *expansion) {
  return expansion->pending.count ? expansion->pending.items[--expansion->pending.count] : NULL;
}

static bool put_variable_first(struct expansion *expansion, const char *name) {
  return !getenv(name) || put_text_first(expansion, getenv(name), name);
}

bool expand_arguments(struct arena *arena, words given, bool with_variables, words *expanded) {
  struct expansion expansion = {.arena = arena};
  if (with_variables && !put_variable_first(&expansion, "NVCC_APPEND_FLAGS"))
    return false;
  put_first(&expansion, given);
  if (with_variables && !put_variable_first(&expansion, "NVCC_PREPEND_FLAGS"))
    return false;
  for (const char *word = NULL; (word = next_word(&expansion));) {
    words paths = {0};
    if (is_one_of(word, "-Xcompiler --compiler-options") && expansion.pending.count)
      ADD(arena, *expanded, word, next_word(&expansion)); // A file here is the host compiler's.
    else if (*word == '@')
      ADD(arena, paths, word + 1);
    else if (is_one_of(word, "-optf=* --options-file=*"))
      paths = split_at_commas(arena, strchr(word, '=') + 1);
    else if (is_one_of(word, "-optf --options-file") && expansion.pending.count)
      paths = split_at_commas(arena, next_word(&expansion));
    else
      ADD(arena, *expanded, word);
    if (!put_files_first(&expansion, paths))
      return false;
  }
  return true;
}
