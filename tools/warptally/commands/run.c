#include "commands/command.h"

#include "output/output.h"
#include "profile/format.h"
#include "profile/path.h"
#include "support/child.h"
#include "support/installation.h"
#include "support/switch.h"
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPTION_OUTPUT, OPTION_EXACT, OPTION_KERNEL, OPTION_QUIET };
enum { STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127 };

static const char *const variables[] = {"WARPTALLY_OUTPUT", "WARPTALLY_EXACT", "WARPTALLY_KERNEL",
                                        "WARPTALLY_QUIET"};

// The option's value or, failing that, its variable's.
static const char *setting(const struct arguments *arguments, int option) {
  if (arguments->values[option])
    return *arguments->values[option] ? arguments->values[option] : "on";
  const char *value = getenv(variables[option]);
  return value && *value ? value : NULL;
}

// A mistake here would otherwise show only after the program had run.
static bool check_settings(const struct arguments *arguments) {
  const char *output = setting(arguments, OPTION_OUTPUT);
  char path[PATH_MAX];
  const char *problem = expand_profile_path(output ? output : PROFILE_DEFAULT_PATH, path);
  if (!problem)
    problem = check_profile_path(path);
  if (problem) {
    say("cannot write the profile to '%s': %s; choose another path with -o", output ? output : path,
        problem);
    return false;
  }
  const char *pattern = setting(arguments, OPTION_KERNEL);
  regex_t compiled;
  if (pattern && !compile_kernel_pattern(&compiled, pattern))
    return false;
  if (pattern)
    regfree(&compiled);
  return true;
}

static void export_settings(struct arena *arena, const struct arguments *arguments,
                            const char *list) {
  for (int option = OPTION_OUTPUT; option <= OPTION_QUIET; option++)
    if (arguments->values[option])
      setenv(variables[option], setting(arguments, option), 1);
  // A script may change folder before it starts the program.
  const char *output = setting(arguments, OPTION_OUTPUT);
  char folder[PATH_MAX];
  if ((!output || *output != '/') && getcwd(folder, sizeof folder) && !strchr(folder, '%'))
    setenv(variables[OPTION_OUTPUT],
           arena_printf(arena, "%s/%s", folder, output ? output : PROFILE_DEFAULT_PATH), 1);
  setenv(PROFILE_LIST_VARIABLE, list, 1);
  // So that a program that was built elsewhere, or with no run path, finds the runtime.
  const char *path = getenv("LD_LIBRARY_PATH");
  bool has_path = path && *path;
  setenv("LD_LIBRARY_PATH",
         arena_printf(arena, "%s%s%s", has_path ? path : "", has_path ? ":" : "",
                      find_library_folder(arena)),
         1);
}

// Creates the file in which processes list their profiles. Null on failure.
static char *create_list(struct arena *arena) {
  const char *folders[] = {getenv("TMPDIR"), "/tmp", "."};
  for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
    char folder[PATH_MAX];
    if (!folders[i] || !realpath(folders[i], folder))
      continue;
    char *path = arena_printf(arena, "%s/warptally-XXXXXX", folder);
    int file = mkstemp(path);
    if (file >= 0) {
      close(file);
      return path;
    }
  }
  return NULL;
}

static bool is_regular_file(const char *path) {
  struct stat status;
  return !stat(path, &status) && S_ISREG(status.st_mode);
}

// Returns how many profiles were listed, readable or not.
static size_t read_listed(struct arena *arena, const char *list, struct profiles *profiles) {
  FILE *file = fopen(list, "re");
  if (!file)
    return 0;
  char *path = NULL;
  size_t capacity = 0;
  size_t count = 0;
  for (; getdelim(&path, &capacity, '\0', file) > 0; count++) {
    size_t whole = profiles->list.count;
    const char *error =
        is_regular_file(path) ? read_profiles(arena, arena_string(arena, path), profiles) : NULL;
    if (error) {
      say("warning: %s", error);
      profiles->list.count = whole;
    }
  }
  free(path);
  fclose(file);
  return count;
}

// As one would type it in a shell, from this folder.
static const char *as_typed(struct arena *arena, const char *path) {
  char folder[PATH_MAX];
  size_t length = getcwd(folder, sizeof folder) ? strlen(folder) : 0;
  if (length && !strncmp(path, folder, length) && path[length] == '/')
    path += length + 1;
  return strpbrk(path, " \"$&()*;<>?[\\`|") ? arena_printf(arena, "'%s'", path) : path;
}

static void summarize(struct arena *arena, const struct profiles *profiles, bool is_quiet) {
  const struct report *report = build_report(arena, profiles, NULL);
  if (is_quiet || report_is_empty(report)) {
    EACH(warning, report->warnings)
      if (!warning->is_from_runtime)
        say("warning: %s", warning->message);
    if (report_is_empty(report) && !report->is_complete)
      say("warning: the program ended before anything was written, so there is no report");
    return;
  }
  fputc('\n', stderr);
  write_text(arena, report, stderr, (struct text_options){.skip_runtime_warnings = true});
  size_t others = profiles->list.count - 1;
  say("for every line: warptally report --source %s%s",
      as_typed(arena, profiles->list.items[0]->path),
      others ? arena_printf(arena, " (and the %zu written after it)", others) : "");
}

static void explain_missing_profile(const struct arguments *arguments) {
  if (parse_switch(getenv("WARPTALLY")) == SWITCH_OFF)
    say("warning: there is no profile, because WARPTALLY is off; unset it to profile");
  else
    say("warning: %s wrote no profile: it was built without the plugin, or ended before it could; "
        "build it with `warptally cc`, or with -fpass-plugin=" PLUGIN_FILE " and -lwarptally",
        arguments->operands.items[0]);
  const char *output = setting(arguments, OPTION_OUTPUT);
  if (output && is_profile_file(output))
    say("warning: %s is from an earlier run", output);
}

static int run(struct arena *arena, const struct arguments *arguments) {
  if (!arguments->operands.count) {
    say("run needs a program, as in: warptally run -- ./x ARGUMENTS");
    return STATUS_BAD_INPUT;
  }
  if (!check_settings(arguments))
    return STATUS_BAD_INPUT;
  const char *list = create_list(arena);
  if (!list) {
    say("cannot create a temporary file: %s; set TMPDIR to a folder that can be written",
        strerror(errno));
    return STATUS_BAD_INPUT;
  }
  export_settings(arena, arguments, list);

  char **words = ARENA_NEW(arena, char *, arguments->operands.count + 1);
  memcpy((void *)words, (void *)arguments->operands.items,
         arguments->operands.count * sizeof *words);
  int status = 0;
  int error = run_child(words, &status);
  struct profiles profiles = {0};
  size_t listed = read_listed(arena, list, &profiles);
  unlink(list);
  if (error) {
    bool lacks_folder = error == ENOENT && !strchr(words[0], '/') && !access(words[0], X_OK);
    say("cannot run %s: %s%s", words[0], strerror(error),
        lacks_folder ? "; put ./ before its name" : "");
    return error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
  }

  if (profiles.list.count)
    summarize(arena, &profiles, parse_switch(setting(arguments, OPTION_QUIET)) == SWITCH_ON);
  else if (!listed)
    explain_missing_profile(arguments);
  return pass_on_ending(status);
}

static void explain(void) {
  puts("\nIn PROFILE, %p, %h and %r stand for the process, the host and the rank.\n"
       "A program that is started by itself takes the same settings from variables:\n"
       "  WARPTALLY_OUTPUT, WARPTALLY_EXACT, WARPTALLY_KERNEL, WARPTALLY_QUIET\n"
       "Further variables:\n"
       "  WARPTALLY=off     turns profiling off\n"
       "  WARPTALLY_SEED    a number that picks another sample of launches\n"
       "  WARPTALLY_CUPTI   the path of the CUPTI library");
}

const struct command run_command = {
    .name = "run",
    .usage = " [OPTIONS] -- PROGRAM [ARGUMENTS...]",
    .summary = "Run a program, write its profile, and print a summary on stderr.",
    .options =
        (const struct option[]){
            [OPTION_OUTPUT] = {"--output", "-o", "PROFILE",
                               "where to write; " PROFILE_DEFAULT_PATH " by default"},
            [OPTION_EXACT] = {"--exact", NULL, NULL, "count every launch, not a sample"},
            [OPTION_KERNEL] = {"--kernel", NULL, "REGEX",
                               "count only kernels whose names match; all are timed"},
            [OPTION_QUIET] = {"--quiet", NULL, NULL, "print only warnings"},
            {0}},
    .operand_rule = OPERANDS_END_OPTIONS,
    .explain = explain,
    .run = run,
};
