// Who gets one GPU's memory, and when. It is the banker's algorithm: each job has a claim, the most
// that it may yet hold, and memory is granted only while there is an order in which all can finish.
// Nothing here calls the system.
#ifndef WARPTALLY_QUEUE_BANK_H
#define WARPTALLY_QUEUE_BANK_H

#include "support/need.h"
#include <stdbool.h>
#include <sys/queue.h>

// For a TAILQ whose items have a `link`.
#define EACH_IN(item, list)                                                                        \
  for (__typeof__(*TAILQ_FIRST(list)) *(item) = TAILQ_FIRST(list); (item);                         \
       (item) = TAILQ_NEXT(item, link))

enum { MOST_ACCOUNTS = 256 };
// How long a request rests after the driver had no memory for it.
#define RETRY_NS 50000000ULL

struct terms {
  uint64_t need; // The most that the job takes at once.
  // Lowers that as the job goes on, but never below `base`, which is added to it. May be null.
  const struct need_curve *curve;
  uint64_t base;
  uint64_t margin; // Kept free beside it, for what the driver takes without being asked.
  // Once it takes more than this, its whole claim is set aside as soon as that is safe.
  uint64_t reserves_above;
};

struct account {
  struct terms terms;
  uint64_t expected;  // What is left of the need.
  uint64_t taken;     // Granted, and not returned.
  uint64_t grown;     // What it was seen to hold beyond that.
  uint64_t allocated; // Its progress.
  bool has_reserved;
  bool keeps_reserve; // Else it lends what it has freed, since there is no telling for how long.
  // The first time that it wanted more than was expected; zero if it never has.
  uint64_t overdraft, expected_at_overdraft;
  bool has_asked_too_much; // For the whole budget. It may only be trying how much there is.
  uint64_t returns_at_grant;
  TAILQ_HEAD(, request) requests;
  TAILQ_ENTRY(account) link;
};

struct request {
  struct account *account; // Null unless it waits.
  uint64_t bytes;
  uint64_t retry_ns; // Zero unless the driver has failed it.
  TAILQ_ENTRY(request) link;
};

struct bank {
  uint64_t budget;
  size_t count;
  uint64_t returns;               // How often memory has come back.
  TAILQ_HEAD(, account) accounts; // Oldest first.
};

void bank_begin(struct bank *bank, uint64_t budget);
// The terms as the budget can meet them.
struct terms bank_limit(const struct bank *bank, struct terms terms);
// Set `is_reserved` only if the claims, with this one, are within the budget.
void bank_open(struct bank *bank, struct account *account, struct terms terms, bool is_reserved);
void bank_close(struct bank *bank, struct account *account);

void bank_ask(struct account *account, struct request *request, uint64_t bytes);
// Returns bytes that the driver did not have, and asks for them again.
void bank_ask_again(struct account *account, struct request *request, uint64_t bytes,
                    uint64_t now_ns);
void bank_withdraw(struct request *request);
// The job holds `change` more or less than it was granted, and has come `asked` bytes further.
void bank_settle(struct bank *bank, struct account *account, int64_t change, uint64_t asked);

// Answers one request, which then waits no more. Null if all have to wait.
struct request *bank_decide(struct bank *bank, uint64_t now_ns, bool *is_granted);

uint64_t claim_of(const struct bank *bank, const struct account *account);
// What no other job can have now.
uint64_t hold_of(const struct bank *bank, const struct account *account);
uint64_t bank_claims(const struct bank *bank);
uint64_t bank_in_use(const struct bank *bank);

static inline bool is_waiting(const struct account *account) {
  return !TAILQ_EMPTY(&account->requests);
}

#endif
