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

struct shell find_shell(struct arena *arena) {
  const char *bash = find_program(arena, "bash");
  return (struct shell){.arena = arena, .path = bash ? bash : "/bin/sh"};
}

size_t word_length(const char *text) {
  char quote = 0;
  size_t length = 0;
  for (; text[length] && (quote || !isspace((unsigned char)text[length])); length++) {
    if (text[length] == '\\' && quote != '\'' && text[length + 1])
      length++;
    else if (text[length] == quote)
      quote = 0;
    else if (!quote && strchr("'\"", text[length]))
      quote = text[length];
  }
  return length;
}

// Quotes nest within a substitution, so after one the shell is left to find the comment.
size_t command_length(const char *text) {
  size_t length = 0;
  bool is_nested = false;
  for (size_t at = 0; text[at] && (is_nested || text[at] != '#'); at += count_blanks(text + at)) {
    size_t end = at + word_length(text + at);
    for (; at < end; at++)
      is_nested |=
          text[at] == '`' || (text[at] == '$' && text[at + 1] && strchr("({'", text[at + 1]));
    length = end;
  }
  while (length >= 2 && starts_with(text + length - 2, NO_BREAK_SPACE))
    length -= 2;
  return length;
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
    if (starts_with(*word, "CUDA_VISIBLE_DEVICES=") && strcmp(*word, "CUDA_VISIBLE_DEVICES=") != 0)
      return "the queue chooses each job's GPU; set CUDA_VISIBLE_DEVICES for the queue instead";
    if (strpbrk(*word, SPECIAL) || starts_with(*word, "PATH="))
      return NULL;
    if (is_assignment(*word))
      continue;
    if (is_one_of(*word, "cd export module") && !strpbrk(job->command, ";&|"))
      break;
    bool is_new = false;
    const char **verdict = verdict_on(shell, arena_printf(shell->arena, "\n%s", *word), &is_new);
    return *verdict = is_new ? vet_name(shell, *word) : *verdict;
  }
  return "each line has a shell of its own, so this has no effect on the others; join it to its "
         "command with &&";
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

const char *vet_command(struct shell *shell, const struct job *job) {
  bool is_new = false;
  const char **verdict = verdict_on(shell, job->command, &is_new);
  if (is_new)
    *verdict = vet_ending(job->command);
  if (is_new && !*verdict)
    *verdict = job->words.count ? vet_syntax(shell, job) : NULL;
  if (is_new && !*verdict)
    *verdict = vet_program(shell, job);
  return *verdict;
}
