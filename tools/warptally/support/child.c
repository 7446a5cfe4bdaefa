#include "support/child.h"

#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void wait_and_forward(pid_t child, const sigset_t *signals, int *status) {
  while (!waitpid(child, status, WNOHANG)) {
    siginfo_t info;
    int number = sigwaitinfo(signals, &info);
    // What the terminal sends has reached the child already.
    if (number > 0 && number != SIGCHLD && info.si_code != SI_KERNEL && info.si_pid != child)
      kill(child, number);
  }
}

int run_child(char *const *words, int *status) {
  static const int handled[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT,
                                SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
  sigset_t signals;
  sigset_t before;
  sigemptyset(&signals);
  for (size_t i = 0; i < sizeof handled / sizeof *handled; i++)
    sigaddset(&signals, handled[i]);
  signal(SIGCHLD, SIG_DFL); // If it were ignored, the child's status would be thrown away.
  sigprocmask(SIG_BLOCK, &signals, &before);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &before);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  int error = posix_spawnp(&child, words[0], NULL, &attributes, words, environ);
  posix_spawnattr_destroy(&attributes);
  if (!error)
    wait_and_forward(child, &signals, status);

  // Signals that were meant for the child must not end this process before it has reported.
  while (sigtimedwait(&signals, NULL, &(struct timespec){0, 0}) > 0) {
  }
  signal(SIGPIPE, SIG_IGN);
  sigprocmask(SIG_SETMASK, &before, NULL);
  return error;
}

int pass_on_ending(int status) {
  if (!WIFSIGNALED(status))
    return WEXITSTATUS(status);
  fflush(NULL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); // The core to keep is the child's.
  signal(WTERMSIG(status), SIG_DFL);
  raise(WTERMSIG(status));
  return 128 + WTERMSIG(status);
}
