// Launches look up their arguments without a lock, which the C library's trees do not allow. So
// addresses are in a treap, and a count of changes tells a reader whether it raced with one.
#include "memory/index.h"

#include <search.h>
#include <stdlib.h>

enum { LOWER, HIGHER };
enum { DEEPEST = 256 };
// Where indices start at 1, a pointer lies an element or a row before its buffer.
enum { LONGEST_LEAD = 64 << 10 };

static struct allocation *_Atomic root;
static _Atomic uint64_t changes; // Odd during one.
// Most words that are no pointers lie outside all buffers that there ever were.
static _Atomic uint64_t lowest = UINT64_MAX;
static _Atomic uint64_t highest;

static void *by_id;
static LIST_HEAD(, allocation) retired;

static int compare_ids(const void *a, const void *b) {
  uint64_t left = *(const uint64_t *)a;
  uint64_t right = *(const uint64_t *)b;
  return (left > right) - (left < right);
}

struct allocation *index_create(void) {
  static uint64_t ids;
  struct allocation *allocation = LIST_FIRST(&retired);
  if (allocation)
    LIST_REMOVE(allocation, link);
  else
    allocation = malloc(sizeof *allocation);
  if (!allocation)
    return NULL;
  *allocation = (struct allocation){.id = ++ids};
  if (tsearch(allocation, &by_id, compare_ids))
    return allocation;
  LIST_INSERT_HEAD(&retired, allocation, link);
  return NULL;
}

void index_retire(struct allocation *allocation) {
  tdelete(allocation, &by_id, compare_ids);
  LIST_INSERT_HEAD(&retired, allocation, link);
}

struct allocation *index_find_id(uint64_t id) {
  struct allocation **found = (struct allocation **)tfind(&id, &by_id, compare_ids);
  return found ? *found : NULL;
}

static uint64_t priority_of(const struct allocation *allocation) {
  uint64_t mixed = allocation->id * 0x9e3779b97f4a7c15U;
  return (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15U;
}

static struct allocation *_Atomic *link_towards(struct allocation *node, uint64_t address) {
  return &node->below[address > node->address ? HIGHER : LOWER];
}

void index_insert(struct allocation *allocation) {
  changes++;
  struct allocation *_Atomic *link = &root;
  while (*link && priority_of(*link) > priority_of(allocation))
    link = link_towards(*link, allocation->address);
  // What hung there is split between its two sides.
  struct allocation *_Atomic *ends[] = {&allocation->below[LOWER], &allocation->below[HIGHER]};
  for (struct allocation *node = *link; node;) {
    int side = node->address > allocation->address ? HIGHER : LOWER;
    *ends[side] = node;
    ends[side] = link_towards(node, allocation->address);
    node = *ends[side];
  }
  *ends[LOWER] = *ends[HIGHER] = NULL;
  *link = allocation;
  if (allocation->allocator != ALLOCATOR_ARRAY && allocation->address < lowest)
    lowest = allocation->address;
  if (allocation->allocator != ALLOCATOR_ARRAY && allocation->end > highest)
    highest = allocation->end;
  changes++;
}

void index_remove(struct allocation *allocation) {
  changes++;
  struct allocation *_Atomic *link = &root;
  while (*link != allocation)
    link = link_towards(*link, allocation->address);
  struct allocation *sides[] = {allocation->below[LOWER], allocation->below[HIGHER]};
  while (sides[LOWER] && sides[HIGHER]) {
    int side = priority_of(sides[HIGHER]) > priority_of(sides[LOWER]) ? HIGHER : LOWER;
    *link = sides[side];
    link = link_towards(sides[side], allocation->address);
    sides[side] = *link;
  }
  *link = sides[LOWER] ? sides[LOWER] : sides[HIGHER];
  changes++;
}

uint64_t index_generation(void) {
  return changes / 2;
}

// A reader that races may be led in a circle.
struct allocation *index_find(uint64_t address, uint64_t span) {
  struct allocation *node = root;
  for (int depth = 0; node && depth < DEEPEST; depth++) {
    if (address < node->end && address + span > node->address)
      return node;
    node = *link_towards(node, address);
  }
  return NULL;
}

static struct allocation *first_within(uint64_t address, uint64_t span) {
  struct allocation *first = NULL;
  struct allocation *node = root;
  for (int depth = 0; node && depth < DEEPEST; depth++) {
    if (node->address - address <= span)
      first = node;
    node = *link_towards(node, address);
  }
  return first;
}

static void walk_from(const struct allocation *node,
                      void (*visit)(const struct allocation *, void *), void *context) {
  for (; node; node = node->below[HIGHER]) {
    walk_from(node->below[LOWER], visit, context);
    visit(node, context);
  }
}

void index_walk(void (*visit)(const struct allocation *, void *), void *context) {
  walk_from(root, visit, context);
}

struct allocation *index_find_pointee(uint64_t word, bool *is_sure) {
  if (word > highest || word + LONGEST_LEAD < lowest)
    return NULL;
  uint64_t before = changes;
  struct allocation *found = index_find(word, 1);
  if (!found)
    found = index_find(word - 1, 1);
  if (!found)
    found = first_within(word, LONGEST_LEAD);
  if (before % 2 || before != changes)
    *is_sure = false;
  return found && found->allocator != ALLOCATOR_ARRAY ? found : NULL;
}
