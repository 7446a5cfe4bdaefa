// Holds each kernel against its budget.
#include "check/steps.h"

#include "check/blocks.h"
#include "check/patterns.h"
#include "support/spelling.h"
#include "support/units.h"
#include <string.h>

// Estimates are rounded, so one that is this little over a limit may be right at it.
#define ROUNDING 1e-4

enum { MOST_SUGGESTIONS = 20 }; // Each takes a look at every kernel.

struct auditor {
  struct checker *checker;
  struct arena *arena;
  const struct budget *budget;
  struct name_pattern *patterns; // One for each section.
  bool *has_run;                 // Likewise.
  size_t kernels;                // That had limits and counts.
};

// What holds for one kernel.
struct terms {
  const struct limit *limits[KERNEL_LIMITS];
  const struct section *named; // A section that asks something of it, or null.
};

static bool only_lifts(const struct section *section) {
  bool has_lifted = false;
  for (enum limit_key key = 0; key < KERNEL_LIMITS; key++) {
    if (is_binding(&section->limits[key]))
      return false;
    has_lifted |= section->limits[key].is_lifted;
  }
  return has_lifted;
}

// For each limit, the closest fit wins, and among equals the last.
static struct terms terms_for(const struct auditor *auditor, const struct kernel *kernel) {
  const struct budget *budget = auditor->budget;
  struct terms terms = {0};
  enum fit fits[KERNEL_LIMITS] = {0};
  for (enum limit_key key = 0; key < KERNEL_LIMITS; key++)
    terms.limits[key] = &budget->general.limits[key];
  struct arena scratch = arena_beside(auditor->arena);
  struct spellings spellings =
      spell_kernel(&scratch, auditor->checker->check->results.tree, kernel);
  for (size_t i = 0; i < budget->sections.count; i++) {
    const struct section *section = &budget->sections.items[i];
    enum fit fit = fit_of(&auditor->patterns[i], &spellings);
    if (!fit)
      continue;
    auditor->has_run[i] = true;
    terms.named = only_lifts(section) ? terms.named : section;
    for (enum limit_key key = 0; key < KERNEL_LIMITS; key++) {
      if (section->limits[key].line && fit >= fits[key]) {
        terms.limits[key] = &section->limits[key];
        fits[key] = fit;
      }
    }
  }
  arena_release(&scratch);
  return terms;
}

// A warp's float4s fill 16 sectors at best, which a limit that was meant for floats must allow.
static bool is_wide_and_ideal(const struct waste *waste) {
  const struct site *site = waste->worst;
  return (site->size > WORD_BYTES || site->via != VIA_PLAIN || site->op == OP_ATOMIC) &&
         !waste->cost;
}

static void check_access(const struct auditor *auditor, const struct waste *waste,
                         enum limit_key key, const struct limit *limit) {
  struct traffic traffic = waste->traffic;
  double ideal = (double)traffic.ideal_transactions / (double)traffic.requests;
  double value =
      limit->is_multiple ? waste->fair : (double)traffic.transactions / (double)traffic.requests;
  double least =
      limit->is_multiple ? least_of(waste, waste->fair) : least_of(waste, waste->value) * ideal;
  double most_allowed = limit->value * (1 + ROUNDING);
  if (value <= most_allowed || is_wide_and_ideal(waste))
    return;
  const char *ending = over_budget(auditor->checker, key, limit);
  const char *excuse = least <= most_allowed && waste->doubt > 0 ? OPEN_MARGIN : NULL;
  if (waste->traffic_share < LEAST_CHECKED_SHARE)
    excuse = "it has under 1% of the kernel's traffic";
  if (!excuse) {
    cite_limit(auditor->checker, add_waste_failure(auditor->checker, "budget", waste, ending), key,
               limit, value);
    return;
  }
  struct finding finding = word_waste(auditor->arena, waste);
  finding.message = arena_printf(auditor->arena, "%s%s", finding.message, ending);
  add_aside(auditor->checker, "budget", finding, excuse);
}

struct idleness {
  double share;
  double least;
  double worst_share;
  struct finding worst; // Of a branch; or without a line, of the blocks.
};

// The second of `sums` has what a comment accepts.
static void add_idleness(const struct auditor *auditor, struct idleness sums[2],
                         struct idleness part) {
  struct idleness *sum =
      &sums[acceptance_of(auditor->checker->check->report->acceptor, &part.worst) != NULL];
  sum->share += part.share;
  sum->least += part.least;
  if (part.share > sum->worst_share) {
    sum->worst_share = part.share;
    sum->worst = part.worst;
  }
}

// It stands at the line that idles most. `open` leaves out the lines that a comment accepts.
static void check_idleness(const struct auditor *auditor, const struct limit *limit,
                           struct idleness open, struct idleness accepted) {
  struct idleness sum = open;
  if (open.share <= limit->value) {
    sum = accepted;
    sum.share += open.share;
    sum.least += open.least;
  }
  if (sum.share <= limit->value || !sum.worst.kind)
    return;
  struct finding finding = sum.worst;
  struct figure all = format_percent(sum.share, 1);
  const char *ending = over_budget(auditor->checker, LIMIT_IDLE, limit);
  finding.message =
      finding.line
          ? arena_printf(
                auditor->arena,
                "divergence: about %s of this kernel's lanes sit idle, %s behind this line%s",
                all.text, format_percent(sum.worst_share, 1).text, ending)
          : arena_printf(auditor->arena, "%s, and about %s sit idle in all%s", finding.message,
                         all.text, ending);
  if (sum.least > limit->value)
    cite_limit(auditor->checker, add_failure(auditor->checker, "budget", &finding), LIMIT_IDLE,
               limit, sum.share);
  else
    add_aside(auditor->checker, "budget", finding, OPEN_MARGIN);
}

static void check_lines(const struct auditor *auditor, const struct kernel *kernel,
                        const struct terms *terms) {
  const waste_list *wastes = wastes_of(&auditor->checker->gauges[NEW], kernel);
  struct idleness idle[2] = {0};
  size_t measured = 0;
  for (size_t i = 0; i < kernel->lines.count; i++) {
    EACH(waste, wastes[i]) {
      enum limit_key key = waste->kind == WASTE_SECTORS ? LIMIT_SECTORS : LIMIT_WAVEFRONTS;
      measured += waste->kind <= WASTE_WAVEFRONTS;
      if (waste->kind <= WASTE_WAVEFRONTS && is_binding(terms->limits[key]))
        check_access(auditor, waste, key, terms->limits[key]);
      if (waste->kind == WASTE_IDLE && waste->share > 0)
        add_idleness(auditor, idle,
                     (struct idleness){waste->share, least_of(waste, waste->share),
                                       .worst = word_waste(auditor->arena, waste)});
    }
  }
  double empty = empty_share(kernel);
  if (empty > 0 && !is_helper(&auditor->checker->gauges[NEW], kernel))
    add_idleness(
        auditor, idle,
        (struct idleness){empty, empty, .worst = word_empty_lanes(auditor->arena, kernel)});
  if (is_binding(terms->limits[LIMIT_IDLE]))
    check_idleness(auditor, terms->limits[LIMIT_IDLE], idle[false], idle[true]);
  for (enum limit_key key = 0; key < LIMIT_IDLE; key++)
    if (terms->named && is_binding(&terms->named->limits[key]) && !measured &&
        (kernel->has_unmeasured_sites || (kernel->lines.count && !place_of_kernel(kernel).file &&
                                          kernel->lines.items[0].place.is_in_library)))
      add_gap(auditor->checker, "budget", kernel,
              place_in_budget(auditor->checker, terms->named->limits[key].line),
              arena_printf(auditor->arena, "%s can't be checked: no access of yours was measured",
                           limit_names[key]));
}

static void check_kernel(struct auditor *auditor, const struct kernel *kernel) {
  struct terms terms = terms_for(auditor, kernel);
  uint32_t line = 0;
  for (enum limit_key key = 0; key < KERNEL_LIMITS; key++)
    line = !line && is_binding(terms.limits[key]) ? terms.limits[key]->line : line;
  uint32_t asked_at = !line && terms.named ? terms.named->line : line;
  // Nobody means a limit for all kernels to hold for a library's.
  if (!kernel->values && asked_at && (terms.named || !kernel->is_foreign))
    add_gap(auditor->checker, "budget", kernel, place_in_budget(auditor->checker, asked_at),
            arena_printf(auditor->arena, "the budget can't be checked: it was not counted (%s)",
                         why_uncounted(kernel)));
  if (!kernel->values || !line)
    return;
  auditor->kernels++;
  check_lines(auditor, kernel, &terms);
}

static void check_sections(const struct auditor *auditor) {
  struct arena *arena = auditor->arena;
  words names = {0};
  EACH(kernel, auditor->checker->check->report->kernels)
    ADD(arena, names, (*kernel)->name);
  *APPEND(arena, names) = NULL;
  size_t absent = 0;
  for (size_t i = 0; i < auditor->budget->sections.count; i++) {
    const struct section *section = &auditor->budget->sections.items[i];
    if (auditor->has_run[i] || only_lifts(section))
      continue;
    const char *meant = ++absent <= MOST_SUGGESTIONS
                            ? nearest_name(section->pattern, strlen(section->pattern), names.items)
                            : NULL;
    add_gap(auditor->checker, "budget", NULL, place_in_budget(auditor->checker, section->line),
            arena_printf(arena, "no kernel '" NAME_FORMAT "' ran; %s", section->pattern,
                         meant ? arena_printf(arena, "did you mean %s?", meant)
                               : "`warptally report --all` lists those that did"));
  }
}

void check_budget(struct checker *checker) {
  struct arena *arena = checker->arena;
  const struct report *report = checker->check->report;
  const struct budget *budget = checker->check->budget;
  struct auditor auditor = {checker,
                            arena,
                            budget,
                            ARENA_NEW(arena, struct name_pattern, budget->sections.count),
                            ARENA_NEW(arena, bool, budget->sections.count),
                            0};
  for (size_t i = 0; i < budget->sections.count; i++)
    auditor.patterns[i] = compile_name_pattern(arena, budget->sections.items[i].pattern);
  loosen_patterns(checker->check->results.tree, auditor.patterns, budget->sections.count, report);
  EACH(kernel, report->kernels)
    check_kernel(&auditor, *kernel);
  check_sections(&auditor);
  words parts = {0};
  ADD(arena, parts,
      arena_printf(arena, "%zu of %s", auditor.kernels,
                   count_of(arena, report->kernels.count, "kernel")));
  check_memory_limits(checker, &parts);
  ADD(arena, checker->check->checked,
      arena_printf(arena, "against the budget %s: %s", budget->path, join(arena, parts, ", ")));
}
