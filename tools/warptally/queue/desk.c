#include "queue/desk.h"

#include "share/protocol.h"
#include "support/compare.h"
#include "support/liveness.h"
#include <errno.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

// More than a socket holds, so that all that was freed before a request is heard in the same round.
enum { EVENTS_AT_ONCE = 1024, MESSAGES_AT_ONCE = 1024 };

// The listener is tried in every round, so a lack of descriptors does not keep it readable.
bool open_desk(struct desk *desk) {
  TAILQ_INIT(&desk->callers);
  TAILQ_INIT(&desk->spares);
  desk->events = epoll_create1(EPOLL_CLOEXEC);
  return desk->events >= 0 && !epoll_ctl(desk->events, EPOLL_CTL_ADD, desk->doorway->listener,
                                         &(struct epoll_event){.events = EPOLLIN | EPOLLET});
}

void close_desk(struct desk *desk) {
  EACH_IN(caller, &desk->callers)
    if (caller->file >= 0)
      close(caller->file);
  close(desk->events);
}

static void hang_up(struct desk *desk, struct caller *caller) {
  bank_withdraw(&caller->request);
  epoll_ctl(desk->events, EPOLL_CTL_DEL, caller->file, NULL);
  close(caller->file);
  caller->file = -1;
  desk->hangup_ns = desk->now_ns;
}

static void settle(const struct desk *desk, struct caller *caller, int64_t change, uint64_t asked) {
  uint64_t before = caller->held;
  caller->held = change < 0 ? left_of(before, -(uint64_t)change) : before + (uint64_t)change;
  caller->tenant->peaks += left_of(caller->held, caller->peak);
  caller->peak = larger(caller->peak, caller->held);
  tenant_settle(caller->tenant, (int64_t)(caller->held - before), asked, desk->now_ns);
}

static void dismiss(struct desk *desk, struct caller *caller) {
  if (caller->tenant) {
    settle(desk, caller, -(int64_t)caller->held, 0);
    caller->tenant->callers--;
    caller->tenant->peaks -= caller->peak;
  }
  TAILQ_REMOVE(&desk->callers, caller, link);
  TAILQ_INSERT_HEAD(&desk->spares, caller, link);
}

static void hear(struct desk *desk, struct caller *caller);

// A process calls again after it has become another program, or has closed the descriptor.
static bool greet(struct desk *desk, struct caller *caller, struct share_message message) {
  EACH(tenant, desk->tenants)
    if (tenant->job && tenant->job->number == message.detail)
      caller->tenant = tenant;
  if (!caller->tenant)
    return false;
  caller->tenant->callers++;
  caller->tenant->job->was_seen = true;
  for (struct caller *next = TAILQ_FIRST(&desk->callers); next != caller;) {
    struct caller *earlier = next;
    next = TAILQ_NEXT(earlier, link);
    if (!caller->process || earlier->process != caller->process)
      continue;
    hear(desk, earlier);
    if (earlier->file < 0)
      dismiss(desk, earlier);
  }
  settle(desk, caller, message.bytes, 0);
  return true;
}

// False if the message makes no sense.
static bool heed(struct desk *desk, struct caller *caller, struct share_message message) {
  if (message.bytes < -MOST_SHARE_BYTES || message.bytes > MOST_SHARE_BYTES ||
      message.detail > MOST_SHARE_BYTES)
    return false;
  if (!caller->tenant)
    return message.verb == SHARE_HELLO && greet(desk, caller, message);
  if (message.verb == SHARE_THREADS) {
    caller->tenant->is_concurrent = true;
    return true;
  }
  if (message.verb == SHARE_SETTLE) {
    settle(desk, caller, message.bytes, message.detail);
    return true;
  }
  struct account *account = &caller->tenant->account;
  uint64_t bytes = (uint64_t)message.bytes;
  if (caller->request.account || message.bytes < 0)
    return false;
  if (message.verb == SHARE_TAKE) {
    bank_ask(account, &caller->request, bytes);
    return true;
  }
  if (message.verb != SHARE_RETAKE || bytes > caller->held)
    return false;
  caller->held -= bytes;
  bank_ask_again(account, &caller->request, bytes, desk->now_ns);
  return true;
}

static void hear(struct desk *desk, struct caller *caller) {
  for (size_t i = 0; i < MESSAGES_AT_ONCE && caller->file >= 0; i++) {
    struct share_message message;
    ssize_t length = recv(caller->file, &message, sizeof message, 0);
    if (length < 0 && (errno == EAGAIN || errno == EINTR))
      return;
    if (length != sizeof message || !heed(desk, caller, message))
      hang_up(desk, caller);
  }
}

static void admit(struct desk *desk) {
  pid_t process = 0;
  for (int file = 0; (file = admit_caller(desk->doorway, &process)) >= 0;) {
    struct caller *caller = TAILQ_FIRST(&desk->spares);
    if (caller)
      TAILQ_REMOVE(&desk->spares, caller, link);
    else
      caller = ARENA_NEW(desk->arena, struct caller, 1);
    *caller = (struct caller){.file = file, .process = process};
    TAILQ_INSERT_TAIL(&desk->callers, caller, link);
    if (epoll_ctl(desk->events, EPOLL_CTL_ADD, file, &(struct epoll_event){EPOLLIN, {caller}}))
      hang_up(desk, caller);
  }
}

void hear_callers(struct desk *desk) {
  admit(desk);
  struct epoll_event events[EVENTS_AT_ONCE];
  int count = epoll_wait(desk->events, events, EVENTS_AT_ONCE, 0);
  bool has_more_callers = false;
  for (int i = 0; i < count; i++) {
    if (events[i].data.ptr)
      hear(desk, events[i].data.ptr);
    else
      has_more_callers = true;
  }
  if (has_more_callers)
    admit(desk);
}

bool bury_callers(struct desk *desk) {
  bool has_dying = false;
  for (struct caller *next = TAILQ_FIRST(&desk->callers); next;) {
    struct caller *caller = next;
    next = TAILQ_NEXT(caller, link);
    if (caller->file >= 0)
      continue;
    if (!caller->tenant || !caller->held || is_dead(caller->process))
      dismiss(desk, caller);
    else
      has_dying = true;
  }
  return has_dying;
}

void answer_callers(struct desk *desk, struct bank *bank) {
  bool is_granted = false;
  for (struct request *request = NULL; (request = bank_decide(bank, desk->now_ns, &is_granted));) {
    struct caller *caller = (struct caller *)request;
    caller->held += is_granted ? request->bytes : 0;
    caller->tenant->job->was_refused |= !is_granted;
    if (send(caller->file, &(char){(char)is_granted}, 1, MSG_NOSIGNAL) < 0)
      hang_up(desk, caller);
  }
}

struct tenant *tenant_of_process(const struct desk *desk, pid_t process) {
  EACH_IN(caller, &desk->callers)
    if (caller->process == process && caller->tenant)
      return caller->tenant;
  pid_t session = process > 0 ? getsid(process) : -1;
  EACH(tenant, desk->tenants)
    if (tenant->job && tenant->leader == session)
      return tenant;
  return NULL;
}

void signal_strays(const struct desk *desk, int number) {
  EACH_IN(caller, &desk->callers)
    if (caller->tenant && caller->process > 0 && getsid(caller->process) != caller->tenant->leader)
      kill(caller->process, number);
}
