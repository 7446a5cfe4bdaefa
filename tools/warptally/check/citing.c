// How a result points at the limit that it breaks.
#include "check/steps.h"

struct place place_in_budget(struct checker *checker, uint32_t line) {
  return place_in_argument(checker->arena, checker->check->budget->path, line);
}

const char *over_budget(struct checker *checker, enum limit_key key, const struct limit *limit) {
  return arena_printf(checker->arena, "; the budget is %s",
                      describe_limit(checker->arena, key, limit));
}

void cite_limit(struct checker *checker, struct diagnostic *diagnostic, enum limit_key key,
                const struct limit *limit, double value) {
  static const char *const figures[LIMITS] = {"sectors_per_request", "wavefronts_per_request",
                                              "idle_share", "peak_bytes", "leaked_bytes"};
  if (!diagnostic)
    return;
  diagnostic->breach = (struct breach){
      limit->is_multiple ? "transactions_over_ideal" : figures[key], value, true, limit->value};
  add_remark_at(checker->arena, diagnostic, place_in_budget(checker, limit->line),
                arena_printf(checker->arena, "the budget sets %s here", limit_names[key]));
}
