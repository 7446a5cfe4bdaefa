#include "queue/holdings.h"

#include <string.h>
#include <unistd.h>

static struct holding holding_of(const struct tenant *tenant, const struct cards *cards) {
  if (!tenant->job)
    return (struct holding){0};
  const struct bank *bank = &tenant->card->bank;
  return (struct holding){.job = tenant->job->number,
                          .leader = (uint64_t)tenant->leader,
                          .gpu = (uint64_t)(tenant->card - cards->items),
                          .budget = bank->budget,
                          .claim = claim_of(bank, &tenant->account),
                          .hold = hold_of(bank, &tenant->account)};
}

void publish_holdings(int file, struct tenants tenants, const struct cards *cards) {
  EACH(tenant, tenants) {
    struct holding holding = holding_of(tenant, cards);
    off_t place = (off_t)((size_t)(tenant - tenants.items) * sizeof holding);
    if (memcmp(&holding, &tenant->published, sizeof holding) != 0 &&
        pwrite(file, &holding, sizeof holding, place) == sizeof holding)
      tenant->published = holding;
  }
}
