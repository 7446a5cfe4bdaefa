#include "early/ledger.h"

#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>

// A released buffer's address may be given out again, so several buffers can share one. Should a
// free fit more than one of them, it is taken for a released one's: at worst that delays a real
// free. The others that fitted get that one's tickets as aliases, and are shelved under this.
#define CONFUSED UINT64_MAX

// With an address of zero, the held buffers of a ticket that have had no hint. Else the released
// buffers of a ticket at an address.
struct shelf {
  uint64_t address;
  uint64_t ticket;
  LIST_HEAD(buffer_list, buffer) buffers;
};

static void *shelves;
static void *held; // By address.
static TAILQ_HEAD(buffer_queue, buffer) queue = TAILQ_HEAD_INITIALIZER(queue);
static _Atomic uint64_t queued_bytes;
static uint64_t held_bytes, peak_bytes;
static uint64_t last_number, last_pinned, last_hint;

static int compare_numbers(uint64_t a, uint64_t b) {
  return (a > b) - (a < b);
}

static int compare_shelves(const void *a, const void *b) {
  const struct shelf *left = a;
  const struct shelf *right = b;
  return left->address == right->address ? compare_numbers(left->ticket, right->ticket)
                                         : compare_numbers(left->address, right->address);
}

static int compare_buffers(const void *a, const void *b) {
  return compare_numbers(((const struct buffer *)a)->address, ((const struct buffer *)b)->address);
}

static struct shelf *find_shelf(uint64_t address, uint64_t ticket) {
  struct shelf key = {.address = address, .ticket = ticket};
  struct shelf **found = (struct shelf **)tfind(&key, &shelves, compare_shelves);
  return found ? *found : NULL;
}

static struct buffer *first_on(uint64_t address, uint64_t ticket) {
  struct shelf *shelf = find_shelf(address, ticket);
  return shelf ? LIST_FIRST(&shelf->buffers) : NULL;
}

static struct buffer *find_held(uint64_t address) {
  struct buffer key = {.address = address};
  struct buffer **found = (struct buffer **)tfind(&key, &held, compare_buffers);
  return found ? *found : NULL;
}

// Returns false if memory has run out.
static bool shelve(struct buffer *buffer, uint64_t address, uint64_t ticket) {
  struct shelf *shelf = find_shelf(address, ticket);
  if (!shelf) {
    shelf = calloc(1, sizeof *shelf);
    if (!shelf)
      return false;
    shelf->address = address;
    shelf->ticket = ticket;
    if (!tsearch(shelf, &shelves, compare_shelves)) {
      free(shelf);
      return false;
    }
  }
  buffer->shelf = shelf;
  LIST_INSERT_HEAD(&shelf->buffers, buffer, on_shelf);
  return true;
}

static void unshelve(struct buffer *buffer) {
  struct shelf *shelf = buffer->shelf;
  if (!shelf)
    return;
  LIST_REMOVE(buffer, on_shelf);
  buffer->shelf = NULL;
  if (LIST_EMPTY(&shelf->buffers)) {
    tdelete(shelf, &shelves, compare_shelves);
    free(shelf);
  }
}

static void leave_queue(struct buffer *buffer) {
  if (!buffer->is_queued)
    return;
  TAILQ_REMOVE(&queue, buffer, in_queue);
  queued_bytes -= buffer->bytes;
  buffer->is_queued = false;
}

void ledger_note_release(struct buffer *buffer) {
  tdelete(buffer, &held, compare_buffers);
  held_bytes -= buffer->bytes;
  leave_queue(buffer);
}

static void remove_held(uint64_t address) {
  struct buffer *buffer = find_held(address);
  if (!buffer)
    return;
  ledger_note_release(buffer);
  unshelve(buffer);
  free(buffer);
}

void ledger_add(const struct buffer *model) {
  remove_held(model->address); // Code without hooks has freed it.
  struct buffer *buffer = malloc(sizeof *buffer);
  if (!buffer)
    return;
  *buffer = *model;
  buffer->number = ++last_number;
  if (!tsearch(buffer, &held, compare_buffers)) {
    free(buffer);
    return;
  }
  if (buffer->ticket)
    shelve(buffer, 0, buffer->ticket);
  held_bytes += buffer->bytes;
  peak_bytes = held_bytes > peak_bytes ? held_bytes : peak_bytes;
}

void ledger_pin_all(void) {
  last_pinned = last_number;
}

struct buffer *ledger_next_of(uint64_t ticket) {
  struct buffer *buffer = first_on(0, ticket);
  if (buffer)
    unshelve(buffer);
  return buffer;
}

uint64_t ledger_bytes_of(uint64_t ticket) {
  uint64_t bytes = 0;
  for (const struct buffer *each = first_on(0, ticket); each; each = LIST_NEXT(each, on_shelf))
    bytes += each->bytes;
  return bytes;
}

// It is shelved as released already, so that no release can be left without its record.
void ledger_queue(struct buffer *buffer) {
  if (buffer->number <= last_pinned ||
      !shelve(buffer, buffer->address, buffer->alias_count ? CONFUSED : buffer->ticket))
    return;
  buffer->hinted_at = ++last_hint;
  buffer->is_queued = true;
  TAILQ_INSERT_TAIL(&queue, buffer, in_queue);
  queued_bytes += buffer->bytes;
}

uint64_t ledger_latest_hint(void) {
  return last_hint;
}

struct buffer *ledger_first_queued(void) {
  return TAILQ_FIRST(&queue);
}

void ledger_unqueue(struct buffer *buffer) {
  leave_queue(buffer);
  unshelve(buffer);
}

// The tickets of the buffers that a free may be for.
struct claim {
  const uint64_t *tickets;
  const uint32_t *indices;
  uint32_t count;
};

static bool has_ticket(const struct buffer *buffer, uint64_t ticket) {
  bool has_it = buffer->ticket == ticket || buffer->alias_count > MOST_ALIASES;
  for (size_t i = 0; !has_it && i < buffer->alias_count; i++)
    has_it = buffer->aliases[i] == ticket;
  return ticket && has_it;
}

static bool fits(const struct buffer *buffer, struct claim claim) {
  for (uint32_t i = 0; i < claim.count; i++)
    if (has_ticket(buffer, claim.tickets[claim.indices[i]]))
      return true;
  return false;
}

// One on a shelf may still be held, and only queued.
static struct buffer *released_on(uint64_t address, uint64_t ticket, struct claim claim) {
  struct buffer *buffer = first_on(address, ticket);
  while (buffer && (buffer->is_queued || !fits(buffer, claim)))
    buffer = LIST_NEXT(buffer, on_shelf);
  return buffer;
}

static void add_alias(struct buffer *buffer, uint64_t ticket) {
  if (has_ticket(buffer, ticket))
    return;
  if (buffer->alias_count < MOST_ALIASES)
    buffer->aliases[buffer->alias_count] = ticket;
  buffer->alias_count++;
}

static void confuse(struct buffer *buffer, const struct buffer *taken) {
  add_alias(buffer, taken->ticket);
  for (size_t i = 0; i < taken->alias_count && i < MOST_ALIASES; i++)
    add_alias(buffer, taken->aliases[i]);
  if (taken->alias_count > MOST_ALIASES)
    buffer->alias_count = taken->alias_count;
}

static void confuse_others(const struct buffer *taken, struct claim claim) {
  uint64_t address = taken->address;
  struct buffer *live = find_held(address);
  if (live && fits(live, claim))
    confuse(live, taken);
  for (struct buffer *other = first_on(address, CONFUSED); other;
       other = LIST_NEXT(other, on_shelf))
    if (fits(other, claim))
      confuse(other, taken);
  for (uint32_t i = 0; i < claim.count; i++) {
    uint64_t ticket = claim.tickets[claim.indices[i]];
    if (ticket == taken->ticket && !taken->alias_count)
      continue;
    for (struct buffer *other = first_on(address, ticket); other;
         other = first_on(address, ticket)) {
      confuse(other, taken);
      unshelve(other);
      if (!shelve(other, address, CONFUSED) && other->is_queued)
        ledger_unqueue(other);
    }
  }
}

bool ledger_free(uint64_t address, const uint64_t *tickets, const uint32_t *list,
                 struct buffer *released) {
  struct claim claim = list ? (struct claim){tickets, list + 1, list[0]} : (struct claim){0};
  struct buffer *found = NULL;
  for (uint32_t i = 0; i <= claim.count && !found; i++)
    found = released_on(address, i < claim.count ? tickets[claim.indices[i]] : CONFUSED, claim);
  if (!found) {
    remove_held(address);
    return false;
  }
  *released = *found;
  unshelve(found);
  free(found);
  confuse_others(released, claim);
  return true;
}

bool ledger_would_peak(uint64_t bytes) {
  return bytes > peak_bytes - held_bytes;
}

uint64_t ledger_queued_bytes(void) {
  return queued_bytes;
}

bool ledger_has_queue(void) {
  return queued_bytes;
}
