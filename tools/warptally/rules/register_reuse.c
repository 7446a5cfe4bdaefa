// Values that go through memory and could stay in registers: at one address again and again, in a
// local array, or spilled.
#include "rules/rules.h"

#include "support/units.h"
#include <math.h>

// The loads that ptxas has under way together, where nothing holds them back.
#define USUAL_BATCH 8.0
// Of a step's accesses.
#define LEAST_REPEATED_SHARE 0.4
#define MOST_REGISTERS 255.0
// Beyond these sizes an array takes too many registers, or too many selects for each access.
enum { MOST_ARRAY_BYTES = 512, MOST_SELECTED_BYTES = 64 };

static void take_registers(const struct model *model, struct edit *edit, double bytes) {
  double registers = fmin(MOST_REGISTERS, model->registers + bytes / WORD_BYTES);
  edit->shape.resident =
      fmax(1, fmin(edit->shape.resident,
                   resident_blocks(model, edit->shape.threads, registers, model->shared_bytes)));
}

// One access is left for each run of a loop.
static double repeated_share(const struct loop_total *loops, const struct step_total *total) {
  if (total->step->kind != STEP_MEMORY || total->amount[AMOUNT_REPEATS] <= 0 ||
      total->step->array_bytes)
    return 0;
  double repeats = total->amount[AMOUNT_REPEATS];
  if (total->step->loop != NO_INDEX)
    repeats = fmin(repeats, total->amount[AMOUNT_COUNT] - loops[total->step->loop].runs);
  return fmin(1, fmax(0, repeats / total->amount[AMOUNT_COUNT]));
}

// A store to a shared array may be to any element of it, so each load of that array waited for the
// one before.
static void batch_shared_loads(struct proposal *proposal, const struct loop_total *own,
                               const bool *is_gone) {
  const struct step_total *steps = proposal->model->steps.items;
  struct map lines = {0};
  EACH(total, own->steps)
    if (is_gone[*total - steps] && (*total)->site->op == OP_STORE &&
        (*total)->site->space == SPACE_SHARED)
      map_item(proposal->model->arena, &lines, key_of_line((*total)->step->shown).text, 1, NULL);
  EACH(each, own->steps) {
    const struct step_total *load = *each;
    if (lines.count && !is_gone[load - steps] && load->traffic[SPACE_SHARED].requests &&
        load->amount[AMOUNT_ROUNDS] > 0 &&
        (own->loop || map_get(&lines, key_of_line(load->step->shown).text)))
      spare_one(
          &proposal->edit, load, COST_NEAR,
          fmax(0, 1 - load->amount[AMOUNT_COUNT] / USUAL_BATCH / load->amount[AMOUNT_ROUNDS]));
  }
}

static void judge_repeats(const struct model *model, const struct loop_total *loops) {
  struct proposal proposal = propose(model, "register-reuse");
  bool *is_gone = ARENA_NEW(model->arena, bool, model->steps.count);
  double repeats[OPERATIONS] = {0};
  EACH(total, model->steps) {
    double share = repeated_share(loops, total);
    if (!total->site || share < LEAST_REPEATED_SHARE)
      continue;
    is_gone[total - model->steps.items] = true;
    repeats[total->site->op] += share * total->amount[AMOUNT_COUNT];
    name_line(&proposal, total->step->shown, share * total->amount[AMOUNT_COUNT]);
    spare(&proposal.edit, total, share);
  }
  add_consequences(&proposal, is_gone);
  for (size_t i = 0; i <= model->loops.count; i++)
    batch_shared_loads(&proposal, &loops[i], is_gone);
  struct finding *finding = conclude(&proposal);
  if (!finding)
    return;
  struct arena *arena = model->builder->arena;
  bool has_stores = repeats[OP_STORE] > 0;
  const char *stored = repeats[OP_LOAD] > 0 ? "loaded or stored" : "stored to";
  finding->message = arena_printf(arena, "register reuse: an address is %s again %s",
                                  has_stores ? stored : "loaded",
                                  describe_frequency(model, repeats[OP_LOAD] + repeats[OP_STORE]));
  finding->evidence =
      "the compiler can't tell that no other access between goes there, so it keeps each one";
  finding->advice = has_stores ? "keep the value in a variable, and store it once at the end"
                               : "load the value into a variable once";
  finding->caveat = "nothing else may read or write that address meanwhile";
}

static bool is_in_array(const struct step *step, enum trait indexing) {
  return step->kind == STEP_MEMORY && step->traits >> indexing & 1 && step->array_bytes &&
         step->array_bytes <=
             (indexing == TRAIT_INDEXED_BY_DATA ? MOST_SELECTED_BYTES : MOST_ARRAY_BYTES);
}

// The loops that index the array are unrolled away.
static void unroll_away(struct proposal *proposal, const struct loop_total *own,
                        const bool *is_gone) {
  const struct model *model = proposal->model;
  bool indexes_array = false;
  EACH(total, own->steps)
    indexes_array |= is_gone[*total - model->steps.items];
  EACH(each, own->steps) {
    if (indexes_array && !own->has_inner_loop && !is_gone[*each - model->steps.items])
      spare_arithmetic(&proposal->edit, *each, counting_share(own, *each));
  }
}

// Whatever it costs, the kernel is then not the one that nvcc builds.
static void note_clangs_frame(const struct model *model, const struct step *access) {
  struct place place = place_of_line(access->shown);
  if (place.file)
    model->kernel->stack_note = arena_printf(
        model->builder->arena,
        "clang left the array of %s that %s:%u accesses on the stack, and nvcc may not; "
        "-Xarch_device -mllvm=-unroll-threshold=5000 makes clang unroll as much",
        format_bytes(access->array_bytes).text, place.file, place.line);
}

static void judge_arrays(const struct model *model, const struct loop_total *loops,
                         enum trait indexing) {
  struct proposal proposal = propose(model, "register-reuse");
  bool *is_gone = ARENA_NEW(model->arena, bool, model->steps.count);
  bool is_counted = indexing == TRAIT_INDEXED_BY_COUNTER;
  uint64_t bytes = 0;
  const struct step_total *busiest = NULL;
  EACH(total, model->steps) {
    if (!is_in_array(total->step, indexing) || !total->traffic[SPACE_LOCAL].requests)
      continue;
    is_gone[total - model->steps.items] = true;
    bytes = larger(bytes, total->step->array_bytes);
    // Of its loads, since the loop that clears it is the compiler's.
    if (!busiest || total->cost.of[COST_LOADED] > busiest->cost.of[COST_LOADED])
      busiest = total;
    name_step(&proposal, total);
    spare(&proposal.edit, total, 1);
    if (!is_counted)
      add_work(model, &proposal.edit,
               (struct work){.instructions = (double)total->step->array_bytes / WORD_BYTES},
               total->amount[AMOUNT_COUNT]);
  }
  for (size_t i = 0; is_counted && i < model->loops.count; i++)
    unroll_away(&proposal, &loops[i], is_gone);
  take_registers(model, &proposal.edit, (double)bytes / 2);
  if (!busiest)
    return;
  uint32_t loop = busiest->step->loop;
  bool has_open_bounds = loop != NO_INDEX && !HAS_TRAIT(loops[loop].loop, FIXED_TRIPS);
  bool is_clangs = is_counted && !has_open_bounds;
  if (is_clangs)
    note_clangs_frame(model, busiest->step);
  struct finding *finding = conclude(&proposal);
  if (!finding)
    return;
  finding->message =
      arena_printf(model->builder->arena,
                   "register reuse: an array of %s is in local memory, and is accessed %s",
                   format_bytes(bytes).text, describe_frequency(model, proposal.count));
  if (is_clangs) {
    finding->evidence = "its indices are the counters of loops that clang did not unroll in full";
    finding->advice = "put `#pragma unroll` before those loops";
    finding->caveat = "nvcc unrolls more than clang, so its build may not have this stack frame";
  } else if (is_counted) {
    finding->evidence =
        "its indices are the counters of loops whose trips are known only at run time";
    finding->advice =
        "give those loops constant bounds, as by a template parameter, and `#pragma unroll`";
  } else {
    finding->evidence = "its indices are known only at run time, and registers can't be indexed";
    finding->advice = "go through all its elements in an unrolled loop and pick with ?:, or keep "
                      "it in shared memory";
  }
}

static void judge_spills(const struct model *model) {
  double accesses = model->spills.of[COST_WAVEFRONTS];
  if (accesses <= 0 || model->registers >= MOST_REGISTERS)
    return;
  struct proposal proposal = propose(model, "register-reuse");
  add_cost(&proposal.edit.cost, &model->spills, -1);
  proposal.edit.cost.of[COST_OWN] *= fmax(0, 1 - accesses / model->total.of[COST_ISSUES]);
  proposal.edit.cost.of[COST_ISSUES] -= fmin(accesses, model->total.of[COST_ISSUES] / 2);
  EACH(total, model->steps) {
    if (!accesses_far_memory(total))
      spare_one(&proposal.edit, total, COST_FAR, 1);
    if (total->stray_waits > 0)
      name_line(&proposal, total->step->shown, total->stray_waits);
  }
  proposal.place = place_of_line(model->anatomy->start);
  take_registers(model, &proposal.edit, model->local_bytes);
  struct finding *finding = conclude(&proposal);
  if (!finding)
    return;
  struct arena *arena = model->builder->arena;
  finding->message =
      arena_printf(arena, "register reuse: registers are spilled to local memory and back about %s",
                   describe_frequency(model, accesses));
  finding->evidence = arena_printf(
      arena, "a thread has %.0f registers, and a stack frame of %s that no array explains",
      model->registers, format_bytes(round_to_count(model->local_bytes)).text);
  finding->advice = arena_printf(
      arena, "allow about %.0f registers, by loosening `__launch_bounds__` or -maxrregcount",
      fmin(MOST_REGISTERS, model->registers + ceil(model->local_bytes / WORD_BYTES)));
  finding->caveat = "these are the spills of clang's build, and nvcc's may differ";
}

void advise_register_reuse(const struct model *model) {
  const struct loop_total *loops = model->loop_totals;
  judge_repeats(model, loops);
  judge_arrays(model, loops, TRAIT_INDEXED_BY_COUNTER);
  judge_arrays(model, loops, TRAIT_INDEXED_BY_DATA);
  judge_spills(model);
}
