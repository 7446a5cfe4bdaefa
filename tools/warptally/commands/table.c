#include "commands/table.h"

const struct command *const commands[] = {&cc_command,
                                          &run_command,
                                          &report_command,
                                          &advise_command,
                                          &diff_command,
                                          &check_command,
                                          &queue_command,
                                          &verify_command,
                                          &query_command,
                                          &doctor_command,
                                          NULL};

words command_names(struct arena *arena) {
  words names = {0};
  for (const struct command *const *command = commands; *command; command++)
    ADD(arena, names, (*command)->name);
  return names;
}

struct help overview(struct arena *arena) {
  struct help help = {arena, .usage = " COMMAND [ARGUMENTS...]\n help [COMMAND]\n --version",
                      .summary = "Profile CUDA programs from within the compiler."};
  help_describe(
      &help, "Build a program with `warptally cc` and run it once. warptally then tells you which "
             "source lines waste memory traffic or leave lanes idle, beside kernel times, stalls "
             "and buffers that are held too long. It says what to change, and estimates the gain.");
  help_describe(&help,
                "Its counts need no permission to read the GPU's hardware counters, and no GPU "
                "either: without one, the same program runs on the CPU. A profile holds all "
                "that a report needs, source included, so it can be read on any machine.");
  for (const struct command *const *command = commands; *command; command++)
    help_entry(&help, PART_COMMANDS, (*command)->name, (*command)->summary);
  help_entry(&help, PART_OPTIONS, "-h, --help", "show the help; after a command, that command's");
  help_entry(&help, PART_OPTIONS, "--version", "show the version");
  help_variables(&help);
  help_prose(&help, PART_ENVIRONMENT,
             "Each command lists its own, and `warptally run` those of a profiled program.");
  help_status(&help, "0", "success");
  help_status(&help, "1", "a check failed");
  help_status(&help, "2", "bad usage or input");
  help_prose(&help, PART_STATUS,
             "`cc` ends with the compiler's status, and `run` with the program's.");
  help_example(&help, "Build, profile, and see what to change:",
               "warptally cc -O3 -arch=sm_90 x.cu -o x\n"
               "warptally run -o x.jsonl -- ./x\n"
               "warptally report --source x.jsonl\n"
               "warptally advise x.jsonl");
  HELP_TOPICS(&help, "installing.md", "commands.md", "measures.md");
  return help;
}
