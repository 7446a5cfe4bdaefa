#include "commands/command.h"
#include "output/terminal.h"
#include <errno.h>
#include <string.h>

static const struct command *const commands[] = {&cc_command,     &run_command,   &report_command,
                                                 &advise_command, &diff_command,  &check_command,
                                                 &verify_command, &query_command, &doctor_command};
enum { COMMANDS = sizeof commands / sizeof *commands };

static void print_usage(FILE *out) {
  fputs("usage: warptally COMMAND [ARGUMENTS...]\n\n", out);
  for (size_t i = 0; i < COMMANDS; i++)
    fprintf(out, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
  fputs("\n`warptally COMMAND --help` says more.\n", out);
}

static int dispatch(struct arena *arena, char **words) {
  if (!*words) {
    print_usage(stderr);
    return STATUS_BAD_INPUT;
  }
  if (!strcmp(*words, "--help") || !strcmp(*words, "-h") || !strcmp(*words, "help")) {
    print_usage(stdout);
    return STATUS_OK;
  }
  if (!strcmp(*words, "--version")) {
    puts("warptally " WT_VERSION);
    return STATUS_OK;
  }
  const char *names[COMMANDS + 3] = {"--help", "--version"};
  for (size_t i = 0; i < COMMANDS; i++) {
    if (!strcmp(*words, commands[i]->name))
      return invoke(arena, commands[i], words + 1);
    names[i + 2] = commands[i]->name;
  }
  say("there is no command '%s'; %s", *words,
      suggest(arena, *words, names, "see `warptally --help`"));
  return STATUS_BAD_INPUT;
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
