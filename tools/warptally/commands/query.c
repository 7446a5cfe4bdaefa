#include "commands/command.h"

#include "counters/answer.h"
#include "counters/chips.h"
#include "output/terminal.h"
#include "support/cuda_libraries.h"
#include "support/installation.h"

enum { OPTION_CHIP, OPTION_FORMAT, OPTION_PASSES };
enum { FORMAT_TEXT, FORMAT_JSON };

// These two give null after saying what is wrong.
static const char *choose_named_chip(struct arena *arena, const struct metric_api *api,
                                     const char *name) {
  words chips = chips_named(arena, api, name);
  if (chips.count == 1)
    return *chips.items;
  if (chips.count) {
    say("%s has several chips; give --chip one of %s", name, join(arena, chips, ", "));
  } else {
    say("there is no chip '%s'; CUPTI knows these:", name);
    list_chips(arena, api);
  }
  return NULL;
}

static const char *choose_own_chip(struct arena *arena, const struct metric_api *api) {
  const char *problem = NULL;
  words chips = chips_of_gpu(arena, api, &problem);
  if (!chips.count) {
    say("%s; give --chip one of these:", problem);
    list_chips(arena, api);
    return NULL;
  }
  if (chips.count > 1)
    say("note: CUPTI does not say which of %s this GPU is, so these are the metrics of the first",
        join(arena, chips, ", "));
  return *chips.items;
}

static int query(struct arena *arena, const struct arguments *arguments) {
  static const char *const formats[] = {"text", "json", NULL};
  int format = choose_format(arena, arguments->values[OPTION_FORMAT], formats);
  if (format < 0)
    return STATUS_BAD_INPUT;
  if (arguments->operands.count > 1) {
    say("query takes one pattern; put quotes around one that has spaces");
    return STATUS_BAD_INPUT;
  }
  const char *problem = NULL;
  struct metric_api api;
  problem = metric_api_load(&api, open_cupti(find_toolkit(arena, &problem)));
  if (problem) {
    say("query needs CUPTI: %s", problem);
    return STATUS_BAD_INPUT;
  }
  const char *name = arguments->values[OPTION_CHIP];
  const char *chip = name ? choose_named_chip(arena, &api, name) : choose_own_chip(arena, &api);
  if (!chip)
    return STATUS_BAD_INPUT;
  struct inventory inventory;
  struct answer answer;
  bool is_answered =
      open_inventory(arena, &inventory, &api, (words){&chip, 1}) &&
      answer_query(&inventory, arguments->operands.count ? *arguments->operands.items : "",
                   arguments->values[OPTION_PASSES], &answer);
  close_inventory(&inventory);
  if (!is_answered)
    return STATUS_BAD_INPUT;
  if (format == FORMAT_JSON)
    write_answer_json(&answer, stdout);
  else
    write_answer_text(arena, &answer, stdout);
  return STATUS_OK;
}

static void explain(struct help *help) {
  help_describe(
      help, "Each line has a name that `warptally run --metrics` takes, its unit and description, "
            "and its passes: how often a kernel must run for that metric alone. It needs CUPTI, "
            "but no permission to read the counters, and with `--chip` no GPU.");
  help_describe(help, "PATTERN is one of:");
  help_entry(help, PART_DESCRIPTION, "dram.*bytes",
             "a regular expression: searches names and labels, then descriptions, in any case");
  help_entry(help, PART_DESCRIPTION, "dram__bytes_read",
             "a name without a suffix: lists it with each one");
  help_entry(help, PART_DESCRIPTION, "dram__bytes_read.sum",
             "a full name, as `run --metrics` takes it");
  help_entry(help, PART_DESCRIPTION, "'Achieved Occupancy'",
             "a label of `warptally report --metrics`");
  help_entry(help, PART_DESCRIPTION, "shared_ld_bank_conflict",
             "a legacy event: gives today's metric");
  help_entry(help, PART_DESCRIPTION, "basic, full, NAME,...",
             "a value of `run --metrics`: also gives the passes of the whole");
  help_status(help, "0", "the metrics were listed");
  help_status(help, "2", "bad usage, CUPTI is missing, the chip is not known, or nothing matches");
  help_example(help, "Search the metrics of this machine's GPU:", "warptally query 'dram.*bytes'");
  help_example(help,
               "See what the full set would take on another:", "warptally query --chip A100 full");
  HELP_TOPICS(help, "counters.md", "hardware.md");
}

const struct command query_command = {
    .name = "query",
    .usage = " [OPTIONS] [PATTERN]",
    .summary = "List the hardware metrics of a GPU.",
    .options =
        (const struct option[]){
            [OPTION_CHIP] = {"--chip", NULL, "NAME",
                             "as GH100, H100 or sm_90; by default, that of the first GPU"},
            [OPTION_FORMAT] = {"--format", NULL, "FORMAT", "text (the default) or json"},
            [OPTION_PASSES] = {"--passes", NULL, NULL,
                               "count passes in a long list too, which takes seconds"},
            {0}},
    .explain = explain,
    .run = query,
};
