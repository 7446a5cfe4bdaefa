#include "commands/table.h"
#include "output/terminal.h"
#include <errno.h>
#include <string.h>

static bool asks_for_help(const char *word) {
  return word && is_one_of(word, "help --help -h");
}

// Null after saying that there is none.
static const struct command *find_command(struct arena *arena, const char *name) {
  for (const struct command *const *command = commands; *command; command++)
    if (!strcmp(name, (*command)->name))
      return *command;
  words names = command_names(arena);
  ADD(arena, names, "help", "--help", "--version");
  *APPEND(arena, names) = NULL;
  say("there is no command '%s'; %s", name,
      suggest(arena, name, names.items, "see `warptally --help`"));
  return NULL;
}

static int give_help(struct arena *arena, const char *topic) {
  if (!topic || *topic == '-' || asks_for_help(topic)) {
    print_help(overview(arena));
    return STATUS_OK;
  }
  const struct command *command = find_command(arena, topic);
  if (command)
    print_help(help_of(arena, command));
  return command ? STATUS_OK : STATUS_BAD_INPUT;
}

static int dispatch(struct arena *arena, char **given) {
  if (!*given) {
    struct help help = overview(arena);
    write_help_text(&help, true, stderr);
    return STATUS_BAD_INPUT;
  }
  if (asks_for_help(*given))
    return give_help(arena, given[1]);
  if (!strcmp(*given, "--version")) {
    puts("warptally " WT_VERSION);
    return STATUS_OK;
  }
  const struct command *command = find_command(arena, *given);
  return command ? invoke(arena, command, given + 1) : STATUS_BAD_INPUT;
}

int main(int argc, char **argv) {
  static jmp_buf out_of_memory;
  static struct arena arena = {.out_of_memory = &out_of_memory};
  if (setjmp(out_of_memory)) {
    fputs("warptally: out of memory\n", stderr);
    return STATUS_BAD_INPUT;
  }
  int status = dispatch(&arena, argc ? argv + 1 : argv);
  arena_release(&arena);
  if (fflush(stdout) || ferror(stdout)) {
    say("cannot write the output: %s", strerror(errno));
    return STATUS_BAD_INPUT;
  }
  return status;
}
