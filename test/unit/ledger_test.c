// The ledger of early frees against a device with so few addresses that they are always reused.
#include "testing.h"

#include "early/ledger.h"

enum { ADDRESSES = 3, BUFFERS = 24, ROUNDS = 3000 };

struct modelled {
  uint64_t address; // Zero before its allocation.
  bool is_freed;    // By the program.
  bool shared_a_free;
};

struct world {
  uint64_t random;
  uint64_t base; // Each round has addresses and tickets of its own.
  uint64_t tickets[BUFFERS];
  struct modelled buffers[BUFFERS];
  struct modelled *holders[ADDRESSES];
};

static void allocate(struct world *world, uint32_t index) {
  uint32_t place = random_below(&world->random, ADDRESSES);
  if (world->holders[place])
    return;
  world->holders[place] = &world->buffers[index];
  world->buffers[index].address = world->base + place;
  world->tickets[index] = world->base + index;
  ledger_add(&(struct buffer){
      .address = world->base + place, .bytes = 1, .ticket = world->tickets[index]});
}

static void hint(uint64_t ticket) {
  struct buffer *dead = ledger_next_of(ticket);
  if (dead)
    ledger_queue(dead);
}

static void release_one(struct world *world) {
  struct buffer *first = ledger_first_queued();
  if (!first)
    return;
  assert_non_null(world->holders[first->address - world->base]);
  world->holders[first->address - world->base] = NULL;
  ledger_note_release(first);
}

// The line may free other buffers too, for all that the compiler knows.
static void free_one(struct world *world, uint32_t index) {
  struct modelled *freed = &world->buffers[index];
  uint32_t list[4] = {1 + random_below(&world->random, 3)};
  for (uint32_t i = 1; i <= list[0]; i++)
    list[i] = random_below(&world->random, BUFFERS);
  list[1 + random_below(&world->random, list[0])] = index;
  for (uint32_t i = 1; list[0] > 1 && i <= list[0]; i++)
    world->buffers[list[i]].shared_a_free = true;
  freed->is_freed = true;
  struct modelled **holder = &world->holders[freed->address - world->base];
  struct buffer released;
  if (ledger_free(freed->address, world->tickets, list, &released)) {
    assert_true(*holder != freed || freed->shared_a_free); // Else it must really be freed.
    return;
  }
  assert_non_null(*holder);
  assert_true((*holder)->is_freed);
  *holder = NULL;
}

static void step(struct world *world) {
  uint32_t index = random_below(&world->random, BUFFERS);
  uint32_t choice = random_below(&world->random, 8);
  if (!world->buffers[index].address)
    allocate(world, index);
  else if (choice == 0 && !world->buffers[index].is_freed)
    free_one(world, index);
  else if (choice < 4)
    release_one(world);
  else
    hint(world->tickets[index]);
}

TEST(no_free_hits_a_buffer_in_use_and_none_is_lost) {
  for (uint64_t round = 1; round <= ROUNDS; round++) {
    struct world world = {.random = round, .base = round * BUFFERS};
    for (int i = 0; i < 20 * BUFFERS; i++)
      step(&world);
    for (uint32_t index = 0; index < BUFFERS; index++)
      if (world.buffers[index].address && !world.buffers[index].is_freed)
        free_one(&world, index);
    for (size_t place = 0; place < ADDRESSES; place++)
      assert_null(world.holders[place]);
    assert_false(ledger_has_queue());
  }
}

RUN_TESTS(cmocka_unit_test(no_free_hits_a_buffer_in_use_and_none_is_lost))
