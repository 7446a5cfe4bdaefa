// How much memory a program will yet need, by how far it has come.
//
// Progress is the sum of all that it has allocated. Unlike time, that is the same however slowly
// the program runs.
#ifndef WARPTALLY_SUPPORT_NEED_H
#define WARPTALLY_SUPPORT_NEED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_NEED_STEPS = 64 };

// Until it has allocated that much, it may still come to hold `bytes`.
struct need_step {
  uint64_t allocated;
  uint64_t bytes;
};

// From step to step, `allocated` rises and `bytes` falls.
struct need_curve {
  struct need_step steps[MOST_NEED_STEPS];
  size_t count;
};

// A further allocation of `asked` bytes has led to `held` in all. With too many steps, one of them
// is given up, so that the curve is only ever too high.
void need_extend(struct need_curve *curve, uint64_t asked, uint64_t held);
// The most that is held after any later allocation; zero if none is to come.
uint64_t need_after(const struct need_curve *curve, uint64_t allocated);

// For a program whose allocations may come in another order next time: it needs `bytes` to its end.
struct need_curve need_throughout(uint64_t bytes);
// Call for each allocation. True once, for the first that another thread makes than made the first.
bool is_second_allocating_thread(void);

#endif
