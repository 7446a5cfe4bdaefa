// Changes that allocate, access and free.
#include "inventor.h"

static const struct place nothing;

static void insert_free(struct inventor *inventor, struct spot *spot, struct place place) {
  insert(inventor, spot, one_in(inventor, 40) ? FREE_IN_ORDER : FREE, place);
  if (one_in(inventor, 8))
    insert(inventor, spot, ASSIGN, place);
}

static void insert_use(struct inventor *inventor, struct spot *spot, struct place place) {
  if (place.variable->holder->use && !one_in(inventor, 4)) {
    insert(inventor, spot, USE_BY_HOLDER, place);
  } else if (one_in(inventor, 5)) {
    struct place target = any_value(inventor, *spot);
    insert(inventor, spot, MIX, target)->from[1] = place;
  } else {
    insert(inventor, spot, one_in(inventor, 4) ? USE_ASIDE : USE, place);
  }
}

bool use_subject(struct inventor *inventor) {
  struct spot spot = any_later_spot(inventor, inventor->spot);
  struct place place = inventor->subject;
  if (one_in(inventor, 3))
    place = any_cell_of(inventor, place.variable);
  insert_use(inventor, &spot, place);
  return true;
}

// Most buffers are freed at the end of their block, as in real programs.
bool add_buffer(struct inventor *inventor) {
  struct spot spot = any_spot(inventor);
  spot.index = below(inventor, spot.index + 1);
  struct block *home = one_in(inventor, 2) ? spot.block : spot.block->function->body;
  struct place place = any_place(inventor, spot);
  bool is_new = !place.variable || !place.variable->holder->last_cell || one_in(inventor, 4);
  if (is_new)
    place = any_cell_of(inventor, new_variable(inventor, inventor->holder, home));
  if (!has_trait(place.variable, ALLOCATES_AT_START))
    insert(inventor, &spot, ALLOCATE, place);
  if (one_in(inventor, 4))
    spot.index += below(inventor, spot.block->count - spot.index + 1);
  insert(inventor, &spot, FILL, place);
  struct spot end = {spot.block, spot.block->count};
  if (one_in(inventor, 4))
    end = (struct spot){home, home->count};
  else if (one_in(inventor, 4))
    end = any_later_spot(inventor, spot);
  if (!has_trait(place.variable, FREES_AT_END) && !one_in(inventor, 4))
    insert_free(inventor, &end, place);
  spot.index += below(inventor, spot.block->count - spot.index + 1) / 2;
  insert_use(inventor, &spot, place);
  return true;
}

bool add_access(struct inventor *inventor) {
  if (one_in(inventor, 12)) {
    struct spot spot = any_spot(inventor);
    return insert(inventor, &spot, one_in(inventor, 3) ? RUN_OUT : WAIT, nothing);
  }
  struct spot spot = any_spot(inventor);
  struct place place = any_value(inventor, spot);
  if (!place.variable)
    return false;
  if (one_in(inventor, 8))
    insert(inventor, &spot, FILL, place);
  else
    insert_use(inventor, &spot, place);
  return true;
}

bool add_reallocation(struct inventor *inventor) {
  struct spot spot = any_spot(inventor);
  struct place place = any_place(inventor, spot);
  if (!place.variable)
    return false;
  if (!has_trait(place.variable, FREES_ON_WRITE))
    insert_free(inventor, &spot, place);
  insert(inventor, &spot, ALLOCATE, place);
  insert(inventor, &spot, FILL, place);
  return true;
}

// A new buffer is computed from an old one, and takes its place.
bool add_successor(struct inventor *inventor) {
  struct spot spot = any_spot(inventor);
  struct place old = any_place(inventor, spot);
  if (!old.variable)
    return false;
  struct place next = any_cell_of(inventor, new_variable(inventor, inventor->holder, spot.block));
  insert(inventor, &spot, ALLOCATE, next);
  insert(inventor, &spot, FILL, next);
  insert(inventor, &spot, MIX, next)->from[1] = old;
  spot.index += below(inventor, spot.block->count - spot.index + 1);
  bool swaps = one_in(inventor, 2);
  if (!swaps)
    insert(inventor, &spot, FREE, old);
  insert(inventor, &spot, swaps ? SWAP : ASSIGN, old)->from[0] = next;
  if (swaps)
    insert(inventor, &spot, FREE, next);
  return true;
}

// A buffer that is allocated at its first use, and stays for later calls and runs.
bool add_cache(struct inventor *inventor) {
  struct spot spot = any_spot(inventor);
  const struct holder *holder = any_holder(inventor, IS_GLOBAL | STARTS_NULL, 0);
  struct place place = any_cell_of(inventor, new_variable(inventor, holder, spot.block));
  struct statement *branch = wrap(inventor, spot, IF, 0);
  branch->test = (struct test){.kind = IS_SET, .is_negated = true, .left = place};
  struct spot inside = {branch->body, 0};
  insert(inventor, &inside, ALLOCATE, place);
  insert(inventor, &inside, FILL, place);
  spot.index++;
  insert_use(inventor, &spot, place);
  return true;
}

// Nothing but a free lies between a copy on the non-blocking stream and the host's look at it.
bool add_implicit_wait(struct inventor *inventor) {
  struct spot spot = any_spot(inventor);
  if (spot.index == spot.block->count || spot.block->statements[spot.index]->style->kind != FREE)
    return false;
  insert(inventor, &spot, COPY_ASIDE, any_value(inventor, spot));
  spot.index++;
  return insert(inventor, &spot, COLLECT, nothing);
}
