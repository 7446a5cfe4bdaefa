// Holds each access and branch against its like in the baseline.
#include "check/suspects.h"

struct search {
  struct checker *checker;
  LIST(struct suspect) suspects;
  vanished_list vanished;
  struct old_code old_code;
  struct map seen; // Old kernels.
  size_t lines;
};

// A wide access that was taken apart moves no more for each lane either, but it has more lanes.
bool is_only_narrower(const struct bout *bout, const struct waste *new, const struct waste *old) {
  struct traffic now = new->traffic;
  struct traffic before = old->traffic;
  if (new->kind > WASTE_WAVEFRONTS || new->worst->size >= old->worst->size ||
      (double)now.transactions * (double)before.lanes >=
          LEAST_RISE * (double)before.transactions * (double)now.lanes)
    return false;
  return bout->has_other_size ||
         (double)now.transactions * (double)old->kernel->launches <
             LEAST_RISE * (double)before.transactions * (double)new->kernel->launches;
}

// A strided access takes a sector for each lane, so in fuller warps it is further from its ideal
// without being worse. And a branch idles a larger share of a kernel that has become shorter.
static bool looks_worse(const struct bout *bout, const struct waste *new, const struct waste *old) {
  if (new->fair < LEAST_RISE * old->value || is_only_narrower(bout, new, old) ||
      (new->kind == WASTE_IDLE && new->fair < old->value + LEAST_IDLE_RISE))
    return false;
  return (old->value == 1 && old->traffic.lanes == old->traffic.requests) ||
         new->density >= LEAST_RISE * old->density;
}

static void add_vanished(struct search *search, struct bout *bout, const struct waste *old) {
  if (!old->is_wasteful || !bout)
    return;
  struct vanished *vanished = ARENA_NEW(search->checker->arena, struct vanished, 1);
  *vanished = (struct vanished){old, fingerprint_of(&old->line->place), false};
  *APPEND(search->checker->arena, bout->vanished) = vanished;
  *APPEND(search->checker->arena, search->vanished) = vanished;
}

static int compare_classes(const struct waste *left, const struct waste *right) {
  return left->kind != right->kind ? (int)left->kind - (int)right->kind
                                   : (int)left->op - (int)right->op;
}

// A line's worst load is held against its worst load before, its second against the second, and so
// on. `owner` is given what vanished, unless it is null.
static void compare_wastes(struct search *search, struct suspect suspect, struct bout *owner,
                           waste_list olds, waste_list news) {
  size_t next = 0;
  EACH(new, news) {
    while (next < olds.count && compare_classes(&olds.items[next], new) < 0)
      add_vanished(search, owner, &olds.items[next++]);
    bool has_old = next < olds.count && !compare_classes(&olds.items[next], new);
    suspect.waste = new;
    suspect.old = has_old ? &olds.items[next++] : NULL;
    if (suspect.old && !new->is_wasteful && new->value < suspect.old->value / LEAST_RISE)
      add_vanished(search, owner, suspect.old);
    if (new->is_wasteful && suspect.old && !looks_worse(suspect.bout, new, suspect.old))
      search->checker->check->known += !new->is_slight;
    else if (new->is_wasteful)
      *APPEND(search->checker->arena, search->suspects) = suspect;
  }
  while (next < olds.count)
    add_vanished(search, owner, &olds.items[next++]);
}

static waste_list wastes_at(struct search *search, const struct bout *bout, enum side side,
                            const struct line *line) {
  const struct kernel *kernel = bout->kernels[side];
  return line ? wastes_of(&search->checker->gauges[side], kernel)[line - kernel->lines.items]
              : (waste_list){0};
}

static struct bout *begin_bout(struct search *search, const struct kernel *old,
                               const struct kernel *new) {
  struct checker *checker = search->checker;
  struct bout *bout = ARENA_NEW(checker->arena, struct bout, 1);
  *bout = (struct bout){.kernels = {old, new}, .scale = 1};
  double before = old ? old->instructions : checker->gauges[OLD].instructions;
  double after = old && new ? new->instructions : checker->gauges[NEW].instructions;
  bout->has_other_size =
      old && new ? has_resized_launches(&checker->input, new) : is_other_input(&checker->input);
  if (bout->has_other_size && before > 0)
    bout->scale = after / before;
  else if (old && new && old->launches)
    bout->scale = (double)new->launches / (double)old->launches;
  if (new)
    compare_blocks(checker, &search->old_code, bout);
  for (enum side side = OLD; side < SIDES; side++) {
    for (size_t i = 0; bout->kernels[side] && i < bout->kernels[side]->lines.count; i++) {
      waste_list wastes = wastes_at(search, bout, side, &bout->kernels[side]->lines.items[i]);
      search->lines += side == NEW && wastes.count;
      EACH(waste, wastes) {
        const struct waste **worst = &bout->old_worst[waste->kind];
        bout->costs[side][waste->kind] += waste->is_wasteful ? waste->cost : 0;
        if (side == OLD && waste->is_wasteful && (!*worst || waste->value > (*worst)->value))
          *worst = waste;
      }
    }
  }
  return bout;
}

static void search_pair(struct search *search, const struct kernel_pair *pair) {
  const struct differ *differ = &search->checker->differ;
  struct bout *bout = begin_bout(search, pair->kernels[OLD], pair->kernels[NEW]);
  bout->is_sibling = pair->pairing == BY_TEMPLATE;
  bool is_own = false;
  map_item(differ->arena, &search->seen, key_of_pointer(pair->kernels[OLD]).text, 1, &is_own);
  struct bout *owner = is_own ? bout : NULL;
  struct survey survey = {.kernels = {pair->kernels[OLD], pair->kernels[NEW]}};
  make_survey(differ, &survey);
  for (size_t i = 0; i < survey.marks[NEW].count; i++) {
    const struct landmark *mark = &survey.marks[NEW].items[i];
    const struct line *old = mark->match ? survey.spots[OLD][mark->partner].line : NULL;
    compare_wastes(search, (struct suspect){.bout = bout, .old_line = old, .match = mark->match},
                   owner, wastes_at(search, bout, OLD, old),
                   wastes_at(search, bout, NEW, survey.spots[NEW][i].line));
  }
  for (size_t i = 0; i < survey.marks[OLD].count; i++)
    if (!survey.marks[OLD].items[i].match)
      compare_wastes(search, (struct suspect){0}, owner,
                     wastes_at(search, bout, OLD, survey.spots[OLD][i].line), (waste_list){0});
  arena_release(differ->scratch);
}

// For a kernel that only one side has.
static void search_lone(struct search *search, enum side side, const struct kernel *kernel) {
  struct bout *bout = begin_bout(search, side == OLD ? kernel : NULL, side == NEW ? kernel : NULL);
  EACH(line, kernel->lines) {
    waste_list wastes[SIDES] = {0};
    wastes[side] = wastes_at(search, bout, side, line);
    compare_wastes(search, (struct suspect){.bout = bout}, bout, wastes[OLD], wastes[NEW]);
  }
}

void check_kernels(struct checker *checker) {
  struct arena *arena = checker->arena;
  struct check *check = checker->check;
  struct search search = {.checker = checker,
                          .old_code = {.arena = arena, .baseline = check->baseline}};
  size_t added = 0;
  EACH(pair, checker->diff.pairs)
    search_pair(&search, pair);
  for (enum side side = OLD; side < SIDES; side++) {
    EACH(kernel, checker->diff.unpaired[side]) {
      search_lone(&search, side, *kernel);
      added += side == NEW && (*kernel)->values;
    }
  }
  EACH(suspect, search.suspects) {
    if (has_moved_here(suspect, &search.vanished))
      check->known++;
    else
      judge_suspect(checker, &search.old_code, suspect);
  }
  ADD(arena, check->checked,
      arena_printf(arena, "against the baseline %s: %s of %s%s", check->baseline_path,
                   count_of(arena, search.lines, "line"),
                   count_of(arena, checker->diff.pairs.count + added, "kernel"),
                   added ? arena_printf(arena, " (%zu new)", added) : ""));
}
