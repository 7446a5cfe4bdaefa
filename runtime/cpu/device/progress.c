#include "cpu/device/progress.h"

#include "cpu/device/device.h"
#include "cpu/device/kernel_names.h"
#include "cpu/device/options.h"
#include "session/guest.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PATIENCE_NS 2000000000ULL
#define UPDATE_NS 100000000ULL
#define BLINK_NS 5000000ULL

// The line is drawn after the cursor, which stays where the program left it, and never wraps.
#define BEGIN_LINE "\0337\033[?7l"
#define ERASE "\033[K"
#define END_LINE ERASE "\033[?7h\0338"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t first_launch_ns;
static uint64_t last_try_ns;
static bool is_shown;

static bool is_watched(void) {
  const char *terminal = getenv("TERM");
  if (!isatty(STDERR_FILENO) || (terminal && !strcmp(terminal, "dumb")))
    return false;
  pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground <= 0 || foreground == getpgrp();
}

static void draw(const char *kernel, uint64_t launch, double share) {
  char name[KERNEL_NAME_BYTES];
  char line[2 * KERNEL_NAME_BYTES];
  name_kernel(name, kernel);
  snprintf(line, sizeof line,
           BEGIN_LINE "warptally: simulating %.32s, launch %" PRIu64 ", %d%% of blocks" END_LINE,
           name, launch, (int)(100 * share));
  is_shown = guest_write(STDERR_FILENO, line, strlen(line));
}

void progress_show(const char *kernel, uint64_t launch, uint64_t blocks_done, uint64_t blocks) {
  if (options.is_quiet)
    return;
  pthread_mutex_lock(&lock);
  uint64_t now = device_time_ns();
  if (!first_launch_ns)
    first_launch_ns = now;
  if (now - first_launch_ns >= PATIENCE_NS &&
      now - last_try_ns >= (is_shown ? UPDATE_NS : BLINK_NS)) {
    last_try_ns = now;
    if (is_watched())
      draw(kernel, launch, (double)blocks_done / (double)blocks);
  }
  pthread_mutex_unlock(&lock);
}

void progress_erase(void) {
  pthread_mutex_lock(&lock);
  if (is_shown)
    guest_write(STDERR_FILENO, ERASE, strlen(ERASE));
  is_shown = false;
  pthread_mutex_unlock(&lock);
}

void progress_pause(uint64_t start_ns) {
  if (device_time_ns() - start_ns >= BLINK_NS)
    progress_erase();
}
