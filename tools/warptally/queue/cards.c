#include "queue/cards.h"

#include "output/terminal.h"
#include "support/compare.h"
#include "support/cpu_settings.h"
#include "support/units.h"

// For a job's code and its kernels' stacks, before and after the queue has seen what they take.
#define UNSEEN_MARGIN (256ULL << 20)
#define SEEN_MARGIN (32ULL << 20)

// Jobs start ahead of their memory until their claims are this many budgets. Any further ones would
// only hold contexts and host memory for longer.
enum { BUDGETS_AHEAD = 2 };

const char *const sharing_names[SHARINGS + 1] = {"none", "peak", "eager-free", "eager-launch",
                                                 NULL};

// The driver numbers the GPUs in the order of that list.
static const char *name_of_gpu(struct arena *arena, size_t index) {
  const char *visible = getenv("CUDA_VISIBLE_DEVICES");
  words names = visible ? split_at_commas(arena, visible) : (words){0};
  return index < names.count ? names.items[index] + strspn(names.items[index], " ")
                             : arena_printf(arena, "%zu", index);
}

void add_gpus(struct arena *arena, struct cards *cards, const struct gpu_survey *survey,
              uint64_t budget) {
  cards->items = ARENA_NEW(arena, struct card, MOST_CARDS);
  for (const struct surveyed_gpu *gpu = survey->gpus; gpu < survey->gpus + survey->count; gpu++) {
    const char *name = name_of_gpu(arena, (size_t)(gpu - survey->gpus));
    if (*gpu->error) {
      say("warning: GPU %s gives no context (%s), so it gets no jobs", name, gpu->error);
      continue;
    }
    if (budget > gpu->free_bytes)
      say("warning: GPU %s has only %s free, so that is its budget", name,
          format_bytes(gpu->free_bytes).text);
    if (gpu->is_exclusive && cards->sharing != SHARE_NONE)
      say("warning: GPU %s is set to take one process at a time, so its jobs can't share it", name);
    struct card *card = &cards->items[cards->count++];
    *card = (struct card){.name = name, .gpu = gpu};
    bank_begin(&card->bank, budget ? smaller(budget, gpu->free_bytes) : gpu->free_bytes);
  }
  if (!cards->count)
    say("no GPU can take a job; see `warptally doctor`, or add --device cpu");
}

void add_cpu(struct arena *arena, struct cards *cards, uint64_t budget) {
  static const struct surveyed_gpu none;
  const struct cpu_setting_form *form = &cpu_setting_forms[CPU_MEMORY];
  const char *setting = getenv(form->variable);
  uint64_t memory = DEFAULT_CPU_MEMORY;
  if (setting && *setting && !form->parse(setting, &memory)) {
    say("%s takes %s, and not '%s'", form->variable, form->values, setting);
    return;
  }
  if (budget > memory)
    say("warning: the CPU executor has only %s (%s), so that is the budget",
        format_bytes(memory).text, form->variable);
  cards->items = ARENA_NEW(arena, struct card, 1);
  cards->items[cards->count++].gpu = &none;
  bank_begin(&cards->items->bank, budget ? smaller(budget, memory) : memory);
}

uint64_t bytes_on(const struct card *card, const struct need *need) {
  return need->bytes + (1 + need->further_contexts) * card->gpu->context_bytes;
}

static uint64_t margin_on(const struct card *card, const struct need *need) {
  if (!card->name)
    return 0;
  return need->source == NEED_REMEMBERED && card->gpu->lists_our_ids ? SEEN_MARGIN + need->growth
                                                                     : UNSEEN_MARGIN;
}

struct terms terms_on(const struct cards *cards, const struct card *card, const struct need *need) {
  if (need->source == NEED_UNKNOWN)
    return (struct terms){.need = card->bank.budget};
  uint64_t context = card->gpu->context_bytes;
  return bank_limit(&card->bank,
                    (struct terms){.need = bytes_on(card, need),
                                   .curve = cards->sharing >= SHARE_EAGER_FREE ? need->curve : NULL,
                                   .base = context,
                                   .margin = margin_on(card, need),
                                   .reserves_above = need->lends ? UINT64_MAX : context});
}

static int64_t spare_bytes(const struct card *card, const struct need *need) {
  return (int64_t)(card->bank.budget - smaller(bytes_on(card, need), INT64_MAX));
}

const struct card *roomiest_card(const struct cards *cards, const struct need *need) {
  const struct card *best = cards->items;
  EACH(card, *cards)
    best = spare_bytes(card, need) > spare_bytes(best, need) ? card : best;
  return best;
}

// A job that is too large for all, or that may be, gets the best chance that there is.
static bool is_large_enough(const struct card *card, const struct card *roomiest,
                            const struct need *need) {
  int64_t spare = spare_bytes(card, need);
  uint64_t largest = roomiest->bank.budget;
  return (spare >= 0 || spare >= spare_bytes(roomiest, need)) &&
         (need->source != NEED_UNKNOWN || card->bank.budget >= largest - largest / 8);
}

static bool can_start(const struct cards *cards, const struct card *card, const struct need *need) {
  const struct bank *bank = &card->bank;
  if (!bank->count)
    return true;
  if (cards->sharing == SHARE_NONE || need->source == NEED_UNKNOWN || card->has_lone_job ||
      card->gpu->is_exclusive || bank->count >= cards->most_jobs)
    return false;
  struct terms terms = terms_on(cards, card, need);
  return bank_claims(bank) + terms.need + terms.margin <=
         bank->budget * (cards->sharing == SHARE_EAGER_LAUNCH ? BUDGETS_AHEAD : 1);
}

// Negative if the claims are more than the budget.
static int64_t room_on(const struct card *card) {
  return (int64_t)(card->bank.budget - bank_claims(&card->bank));
}

static bool fits_at_once(const struct cards *cards, const struct card *card,
                         const struct need *need) {
  struct terms terms = terms_on(cards, card, need);
  return room_on(card) >= (int64_t)(terms.need + terms.margin);
}

static bool is_better(const struct cards *cards, const struct need *need, const struct card *card,
                      const struct card *other) {
  if (fits_at_once(cards, card, need) != fits_at_once(cards, other, need))
    return fits_at_once(cards, card, need);
  if (card->bank.count != other->bank.count && fits_at_once(cards, card, need))
    return card->bank.count < other->bank.count;
  return room_on(card) > room_on(other);
}

struct card *place_job(const struct cards *cards, const struct need *need) {
  const struct card *roomiest = roomiest_card(cards, need);
  struct card *best = NULL;
  EACH(card, *cards)
    if (is_large_enough(card, roomiest, need) && can_start(cards, card, need) &&
        (!best || is_better(cards, need, card, best)))
      best = card;
  return best;
}
