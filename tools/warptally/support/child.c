#include "support/child.h"

#include "support/witness.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// What SIGPIPE did before the first child ended, for later ones to start with.
static sighandler_t pipe_action = SIG_ERR;
static int stop_signal;

bool read_output(char *const *words, char *text, size_t size) {
  int ends[2];
  *text = '\0';
  if (pipe2(ends, O_CLOEXEC))
    return false;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  pid_t child = 0;
  int status = posix_spawnp(&child, words[0], &actions, NULL, words, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  size_t length = 0;
  for (ssize_t more = 0; (more = read(ends[0], text + length, size - 1 - length)) > 0;)
    length += (size_t)more;
  close(ends[0]);
  text[length - (length && text[length - 1] == '\n')] = '\0';
  if (!status)
    waitpid(child, &status, 0);
  return !status;
}

bool is_stop_signal(int number) {
  return number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT ||
         number == SIGKILL;
}

int received_stop_signal(void) {
  return stop_signal;
}

// A blocked signal arrives even if it is ignored, as under nohup. And a script may signal its own
// group to tidy up.
static void note_signal(pid_t child, const siginfo_t *info) {
  struct sigaction action;
  if (is_stop_signal(info->si_signo) && info->si_pid != child &&
      !sigaction(info->si_signo, NULL, &action) && action.sa_handler != SIG_IGN)
    stop_signal = info->si_signo;
}

static void wait_and_forward(pid_t child, const struct witness *witness, const sigset_t *signals,
                             int *status) {
  while (!waitpid(child, status, WNOHANG)) {
    siginfo_t info;
    int number = sigwaitinfo(signals, &info);
    if (number <= 0 || number == SIGCHLD)
      continue;
    note_signal(child, &info);
    // What was sent to the whole group, by a terminal or by kill, has reached the child already.
    bool has_reached = witness->pid > 0
                           ? witness_got(witness, number) && getpgid(child) == getpgrp()
                           : info.si_code == SI_KERNEL;
    if (!has_reached && info.si_pid != child)
      kill(child, number);
  }
}

// Job control acts on both processes by itself.
static sigset_t signals_to_forward(void) {
  static const int left_alone[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT, SIGWINCH};
  sigset_t signals;
  sigfillset(&signals);
  for (size_t i = 0; i < sizeof left_alone / sizeof *left_alone; i++)
    sigdelset(&signals, left_alone[i]);
  return signals;
}

// Returns the child's id, and in `error` why it could not become the program.
static pid_t start(char *const *words, int output, const sigset_t *mask, int *error) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC)) {
    *error = errno;
    return -1;
  }
  pid_t child = fork();
  *error = child < 0 ? errno : 0;
  if (!child) {
    prctl(PR_SET_PDEATHSIG, SIGKILL); // The one signal that can't be forwarded.
    sigprocmask(SIG_SETMASK, mask, NULL);
    if (output != STDOUT_FILENO)
      dup2(output, STDOUT_FILENO);
    if (pipe_action != SIG_ERR)
      signal(SIGPIPE, pipe_action);
    execvp(words[0], words);
    *error = errno;
    _exit(write(ends[1], error, sizeof *error) < 0);
  }
  close(ends[1]);
  if (read(ends[0], error, sizeof *error) < 0)
    *error = errno;
  close(ends[0]);
  return child;
}

int run_child(char *const *words, int output, int *status) {
  sigset_t signals = signals_to_forward();
  sigset_t before;
  signal(SIGCHLD, SIG_DFL); // If it were ignored, the child's status would be thrown away.
  sigprocmask(SIG_BLOCK, &signals, &before);
  int error = 0;
  struct witness witness = witness_start();
  pid_t child = start(words, output, &before, &error);
  if (child > 0)
    wait_and_forward(child, &witness, &signals, status);
  witness_end(&witness);

  // Signals that were meant for the child must not end this process before it has reported.
  for (siginfo_t info; sigtimedwait(&signals, &info, &(struct timespec){0, 0}) > 0;)
    note_signal(child, &info);
  sighandler_t before_ignoring = signal(SIGPIPE, SIG_IGN);
  if (pipe_action == SIG_ERR)
    pipe_action = before_ignoring;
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
