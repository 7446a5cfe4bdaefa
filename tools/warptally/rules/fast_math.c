// Exact float functions and divisions, where the hardware's approximations might do.
#include "rules/math_functions.h"
#include "rules/rules.h"
#include "support/words.h"
#include <string.h>

static const struct work fast_division = {.instructions = 4, .specials = 1};

// A flag can make the plain name stand for the intrinsic.
static bool is_fast(const struct step_total *total, const struct math_function *function) {
  return total->amount[AMOUNT_COUNT] > 0 &&
         total->amount[AMOUNT_INSTRUCTIONS] <=
             (function->as_intrinsic.instructions + 1) * total->amount[AMOUNT_COUNT];
}

static void add_once(struct arena *arena, words *list, const char *word) {
  if (!has_word(*list, word))
    ADD(arena, *list, word);
}

void advise_fast_math(const struct model *model) {
  struct proposal proposal = propose(model, "fast-math");
  bool *is_gone = ARENA_NEW(model->arena, bool, model->steps.count);
  words slow = {0};
  words fast = {0};
  bool has_own_case = false;
  EACH(total, model->steps) {
    const struct step *step = total->step;
    bool is_float = false;
    const struct math_function *function = math_function_of(step, &is_float);
    bool is_division = step->kind == STEP_DIVISION && !strcmp(step->name, "f32");
    if (total->amount[AMOUNT_INSTRUCTIONS] <= 0 ||
        !(is_division ||
          (function && function->intrinsic && is_float && !is_fast(total, function))))
      continue;
    has_own_case |= !is_reducible(total);
    is_gone[total - model->steps.items] = true;
    name_step(&proposal, total);
    spare(&proposal.edit, total, 1);
    add_work(model, &proposal.edit, is_division ? fast_division : function->as_intrinsic,
             total->amount[AMOUNT_COUNT]);
    add_once(model->arena, &slow, is_division ? "division" : step->name);
    add_once(model->arena, &fast, is_division ? "__fdividef" : function->intrinsic);
  }
  add_consequences(&proposal, is_gone);
  struct finding *finding = has_own_case ? conclude(&proposal) : NULL;
  if (!finding)
    return;
  struct arena *arena = model->builder->arena;
  finding->message =
      arena_printf(arena, "fast math: exact %s cause%s %s", join(arena, slow, ", "),
                   slow.count == 1 ? "s" : "", describe_time(model, waits_in(&proposal.matched)));
  finding->evidence = describe_instructions(&proposal);
  finding->advice =
      arena_printf(arena, "use %s, or build with --use_fast_math", join(arena, fast, ", "));
  finding->changes_results = true;
  finding->caveat = "results lose some bits, and more for large or special arguments";
}
