// Allocations with lifetimes of every shape. The one argument names a case.
#include "memory_model.cuh"
#include "memory_traps.cuh"

#define CASE(name) {#name, name}

// Every type of record, for a frozen profile.
static void all() {
  up_front();
  dead_writes();
  bad_frees();
  leak();
}

int main(int argc, char **argv) {
  const struct {
    const char *name;
    void (*run)();
  } cases[] = {CASE(late),      CASE(long_dead),   CASE(up_front),
               CASE(early),     CASE(unused),      CASE(idle),
               CASE(oversized), CASE(dead_writes), CASE(leak),
               CASE(bad_frees), CASE(thrown),      CASE(doubted),
               CASE(library),   CASE(touched),     CASE(in_struct),
               CASE(in_stash),  CASE(in_table),    CASE(in_managed_table),
               CASE(in_graph),  CASE(in_library),  CASE(in_texture),
               CASE(rewritten), CASE(kinds),       CASE(model),
               CASE(in_helper), CASE(before_loop), CASE(needed_writes),
               CASE(timed),     CASE(overlapped),  CASE(one_based),
               CASE(all)};
  for (const auto &each : cases) {
    if (argc == 2 && !strcmp(argv[1], each.name)) {
      each.run();
      OK(cudaDeviceSynchronize());
      return 0;
    }
  }
  return 2;
}
