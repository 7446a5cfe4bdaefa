#include "commands/command.h"

#include "commands/files.h"
#include "diff/choice.h"
#include "html/html.h"
#include "output/diff.h"
#include "support/words.h"
#include <string.h>

enum {
  OPTION_FORMAT,
  OPTION_ALL,
  OPTION_KERNEL,
  OPTION_OLD_KERNEL,
  OPTION_NEW_KERNEL,
  OPTION_OUTPUT
};
enum format { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_JSON, FORMAT_HTML };
enum { SHOWN_CANDIDATES = 5 };

// Null, or what is wrong.
static const char *check_usage(const struct arguments *arguments) {
  const char *old = arguments->values[OPTION_OLD_KERNEL];
  const char *new = arguments->values[OPTION_NEW_KERNEL];
  size_t count = arguments->operands.count;
  if ((old || new) && arguments->values[OPTION_KERNEL])
    return "--kernel does not go with --old-kernel and --new-kernel, which choose one kernel each";
  if (count > SIDES)
    return "diff takes two profiles, OLD and NEW; put the profiles of one run in a folder";
  if (count == SIDES || (count && old && new))
    return NULL;
  return "diff needs two profiles or folders, OLD and NEW, or one with --old-kernel and "
         "--new-kernel";
}

// Null after saying why. Part of a run would compare as if it had done less, so it is refused too.
static const struct report *load_run(struct arena *arena, const char *path, const char *output,
                                     enum format format) {
  struct profiles profiles = {0};
  if (!add_operand(arena, &profiles, path) || !check_output(output, "diff", &profiles))
    return NULL;
  const struct report *report = build_report(
      arena, &profiles,
      (struct report_options){.expects_all_ranks = true, .keeps_events = format == FORMAT_HTML});
  if (!report->refused_files && !report_is_empty(report))
    return spares_sources(arena, output, "diff", report, NULL) ? report : NULL;
  EACH(warning, report->warnings)
    if (!report->refused_files || !strcmp(warning->code, "unreadable"))
      say("%s", warning->message);
  if (!report->refused_files)
    say("nothing was measured in %s, so there is nothing to compare", path);
  return NULL;
}

static const char *list_candidates(struct arena *arena, kernel_list kernels) {
  const char **spellings = spell_apart(arena, kernels);
  words shown = {0};
  for (size_t i = 0; i < kernels.count && i < SHOWN_CANDIDATES; i++)
    ADD(arena, shown, quoted_to_show(arena, arena_printf(arena, "%.200s", spellings[i])));
  if (kernels.count > shown.count)
    ADD(arena, shown, arena_printf(arena, "and %zu more", kernels.count - SHOWN_CANDIDATES));
  return join(arena, shown, ", ");
}

// Null after saying why.
static const struct kernel *choose_kernel(struct arena *arena, const struct diff *diff,
                                          enum side side, const char *word) {
  kernel_list found = find_kernels(arena, diff->reports[side], word);
  if (found.count == 1)
    return found.items[0];
  if (found.count) {
    say("'%s' fits %zu kernels of %s; give --%s-kernel one of %s", word, found.count,
        diff->paths[side], side_names[side], list_candidates(arena, found));
    return NULL;
  }
  words names = {0};
  EACH(kernel, diff->reports[side]->kernels)
    ADD(arena, names, (*kernel)->name);
  *APPEND(arena, names) = NULL;
  say("%s has no kernel '%s'; %s", diff->paths[side], word,
      suggest(arena, word, names.items, "`warptally report --all` lists its kernels"));
  return NULL;
}

// False after saying what is wrong.
static bool load_diff(struct arena *arena, const struct arguments *arguments, const regex_t *filter,
                      enum format format, struct diff *diff) {
  struct diff_options options = {.filter = filter};
  for (enum side side = OLD; side < SIDES; side++) {
    const char *path = arguments->operands.items[side == OLD ? 0 : arguments->operands.count - 1];
    diff->paths[side] = path;
    diff->reports[side] = side == NEW && !strcmp(path, diff->paths[OLD])
                              ? diff->reports[OLD]
                              : load_run(arena, path, arguments->values[OPTION_OUTPUT], format);
    if (!diff->reports[side])
      return false;
    const char *word = arguments->values[OPTION_OLD_KERNEL + side];
    word = word ? word : arguments->values[OPTION_OLD_KERNEL + other_side(side)];
    options.chosen[side] = word ? choose_kernel(arena, diff, side, word) : NULL;
    if (word && !options.chosen[side])
      return false;
  }
  build_diff(arena, diff, options);
  if (!filter || diff->pairs.count || diff->unpaired[OLD].count || diff->unpaired[NEW].count)
    return true;
  say("no kernel's name matches '%s' in either run; `warptally report --all` lists the kernels",
      arguments->values[OPTION_KERNEL]);
  return false;
}

static void render(struct arena *arena, const struct arguments *arguments, enum format format,
                   const struct diff *diff, FILE *out) {
  bool show_all = arguments->values[OPTION_ALL];
  if (format == FORMAT_JSON)
    write_diff_json(arena, diff, out);
  else if (format == FORMAT_HTML)
    write_diff_html(arena, diff, arguments->values[OPTION_KERNEL], out);
  else if (format == FORMAT_MARKDOWN)
    write_diff_markdown(lay_out_diff(arena, diff, show_all), out);
  else
    write_diff_text(lay_out_diff(arena, diff, show_all), out, show_all);
}

static int write_diff(struct arena *arena, const struct arguments *arguments, enum format format,
                      const struct diff *diff) {
  const char *path = arguments->values[OPTION_OUTPUT];
  FILE *out = open_output(path);
  if (out)
    render(arena, arguments, format, diff, out);
  return close_output(out, path, "diff") ? STATUS_OK : STATUS_BAD_INPUT;
}

static int compare(struct arena *arena, const struct arguments *arguments) {
  static const char *const formats[] = {"text", "markdown", "json", "html", NULL};
  int format = choose_format(arena, arguments->values[OPTION_FORMAT], formats);
  if (format < 0)
    return STATUS_BAD_INPUT;
  const char *error = check_usage(arguments);
  if (error)
    say("%s", error);
  const char *pattern = arguments->values[OPTION_KERNEL];
  regex_t filter;
  if (error || (pattern && !compile_kernel_pattern(&filter, pattern)))
    return STATUS_BAD_INPUT;
  struct diff diff = {0};
  bool is_loaded =
      load_diff(arena, arguments, pattern ? &filter : NULL, (enum format)format, &diff);
  if (pattern)
    regfree(&filter);
  return is_loaded ? write_diff(arena, arguments, (enum format)format, &diff) : STATUS_BAD_INPUT;
}

static void explain(struct help *help) {
  help_describe(
      help,
      "OLD and NEW are each a profile or a folder of them. It compares the whole program, the "
      "findings that were fixed or are new, each kernel's figures, and the lines that changed, "
      "even if the source has moved. A change that noise could explain is shown as such.");
  help_describe(
      help,
      "A NAME is a kernel's name, signature or symbol, FILE:NAME, or a part of one signature.");
  help_status(
      help, "0",
      "they were compared, whatever changed; `warptally check` fails on a change for the worse");
  help_status(help, "2", "bad usage, a file could not be read, or there is nothing to compare");
  help_example(help, "Compare two runs:", "warptally diff old.jsonl new.jsonl");
  help_example(help, "Write that for a pull request:",
               "warptally diff --format markdown -o diff.md old.jsonl new.jsonl");
  help_example(help, "Compare two kernels of one run:",
               "warptally diff --old-kernel naive --new-kernel tiled x.jsonl");
  HELP_TOPICS(help, "diff.md", "page.md");
}

const struct command diff_command = {
    .name = "diff",
    .usage = " [OPTIONS] OLD NEW\n [OPTIONS] --old-kernel NAME --new-kernel NAME PROFILE",
    .summary = "Compare two runs, or two kernels.",
    .options =
        (const struct option[]){
            [OPTION_FORMAT] = {"--format", NULL, "FORMAT",
                               "text (the default), html, markdown or json"},
            [OPTION_ALL] = {"--all", NULL, NULL, "show every kernel, finding and changed line"},
            [OPTION_KERNEL] = {"--kernel", NULL, "REGEX", "compare only kernels whose names match"},
            [OPTION_OLD_KERNEL] = {"--old-kernel", NULL, "NAME", "compare only this kernel of OLD"},
            [OPTION_NEW_KERNEL] = {"--new-kernel", NULL, "NAME", "compare only this kernel of NEW"},
            [OPTION_OUTPUT] = {"--output", "-o", "FILE", "write to a file, not to stdout"},
            {0}},
    .explain = explain,
    .run = compare,
};
