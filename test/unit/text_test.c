// Numbers, names and users' text as the outputs show them.
#include "testing.h"

#include "output/terminal.h"
#include "support/json_string.h"
#include "support/spelling.h"
#include "support/units.h"
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

TEST(units_keep_three_digits) {
  assert_string_equal(format_bytes(1023).text, "1023 B");
  assert_string_equal(format_bytes(48 << 20).text, "48.0 MiB");
  assert_string_equal(format_duration(999600).text, "1.00 ms");
  assert_string_equal(format_duration(7200000000000).text, "7200 s");
  assert_string_equal(format_count(99999).text, "99999");
  assert_string_equal(format_count(4560000).text, "4.56M");
  assert_string_equal(format_ratio(64, 2).text, "32");
  assert_string_equal(format_ratio(167, 8).text, "20.9");
}

TEST(percentages_do_not_round_to_the_ends) {
  assert_string_equal(format_percent(0, 5).text, "0%");
  assert_string_equal(format_percent(1, 1000).text, "<1%");
  assert_string_equal(format_percent(999, 1000).text, "99%");
  assert_string_equal(format_percent(5, 5).text, "100%");
}

TEST(only_close_names_are_suggested) {
  const char *names[] = {"--exact", "--quiet", "csv", NULL};
  assert_string_equal(nearest_name("--excat=1", 7, names), "--exact");
  assert_string_equal(nearest_name("CSV", 3, names), "csv");
  assert_null(nearest_name("--lifetimes", 11, names));
  assert_null(nearest_name("x", 1, names));
}

// Jansson is the judge both of what is valid UTF-8 and of what is valid JSON.
TEST(any_bytes_make_a_json_string) {
  static const char pool[] = "a\"\\\n\033\x7f\x80\x90\xa0\xbf\xc0\xc2\xc3\xe0\xe2\xed\xf0\xf4\xff";
  uint64_t state = 1;
  unsigned valid = 0;
  for (int trial = 0; trial < 20000; trial++) {
    char text[5] = "";
    char written[64] = "";
    for (uint32_t i = random_below(&state, sizeof text); i-- > 0;)
      text[i] = pool[random_below(&state, sizeof pool - 1)];
    FILE *out = fmemopen(written, sizeof written, "w");
    put_json_string(out, text);
    fclose(out);
    json_t *parsed = json_loads(written, JSON_DECODE_ANY, NULL);
    json_t *original = json_string(text);
    assert_non_null(parsed);
    assert_int_equal(json_equal(parsed, original), original != NULL);
    valid += original != NULL;
    json_decref(parsed);
    json_decref(original);
  }
  assert_in_range(valid, 1000, 19000);
}

static void expect_shown(const char *text, size_t width, const char *expected) {
  char written[64] = "";
  struct terminal terminal = {fmemopen(written, sizeof written, "w"), false};
  put_text(&terminal, text, width);
  fclose(terminal.out);
  assert_string_equal(written, expected);
}

TEST(the_terminal_gets_only_text) {
  expect_shown("a\033[2Jb\r\xc2\x9b\xff", UNLIMITED, "a?[2Jb???");
  expect_shown("a\u200f\u2028\u061c\u200db", UNLIMITED, "a???\u200db");
  expect_shown("a\tb\t\tc", UNLIMITED, "a   b       c");
  expect_shown("d\xc3\xa9j\xc3\xa0 vu", 7, "d\xc3\xa9j\xc3\xa0 vu");
  expect_shown("d\xc3\xa9j\xc3\xa0 vu!", 7, "d\xc3\xa9j\xc3\xa0...");
}

RUN_TESTS(cmocka_unit_test(units_keep_three_digits),
          cmocka_unit_test(percentages_do_not_round_to_the_ends),
          cmocka_unit_test(only_close_names_are_suggested),
          cmocka_unit_test(any_bytes_make_a_json_string),
          cmocka_unit_test(the_terminal_gets_only_text))
