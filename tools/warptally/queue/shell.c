#include "queue/shell.h"

#include "queue/size.h"
#include "support/child.h"
#include "support/installation.h"
#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A word with none of these stands for itself.
#define SPECIAL "$`*?[]{}~!()<>|&;"
#define KEYWORDS                                                                                   \
  "if then elif else fi for select while until do done case esac in function coproc [[ ]] { }"

#define SETTERS "cd pushd export unset set shopt source . alias ulimit umask module ml"
#define GPU_CHOICE "CUDA_VISIBLE_DEVICES="

enum { MOST_NESTING = 32, ESCAPING_QUOTE = '$' };

struct shell find_shell(struct arena *arena) {
  const char *bash = find_program(arena, "bash");
  return (struct shell){.arena = arena, .path = bash ? bash : "/bin/sh"};
}

// What ends the quote or substitution that starts here, within one that `closer` ends; or zero.
static char opened_by(const char *text, size_t at, char closer) {
  bool is_after_dollar = at && text[at - 1] == '$';
  if (closer == '\'' || closer == ESCAPING_QUOTE)
    return 0;
  if (text[at] == '\'' && closer != '"')
    return is_after_dollar ? ESCAPING_QUOTE : '\'';
  if (text[at] == '(' && (is_after_dollar || closer == ')'))
    return ')';
  if (text[at] == '{' && is_after_dollar)
    return '}';
  return strchr("\"`", text[at]) ? text[at] : 0;
}

size_t word_length(const char *text) {
  char closers[MOST_NESTING + 1] = "";
  size_t depth = 0;
  size_t at = 0;
  for (; text[at] && (depth || !isspace((unsigned char)text[at])); at++) {
    char closer = closers[depth];
    char opened = opened_by(text, at, closer);
    if (text[at] == '\\' && closer != '\'' && text[at + 1])
      at++;
    else if (text[at] == (closer == ESCAPING_QUOTE ? '\'' : closer))
      depth--;
    else if (opened && depth == MOST_NESTING)
      return strlen(text);
    else if (opened)
      closers[++depth] = opened;
  }
  return at;
}

size_t command_length(const char *text) {
  size_t length = 0;
  for (size_t at = 0; text[at] && text[at] != '#'; at = length + count_blanks(text + length))
    length = at + word_length(text + at);
  while (length >= 2 && starts_with(text + length - 2, NO_BREAK_SPACE))
    length -= 2;
  return length;
}

// A shell becomes its last command, and setsid in the place of a session's leader forks and ends.
const char *command_to_run(struct arena *arena, const struct job *job) {
  return has_word(job->words, "setsid") ? arena_printf(arena, "%s\nexit", job->command)
                                        : job->command;
}

static bool is_assignment(const char *word) {
  const char *end = word;
  while (is_name_byte(*end))
    end++;
  return end > word && *end == '=' && !isdigit((unsigned char)*word);
}

static bool redirects_output(const char *word) {
  return word[strspn(word, "12&")] == '>';
}

words plain_command(const struct job *job) {
  words command = job->words;
  command.count = 0;
  while (command.count < job->words.count && !strpbrk(command.items[command.count], SPECIAL))
    command.count++;
  bool is_plain = command.count && !is_assignment(command.items[0]) &&
                  (command.count == job->words.count ||
                   (redirects_output(command.items[command.count]) &&
                    !strpbrk(job->command, "<;|") && !strstr(job->command, "&&")));
  return is_plain ? command : (words){0};
}

// Null if the shell ends well, or else the first line that it printed.
static const char *ask_shell(const struct shell *shell, const char *const *arguments) {
  static const char place[] = "line 1: ";
  char answer[512];
  if (read_output((char *const *)arguments, answer, sizeof answer))
    return NULL;
  const char *start = strstr(answer, place) ? strstr(answer, place) + strlen(place) : answer;
  return arena_printf(shell->arena, "%.*s", (int)strcspn(start, "\n"), start);
}

static const char *vet_syntax(const struct shell *shell, const struct job *job) {
  if (!strpbrk(job->command, SPECIAL "'\"") && !is_one_of(job->words.items[0], KEYWORDS))
    return NULL;
  const char *said =
      ask_shell(shell, (const char *[]){shell->path, "-n", "-c", "--", job->command, NULL});
  return said ? arena_printf(shell->arena, "the shell can't read this: %s", said) : NULL;
}

static const char *vet_path(struct arena *arena, const char *path) {
  struct stat status;
  const char *shown = quoted_to_show(arena, path);
  if (stat(path, &status))
    return arena_printf(arena, "cannot run %.200s: %s", shown, strerror(errno));
  if (S_ISDIR(status.st_mode))
    return arena_printf(arena, "cannot run %.200s: it is a folder", shown);
  return access(path, X_OK) ? arena_printf(arena, "cannot run %.200s: it is not executable", shown)
                            : NULL;
}

static const char *vet_name(const struct shell *shell, const char *name) {
  struct arena *arena = shell->arena;
  if (strchr(name, '/'))
    return vet_path(arena, name);
  if (find_program(arena, name) ||
      !ask_shell(shell, (const char *[]){shell->path, "-c", "command -v -- \"$0\"", name, NULL}))
    return NULL;
  const char *shown = quoted_to_show(arena, name);
  if (!access(name, X_OK))
    return arena_printf(arena, "%.200s is not on PATH; write ./%.200s", shown, shown);
  return arena_printf(arena, "there is no command %.200s%s", shown,
                      isdigit((unsigned char)name[*name == '-'])
                          ? ", and it is no size such as 512M or 2 GiB"
                          : "");
}

// Gives the place of the verdict on `key`, which is to be filled if it is new.
static const char **verdict_on(struct shell *shell, const char *key, bool *is_new) {
  return (const char **)map_item(shell->arena, &shell->verdicts, key, sizeof key, is_new);
}

static const char *vet_program(struct shell *shell, const struct job *job) {
  EACH(word, job->words) {
    if (strpbrk(*word, SPECIAL) || starts_with(*word, "PATH="))
      return NULL;
    if (is_assignment(*word))
      continue;
    bool is_new = false;
    const char **verdict = verdict_on(shell, arena_printf(shell->arena, "\n%s", *word), &is_new);
    return *verdict = is_new ? vet_name(shell, *word) : *verdict;
  }
  return NULL;
}

// As a script's first lines do.
static bool only_sets_up(const struct job *job) {
  const char *joint = strpbrk(job->command, ";&|");
  if (!job->words.count || (joint && strcmp(joint, ";") != 0))
    return false;
  const char *rest = job->command;
  while (is_assignment(rest)) {
    rest += word_length(rest);
    rest += count_blanks(rest);
  }
  return !*rest || is_one_of(job->words.items[0], SETTERS) ||
         (job->words.count > 1 && is_one_of(job->words.items[0], "conda mamba micromamba spack") &&
          is_one_of(job->words.items[1], "activate load"));
}

static const char *vet_purpose(const struct job *job) {
  EACH(word, job->words)
    if (starts_with(*word, GPU_CHOICE) && isalnum((unsigned char)(*word)[strlen(GPU_CHOICE)]))
      return "the queue chooses each job's GPU; set CUDA_VISIBLE_DEVICES for the queue instead";
  return only_sets_up(job)
             ? "each line has a shell of its own, so this has no effect on the others; "
               "do it before starting the queue, or join it to its command with &&"
             : NULL;
}

static const char *vet_ending(const char *command) {
  size_t length = strlen(command);
  size_t backslashes = 0;
  while (backslashes < length && command[length - 1 - backslashes] == '\\')
    backslashes++;
  if (backslashes % 2)
    return "a job is one line, so it can't go on after a \\";
  if (ends_with(command, "&") && !ends_with(command, "&&") && !ends_with(command, "\\&"))
    return "leave out the & at the end: the queue runs jobs side by side, and needs their statuses";
  return NULL;
}

static const char *find_mistake(struct shell *shell, const struct job *job) {
  const char *mistake = vet_ending(job->command);
  if (!mistake && job->words.count)
    mistake = vet_syntax(shell, job);
  if (!mistake)
    mistake = vet_purpose(job);
  return mistake ? mistake : vet_program(shell, job);
}

const char *vet_command(struct shell *shell, const struct job *job) {
  bool is_new = false;
  const char **verdict = verdict_on(shell, job->command, &is_new);
  return *verdict = is_new ? find_mistake(shell, job) : *verdict;
}
