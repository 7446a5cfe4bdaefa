#include "queue/processes.h"

#include "support/liveness.h"
#include <dirent.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int start_session(const char *shell, const char *command, const char *log, const sigset_t *mask,
                  pid_t *leader) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_APPEND,
                                   0666);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  const char *words[] = {shell, "-c", "--", command, NULL};
  int error = posix_spawn(leader, shell, &actions, &attributes, (char *const *)words, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

bool has_leader_ended(pid_t leader) {
  siginfo_t info = {0};
  return waitid(P_PID, (id_t)leader, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

int collect_leader(pid_t leader) {
  int status = 0;
  return waitpid(leader, &status, 0) < 0 ? W_EXITCODE(1, 0) : status;
}

pid_t signal_session(pid_t leader, int number) {
  DIR *all = opendir("/proc");
  if (!all) {
    kill(-leader, number);
    return has_leader_ended(leader) ? 0 : leader;
  }
  pid_t member = 0;
  for (const struct dirent *entry = readdir(all); entry; entry = readdir(all)) {
    pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
    if (process > 0 && getsid(process) == leader && !is_dead(process)) {
      member = process;
      kill(process, number);
    }
  }
  closedir(all);
  return member;
}
