#include "support/witness.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// A batch system signals a job's processes one by one.
enum { GRACE_NS = 20000000 };

// A signal for every process of this command's name, or with its arguments, is not for the group.
static void change_name(void) {
  static const char name[] = "(witness)";
  prctl(PR_SET_NAME, name);
  FILE *arguments = fopen("/proc/self/cmdline", "re");
  if (!arguments)
    return;
  size_t length = 0;
  while (getc(arguments) != EOF)
    length++;
  fclose(arguments);
  memset(program_invocation_name, 0, length);
  snprintf(program_invocation_name, length, "%s", name);
}

static _Noreturn void answer(int socket) {
  change_name();
  for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
    if (file != socket)
      close(file);
  int number = 0;
  while (read(socket, &number, sizeof number) == sizeof number) {
    sigset_t asked;
    sigemptyset(&asked);
    sigaddset(&asked, number);
    bool got = sigtimedwait(&asked, NULL, &(struct timespec){0, GRACE_NS}) == number;
    send(socket, &got, sizeof got, MSG_NOSIGNAL);
  }
  _exit(0);
}

struct witness witness_start(void) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
    return (struct witness){.socket = -1};
  struct witness witness = {fork(), ends[0]};
  if (!witness.pid) {
    close(ends[0]);
    answer(ends[1]);
  }
  close(ends[1]);
  return witness;
}

bool witness_got(const struct witness *witness, int number) {
  bool got = false;
  kill(witness->pid, SIGCONT); // It may have been stopped with the group, and not continued.
  return send(witness->socket, &number, sizeof number, MSG_NOSIGNAL) > 0 &&
         recv(witness->socket, &got, sizeof got, 0) > 0 && got;
}

void witness_end(const struct witness *witness) {
  if (witness->socket >= 0)
    close(witness->socket);
  if (witness->pid > 0 && !kill(witness->pid, SIGKILL))
    waitpid(witness->pid, NULL, 0);
}
