#include "queue/bank.h"

#include "support/compare.h"
#include <stdlib.h>

static uint64_t cushion_of(const struct account *account) {
  return larger(account->terms.margin, account->grown);
}

static uint64_t in_use_by(const struct account *account) {
  return account->taken + account->grown;
}

uint64_t claim_of(const struct bank *bank, const struct account *account) {
  return smaller(bank->budget, larger(account->expected + cushion_of(account), in_use_by(account)));
}

uint64_t hold_of(const struct bank *bank, const struct account *account) {
  uint64_t claim = claim_of(bank, account);
  if (account->has_reserved)
    return claim;
  return smaller(claim, account->taken ? account->taken + cushion_of(account) : account->grown);
}

void bank_begin(struct bank *bank, uint64_t budget) {
  *bank = (struct bank){.budget = budget};
  TAILQ_INIT(&bank->accounts);
}

struct terms bank_limit(const struct bank *bank, struct terms terms) {
  terms.need = smaller(terms.need, bank->budget);
  terms.margin = smaller(terms.margin, bank->budget - terms.need);
  return terms;
}

void bank_open(struct bank *bank, struct account *account, struct terms terms, bool is_reserved) {
  *account = (struct account){.terms = bank_limit(bank, terms),
                              .has_reserved = is_reserved,
                              .keeps_reserve = is_reserved || terms.curve};
  account->expected = account->terms.need;
  TAILQ_INIT(&account->requests);
  TAILQ_INSERT_TAIL(&bank->accounts, account, link);
  bank->count++;
}

void bank_close(struct bank *bank, struct account *account) {
  TAILQ_REMOVE(&bank->accounts, account, link);
  bank->count--;
  bank->returns++;
}

uint64_t bank_claims(const struct bank *bank) {
  uint64_t sum = 0;
  EACH_IN(account, &bank->accounts)
    sum += claim_of(bank, account);
  return sum;
}

uint64_t bank_in_use(const struct bank *bank) {
  uint64_t sum = 0;
  EACH_IN(account, &bank->accounts)
    sum += in_use_by(account);
  return sum;
}

// A quarter of the margin covers pages that are partly used, and the runtime's own buffers.
static bool is_over(const struct account *account, uint64_t bytes) {
  return account->taken + bytes > account->expected + account->terms.margin / 4;
}

static void note_overdraft(struct account *account, uint64_t bytes) {
  if (account->overdraft || !is_over(account, bytes))
    return;
  account->overdraft = account->taken + bytes;
  account->expected_at_overdraft = account->expected;
}

void bank_ask(struct account *account, struct request *request, uint64_t bytes) {
  *request = (struct request){.account = account, .bytes = bytes};
  TAILQ_INSERT_TAIL(&account->requests, request, link);
}

void bank_ask_again(struct account *account, struct request *request, uint64_t bytes,
                    uint64_t now_ns) {
  account->taken = left_of(account->taken, bytes);
  bank_ask(account, request, bytes);
  request->retry_ns = now_ns + RETRY_NS;
}

void bank_withdraw(struct request *request) {
  if (request->account)
    TAILQ_REMOVE(&request->account->requests, request, link);
  request->account = NULL;
}

static void take(struct account *account, uint64_t bytes) {
  if (is_over(account, bytes))
    account->expected = account->taken + bytes;
  account->taken += bytes;
}

// A job that has left its curve may need its memory again.
static void lower_claim(struct account *account) {
  const struct terms *terms = &account->terms;
  if (!terms->curve || account->overdraft)
    return;
  uint64_t ahead = terms->base + need_after(terms->curve, account->allocated);
  account->expected = smaller(account->expected, larger(ahead, account->taken));
}

void bank_settle(struct bank *bank, struct account *account, int64_t change, uint64_t asked) {
  if (change < 0) {
    account->taken = left_of(account->taken, -(uint64_t)change);
    account->has_reserved &=
        account->keeps_reserve || asked || 2 * account->taken > account->expected;
    bank->returns++;
  } else {
    note_overdraft(account, (uint64_t)change);
    take(account, (uint64_t)change);
  }
  account->allocated = smaller(account->allocated + asked, INT64_MAX);
  lower_claim(account);
}

struct position {
  uint64_t rest, hold;
};

// Whether all can finish, one after another, if `changed` takes the place of `account`.
static bool is_safe(const struct bank *bank, const struct account *account,
                    const struct account *changed) {
  struct position positions[MOST_ACCOUNTS];
  size_t count = 0;
  uint64_t held = 0;
  EACH_IN(each, &bank->accounts) {
    const struct account *seen = each == account ? changed : each;
    uint64_t hold = hold_of(bank, seen);
    positions[count++] = (struct position){claim_of(bank, seen) - hold, hold};
    held += hold;
  }
  qsort(positions, count, sizeof *positions, compare_listed_numbers);
  for (size_t i = 0; i < count; held -= positions[i++].hold)
    if (held + positions[i].rest > bank->budget)
      return false;
  return true;
}

static bool fits_now(const struct bank *bank, const struct request *request) {
  return bank_in_use(bank) + request->bytes <= bank->budget;
}

static struct account after(const struct request *request) {
  struct account account = *request->account;
  take(&account, request->bytes);
  return account;
}

static bool could_finish_now(const struct bank *bank, const struct account *account,
                             const struct account *changed) {
  uint64_t held = claim_of(bank, changed);
  EACH_IN(other, &bank->accounts)
    held += other == account ? 0 : hold_of(bank, other);
  return held <= bank->budget;
}

// So that none starves, a job that holds nothing yet may pass an older one that waits only if that
// one, and all that have passed it, fit together. One that exceeds its need is passed by all.
static bool would_overtake(const struct bank *bank, const struct account *entrant, uint64_t claim) {
  uint64_t younger = claim;
  EACH_IN(account, &bank->accounts)
    younger += hold_of(bank, account) ? claim_of(bank, account) : 0;
  for (const struct account *older = TAILQ_FIRST(&bank->accounts); older != entrant;
       older = TAILQ_NEXT(older, link)) {
    younger -= hold_of(bank, older) ? claim_of(bank, older) : 0;
    if (!is_waiting(older) || is_over(older, TAILQ_FIRST(&older->requests)->bytes))
      continue;
    struct account served = after(TAILQ_FIRST(&older->requests));
    if (claim_of(bank, &served) + younger > bank->budget)
      return true;
  }
  return false;
}

// Whether the driver has failed it, and nothing has come back since.
static bool is_short(const struct bank *bank, const struct request *request) {
  return request->retry_ns && request->account->returns_at_grant == bank->returns;
}

// The state can be unsafe already, after the driver has taken more for a job than its margin. Those
// that make it no worse go on even then.
static bool may_grant(const struct bank *bank, const struct request *request, uint64_t now_ns) {
  const struct account *account = request->account;
  struct account changed = after(request);
  if (!fits_now(bank, request) || (is_short(bank, request) && now_ns < request->retry_ns))
    return false;
  if (!hold_of(bank, account) && would_overtake(bank, account, claim_of(bank, &changed)))
    return false;
  return hold_of(bank, &changed) <= hold_of(bank, account) ||
         could_finish_now(bank, account, &changed) || is_safe(bank, account, &changed);
}

// Memory that is lent to a job on its way to its peak only lies idle while that job waits for more.
static void try_to_reserve(const struct bank *bank, struct account *account) {
  if (account->has_reserved || account->taken <= account->terms.reserves_above)
    return;
  struct account changed = *account;
  changed.has_reserved = true;
  account->has_reserved = is_safe(bank, account, &changed);
}

static struct request *answer(struct bank *bank, struct request *request, bool is_granted) {
  struct account *account = request->account;
  bank_withdraw(request);
  if (is_granted) {
    take(account, request->bytes);
    account->returns_at_grant = bank->returns;
    try_to_reserve(bank, account);
  }
  return request;
}

static bool is_stuck(const struct bank *bank) {
  EACH_IN(account, &bank->accounts)
    if (hold_of(bank, account) && !is_waiting(account))
      return false;
  return true;
}

// All that hold memory wait, which only a wrong need or another's use of the GPU can lead to. The
// first of these that applies to a request ends it, so the job at fault bears the risk.
enum way_out {
  REFUSE_OVERDRAFT,
  GRANT_OVERGROWN,
  REFUSE_OVERGROWN,
  GRANT_UNSAFELY,
  REFUSE_SHORT,
  REFUSE_YOUNGEST,
  NO_WAY_OUT,
};

static enum way_out way_out_by(const struct bank *bank, const struct request *request) {
  const struct account *account = request->account;
  bool may_fit = fits_now(bank, request) && !is_short(bank, request);
  if (!hold_of(bank, account) && !is_short(bank, request))
    return NO_WAY_OUT;
  if (is_over(account, request->bytes))
    return REFUSE_OVERDRAFT;
  if (account->grown > account->terms.margin)
    return may_fit ? GRANT_OVERGROWN : REFUSE_OVERGROWN;
  if (may_fit)
    return GRANT_UNSAFELY;
  return is_short(bank, request) ? REFUSE_SHORT : REFUSE_YOUNGEST;
}

// Among equals, the oldest is granted and the youngest refused.
static struct request *break_deadlock(struct bank *bank, bool *is_granted) {
  struct request *chosen = NULL;
  enum way_out best = NO_WAY_OUT;
  *is_granted = false;
  EACH_IN(account, &bank->accounts) {
    EACH_IN(request, &account->requests) {
      enum way_out way = way_out_by(bank, request);
      if (way < best || (way == best && chosen && !*is_granted)) {
        best = way;
        chosen = request;
        *is_granted = way == GRANT_OVERGROWN || way == GRANT_UNSAFELY;
      }
    }
  }
  return chosen ? answer(bank, chosen, *is_granted) : NULL;
}

struct request *bank_decide(struct bank *bank, uint64_t now_ns, bool *is_granted) {
  EACH_IN(account, &bank->accounts) {
    EACH_IN(request, &account->requests) {
      *is_granted = in_use_by(account) + request->bytes <= bank->budget;
      account->has_asked_too_much |= !*is_granted;
      if (*is_granted)
        note_overdraft(account, request->bytes);
      if (!*is_granted || may_grant(bank, request, now_ns))
        return answer(bank, request, *is_granted);
    }
  }
  return is_stuck(bank) ? break_deadlock(bank, is_granted) : NULL;
}
