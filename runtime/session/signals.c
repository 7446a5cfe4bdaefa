#include "session/signals.h"

#include "session/endings.h"
#include "session/wrappers.h"
#include <errno.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

static _Atomic pid_t watched_process;
static struct sigaction chosen[NSIG]; // By the program, where the kernel has on_signal.

static bool is_fault(int number) {
  return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE;
}

static bool kills_by_default(int number) {
  static const int others[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTRAP, SIGABRT, SIGUSR1,   SIGUSR2,
                               SIGPIPE, SIGALRM, SIGTERM, SIGXCPU, SIGXFSZ, SIGVTALRM, SIGSYS};
  // Nothing but a fault kills the first process of a container.
  for (size_t i = 0; watched_process != 1 && i < sizeof others / sizeof *others; i++)
    if (number == others[i])
      return true;
  return is_fault(number);
}

static void on_signal(int number, siginfo_t *info, void *context);

static bool is_ours(const struct sigaction *action) {
  return action->sa_sigaction == on_signal;
}

// abort() restores the default from within the C library, if a handler returns.
static bool needs_stand_in(int number, const struct sigaction *action) {
  return action->sa_handler != SIG_IGN && !is_ours(action) &&
         (action->sa_handler == SIG_DFL || action->sa_flags & (int)SA_RESETHAND ||
          number == SIGABRT);
}

static void stand_in_for(int number, const struct sigaction *action, struct sigaction *old) {
  struct sigaction own = *action;
  own.sa_sigaction = on_signal;
  if (action->sa_handler == SIG_DFL) {
    own.sa_flags = SA_ONSTACK | SA_RESTART;
    sigfillset(&own.sa_mask);
  }
  own.sa_flags = (own.sa_flags & ~(int)SA_RESETHAND) | SA_SIGINFO;
  chosen[number] = *action;
  real_sigaction(number, &own, old);
}

// The signal arrives again as the handler returns, so a core shows the registers and the cause of
// the first. `info` and `context` may be null.
static void die_of(int number, siginfo_t *info, ucontext_t *context) {
  ending_begin((struct ending){.signal = number});
  real_sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  if (context)
    sigdelset(&context->uc_sigmask, number); // sigsuspend() would block it again.
  if (!info || syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), number, info))
    raise(number);
}

static void relay(int number, struct sigaction action, siginfo_t *info, void *context) {
  if (action.sa_flags & SA_SIGINFO)
    action.sa_sigaction(number, info, context);
  else
    action.sa_handler(number);
  if (number == SIGABRT) {
    ending_begin((struct ending){.signal = number, .is_uncertain = true});
    ending_release();
  }
}

static void on_signal(int number, siginfo_t *info, void *context) {
  int program_errno = errno;
  struct sigaction action = chosen[number];
  struct sigaction current;
  real_sigaction(number, NULL, &current);
  // Code that got past the wrappers may have replaced this handler, and be calling it in turn.
  bool is_chained = !is_ours(&current) && current.sa_handler != SIG_DFL;
  bool has_details = !is_chained && current.sa_flags & SA_SIGINFO;
  if (action.sa_handler == SIG_DFL) {
    if (!is_chained || is_fault(number))
      die_of(number, has_details ? info : NULL, has_details ? context : NULL);
    errno = program_errno;
    return;
  }
  if (!is_chained && action.sa_flags & (int)SA_RESETHAND) {
    struct sigaction reset = action;
    reset.sa_handler = SIG_DFL;
    stand_in_for(number, &reset, NULL);
  }
  errno = program_errno;
  relay(number, action, info, context);
}

void signals_adopt(int number) {
  struct sigaction action;
  // A child of vfork shares `chosen`, but not the actions.
  if (!kills_by_default(number) || watched_process != getpid() ||
      real_sigaction(number, NULL, &action) || !needs_stand_in(number, &action))
    return;
  struct sigaction replaced;
  stand_in_for(number, &action, &replaced);
  if (replaced.sa_handler != action.sa_handler && !is_ours(&replaced))
    real_sigaction(number, &replaced, NULL); // Another thread has just set that.
}

void signals_disguise(int number, struct sigaction *action) {
  if (is_ours(action))
    *action = chosen[number];
}

void signals_watch(void) {
  watched_process = getpid();
  for (int number = 1; number < NSIG; number++)
    signals_adopt(number);
}

void signals_release(void) {
  for (int number = 1; watched_process && number < NSIG; number++) {
    struct sigaction action;
    if (kills_by_default(number) && !real_sigaction(number, NULL, &action) && is_ours(&action))
      real_sigaction(number, &chosen[number], NULL);
  }
  watched_process = 0;
}

static _Unwind_Reason_Code look_at_frame(struct _Unwind_Context *frame, void *was_interrupted) {
  _Unwind_GetIPInfo(frame, was_interrupted);
  return *(int *)was_interrupted ? _URC_END_OF_STACK : _URC_NO_REASON;
}

// A handler runs with its signal blocked, which spares nearly every program the walk of its stack.
bool is_in_signal_handler(void) {
  sigset_t blocked;
  sigemptyset(&blocked);
  int was_interrupted = 0;
  if (!pthread_sigmask(SIG_BLOCK, NULL, &blocked) && !sigisemptyset(&blocked))
    _Unwind_Backtrace(look_at_frame, &was_interrupted);
  return was_interrupted;
}
