#include "queue/tenant.h"

#include "support/compare.h"

static struct tenant *tenant_of(struct account *account) {
  return (struct tenant *)((char *)account - offsetof(struct tenant, account));
}

void tenant_open(struct tenant *tenant, struct job *job, struct card *card,
                 const struct cards *cards) {
  *tenant = (struct tenant){.job = job, .card = card, .published = tenant->published};
  bool is_alone = job->need.source == NEED_UNKNOWN;
  bank_open(&card->bank, &tenant->account, terms_on(cards, card, &job->need),
            is_alone || cards->sharing < SHARE_EAGER_LAUNCH);
  card->has_lone_job = is_alone;
  job->card = card;
  job->expected = is_alone ? 0 : bytes_on(card, &job->need);
  EACH_IN(account, &card->bank.accounts)
    tenant_of(account)->job->has_shared |= card->bank.count > 1;
}

void tenant_close(struct tenant *tenant) {
  bank_close(&tenant->card->bank, &tenant->account);
  tenant->card->has_lone_job = false;
  tenant->job = NULL;
}

static void note_peak(struct tenant *tenant) {
  const struct account *account = &tenant->account;
  struct job *job = tenant->job;
  job->peak = larger(job->peak, account->taken + account->grown);
  job->has_exceeded |=
      job->need.source != NEED_UNKNOWN && job->peak > job->expected + account->terms.margin;
  tenant->card->peak = larger(tenant->card->peak, bank_in_use(&tenant->card->bank));
}

// A step is as high as what was granted for it, so that the same requests fit next time.
void tenant_settle(struct tenant *tenant, int64_t change, uint64_t asked, uint64_t now_ns) {
  struct account *account = &tenant->account;
  uint64_t context = tenant->card->gpu->context_bytes;
  uint64_t before = account->taken;
  bank_settle(&tenant->card->bank, account, change, asked);
  if (asked || change > 0)
    tenant->most_taken = larger(tenant->most_taken, larger(before, account->taken));
  if (asked) {
    need_extend(&tenant->seen, asked, left_of(tenant->most_taken, context));
    tenant->most_taken = 0;
    tenant->is_concurrent |= tenant->callers > 1;
    tenant->most_peaks = larger(tenant->most_peaks, tenant->peaks);
  }
  note_holding(&tenant->idleness, now_ns, left_of(account->taken, context));
  note_peak(tenant);
}

// The bank counts a buffer from before it is allocated until after it is freed, so a reading can
// only be too low. What the driver has taken, it keeps until the process ends.
void tenant_observe(struct tenant *tenant, uint64_t bytes, size_t processes) {
  struct account *account = &tenant->account;
  uint64_t grown = left_of(bytes + processes * UNLISTED_CONTEXT_BYTES, account->taken);
  account->grown = processes < tenant->on_gpu ? grown : larger(account->grown, grown);
  tenant->on_gpu = processes;
  tenant->most_grown = larger(tenant->most_grown, account->grown);
  if (grown)
    note_peak(tenant);
}

struct need need_shown_by(struct tenant *tenant) {
  const struct job *job = tenant->job;
  uint64_t context = tenant->card->gpu->context_bytes;
  if (tenant->most_taken || !tenant->seen.count)
    need_extend(&tenant->seen, 1, left_of(tenant->most_taken, context));
  uint64_t together = left_of(smaller(tenant->most_peaks, tenant->card->bank.budget), context);
  if (tenant->is_concurrent)
    tenant->seen = need_throughout(larger(together, need_after(&tenant->seen, 0)));
  return (struct need){.source = NEED_REMEMBERED,
                       .growth = tenant->most_grown,
                       .curve = &tenant->seen,
                       .lends = is_worth_lending(&tenant->idleness, job->end_ns),
                       .solo_ns = job->has_shared ? job->need.solo_ns : run_ns_of(job)};
}
