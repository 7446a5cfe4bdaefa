#include "cpu/device/options.h"

#include "session/guest.h"
#include "support/switch.h"
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define H100_MEMORY_BYTES (80ULL << 30)

enum { MAX_THREADS = 1024 };

struct options options;

static void warn(const char *name, const char *remedy) {
  guest_say("warning: %s is '%s', which is ignored; set it to %s", name, getenv(name), remedy);
}

static bool read_choice(const char *name, const char *usual, const char *other, const char *both) {
  const char *value = getenv(name);
  if (value && *value && strcasecmp(value, usual) != 0 && strcasecmp(value, other) != 0)
    warn(name, both);
  return value && !strcasecmp(value, other);
}

// Zero unless it is a whole number, which may have a unit if `is_size`.
static uint64_t parse_number(const char *value, bool is_size) {
  static const char *const units[] = {"k", "kb", "kib", "m", "mb", "mib",
                                      "g", "gb", "gib", "t", "tb", "tib"};
  char *end = NULL;
  uint64_t number = strtoull(value, &end, 10);
  size_t shift = 0;
  for (size_t i = 0; is_size && i < sizeof units / sizeof *units; i++)
    if (!strcasecmp(end, units[i]))
      shift = 10 * (i / 3 + 1);
  bool is_valid = *value >= '0' && *value <= '9' && (shift || !*end) && !(number >> (48 - shift));
  return is_valid ? number << shift : 0;
}

static uint64_t read_number(const char *name, bool is_size, uint64_t usual, const char *remedy) {
  const char *value = getenv(name);
  if (!value || !*value)
    return usual;
  uint64_t number = parse_number(value, is_size);
  if (number && (is_size || number <= MAX_THREADS))
    return number;
  warn(name, remedy);
  return usual;
}

static uint64_t count_cores(void) {
  cpu_set_t cores;
  long count = sched_getaffinity(0, sizeof cores, &cores) ? sysconf(_SC_NPROCESSORS_ONLN)
                                                          : CPU_COUNT(&cores);
  return count > 0 ? (uint64_t)count : 1;
}

void options_load(void) {
  options.defers_work =
      read_choice("WARPTALLY_CPU_QUEUE", "eager", "deferred", "eager or deferred");
  options.reuses_addresses = read_choice("WARPTALLY_CPU_REUSE", "never", "now", "never or now");
  options.threads = (uint32_t)read_number("WARPTALLY_CPU_THREADS", false, count_cores(),
                                          "a whole number from 1 to 1024");
  options.memory_bytes =
      read_number("WARPTALLY_CPU_MEMORY", true, H100_MEMORY_BYTES, "a size such as 512M or 16G");
  options.is_quiet = parse_switch(getenv("WARPTALLY_QUIET")) == SWITCH_ON;
}
