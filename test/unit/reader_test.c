// A recorded profile, cut and damaged in many ways, through the reader and every output.
#include "testing.h"

#include "output/output.h"
#include <ctype.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum outcome { REFUSED, CUT_SHORT, COMPLETE };

static char recorded[1 << 16];
static size_t recorded_size;

static void load_recording(void) {
  FILE *file = fopen(WT_PROFILES "/photo.jsonl", "re");
  if (file) {
    recorded_size = fread(recorded, 1, sizeof recorded - 1, file);
    fclose(file);
  }
  assert_in_range(recorded_size, 1000, sizeof recorded - 2);
}

static void render_all(struct arena *arena, const struct report *report) {
  FILE *out = fopen("/dev/null", "we");
  if (!out)
    abort();
  write_text(arena, report, out, (struct text_options){0});
  write_listing(arena, report, out, (struct text_options){0});
  write_json(report, out);
  write_csv(report, out);
  fclose(out);
}

static enum outcome try_bytes(const char *bytes, size_t size) {
  struct arena arena = {0};
  int file = memfd_create("profile", 0);
  assert_int_equal(write(file, bytes, size), size);
  struct profiles profiles = {0};
  enum outcome outcome = REFUSED;
  *APPEND(&arena, profiles.list) = arena_printf(&arena, "/proc/self/fd/%d", file);
  const struct report *report = build_report(&arena, &profiles, (struct report_options){0});
  if (!report->refused_files) {
    render_all(&arena, report);
    outcome = report->is_complete ? COMPLETE : CUT_SHORT;
    assert_true(report->is_complete || report->warnings.count);
  }
  close(file);
  arena_release(&arena);
  return outcome;
}

TEST(every_cut_is_read_and_noticed) {
  load_recording();
  size_t header = strcspn(recorded, "\n");
  for (size_t size = 0; size < recorded_size - 1; size += size < header ? 1 : 13)
    assert_int_equal(try_bytes(recorded, size), size < header ? REFUSED : CUT_SHORT);
  assert_int_equal(try_bytes(recorded, recorded_size - 1), COMPLETE);
}

// Wrong numbers leave the JSON whole, so they reach the checks on indices and the arithmetic.
TEST(wrong_numbers_do_no_harm) {
  static const char *const numbers[] = {"0",  "1",   "7", "40", "4294967295", "9223372036854775807",
                                        "-1", "null"};
  static char damaged[sizeof recorded + 32];
  load_recording();
  uint64_t state = 1;
  unsigned outcomes[COMPLETE + 1] = {0};
  for (int trial = 0; trial < 1500;) {
    size_t at = 1 + random_below(&state, sizeof recorded - 1);
    if (!isdigit((unsigned char)recorded[at]) || !strchr(":,[", recorded[at - 1]))
      continue;
    int size = snprintf(damaged, sizeof damaged, "%.*s%s%s", (int)at, recorded,
                        numbers[random_below(&state, sizeof numbers / sizeof *numbers)],
                        recorded + at + strspn(recorded + at, "0123456789"));
    outcomes[try_bytes(damaged, (size_t)size)]++;
    trial++;
  }
  assert_true(outcomes[REFUSED] > 100 && outcomes[COMPLETE] > 100);
}

RUN_TESTS(cmocka_unit_test(every_cut_is_read_and_noticed),
          cmocka_unit_test(wrong_numbers_do_no_harm))
