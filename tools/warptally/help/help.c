#include "help/help.h"

const char *const part_titles[HELP_PARTS] = {"Description", "Commands",    "Options", "Figures",
                                             "Environment", "Exit status", "Examples"};

void help_prose(struct help *help, enum help_part part, const char *text) {
  *APPEND(help->arena, help->parts[part]) = (struct passage){PASSAGE_PROSE, NULL, text};
}

void help_entry(struct help *help, enum help_part part, const char *code, const char *text) {
  *APPEND(help->arena, help->parts[part]) = (struct passage){PASSAGE_ENTRY, code, text};
}

void help_listing(struct help *help, enum help_part part, const char *text, const char *code) {
  *APPEND(help->arena, help->parts[part]) = (struct passage){PASSAGE_LISTING, code, text};
}

const char *name_in_full(const struct help *help, const char *joint) {
  return help->command ? arena_printf(help->arena, "warptally%s%s", joint, help->command)
                       : "warptally";
}
