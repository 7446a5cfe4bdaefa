#include "cpu/device/options.h"

#include "session/guest.h"
#include "support/cpu_settings.h"
#include "support/switch.h"
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

struct options options;

static uint64_t read_setting(enum cpu_setting setting, uint64_t usual) {
  const struct cpu_setting_form *form = &cpu_setting_forms[setting];
  const char *text = getenv(form->variable);
  uint64_t value = 0;
  if (!text || !*text)
    return usual;
  if (form->parse(text, &value))
    return value;
  guest_say("warning: %s is '%s', which is ignored; set it to %s", form->variable, text,
            form->values);
  return usual;
}

static uint64_t count_cores(void) {
  cpu_set_t cores;
  long count = sched_getaffinity(0, sizeof cores, &cores) ? sysconf(_SC_NPROCESSORS_ONLN)
                                                          : CPU_COUNT(&cores);
  return count > 0 ? (uint64_t)count : 1;
}

void options_load(void) {
  options.defers_work = read_setting(CPU_QUEUE, false);
  options.reuses_addresses = read_setting(CPU_REUSE, false);
  options.threads = (uint32_t)read_setting(CPU_THREADS, count_cores());
  options.memory_bytes = read_setting(CPU_MEMORY, DEFAULT_CPU_MEMORY);
  options.is_quiet = parse_switch(getenv("WARPTALLY_QUIET")) == SWITCH_ON;
}
