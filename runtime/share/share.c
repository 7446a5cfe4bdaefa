#include "share/share.h"

#include "session/guest.h"
#include "share/orphan.h"
#include "share/protocol.h"
#include "support/descriptor.h"
#include "support/need.h"
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>

static struct {
  bool is_named;
  uint64_t job;
  uint64_t context_bytes;
  struct sockaddr_un address;
} queue;

// One thread at a time asks. Others can return memory meanwhile.
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t line_lock = PTHREAD_MUTEX_INITIALIZER;
static struct kept_file line;
static int64_t held;
static _Atomic bool is_orphaned;
static bool has_had_turn; // As an orphan.
// A signal handler may call exit, and exit handlers CUDA.
static _Thread_local bool is_asking, is_telling;

// The parent keeps its share, and the child may come to have its own.
static void enter_child(void) {
  int program_errno = errno;
  turn = line_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  drop_file(&line);
  held = 0;
  errno = program_errno;
}

static void read_variable(void) {
  char *rest = getenv(QUEUE_VARIABLE);
  if (!rest || !*rest)
    return;
  int program_errno = errno;
  queue.job = strtoull(rest, &rest, 10);
  queue.context_bytes = strtoull(rest + (*rest == ':'), &rest, 10);
  queue.address.sun_family = AF_UNIX;
  snprintf(queue.address.sun_path, sizeof queue.address.sun_path, "%s", rest + (*rest == ':'));
  queue.is_named = true;
  pthread_atfork(NULL, NULL, enter_child);
  errno = program_errno;
}

// Also at the start, before the program can change its environment.
__attribute__((constructor)) static void load(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_variable);
}

bool share_is_wanted(void) {
  load();
  return queue.is_named;
}

uint64_t share_context_bytes(void) {
  load();
  return queue.context_bytes;
}

static void become_orphan(void) {
  if (!atomic_exchange(&is_orphaned, true))
    guest_say("warning: the queue can't be reached, so this process goes on without it");
}

static bool put(struct share_message message) {
  return TEMP_FAILURE_RETRY(send(line.number, &message, sizeof message, MSG_NOSIGNAL)) > 0;
}

// It is called again if the program has closed the descriptor.
static bool call_queue(void) {
  int file = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
  if (file < 0)
    return false;
  line = keep_file(file);
  const struct sockaddr *address = (const struct sockaddr *)&queue.address;
  struct ucred peer;
  socklen_t size = sizeof peer;
  return !TEMP_FAILURE_RETRY(connect(line.number, address, sizeof queue.address)) &&
         !getsockopt(line.number, SOL_SOCKET, SO_PEERCRED, &peer, &size) && peer.uid == geteuid() &&
         put((struct share_message){SHARE_HELLO, held, queue.job});
}

// Returns the descriptor that an answer would come on, or -1.
static int tell(struct share_message message, int64_t change) {
  if (is_orphaned || is_telling)
    return -1;
  is_telling = true;
  pthread_mutex_lock(&line_lock);
  bool is_told = (is_still_kept(&line) || call_queue()) && put(message);
  int file = is_told ? line.number : -1;
  held += change;
  pthread_mutex_unlock(&line_lock);
  is_telling = false;
  if (!is_told)
    become_orphan();
  return file;
}

static bool await_grant(int file, int64_t bytes) {
  char answer = 1;
  // NOLINTNEXTLINE(clang-analyzer-unix.BlockInCriticalSection): the turn is for this very wait.
  if (TEMP_FAILURE_RETRY(recv(file, &answer, 1, 0)) <= 0)
    become_orphan();
  pthread_mutex_lock(&line_lock);
  held += answer ? bytes : 0;
  pthread_mutex_unlock(&line_lock);
  return answer;
}

static bool ask(enum share_verb verb, uint64_t wanted) {
  int64_t bytes = (int64_t)(wanted < MOST_SHARE_BYTES ? wanted : MOST_SHARE_BYTES);
  int program_errno = errno;
  int cancellation = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
  is_asking = true;
  pthread_mutex_lock(&turn);
  int file = tell((struct share_message){verb, bytes, 0}, verb == SHARE_RETAKE ? -bytes : 0);
  bool is_granted = file < 0 || await_grant(file, bytes);
  if (is_orphaned && !has_had_turn) {
    orphan_await_turn(queue.address.sun_path, queue.job);
    has_had_turn = true;
  }
  pthread_mutex_unlock(&turn);
  is_asking = false;
  pthread_setcancelstate(cancellation, NULL);
  errno = program_errno;
  return is_granted;
}

bool share_take(uint64_t bytes) {
  return !bytes || !share_is_wanted() || is_asking || ask(SHARE_TAKE, bytes);
}

bool share_retake(uint64_t bytes, uint64_t *since_ns) {
  if (!bytes || bytes >= MOST_SHARE_BYTES || !share_is_wanted() || is_asking)
    return false;
  if (!is_orphaned)
    return ask(SHARE_RETAKE, bytes);
  int program_errno = errno;
  bool is_worth_a_try = orphan_await_memory(since_ns);
  errno = program_errno;
  return is_worth_a_try;
}

void share_settle(uint64_t taken, uint64_t kept, uint64_t asked) {
  if ((taken == kept && !asked) || !share_is_wanted())
    return;
  int program_errno = errno;
  int cancellation = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
  int64_t change = (int64_t)(kept - taken);
  if (asked > 1 && is_second_allocating_thread()) // A context is one byte.
    tell((struct share_message){.verb = SHARE_THREADS}, 0);
  tell((struct share_message){SHARE_SETTLE, change, asked}, change);
  pthread_setcancelstate(cancellation, NULL);
  errno = program_errno;
}
