#include "early/streams.h"

#include "early/homes.h"
#include <stdlib.h>

enum { MOST_NOTED = 32 };

struct noted {
  CUcontext context;
  CUstream stream;
};

struct mark {
  struct mark *next;
  struct home home;
  unsigned long long stream_id;
  CUevent event;
  uint64_t since;
  bool is_stuck;
  bool has_failed;
};

static _Thread_local struct noted noted[MOST_NOTED];
static _Thread_local size_t noted_count;
static struct mark *marks;

static bool is_legacy(CUstream stream) {
  return !stream || stream == CU_STREAM_LEGACY;
}

static bool is_noted(struct noted wanted) {
  for (size_t i = 0; i < noted_count; i++)
    if (noted[i].context == wanted.context && noted[i].stream == wanted.stream)
      return true;
  return false;
}

// An event in the legacy stream orders all other streams, so it must come before their work does.
bool streams_must_settle_for(CUstream stream, bool will_be_noted) {
  if (will_be_noted && noted_count == MOST_NOTED &&
      !is_noted((struct noted){driver_current_context(), stream}))
    return true;
  for (size_t i = 0; i < noted_count && !is_legacy(stream); i++)
    if (is_legacy(noted[i].stream))
      return true;
  return false;
}

void streams_note(CUstream stream) {
  struct noted used = {driver_current_context(), stream};
  if (noted_count < MOST_NOTED && !is_noted(used))
    noted[noted_count++] = used;
}

bool streams_are_settled(void) {
  return !noted_count;
}

// A stream's mark moves on with its work, and keeps its time.
static struct mark *mark_for(struct home home, CUstream stream, uint64_t now) {
  unsigned long long id = 0;
  if (driver.cuStreamGetId(stream, &id))
    return NULL;
  for (struct mark *known = marks; known; known = known->next)
    if (known->home.id == home.id && known->stream_id == id)
      return known;
  struct mark *added = malloc(sizeof *added);
  CUevent event = NULL;
  if (!added || driver.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING)) {
    free(added);
    return NULL;
  }
  *added =
      (struct mark){.next = marks, .home = home, .stream_id = id, .event = event, .since = now};
  marks = added;
  return added;
}

static bool settle(struct noted used, uint64_t now) {
  struct home home = {used.context, driver_context_id(used.context)};
  CUcontext outer = NULL;
  if (!home_enter(home, &outer))
    return false;
  CUresult error = CUDA_SUCCESS;
  bool is_known = !driver_is_capturing(used.stream, &error) && !error;
  if (is_known && driver.cuStreamQuery(used.stream)) {
    struct mark *mark = mark_for(home, used.stream, now);
    is_known = mark && !driver.cuEventRecord(mark->event, used.stream);
  }
  home_leave(home, outer);
  return is_known;
}

bool streams_settle(uint64_t now) {
  bool is_known = true;
  for (size_t i = 0; i < noted_count; i++)
    is_known &= settle(noted[i], now);
  noted_count = 0;
  return is_known;
}

// The work of a context that is gone is over too.
static bool has_passed(struct mark *mark) {
  CUcontext outer = NULL;
  if (!home_enter(mark->home, &outer))
    return true;
  CUresult state = driver.cuEventQuery(mark->event);
  mark->has_failed = state && state != CUDA_ERROR_NOT_READY;
  if (!state)
    driver.cuEventDestroy(mark->event);
  home_leave(mark->home, outer);
  return !state;
}

uint64_t streams_busy_since(void) {
  uint64_t oldest = UINT64_MAX;
  for (struct mark **link = &marks; *link;) {
    struct mark *mark = *link;
    if (has_passed(mark)) {
      *link = mark->next;
      free(mark);
    } else {
      oldest = mark->since < oldest ? mark->since : oldest;
      link = &mark->next;
    }
  }
  return oldest;
}

bool streams_are_stuck(void) {
  for (const struct mark *mark = marks; mark; mark = mark->next)
    if (mark->is_stuck)
      return true;
  return false;
}

bool streams_have_failed(void) {
  for (const struct mark *mark = marks; mark; mark = mark->next)
    if (mark->has_failed)
      return true;
  return false;
}

void streams_give_up(void) {
  for (struct mark *mark = marks; mark; mark = mark->next)
    mark->is_stuck = true;
}
