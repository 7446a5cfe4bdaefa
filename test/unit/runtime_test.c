// The parts of the runtime that need no CUDA.
#include "testing.h"

#include "launch/table.h"
#include "profile/compaction.h"
#include "profile/path.h"
#include <stdlib.h>
#include <string.h>

struct image {
  struct wt_table_header header;
  struct wt_term terms[3];
  char text[4];
};

static const struct image sound = {{WT_TABLE_MAGIC, WT_ABI_VERSION, .counters = 2, .shards = 2,
                                    .shard_words = 4, .values = 2, .terms = 3, .text_bytes = 4},
                                   {{0, 0, 1}, {1, 0, 32}, {1, 1, -1}},
                                   {'n', 'u', 'l', 'l'}};

TEST(a_slot_is_summed_over_shards_and_terms) {
  struct table table;
  assert_true(table_parse(&table, (const char *)&sound, sizeof sound));
  uint64_t slot[] = {3, 10, 99, 0, 1ULL << 33, 4, 98, 7};
  assert_int_equal(table_slot_bytes(&table), sizeof slot);
  assert_memory_equal(table_text(&table), "null", 4);
  uint64_t values[] = {1, 0};
  table_fold_shards(&table, slot, table.header.shards);
  assert_true(table_read_slot(&table, slot, values));
  assert_int_equal(values[0], 3 + (1ULL << 33));
  assert_int_equal(values[1], 32 * (3 + (1ULL << 33)) - 14);
  // The words after the counters are splits, which are never added up.
  assert_int_equal(table_splits(&table), 2);
  assert_int_equal(table_read_split(&table, slot, 0), 99);
  assert_int_equal(table_read_split(&table, slot, 1), 7);
}

TEST(an_unsound_table_is_refused) {
  struct table table;
  struct image images[] = {sound, sound, sound, sound, sound, sound};
  images[0].header.magic++;
  images[1].header.version++;
  images[2].header.terms = UINT32_MAX;
  images[3].header.counters = 5;
  images[4].terms[2].counter = 2;
  images[5].terms[2].value = 2;
  for (size_t i = 0; i < sizeof images / sizeof *images; i++)
    assert_false(table_parse(&table, (const char *)&images[i], sizeof sound));
  for (size_t size = 0; size < sizeof sound; size++)
    assert_false(table_parse(&table, (const char *)&sound, size));
}

TEST(compaction_keeps_the_last_record_of_each_key) {
#define LINE(type, fields) "{\"type\":\"" type "\"," fields "}\n"
#define LASTING                                                                                    \
  LINE("calls", "\"id\":12,\"count\":1")                                                           \
  LINE("span", "\"id\":10,\"bytes\":1")                                                            \
  LINE("times", "\"id\":1,\"launches\":1")                                                         \
  LINE("launches", "\"kernel\":1,\"grid_log2\":1,\"launches\":1")                                  \
  LINE("skipped", "\"kernel\":1,\"reason\":\"a,\\\"launches\\\":b\",\"launches\":1")               \
  LINE("unknown", "\"id\":1,\"count\":1") LINE("unknown", "\"id\":1,\"count\":2")
#define TOTALS(n)                                                                                  \
  LINE("calls", "\"id\":1,\"count\":" n)                                                           \
  LINE("launches", "\"kernel\":1,\"grid_log2\":10,\"launches\":" n)                                \
  LINE("skipped", "\"kernel\":1,\"reason\":\"a,\\\"launches\\\":c\",\"launches\":" n)              \
  LINE("spans", "\"count\":" n)                                                                    \
  LINE("span", "\"id\":1,\"bytes\":" n)                                                            \
  LINE("memory", "\"peak_bytes\":" n)
  char text[] = TOTALS("1") LASTING TOTALS("2") TOTALS("30");
  text[compact_records(text, strlen(text))] = '\0';
  assert_string_equal(text, LASTING TOTALS("30"));
}

TEST(wildcards_quote_all_but_the_fields) {
  char wildcard[PATH_MAX];
  assert_true(wildcard_for("my [runs]/%h%%.%r", true, wildcard));
  assert_string_equal(wildcard, "my\\ \\[runs\\]/*%.*");
  assert_true(wildcard_for("50%r*", false, wildcard));
  assert_string_equal(wildcard, "50%r\\**");
}

TEST(path_patterns_expand) {
  char path[PATH_MAX];
  assert_null(expand_profile_path("a%r%%.b", "7", 12, path));
  assert_string_equal(path, "a12%.b");
  assert_non_null(expand_profile_path("a%q", "7", 12, path));
  assert_non_null(expand_profile_path("a%", "7", 12, path));
  assert_non_null(expand_profile_path("", "7", 12, path));
  static char endless[2 * PATH_MAX];
  memset(endless, 'a', sizeof endless - 1);
  assert_non_null(expand_profile_path(endless, "7", 12, path));
}

RUN_TESTS(cmocka_unit_test(a_slot_is_summed_over_shards_and_terms),
          cmocka_unit_test(an_unsound_table_is_refused),
          cmocka_unit_test(compaction_keeps_the_last_record_of_each_key),
          cmocka_unit_test(wildcards_quote_all_but_the_fields),
          cmocka_unit_test(path_patterns_expand))
