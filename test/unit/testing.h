// cmocka, after the headers that it needs, and a seeded source of numbers.
#ifndef WARPTALLY_TEST_TESTING_H
#define WARPTALLY_TEST_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **unused __attribute__((unused)))
#define RUN_TESTS(...)                                                                             \
  int main(void) {                                                                                 \
    const struct CMUnitTest tests[] = {__VA_ARGS__};                                               \
    return cmocka_run_group_tests(tests, NULL, NULL);                                              \
  }

static inline uint32_t random_below(uint64_t *state, uint32_t limit) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)((*state >> 32) * limit >> 32);
}

#endif
