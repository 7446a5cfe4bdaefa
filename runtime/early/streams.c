#include "early/streams.h"

#include "early/homes.h"
#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_NOTED = 32, MOST_CONTEXTS = 64 };

struct noted {
  CUcontext context;
  CUstream stream;
};

struct mark {
  struct mark *next;
  struct home home;
  unsigned long long stream_id;
  CUevent event; // Null for the legacy stream.
  uint64_t since;
  bool is_stuck;
  bool has_failed;
};

static _Thread_local struct noted noted[MOST_NOTED];
static _Thread_local size_t noted_count;
static _Atomic(CUcontext) legacy_users[MOST_CONTEXTS];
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

// An event that came after work in the legacy stream would make its own stream wait for that.
bool streams_must_settle_before(CUstream stream) {
  return noted_count && (is_legacy(stream) || noted_count == MOST_NOTED);
}

static bool note_legacy_user(CUcontext context) {
  for (size_t i = 0; i < MOST_CONTEXTS; i++) {
    CUcontext known = legacy_users[i];
    if ((!known && atomic_compare_exchange_strong(&legacy_users[i], &known, context)) ||
        known == context)
      return true;
  }
  return false;
}

bool streams_note(CUstream stream) {
  struct noted used = {driver_current_context(), stream};
  if (!used.context)
    return false;
  if (is_legacy(stream))
    return note_legacy_user(used.context);
  if (is_noted(used))
    return true;
  if (noted_count == MOST_NOTED)
    return false;
  noted[noted_count++] = used;
  return true;
}

bool streams_are_settled(void) {
  return !noted_count;
}

// A stream's mark moves on with its work, and keeps its time.
static struct mark *mark_for(struct home home, CUstream stream, uint64_t now) {
  unsigned long long id = 0;
  if (!is_legacy(stream) && driver.cuStreamGetId(stream, &id))
    return NULL;
  for (struct mark *known = marks; known; known = known->next)
    if (known->home.id == home.id && known->stream_id == id && !known->event == is_legacy(stream))
      return known;
  struct mark *added = malloc(sizeof *added);
  CUevent event = NULL;
  if (!added || (!is_legacy(stream) && driver.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING))) {
    free(added);
    return NULL;
  }
  *added =
      (struct mark){.next = marks, .home = home, .stream_id = id, .event = event, .since = now};
  marks = added;
  return added;
}

static bool settle(struct noted used, enum settling when, uint64_t now) {
  struct home home = {used.context, driver_context_id(used.context)};
  CUcontext outer = NULL;
  if (!home_enter(home, &outer))
    return true; // Its work is gone with it.
  CUresult error = CUDA_SUCCESS;
  bool is_known = is_legacy(used.stream) || (!driver_is_capturing(used.stream, &error) && !error);
  // An idle stream needs no mark, which matters only if a release could follow at once.
  if (is_known && (when == SETTLE_FOR_LATER || driver_stream_state(used.stream))) {
    struct mark *mark = mark_for(home, used.stream, now);
    is_known = mark && (!mark->event || !driver.cuEventRecord(mark->event, used.stream));
  }
  home_leave(home, outer);
  return is_known;
}

bool streams_settle(enum settling when, uint64_t now) {
  bool is_known = true;
  for (size_t i = 0; i < noted_count; i++)
    is_known &= settle(noted[i], when, now);
  noted_count = 0;
  for (size_t i = 0; when == SETTLE_FOR_HINT && i < MOST_CONTEXTS && legacy_users[i]; i++)
    is_known &= settle((struct noted){legacy_users[i], NULL}, when, now);
  return is_known;
}

// The work of a context that is gone is over too.
static bool has_passed(struct mark *mark) {
  CUcontext outer = NULL;
  if (!home_enter(mark->home, &outer))
    return true;
  CUresult state =
      mark->event ? driver.cuEventQuery(mark->event) : driver_stream_state(CU_STREAM_LEGACY);
  mark->has_failed = state && state != CUDA_ERROR_NOT_READY;
  if (!state && mark->event)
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
