#include "cpu/device/progress.h"

#include "cpu/device/device.h"
#include "cpu/device/kernel_names.h"
#include "cpu/device/options.h"
#include "session/guest.h"
#include "support/clock.h"
#include "support/plain_text.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PATIENCE_NS 2000000000ULL
#define BLINK_NS 5000000ULL // A line that stays for less is never seen.
enum { SHOWN_NAME_BYTES = 32 };

// The line is drawn after the cursor, which stays where the program left it, and never wraps.
#define BEGIN_LINE "\0337\033[?7l"
#define ERASE "\033[K"
#define END_LINE ERASE "\033[?7h\0338"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t first_launch_ns;
static bool is_shown;
static bool was_last_launch_brief;
static uint64_t brief_ns; // Of all brief launches together.
static uint64_t next_note_ns = PATIENCE_NS;

static bool is_watched(void) {
  const char *terminal = getenv("TERM");
  if (options.is_quiet || !isatty(STDERR_FILENO) || (terminal && !strcmp(terminal, "dumb")))
    return false;
  pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground <= 0 || foreground == getpgrp();
}

static void draw(const char *kernel, uint64_t launch, double share) {
  char name[KERNEL_NAME_BYTES];
  char line[2 * KERNEL_NAME_BYTES];
  name_kernel(name, kernel);
  name[SHOWN_NAME_BYTES] = '\0';
  make_plain(name); // The cut may be inside a character.
  snprintf(line, sizeof line,
           BEGIN_LINE "warptally: simulating %s, launch %" PRIu64 ", %d%% of blocks" END_LINE, name,
           launch, (int)(100 * share));
  is_shown = guest_write(STDERR_FILENO, line, strlen(line));
}

static void show(const char *kernel, uint64_t launch, double share) {
  if (monotonic_ns() - first_launch_ns >= PATIENCE_NS && is_watched())
    draw(kernel, launch, share);
}

void progress_begin(const char *kernel, uint64_t launch) {
  pthread_mutex_lock(&lock);
  if (!first_launch_ns)
    first_launch_ns = monotonic_ns();
  if (!was_last_launch_brief)
    show(kernel, launch, 0);
  pthread_mutex_unlock(&lock);
}

void progress_show(const char *kernel, uint64_t launch, uint64_t blocks_done, uint64_t blocks) {
  pthread_mutex_lock(&lock);
  show(kernel, launch, (double)blocks_done / (double)blocks);
  pthread_mutex_unlock(&lock);
}

void progress_erase(void) {
  pthread_mutex_lock(&lock);
  if (is_shown)
    guest_write(STDERR_FILENO, ERASE, strlen(ERASE));
  is_shown = false;
  pthread_mutex_unlock(&lock);
}

void progress_end(uint64_t launch, uint64_t duration_ns) {
  progress_erase();
  pthread_mutex_lock(&lock);
  was_last_launch_brief = duration_ns < BLINK_NS;
  if (was_last_launch_brief)
    brief_ns += duration_ns;
  if (brief_ns >= next_note_ns) {
    next_note_ns *= 2;
    if (is_watched())
      guest_say("simulating, %" PRIu64 " launches so far", launch);
  }
  pthread_mutex_unlock(&lock);
}
