// The queue's bank, with jobs that allocate and free at random.
#include "testing.h"

#include "queue/bank.h"
#include "support/compare.h"

enum { JOBS = 10, STEPS = 24, BUDGET = 1000, ROUNDS = 1500 };

struct job {
  struct account account;
  struct request request;
  struct need_curve curve;
  int64_t steps[STEPS]; // Bytes to allocate or, if negative, to free.
  size_t done;
  uint64_t held;
  uint64_t peak;
  bool is_running;
  bool is_honest;
};

struct world {
  uint64_t random;
  struct bank bank;
  struct job jobs[JOBS];
  size_t started, ended;
  size_t waits, refusals;
};

static void plan(struct world *world, struct job *job) {
  uint32_t limit = 1 + random_below(&world->random, BUDGET);
  int64_t held = 0;
  for (size_t i = 0; i < STEPS; i++) {
    bool frees = held == limit || (held && random_below(&world->random, 2));
    int64_t bytes = 1 + random_below(&world->random, frees ? held : limit - held);
    held += job->steps[i] = frees ? -bytes : bytes;
    if (!frees)
      need_extend(&job->curve, bytes, held);
    job->peak = larger(job->peak, held);
  }
}

static void start(struct world *world, bool may_lie) {
  struct job *job = &world->jobs[world->started++];
  plan(world, job);
  job->is_honest = !may_lie || random_below(&world->random, 3);
  job->is_running = true;
  struct terms terms = {.need = job->is_honest ? job->peak : job->peak / 3,
                        .curve = random_below(&world->random, 2) ? &job->curve : NULL,
                        .margin = random_below(&world->random, 2) ? 40 : 0,
                        .reserves_above = random_below(&world->random, 2) ? UINT64_MAX : 0};
  bank_open(&world->bank, &job->account, terms, false);
}

static void end(struct world *world, struct job *job) {
  bank_withdraw(&job->request);
  bank_close(&world->bank, &job->account);
  job->is_running = false;
  job->held = 0;
  world->ended++;
}

static void advance(struct world *world, struct job *job) {
  int64_t step = job->done < STEPS ? job->steps[job->done] : 0;
  if (!step) {
    end(world, job);
  } else if (step > 0) {
    bank_ask(&job->account, &job->request, step);
  } else {
    bank_settle(&world->bank, &job->account, step, 0);
    job->held += step;
    job->done++;
  }
}

static void answer(struct world *world) {
  bool is_granted = false;
  for (struct request *request = NULL; (request = bank_decide(&world->bank, 0, &is_granted));) {
    struct job *job = (struct job *)((char *)request - offsetof(struct job, request));
    if (is_granted) {
      bank_settle(&world->bank, &job->account, 0, request->bytes);
      job->held += request->bytes;
      job->done++;
    } else {
      assert_false(job->is_honest);
      world->refusals++;
      end(world, job);
    }
  }
}

static void check(struct world *world) {
  uint64_t held = 0;
  size_t waiting = 0;
  for (const struct job *job = world->jobs; job < world->jobs + world->started; job++) {
    held += job->held;
    waiting += job->request.account != NULL;
    assert_false(job->is_honest && job->account.overdraft);
  }
  assert_true(held <= BUDGET);
  assert_true(!waiting || waiting < world->started - world->ended);
  world->waits += waiting;
}

static void play(struct world *world, bool may_lie) {
  bank_begin(&world->bank, BUDGET);
  while (world->ended < JOBS) {
    size_t chosen = random_below(&world->random, JOBS);
    struct job *job = &world->jobs[chosen];
    if (chosen == world->started)
      start(world, may_lie);
    else if (job->is_running && !random_below(&world->random, 200))
      end(world, job);
    else if (job->is_running && !job->request.account)
      advance(world, job);
    answer(world);
    check(world);
  }
}

static void play_rounds(bool may_lie) {
  size_t waits = 0;
  size_t refusals = 0;
  for (uint64_t round = 1; round <= ROUNDS; round++) {
    struct world world = {.random = round};
    play(&world, may_lie);
    waits += world.waits;
    refusals += world.refusals;
  }
  assert_true(waits > ROUNDS);
  assert_int_equal(refusals > 0, may_lie);
}

TEST(honest_jobs_all_finish_within_the_budget) {
  play_rounds(false);
}

TEST(only_a_job_that_exceeds_its_need_is_ever_refused) {
  play_rounds(true);
}

static void open_and_ask(struct bank *bank, struct job *job, uint64_t bytes) {
  bank_open(bank, &job->account, (struct terms){.need = bytes}, false);
  bank_ask(&job->account, &job->request, bytes);
}

static struct request *granted(struct bank *bank, uint64_t now_ns) {
  bool is_granted = false;
  struct request *request = bank_decide(bank, now_ns, &is_granted);
  assert_true(!request || is_granted);
  return request;
}

TEST(small_jobs_pass_a_large_one_only_while_it_still_fits) {
  static struct job jobs[4];
  struct bank bank;
  bank_begin(&bank, BUDGET);
  open_and_ask(&bank, &jobs[0], 300);
  assert_ptr_equal(granted(&bank, 0), &jobs[0].request);
  open_and_ask(&bank, &jobs[1], 800);
  open_and_ask(&bank, &jobs[2], 150);
  open_and_ask(&bank, &jobs[3], 150);
  assert_ptr_equal(granted(&bank, 0), &jobs[2].request);
  assert_null(granted(&bank, 0));
  bank_close(&bank, &jobs[0].account);
  assert_ptr_equal(granted(&bank, 0), &jobs[1].request);
}

TEST(what_the_driver_lacks_is_tried_again_while_another_job_may_free_it) {
  static struct job jobs[2];
  struct bank bank;
  bank_begin(&bank, BUDGET);
  for (struct job *job = jobs; job < jobs + 2; job++) {
    open_and_ask(&bank, job, 400);
    assert_ptr_equal(granted(&bank, 0), &job->request);
  }
  bank_ask_again(&jobs[1].account, &jobs[1].request, 400, 0);
  assert_null(granted(&bank, RETRY_NS - 1));
  assert_non_null(granted(&bank, RETRY_NS));
  bank_ask_again(&jobs[1].account, &jobs[1].request, 400, 0);
  bank_close(&bank, &jobs[0].account);
  assert_non_null(granted(&bank, 0));
  bank_ask_again(&jobs[1].account, &jobs[1].request, 400, 0);
  bool is_granted = true;
  assert_non_null(bank_decide(&bank, 0, &is_granted));
  assert_false(is_granted);
}

TEST(a_curve_with_too_many_steps_is_only_ever_too_high) {
  enum { ALLOCATIONS = 500 };
  uint64_t random = 1;
  uint64_t held[ALLOCATIONS];
  struct need_curve curve = {0};
  for (size_t i = 0; i < ALLOCATIONS; i++) {
    held[i] = 10 * (ALLOCATIONS - i) + random_below(&random, 30);
    need_extend(&curve, 7, held[i]);
  }
  assert_int_equal(curve.count, MOST_NEED_STEPS);
  uint64_t most = 0;
  for (size_t i = ALLOCATIONS; i--;) {
    most = larger(most, held[i]);
    assert_in_range(need_after(&curve, 7 * i), most, most + 10 * ALLOCATIONS / 16);
  }
  assert_int_equal(need_after(&curve, 0), most);
  assert_int_equal(need_after(&curve, 7ULL * ALLOCATIONS), 0);
}

RUN_TESTS(cmocka_unit_test(honest_jobs_all_finish_within_the_budget),
          cmocka_unit_test(only_a_job_that_exceeds_its_need_is_ever_refused),
          cmocka_unit_test(small_jobs_pass_a_large_one_only_while_it_still_fits),
          cmocka_unit_test(what_the_driver_lacks_is_tried_again_while_another_job_may_free_it),
          cmocka_unit_test(a_curve_with_too_many_steps_is_only_ever_too_high))
