#include "support/cpu_settings.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_THREADS = 1024, ADDRESS_BITS = 48 };

static bool parse_queue(const char *text, uint64_t *value) {
  *value = !strcasecmp(text, "deferred");
  return *value || !strcasecmp(text, "eager");
}

static bool parse_reuse(const char *text, uint64_t *value) {
  *value = !strcasecmp(text, "now");
  return *value || !strcasecmp(text, "never");
}

// Returns what follows the number, or null if there is no number above zero.
static const char *parse_count(const char *text, uint64_t *value) {
  char *rest = NULL;
  errno = 0;
  *value = strtoull(text, &rest, 10);
  return isdigit((unsigned char)*text) && *value && !errno ? rest : NULL;
}

static bool parse_threads(const char *text, uint64_t *value) {
  const char *rest = parse_count(text, value);
  return rest && !*rest && *value <= MOST_THREADS;
}

static bool parse_size(const char *text, uint64_t *value) {
  static const char units[] = "KMGT";
  const char *rest = parse_count(text, value);
  if (!rest || !*rest)
    return rest && !(*value >> ADDRESS_BITS);
  const char *unit = strchr(units, toupper((unsigned char)*rest++));
  if (!unit || (*rest && strcasecmp(rest, "B") != 0 && strcasecmp(rest, "iB") != 0))
    return false;
  return !__builtin_mul_overflow(*value, 1ULL << 10 * (unit - units + 1), value) &&
         !(*value >> ADDRESS_BITS);
}

const struct cpu_setting_form cpu_setting_forms[CPU_SETTINGS] = {
    [CPU_QUEUE] = {CPU_QUEUE_VARIABLE, "eager or deferred", parse_queue},
    [CPU_REUSE] = {CPU_REUSE_VARIABLE, "never or now", parse_reuse},
    [CPU_THREADS] = {CPU_THREADS_VARIABLE, "a whole number from 1 to 1024", parse_threads},
    [CPU_MEMORY] = {CPU_MEMORY_VARIABLE, "a size such as 512M or 2GiB", parse_size},
};
