#include "commands/command.h"

#include "output/terminal.h"
#include "support/spelling.h"
#include <string.h>

const char *suggest(struct arena *arena, const char *word, const char *const *names,
                    const char *otherwise) {
  const char *meant = nearest_name(word, strcspn(word, "="), names);
  return meant ? arena_printf(arena, "did you mean %s?", meant) : otherwise;
}

int choose_format(struct arena *arena, const char *value, const char *const *names) {
  const char *all = "the formats are";
  for (int i = 0; names[i]; i++) {
    if (!value || !strcmp(value, names[i]))
      return i;
    const char *joint = names[i + 1] ? "," : " and";
    all = arena_printf(arena, "%s%s %s", all, i ? joint : "", names[i]);
  }
  say("there is no format '%s'; %s", value, suggest(arena, value, names, all));
  return -1;
}

bool compile_kernel_pattern(regex_t *compiled, const char *pattern) {
  int error = regcomp(compiled, pattern, REG_EXTENDED | REG_NOSUB);
  if (error) {
    char reason[128];
    regerror(error, compiled, reason, sizeof reason);
    say("--kernel '%s' is not a regular expression: %s; put a backslash before a character that is "
        "meant literally",
        pattern, reason);
  }
  return !error;
}

struct help help_of(struct arena *arena, const struct command *command) {
  struct help help = {arena, command->name, command->usage, .summary = command->summary};
  for (const struct option *option = command->options; option->name; option++) {
    const char *names = option->short_name
                            ? arena_printf(arena, "%s, %s", option->short_name, option->name)
                            : option->name;
    help_entry(&help, PART_OPTIONS,
               option->argument ? arena_printf(arena, "%s %s", names, option->argument) : names,
               option->help);
  }
  help_entry(&help, PART_OPTIONS, "-h, --help", "show the help");
  HELP_TOPICS(&help, "commands.md");
  if (command->explain)
    command->explain(&help);
  help_variables(&help);
  return help;
}

void print_help(struct help help) {
  write_help_text(&help, false, stdout);
}

// `*attached` becomes the value that the word carries itself, as in --name=value or -ovalue.
static const struct option *find_option(const struct command *command, const char *word,
                                        const char **attached) {
  size_t length = strcspn(word, "=");
  for (const struct option *option = command->options; option->name; option++) {
    if (strlen(option->name) == length && !strncmp(word, option->name, length)) {
      *attached = word[length] ? word + length + 1 : NULL;
      return option;
    }
    if (option->short_name && !strncmp(word, option->short_name, 2)) {
      *attached = word[2] ? word + 2 : NULL;
      return option;
    }
  }
  return NULL;
}

static void refuse_option(struct arena *arena, const struct command *command, const char *word) {
  const char *names[MOST_OPTIONS + 2] = {"--help"};
  for (size_t i = 0; command->options[i].name; i++)
    names[i + 1] = command->options[i].name;
  say("%s has no option %s; %s", command->name, word,
      suggest(arena, word, names, arena_printf(arena, "see `warptally %s --help`", command->name)));
}

// Returns the last word that it took, or null after saying what is wrong.
static char **take_option(struct arena *arena, const struct command *command, char **word,
                          struct arguments *arguments) {
  const char *value = NULL;
  const struct option *option = find_option(command, *word, &value);
  if (!option) {
    refuse_option(arena, command, *word);
    return NULL;
  }
  if (!option->argument && value) {
    say("%s takes no value", option->name);
    return NULL;
  }
  if (option->argument && !value && word[1] && strcmp(word[1], "--") != 0)
    value = *++word;
  if (option->argument && (!value || !*value)) {
    say("%s needs a value: %s %s", option->name, option->name, option->argument);
    return NULL;
  }
  arguments->is_repeated[option - command->options] = arguments->values[option - command->options];
  arguments->values[option - command->options] = value ? value : "";
  return word;
}

int invoke(struct arena *arena, const struct command *command, char **given) {
  struct arguments arguments = {0};
  bool takes_options = true;
  for (char **word = given; *word; word++) {
    if (takes_options && (!strcmp(*word, "--help") || !strcmp(*word, "-h"))) {
      print_help(help_of(arena, command));
      return STATUS_OK;
    }
    if (!takes_options || command->operand_rule == OPERANDS_ONLY || **word != '-' || !(*word)[1]) {
      *APPEND(arena, arguments.operands) = *word;
      takes_options &= command->operand_rule == OPERANDS_ANYWHERE;
    } else if (!strcmp(*word, "--")) {
      takes_options = false;
    } else {
      word = take_option(arena, command, word, &arguments);
      if (!word)
        return STATUS_BAD_INPUT;
    }
  }
  return command->run(arena, &arguments);
}
