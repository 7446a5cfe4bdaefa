// The imbalance between ranks. Each rank's profiles come together, so a kernel needs only running
// figures, and nothing for each rank.
#include "analysis/steps.h"

#include <inttypes.h>

enum { SHOWN_GAPS = 8 };

struct spread {
  bool has_gap; // Some rank ran the kernel, and has no such figure.
  double sum;
  struct extreme least;
  struct extreme most;
};

// A kernel, or the whole run.
struct account {
  struct imbalance *imbalance;
  bool is_open; // The current rank has added to it.
  struct load load;
  size_t ranks; // That have been closed with a load.
  bool has_absence;
  uint32_t first_absent;
  struct spread spreads[MEASURES];
  bool time_is_estimate;
  bool time_has_probes;
};

struct tally {
  bool is_in_rank;
  bool is_scattered;
  bool may_hide_kernels;   // One of the current rank's profiles may.
  LIST(uint32_t) compared; // The closed ranks of which something is known.
  struct map seen;
  struct map accounts_by_kernel;
  LIST(struct account *) accounts;
  struct account **open; // With room for every account.
  size_t open_count;
  struct account run;
  // Of the first profile that has each.
  const char *job;
  const char *job_path;
  const char *size_path;
  uint64_t size;
};

void begin_ranks(struct builder *builder) {
  builder->tally = ARENA_NEW(builder->arena, struct tally, 1);
  builder->tally->run.imbalance = &builder->report->imbalance;
}

// `closed` ranks have been closed; notes the first of them that added nothing.
static void note_absence(const struct tally *tally, struct account *account, size_t closed) {
  if (account->has_absence || account->ranks == closed)
    return;
  account->has_absence = true;
  account->first_absent = tally->compared.items[account->ranks];
}

static void close_account(const struct tally *tally, struct account *account) {
  note_absence(tally, account, tally->compared.count - 1);
  for (enum measure measure = 0; measure < MEASURES; measure++) {
    struct spread *spread = &account->spreads[measure];
    struct extreme own = {account->load.amount[measure],
                          tally->compared.items[tally->compared.count - 1]};
    spread->has_gap |= !account->load.has[measure];
    spread->sum += own.amount;
    if (!account->ranks || own.amount < spread->least.amount)
      spread->least = own;
    if (!account->ranks || own.amount > spread->most.amount)
      spread->most = own;
  }
  account->time_is_estimate |= account->load.time_is_estimate;
  account->time_has_probes |= account->load.time_has_probes;
  account->ranks++;
  account->is_open = false;
  account->load = (struct load){0};
}

static void close_rank(struct builder *builder) {
  struct tally *tally = builder->tally;
  struct report *report = builder->report;
  if (!tally->is_in_rank)
    return;
  tally->is_in_rank = false;
  if (!tally->run.is_open && tally->may_hide_kernels)
    return;
  struct rank *rank = &report->ranks.items[report->ranks.count - 1];
  *APPEND(builder->arena, tally->compared) = rank->number;
  for (enum measure measure = 0; measure < MEASURES; measure++) {
    tally->run.load.has[measure] |= !tally->run.is_open; // A rank that ran nothing took nothing.
    rank->has[measure] = tally->run.load.has[measure];
    rank->amount[measure] = tally->run.load.amount[measure];
  }
  close_account(tally, &tally->run);
  while (tally->open_count)
    close_account(tally, tally->open[--tally->open_count]);
}

static void check_job(struct builder *builder, const struct profile *profile) {
  struct tally *tally = builder->tally;
  if (!tally->job) {
    tally->job = profile->job;
    tally->job_path = profile->path;
  }
  if (!tally->size) {
    tally->size = profile->ranks;
    tally->size_path = profile->path;
  }
  if (profile->ranks && profile->ranks != tally->size)
    warn(builder, "different-runs",
         "%s is of a run with %" PRIu64 " ranks, and %s of one with %" PRIu64
         "; remove the profiles of other runs",
         profile->path, profile->ranks, tally->size_path, tally->size);
  else if (profile->job && profile->job != tally->job)
    warn(builder, "different-runs",
         "%s and %s are of different jobs; remove the profiles of other runs", tally->job_path,
         profile->path);
}

// Whether a profile without kernels need not mean that none ran.
static bool may_hide_kernels(const struct profile *profile) {
  EACH(calls, profile->calls)
    if ((*calls)->kind == CALL_LAUNCH || (*calls)->kind == CALL_GRAPH_LAUNCH)
      return true;
  return profile->process.ending == ENDING_CUT_SHORT || has_warning(&profile->warnings, "no-gpu");
}

void enter_rank(struct builder *builder, const struct profile *profile) {
  struct tally *tally = builder->tally;
  struct report *report = builder->report;
  uint32_t number = profile->process.rank;
  if (!tally->is_in_rank || number != report->ranks.items[report->ranks.count - 1].number)
    close_rank(builder);
  if (number == NO_RANK)
    return;
  check_job(builder, profile);
  tally->may_hide_kernels =
      (tally->is_in_rank && tally->may_hide_kernels) || may_hide_kernels(profile);
  if (tally->is_in_rank)
    return;
  map_item(builder->arena, &tally->seen, make_key("%u", number).text, 1, &tally->is_in_rank);
  tally->is_scattered |= !tally->is_in_rank;
  if (tally->is_in_rank)
    *APPEND(builder->arena, report->ranks) =
        (struct rank){.number = number, .host = profile->process.host};
}

static void add_to_account(struct account *account, const struct load *load) {
  account->is_open = true;
  for (enum measure measure = 0; measure < MEASURES; measure++) {
    account->load.has[measure] |= load->has[measure];
    account->load.amount[measure] += load->amount[measure];
  }
  account->load.time_is_estimate |= load->time_is_estimate;
  account->load.time_has_probes |= load->time_has_probes;
}

void add_load(struct builder *builder, struct kernel *kernel, const struct load *load) {
  struct tally *tally = builder->tally;
  if (!tally->is_in_rank)
    return;
  bool is_new = false;
  struct account *account = map_item(builder->arena, &tally->accounts_by_kernel,
                                     make_key("%zu", kernel->order).text, sizeof *account, &is_new);
  if (is_new) {
    account->imbalance = &kernel->imbalance;
    tally->open = (struct account **)arena_extend(builder->arena, (void *)tally->open,
                                                  tally->accounts.count, sizeof *tally->open);
    *APPEND(builder->arena, tally->accounts) = account;
  }
  if (!account->is_open)
    tally->open[tally->open_count++] = account;
  add_to_account(account, load);
  add_to_account(&tally->run, load);
}

static void settle(const struct tally *tally, struct account *account) {
  note_absence(tally, account, tally->compared.count);
  for (enum measure measure = 0; measure < MEASURES; measure++) {
    const struct spread *spread = &account->spreads[measure];
    if (spread->has_gap || spread->sum <= 0)
      continue;
    *account->imbalance = (struct imbalance){
        .is_known = true,
        .measure = measure,
        .is_estimate = measure == MEASURE_WORK || account->time_is_estimate,
        .has_probes = measure == MEASURE_TIME && account->time_has_probes,
        .least = account->has_absence ? (struct extreme){0, account->first_absent} : spread->least,
        .mean = spread->sum / (double)tally->compared.count,
        .most = spread->most};
    return;
  }
}

static int compare_ranks(const void *a, const void *b) {
  return descending(((const struct rank *)b)->number, ((const struct rank *)a)->number);
}

static void warn_of_missing_ranks(struct builder *builder) {
  const struct report *report = builder->report;
  const char *list = "";
  uint64_t missing = 0;
  uint64_t next = 0;
  size_t gaps = 0;
  for (size_t i = 0; i <= report->ranks.count; i++) {
    uint64_t end = i < report->ranks.count ? report->ranks.items[i].number : report->expected_ranks;
    if (next < end) {
      missing += end - next;
      if (++gaps <= SHOWN_GAPS)
        list = arena_printf(builder->arena, "%s%s%" PRIu64 "%s", list, *list ? ", " : "", next,
                            next + 1 < end ? make_key("-%" PRIu64, end - 1).text : "");
    }
    next = end + 1;
  }
  if (missing)
    warn(builder, "missing-ranks",
         "%" PRIu64 " of %" PRIu64 " ranks %s missing from these figures: %s%s; give every rank's "
         "profile, from every node",
         missing, missing + report->ranks.count, missing == 1 ? "is" : "are", list,
         gaps > SHOWN_GAPS ? ", ..." : "");
}

void finish_ranks(struct builder *builder, bool expects_all) {
  struct tally *tally = builder->tally;
  struct report *report = builder->report;
  close_rank(builder);
  report->expected_ranks = tally->size;
  if (tally->is_scattered) {
    warn(builder, "scattered-ranks",
         "the imbalance is not shown, because one rank's profiles lie apart in a pipe or a joined "
         "file; give each as a file of its own");
    EACH(rank, report->ranks)
      *rank = (struct rank){.number = rank->number, .host = rank->host};
  } else if (tally->compared.count > 1) {
    report->compares_ranks = true;
    settle(tally, &tally->run);
    EACH(account, tally->accounts)
      settle(tally, *account);
    report->uncompared_ranks = report->ranks.count - tally->compared.count;
  }
  SORT(report->ranks, compare_ranks);
  if (report->ranks.count > (expects_all ? 0 : 1))
    warn_of_missing_ranks(builder);
}
