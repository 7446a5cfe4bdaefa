// Costly operations that a cheap one can replace. Each case needs another edit, and so is a finding
// of its own.
#include "rules/math_functions.h"
#include "rules/rules.h"
#include <ctype.h>
#include <float.h>
#include <math.h>
#include <string.h>

enum reduction { BY_FLOATS, BY_SHIFTS, BY_RECIPROCAL, BY_PRODUCT, REDUCTIONS };
enum { LARGEST_EXPONENT = 8, LONGEST_LITERAL = 40 };

static const char *text_of(const struct step *step) {
  return step->shown.file ? source_line(step->shown.file->source, step->shown.line) : NULL;
}

// The pass sees pow only once it is inlined, so a literal exponent is read off the source. Zero if
// the line's calls have no small whole one.
static int exponent_on(const struct step *step) {
  const char *text = text_of(step);
  int exponent = 0;
  for (const char *at = text ? strstr(text, "pow") : NULL; at; at = strstr(at, "pow")) {
    at += strlen("pow") + (at[strlen("pow")] == 'f');
    at += strspn(at, " ");
    if (*at != '(')
      continue;
    int depth = 0;
    for (at++; *at && depth >= 0 && (depth || *at != ','); at++)
      depth += (*at == '(') - (*at == ')');
    char *end = NULL;
    if (*at != ',')
      return 0;
    double value = strtod(at + 1, &end);
    if (value < 2 || value > LARGEST_EXPONENT || value != floor(value) ||
        end[strspn(end, "fF ")] != ')')
      return 0;
    exponent = (int)fmax(exponent, value);
  }
  return exponent;
}

// The first number on the line that has a point or an exponent and no suffix, and its size; or
// null.
static const char *double_literal_in(const char *text, int *size) {
  for (const char *at = text; at && *at && strncmp(at, "//", 2) != 0;) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_' || at[length] == '.' ||
           (length && isdigit((unsigned char)*at) && strchr("eE", at[length - 1]) && at[length] &&
            strchr("+-", at[length])))
      length++;
    char *end = NULL;
    if (length && (isdigit((unsigned char)*at) || *at == '.') && strtod(at, &end) >= 0 &&
        end == at + length && strspn(at, "0123456789") < length && !memchr(at, 'x', length)) {
      *size = (int)length;
      return at;
    }
    at += length ? length : 1;
  }
  return NULL;
}

// A float can't hold such a literal, so the double is meant.
static bool has_extreme_literal(const struct step *step) {
  int size = 0;
  for (const char *at = double_literal_in(text_of(step), &size); at;
       at = double_literal_in(at + size, &size)) {
    double value = strtod(at, NULL);
    if (value > FLT_MAX || (value > 0 && value < FLT_MIN))
      return true;
  }
  return false;
}

static enum reduction reduction_of(const struct step *step) {
  bool is_float = false;
  const struct math_function *function = math_function_of(step, &is_float);
  if (function && !strcmp(function->name, "pow") && exponent_on(step))
    return BY_PRODUCT;
  if (step->kind == STEP_PROMOTION || (function && !is_float && HAS_TRAIT(step, PROMOTED)))
    return has_extreme_literal(step) ? REDUCTIONS : BY_FLOATS;
  if (step->kind != STEP_DIVISION ||
      !(HAS_TRAIT(step, BY_CONSTANT) || HAS_TRAIT(step, SAME_IN_LOOP) ||
        HAS_TRAIT(step, SAME_IN_BLOCK)))
    return REDUCTIONS;
  if (step->name[0] == 'i')
    return BY_SHIFTS;
  return step->loop == NO_INDEX || HAS_TRAIT(step, SAME_IN_LOOP) ? BY_RECIPROCAL : REDUCTIONS;
}

bool is_reducible(const struct step_total *total) {
  return reduction_of(total->step) != REDUCTIONS;
}

// For each operation.
static struct work replacement_for(const struct step_total *total, enum reduction reduction) {
  const struct step *step = total->step;
  bool is_float = false;
  const struct math_function *function = math_function_of(step, &is_float);
  double multiplications = reduction == BY_PRODUCT ? exponent_on(step) / 2.0 : 1;
  if (reduction == BY_FLOATS)
    return function ? function->as_float : (struct work){.instructions = 1};
  if (reduction == BY_SHIFTS)
    return (struct work){.instructions = strcmp(step->name, "i64") ? 2 : 3};
  bool is_double = function ? !is_float && !HAS_TRAIT(step, PROMOTED) : !strcmp(step->name, "f64");
  return (struct work){.instructions = multiplications, .doubles = is_double * multiplications};
}

static const char *advise_on_floats(struct arena *arena, const struct finding *finding) {
  EACH(place, finding->places) {
    int size = 0;
    const char *literal = double_literal_in(place->text, &size);
    if (literal && size <= LONGEST_LITERAL)
      return arena_printf(arena, "write %.*sf for %.*s, and likewise any other literal", size,
                          literal, size, literal);
  }
  return "give each literal an f, as in 0.5f, and make constants such as M_PI floats";
}

static void word(const struct proposal *proposal, enum reduction reduction,
                 struct finding *finding) {
  static const char *const causes[REDUCTIONS] = {
      "a double literal makes float arithmetic double, which",
      "integer division by a value that is known only at run time",
      "division by a value that stays the same", "pow with a small whole exponent"};
  static const char *const edits[REDUCTIONS] = {
      [BY_SHIFTS] =
          "make the divisor a constant or a template parameter, or shift and mask if it is "
          "a power of two",
      [BY_RECIPROCAL] = "work out its reciprocal once, and multiply by that",
      [BY_PRODUCT] = "multiply instead, as in x * x"};
  struct arena *arena = proposal->model->builder->arena;
  finding->message = arena_printf(arena, "strength reduction: %s causes %s", causes[reduction],
                                  describe_time(proposal->model, waits_in(&proposal->matched)));
  finding->evidence = describe_instructions(proposal);
  finding->advice = reduction == BY_FLOATS ? advise_on_floats(arena, finding) : edits[reduction];
  finding->changes_results = reduction != BY_SHIFTS;
  finding->caveat = finding->changes_results ? "results are rounded differently" : NULL;
}

void advise_strength_reduction(const struct model *model) {
  for (enum reduction reduction = 0; reduction < REDUCTIONS; reduction++) {
    struct proposal proposal = propose(model, "strength-reduction");
    bool *is_gone = ARENA_NEW(model->arena, bool, model->steps.count);
    EACH(total, model->steps) {
      const struct step *step = total->step;
      bool goes_with_pow =
          reduction == BY_PRODUCT && step->kind == STEP_PROMOTION && exponent_on(step);
      if (total->amount[AMOUNT_INSTRUCTIONS] <= 0 ||
          (reduction_of(step) != reduction && !goes_with_pow))
        continue;
      is_gone[total - model->steps.items] = true;
      name_step(&proposal, total);
      spare(&proposal.edit, total, 1);
      add_work(model, &proposal.edit, replacement_for(total, reduction_of(step)),
               total->amount[AMOUNT_COUNT]);
    }
    add_consequences(&proposal, is_gone);
    struct finding *finding = conclude(&proposal);
    if (finding)
      word(&proposal, reduction, finding);
  }
}
