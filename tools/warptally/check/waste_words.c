#include "check/waste.h"

#include "support/units.h"
#include <string.h>

const char *kind_of_waste(const struct waste *waste) {
  static const char *const names[WASTE_KINDS] = {
      "uncoalesced", "bank-conflict", "atomic-contention", "atomic-contention", "divergence"};
  return names[waste->kind];
}

const char *describe_waste(struct arena *arena, const struct waste *waste) {
  struct traffic traffic = waste->traffic;
  if (waste->kind == WASTE_IDLE)
    return arena_string(arena, format_percent(waste->value, 1).text);
  if (waste->kind > WASTE_WAVEFRONTS)
    return arena_printf(arena, "%s for each address",
                        format_ratio(traffic.lanes, addresses_of(traffic)).text);
  struct figure each = format_ratio(traffic.transactions, traffic.requests);
  struct figure ideal = format_ratio(traffic.ideal_transactions, traffic.requests);
  return strcmp(each.text, ideal.text) != 0
             ? arena_printf(arena, "%s where %s would do", each.text, ideal.text)
             : arena_string(arena, each.text);
}

struct finding word_waste(struct arena *arena, const struct waste *waste) {
  if (waste->finding)
    return *waste->finding;
  struct finding finding = {.kind = kind_of_waste(waste),
                            .kernel = waste->kernel,
                            .place = place_of_site(waste->worst),
                            .is_approximate = waste->worst->is_approximate,
                            .line = waste->line,
                            .sites = waste->sites};
  if (waste->kind == WASTE_IDLE) {
    finding.message =
        arena_printf(arena, "divergence: about %s of this kernel's lanes sit idle behind this line",
                     describe_waste(arena, waste));
    return finding;
  }
  struct traffic traffic = waste->traffic;
  bool is_global = waste->kind == WASTE_SECTORS;
  const char *title = is_global ? "uncoalesced" : "bank conflict in a";
  if (!excess_of(traffic))
    title = space_names[waste->worst->space];
  finding.message = arena_printf(arena, "%s %s: %s %s a request where %s would do", title,
                                 operation_names[waste->op],
                                 format_ratio(traffic.transactions, traffic.requests).text,
                                 is_global ? "sectors" : "wavefronts",
                                 format_ratio(traffic.ideal_transactions, traffic.requests).text);
  if (excess_of(traffic))
    explain_pattern(arena, waste->worst, example_of(waste->kernel, waste->worst), &finding);
  return finding;
}
