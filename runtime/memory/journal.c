#include "memory/journal.h"

#include "memory/index.h"
#include "memory/reaches.h"
#include "memory/touches.h"
#include <search.h>
#include <stdlib.h>

// Beyond that many, the oldest launch is taken as not traced.
enum { MOST_WAITING = 1 << 17 };

struct touch {
  STAILQ_ENTRY(touch) link;
  uint64_t id;
  struct access access;
};

struct traced {
  uint64_t token;
  STAILQ_HEAD(, touch) touches;
  bool has_ended;
  bool is_complete;
  bool has_lost_some;
};

struct waiting {
  STAILQ_ENTRY(waiting) link;
  struct journal_entry entry;
};

static STAILQ_HEAD(, waiting) queue = STAILQ_HEAD_INITIALIZER(queue);
static _Atomic size_t queue_length;
static void *by_token;
static _Thread_local struct traced *opened;

static int compare_tokens(const void *a, const void *b) {
  uint64_t left = *(const uint64_t *)a;
  uint64_t right = *(const uint64_t *)b;
  return (left > right) - (left < right);
}

static struct traced *find_traced(uint64_t token) {
  struct traced **found = (struct traced **)tfind(&token, &by_token, compare_tokens);
  return found && !(*found)->has_ended ? *found : NULL;
}

static void release_traced(struct traced *traced) {
  for (struct touch *next = STAILQ_FIRST(&traced->touches); next;) {
    struct touch *touch = next;
    next = STAILQ_NEXT(touch, link);
    free(touch);
  }
  tdelete(traced, &by_token, compare_tokens);
  free(traced);
}

static void apply_touches(const struct traced *traced, const struct moment *moment) {
  for (struct touch *touch = STAILQ_FIRST(&traced->touches); touch;
       touch = STAILQ_NEXT(touch, link)) {
    struct allocation *allocation = index_find_id(touch->id);
    if (!allocation)
      continue;
    struct access access = touch->access;
    access.is_read |= !traced->is_complete;
    // This launch found it without being given it, and so may those that are not traced.
    access.exposure = allocation->life.argued_step == moment->step ? 0 : REACHES_POINTERS;
    lifetimes_use(allocation, moment, &access);
  }
}

// A launch that failed has no moment.
static void apply_work(const struct journal_entry *entry) {
  struct traced *traced = entry->traced;
  if (traced && entry->moment.step)
    apply_touches(traced, &entry->moment);
  if (!traced || !traced->is_complete)
    reaches_note_work(&entry->moment, entry->reaches);
  if (traced)
    release_traced(traced);
}

static void apply_use(const struct journal_entry *entry) {
  if (entry->traced)
    entry->allocation->life.argued_step = entry->moment.step;
  bool is_complete = entry->traced && entry->traced->is_complete;
  struct access access = entry->access;
  access.is_mention |= is_complete;
  if (!is_complete || access.exposure)
    lifetimes_use(entry->allocation, &entry->moment, &access);
}

static void apply(const struct journal_entry *entry) {
  struct allocation *allocation = entry->allocation;
  switch (entry->kind) {
  case ENTRY_BIRTH:
    lifetimes_begin(allocation, &entry->moment, entry->access.exposure);
    break;
  case ENTRY_USE:
    apply_use(entry);
    break;
  case ENTRY_WORK:
    apply_work(entry);
    break;
  case ENTRY_HINT:
    if (!allocation->life.hinted_step)
      allocation->life.hinted_step = entry->moment.step;
    break;
  case ENTRY_RELEASE:
    allocation->life.released = entry->moment;
    break;
  case ENTRY_END:
    lifetimes_end(allocation, &entry->moment, entry->end);
    index_retire(allocation);
    break;
  }
}

static bool is_ready(const struct journal_entry *entry) {
  return !entry->traced || entry->traced->has_ended;
}

// Applies what is ready, and more until at most that many are left.
static void advance(size_t most_left) {
  for (struct waiting *first = NULL; (first = STAILQ_FIRST(&queue));) {
    if (!is_ready(&first->entry) && queue_length <= most_left)
      return;
    if (first->entry.traced)
      first->entry.traced->has_ended = true;
    apply(&first->entry);
    STAILQ_REMOVE_HEAD(&queue, link);
    queue_length--;
    free(first);
  }
}

void journal_post(const struct journal_entry *entry) {
  struct waiting *waiting = queue_length || !is_ready(entry) ? malloc(sizeof *waiting) : NULL;
  if (!waiting) {
    advance(0);
    if (entry->traced)
      entry->traced->has_ended = true;
    apply(entry);
    return;
  }
  waiting->entry = *entry;
  STAILQ_INSERT_TAIL(&queue, waiting, link);
  queue_length++;
  advance(MOST_WAITING);
}

void journal_flush(void) {
  advance(0);
}

bool journal_is_waiting(void) {
  return queue_length;
}

struct traced *journal_claim_traced(void) {
  struct traced *traced = opened;
  opened = NULL;
  return traced;
}

uint64_t touches_begin(struct site *site) {
  static uint64_t tokens;
  (void)site; // The launch's own hook gives the line, with its callers.
  struct traced *traced = opened ? NULL : calloc(1, sizeof *traced);
  if (!traced)
    return 0;
  traced->token = ++tokens;
  STAILQ_INIT(&traced->touches);
  if (!tsearch(traced, &by_token, compare_tokens)) {
    free(traced);
    return 0;
  }
  opened = traced;
  return traced->token;
}

void touches_add(uint64_t token, uint64_t id, uint64_t from, uint64_t to, bool is_read,
                 bool is_written) {
  struct traced *traced = from < to ? find_traced(token) : NULL;
  if (!traced)
    return;
  struct touch *touch = malloc(sizeof *touch);
  traced->has_lost_some |= !touch;
  if (!touch)
    return;
  touch->id = id;
  touch->access = (struct access){.from = from,
                                  .to = to,
                                  .bytes = to - from,
                                  .is_read = is_read,
                                  .is_written = is_written,
                                  .is_touch = true};
  STAILQ_INSERT_TAIL(&traced->touches, touch, link);
}

void touches_end(uint64_t token, bool is_complete) {
  struct traced *traced = find_traced(token);
  if (!traced)
    return;
  traced->has_ended = true;
  traced->is_complete = is_complete && !traced->has_lost_some;
  advance(MOST_WAITING);
}
