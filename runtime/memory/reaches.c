#include "memory/reaches.h"

#include "profile/writer.h"

static struct shared_moment latest[REACHES];
static unsigned ever_exposed;

void reaches_note_work(const struct moment *moment, unsigned reaches) {
  for (enum reach reach = 0; reaches >> reach; reach++)
    if (reaches >> reach & 1 && moment->step > latest[reach].step)
      moment_store(&latest[reach], moment);
}

bool reaches_have_come(enum reach reach) {
  return latest[reach].step;
}

void reaches_expose(struct lifetime *life, uint64_t step, unsigned reaches) {
  if (!life->exposure)
    life->exposed_step = step;
  life->exposure |= reaches;
  ever_exposed |= reaches;
}

bool reaches_have_exposed(unsigned reaches) {
  return ever_exposed & reaches;
}

struct moment reaches_presume(const struct lifetime *life, uint64_t step) {
  struct moment found = {0};
  for (enum reach reach = 0; reach < REACHES; reach++) {
    uint64_t since = reach == REACH_ALL ? life->born.step : life->exposed_step;
    uint64_t at = latest[reach].step;
    if ((life->exposure | REACHES_ALL) >> reach & 1 && at > since && at > step && at > found.step)
      found = moment_load(&latest[reach]);
  }
  return found;
}

// A library may go on using what its call at that very step was given.
unsigned reaches_doubts(uint64_t step) {
  uint64_t library = latest[REACH_LIBRARY].step;
  if (library && library >= step)
    return REACHES_LIBRARY;
  return latest[REACH_POINTERS].step > step ? REACHES_POINTERS : 0;
}

void record_doubts(unsigned doubts) {
  if (doubts)
    record_string("doubt", doubts & REACHES_LIBRARY ? "library" : "pointers");
}
