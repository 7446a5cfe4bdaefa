// The loop that starts jobs, serves them and sees them end.
#include "queue/queue.h"

#include "commands/gathering.h"
#include "queue/growth.h"
#include "queue/holdings.h"
#include "queue/processes.h"
#include "queue/progress.h"
#include "queue/remembered.h"
#include "share/protocol.h"
#include "support/clock.h"
#include "support/compare.h"
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <sys/signalfd.h>

#define TICK_NS RETRY_NS
// A process that has hung up is looked at this often, for as long as it usually takes to die.
#define QUICK_TICK_NS 2000000ULL
#define DYING_NS (2ULL * NS_PER_SECOND)
#define GRACE_NS (5ULL * NS_PER_SECOND)

struct dispatcher {
  struct queue *queue;
  struct desk desk;
  const char *profile_folder; // As a pattern; null if the user has said where profiles go.
  sigset_t job_mask;
  int signals;
  uint64_t origin_ns;
  uint64_t tick_ns;    // Of the next one.
  uint64_t kill_ns;    // Zero unless jobs have been asked to stop.
  size_t refreshed_at; // The sum of started and ended jobs, and one.
  bool may_have_ended; // A process has.
  bool has_dying_caller;
  bool cannot_remember;
};

static void set_up_job(const struct dispatcher *dispatcher, const struct job *job,
                       struct arena *scratch) {
  setenv(QUEUE_VARIABLE,
         arena_printf(scratch, "%zu:%" PRIu64 ":%s", job->number, job->card->gpu->context_bytes,
                      dispatcher->desk.doorway->socket_path),
         1);
  if (job->card->name)
    setenv("CUDA_VISIBLE_DEVICES", job->card->name, 1);
  if (dispatcher->profile_folder)
    setenv("WARPTALLY_OUTPUT",
           arena_printf(scratch, "%s/%zu.jsonl", dispatcher->profile_folder, job->number), 1);
}

// Only a whole run shows a need. After part of one that exceeded it, the job runs alone next time.
static void learn_from(struct dispatcher *dispatcher, struct tenant *tenant) {
  const struct job *job = tenant->job;
  struct need need = {0};
  if (job->was_seen && has_succeeded(job) &&
      (!job->has_shared || (job->has_exceeded && !job->was_refused)))
    need = need_shown_by(tenant);
  else if (!job->has_exceeded || job->has_stated_need)
    return;
  if (remember_need(dispatcher->queue->needs_folder, job, &need) || dispatcher->cannot_remember)
    return;
  dispatcher->cannot_remember = true;
  say("warning: cannot remember needs in %s: %s", dispatcher->queue->needs_folder, strerror(errno));
}

static void end_job(struct dispatcher *dispatcher, struct tenant *tenant) {
  struct queue *queue = dispatcher->queue;
  struct job *job = tenant->job;
  job->state = JOB_ENDED;
  job->end_ns = queue->elapsed_ns;
  job->has_exceeded |= tenant->account.has_asked_too_much && job->status && job->expected;
  queue->ended++;
  tell_end(queue, job);
  learn_from(dispatcher, tenant);
  tenant_close(tenant);
}

static void start_job(struct dispatcher *dispatcher, struct job *job, struct card *card) {
  struct queue *queue = dispatcher->queue;
  struct tenant *tenant = dispatcher->desk.tenants.items;
  while (tenant->job)
    tenant++;
  tenant_open(tenant, job, card, &queue->cards);
  job->state = JOB_STARTED;
  job->start_ns = queue->elapsed_ns;
  queue->started++;
  struct arena scratch = arena_beside(queue->arena);
  set_up_job(dispatcher, job, &scratch);
  int error = start_session(queue->shell.path, command_to_run(&scratch, job),
                            log_of(&scratch, queue, job), &dispatcher->job_mask, &tenant->leader);
  arena_release(&scratch);
  job->failure = error ? arena_string(queue->arena, strerror(error)) : NULL;
  if (error)
    end_job(dispatcher, tenant);
  else
    tell_start(queue, job);
}

// No job passes another, so a large one can't be kept out by small ones.
static void start_jobs(struct dispatcher *dispatcher) {
  struct queue *queue = dispatcher->queue;
  while (!queue->stop_signal && queue->started < queue->jobs.count) {
    struct job *job = &queue->jobs.items[queue->started];
    if (dispatcher->refreshed_at != queue->started + queue->ended + 1)
      refresh_need(queue, job);
    dispatcher->refreshed_at = queue->started + queue->ended + 1;
    struct card *card = place_job(&queue->cards, &job->need);
    if (!card)
      return;
    start_job(dispatcher, job, card);
  }
}

static void end_jobs(struct dispatcher *dispatcher) {
  EACH(tenant, dispatcher->desk.tenants) {
    if (!tenant->job)
      continue;
    if (tenant->callers || !has_leader_ended(tenant->leader)) {
      tenant->leaderless_ns = 0;
      continue;
    }
    if (!tenant->leaderless_ns)
      tenant->leaderless_ns = dispatcher->queue->elapsed_ns;
    if (signal_session(tenant->leader, 0))
      continue;
    tenant->job->status = collect_leader(tenant->leader);
    end_job(dispatcher, tenant);
  }
}

static void signal_jobs(const struct dispatcher *dispatcher, int number) {
  EACH(tenant, dispatcher->desk.tenants) {
    if (!tenant->job)
      continue;
    tenant->job->was_stopped |= signal_session(tenant->leader, number) || tenant->callers;
    if (number != SIGKILL)
      signal_session(tenant->leader, SIGCONT);
  }
  signal_strays(&dispatcher->desk, number);
}

static void take_signals(struct dispatcher *dispatcher) {
  struct queue *queue = dispatcher->queue;
  struct signalfd_siginfo info;
  while (read(dispatcher->signals, &info, sizeof info) == sizeof info) {
    if (info.ssi_signo == SIGCHLD) {
      dispatcher->may_have_ended = true;
    } else if (info.ssi_signo == SIGHUP) { // Jobs that run go on, and are served to their end.
      queue->stop_signal = queue->stop_signal ? queue->stop_signal : SIGHUP;
    } else if (dispatcher->kill_ns) {
      dispatcher->kill_ns = queue->elapsed_ns;
    } else {
      queue->stop_signal = (int)info.ssi_signo;
      dispatcher->kill_ns = queue->elapsed_ns + GRACE_NS;
      erase_status(queue);
      say("stopping the jobs; those that still run in 5 s, or at a second signal, are killed");
      signal_jobs(dispatcher, queue->stop_signal);
    }
  }
}

static void read_clock(struct dispatcher *dispatcher) {
  uint64_t now_ns = monotonic_ns() - dispatcher->origin_ns;
  EACH(tenant, dispatcher->desk.tenants)
    if (tenant->job && tenant->was_waiting)
      tenant->job->blocked_ns += now_ns - dispatcher->queue->elapsed_ns;
  dispatcher->queue->elapsed_ns = dispatcher->desk.now_ns = now_ns;
}

static void tick(struct dispatcher *dispatcher) {
  const struct queue *queue = dispatcher->queue;
  dispatcher->tick_ns = queue->elapsed_ns + TICK_NS;
  dispatcher->may_have_ended = true;
  EACH(card, queue->cards)
    observe_growth(&dispatcher->desk, card);
  if (dispatcher->kill_ns && queue->elapsed_ns >= dispatcher->kill_ns)
    signal_jobs(dispatcher, SIGKILL);
  draw_status(queue, dispatcher->desk.tenants);
}

static void answer_and_warn(struct dispatcher *dispatcher) {
  EACH(card, dispatcher->queue->cards)
    answer_callers(&dispatcher->desk, &card->bank);
  EACH(tenant, dispatcher->desk.tenants) {
    if (!tenant->job)
      continue;
    tenant->job->has_exceeded |=
        tenant->account.overdraft && tenant->job->need.source != NEED_UNKNOWN;
    warn_of(dispatcher->queue, tenant);
  }
}

static void serve(struct dispatcher *dispatcher) {
  struct desk *desk = &dispatcher->desk;
  struct queue *queue = dispatcher->queue;
  read_clock(dispatcher);
  take_signals(dispatcher);
  hear_callers(desk);
  bool had_dying_caller = dispatcher->has_dying_caller;
  dispatcher->has_dying_caller = bury_callers(desk);
  if (queue->elapsed_ns >= dispatcher->tick_ns)
    tick(dispatcher);
  answer_and_warn(dispatcher);
  if (dispatcher->may_have_ended || had_dying_caller || desk->hangup_ns == desk->now_ns) {
    end_jobs(dispatcher);
    answer_and_warn(dispatcher);
  }
  dispatcher->may_have_ended = false;
  start_jobs(dispatcher);
  publish_holdings(desk->doorway->holdings, desk->tenants, &queue->cards);
  EACH(tenant, desk->tenants)
    tenant->was_waiting = tenant->job && is_waiting(&tenant->account);
}

static void await_event(const struct dispatcher *dispatcher) {
  uint64_t now_ns = dispatcher->queue->elapsed_ns;
  uint64_t wait_ns = left_of(dispatcher->tick_ns, now_ns);
  if (dispatcher->has_dying_caller && now_ns < dispatcher->desk.hangup_ns + DYING_NS)
    wait_ns = smaller(wait_ns, QUICK_TICK_NS);
  struct pollfd files[] = {{.fd = dispatcher->signals, .events = POLLIN},
                           {.fd = dispatcher->desk.events, .events = POLLIN}};
  struct timespec limit = timespec_of(wait_ns);
  ppoll(files, sizeof files / sizeof *files, &limit, NULL);
}

// A signal that is ignored stays so. A closed pipe ends nothing.
static int catch_signals(sigset_t *before) {
  static const int stoppers[] = {SIGINT, SIGTERM, SIGQUIT, SIGHUP};
  sigset_t caught;
  sigemptyset(&caught);
  for (size_t i = 0; i < sizeof stoppers / sizeof *stoppers; i++) {
    struct sigaction action;
    if (!sigaction(stoppers[i], NULL, &action) && action.sa_handler != SIG_IGN)
      sigaddset(&caught, stoppers[i]);
  }
  sigaddset(&caught, SIGCHLD);
  sigset_t blocked = caught;
  sigaddset(&blocked, SIGPIPE);
  sigprocmask(SIG_BLOCK, &blocked, before);
  return signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK);
}

static const char *direct_profiles(const struct queue *queue) {
  char folder[PATH_MAX];
  const char *chosen = getenv("WARPTALLY_OUTPUT");
  if ((chosen && *chosen) || !realpath(queue->run_folder, folder))
    return NULL;
  return as_path_pattern(queue->arena, folder);
}

bool run_jobs(struct queue *queue) {
  struct doorway doorway;
  struct dispatcher dispatcher = {.queue = queue, .profile_folder = direct_profiles(queue)};
  dispatcher.signals = catch_signals(&dispatcher.job_mask);
  if (!open_doorway(queue->arena, &doorway, queue->driver))
    return false;
  // The GPU has one sampler of stalls, and it would see the other jobs too.
  if (queue->driver && queue->cards.sharing != SHARE_NONE)
    setenv("WARPTALLY_SAMPLES", "off", 0);
  size_t places = smaller(queue->cards.count * queue->cards.most_jobs, queue->jobs.count);
  dispatcher.desk = (struct desk){
      queue->arena, &doorway, .tenants = {ARENA_NEW(queue->arena, struct tenant, places), places}};
  if (dispatcher.signals < 0 || !open_desk(&dispatcher.desk)) {
    say("cannot wait for jobs: %s", strerror(errno));
    close_doorway(&doorway);
    return false;
  }
  // Its threads must start with the signals blocked.
  EACH(card, queue->cards)
    card->nvml = card->gpu->lists_our_ids ? nvml_find(card->gpu->uuid) : NULL;
  dispatcher.origin_ns = monotonic_ns();
  for (serve(&dispatcher); queue->ended < queue->started; serve(&dispatcher))
    await_event(&dispatcher);
  erase_status(queue);
  close_desk(&dispatcher.desk);
  close_doorway(&doorway);
  close(dispatcher.signals);
  return true;
}
