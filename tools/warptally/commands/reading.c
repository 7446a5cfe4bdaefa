#include "commands/reading.h"

#include "commands/files.h"
#include "output/terminal.h"
#include "source/accepting.h"

bool list_profiles(struct arena *arena, const struct arguments *arguments,
                   struct reading_options options, struct profiles *profiles) {
  const char *error = options.list ? add_listed_profiles(arena, profiles, options.list) : NULL;
  EACH(path, arguments->operands)
    if (!error && !add_operand(arena, profiles, *path))
      return false;
  if (!error && !profiles->list.count)
    error = arena_printf(
        arena, "%s needs a profile: the file that `warptally run` wrote, or a folder of them",
        options.command);
  if (error)
    say("%s", error);
  return !error && check_output(options.output, "report", profiles) &&
         spares_input(options.output, "report", options.list, "the list of profiles");
}

const struct report *read_report(struct arena *arena, const struct arguments *arguments,
                                 struct reading_options options) {
  struct profiles profiles = {0};
  regex_t filter;
  if (!list_profiles(arena, arguments, options, &profiles) ||
      (options.pattern && !compile_kernel_pattern(&filter, options.pattern)))
    return NULL;
  struct report *report =
      build_report(arena, &profiles,
                   (struct report_options){.filter = options.pattern ? &filter : NULL,
                                           .expects_all_ranks = true,
                                           .advises = true,
                                           .keeps_events = options.keeps_events});
  if (options.pattern)
    regfree(&filter);
  if (!spares_sources(arena, options.output, "report", report, options.root))
    return NULL;
  accept_findings(open_tree(arena, options.root), report);
  return report;
}

// The report of the other files is still of use, but a script must not take it for the whole.
int status_of_report(const struct report *report) {
  if (!report->refused_files)
    return STATUS_OK;
  say("the report leaves out %s%s, which could not be read", report->first_refused,
      report->refused_files > 1 ? make_key(" and %zu more", report->refused_files - 1).text : "");
  return STATUS_BAD_INPUT;
}
