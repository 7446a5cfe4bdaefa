#include "share/orphan.h"

#include "session/guest.h"
#include "share/protocol.h"
#include "support/clock.h"
#include "support/liveness.h"
#include <limits.h>

// Jobs that exceed their needs may be waiting for one another, so this wait has a limit.
#define PATIENCE_NS (600ULL * NS_PER_SECOND)
#define NAP_NS (NS_PER_SECOND / 20)

static bool read_holding(int file, size_t index, struct holding *holding) {
  return pread(file, holding, sizeof *holding, (off_t)(index * sizeof *holding)) == sizeof *holding;
}

// The queue has left a state in which all can finish, in the order of what they still lack.
static bool comes_before(const struct holding *a, const struct holding *b) {
  uint64_t lack = a->claim - a->hold;
  return lack != b->claim - b->hold ? lack < b->claim - b->hold : a->job < b->job;
}

static bool is_running(const struct holding *holding) {
  pid_t leader = (pid_t)holding->leader;
  return holding->job && getsid(leader) == leader && !is_dead(leader);
}

static bool has_turn(int file, const struct holding *own) {
  uint64_t bytes = own->claim;
  bool is_first = true;
  struct holding other;
  for (size_t i = 0; read_holding(file, i, &other); i++) {
    if (other.job == own->job || other.gpu != own->gpu || !is_running(&other))
      continue;
    is_first &= !comes_before(&other, own);
    bytes += comes_before(&other, own) ? other.claim : other.hold;
  }
  return is_first || bytes <= own->budget;
}

void orphan_await_turn(const char *socket_path, uint64_t job) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s" HOLDINGS_SUFFIX, socket_path);
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return;
  struct holding own = {0};
  size_t index = 0;
  while (read_holding(file, index, &own) && own.job != job)
    index++;
  while (own.job == job && !has_turn(file, &own))
    nap(NAP_NS);
  close(file);
}

bool orphan_await_memory(uint64_t *since_ns) {
  if (!*since_ns) {
    *since_ns = monotonic_ns();
    guest_say("warning: the GPU is out of memory; waiting up to ten minutes for other jobs to end");
  }
  nap(NAP_NS);
  return monotonic_ns() - *since_ns < PATIENCE_NS;
}
