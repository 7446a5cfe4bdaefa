// Allocations with lifetimes of every shape. The one argument names a case.
#include "memory_model.cuh"
#include "memory_traps.cuh"
#include <csignal>

#define CASE(name) {#name, name}

// Every type of record, for a frozen profile.
static void all() {
  up_front();
  dead_writes();
  bad_frees();
  leak();
}

// Two buffers are live when the device is reset, and one is when the program ends.
template <typename Ending> static void reset_and(Ending ending) {
  int *a = fresh();
  fresh(2 * mib);
  work_on(a, 1);
  OK(cudaDeviceReset()); // @reset
  work_on(fresh(3 * mib), 2);
  OK(cudaDeviceSynchronize());
  ending();
}

static void left_live() {
  reset_and([] {});
}

static void failed() {
  reset_and([] { exit(3); });
}

static void killed() {
  reset_and([] { raise(SIGTERM); });
}

int main(int argc, char **argv) {
  const struct {
    const char *name;
    void (*run)();
  } cases[] = {CASE(late),           CASE(long_dead),   CASE(up_front),
               CASE(early),          CASE(unused),      CASE(idle),
               CASE(oversized),      CASE(dead_writes), CASE(leak),
               CASE(bad_frees),      CASE(thrown),      CASE(doubted),
               CASE(library),        CASE(touched),     CASE(in_struct),
               CASE(in_stash),       CASE(in_table),    CASE(in_managed_table),
               CASE(in_graph),       CASE(in_library),  CASE(in_texture),
               CASE(rewritten),      CASE(kinds),       CASE(model),
               CASE(in_helper),      CASE(before_loop), CASE(needed_writes),
               CASE(timed),          CASE(overlapped),  CASE(one_based),
               CASE(left_live),      CASE(failed),      CASE(killed),
               CASE(reached_unseen), CASE(all)};
  for (const auto &each : cases) {
    if (argc == 2 && !strcmp(argv[1], each.name)) {
      each.run();
      OK(cudaDeviceSynchronize());
      return 0;
    }
  }
  return 2;
}
