// Writes the manual pages, as a step of the build.
//
//   write-manual FOLDER YYYY-MM-DD
#include "commands/files.h"
#include "commands/table.h"

static bool write_page(struct help help, const char *folder, const char *date) {
  const char *path = arena_printf(help.arena, "%s/%s.1", folder, name_in_full(&help, "-"));
  FILE *out = open_output(path);
  if (out)
    write_man_page(&help, command_names(help.arena), date, out);
  return close_output(out, path, "manual page");
}

int main(int argc, char **argv) {
  static jmp_buf out_of_memory;
  static struct arena arena = {.out_of_memory = &out_of_memory};
  if (argc != 3)
    return STATUS_BAD_INPUT;
  if (setjmp(out_of_memory))
    return STATUS_BAD_INPUT;
  bool is_written = true;
  for (const struct command *const *command = commands; *command; command++)
    is_written &= write_page(help_of(&arena, *command), argv[1], argv[2]);
  // The build takes this one to stand for all.
  return is_written && write_page(overview(&arena), argv[1], argv[2]) ? STATUS_OK
                                                                      : STATUS_BAD_INPUT;
}
