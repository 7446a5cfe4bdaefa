#include "profile/listing.h"

#include "session/guest.h"
#include "session/settings.h"
#include "support/descriptor.h"
#include <string.h>
#include <sys/file.h>

static struct kept_file list;

void listing_join(void) {
  if (!settings.profile_list || is_still_kept(&list))
    return;
  int opened = open(settings.profile_list, O_RDWR | O_APPEND | O_CLOEXEC);
  if (opened < 0)
    return;
  list = keep_file(opened);
  flock(list.number, LOCK_SH | LOCK_NB);
}

void listing_leave(void) {
  drop_file(&list);
}

void listing_add(const char *path) {
  if (!is_still_kept(&list))
    return;
  futimens(list.number, NULL); // This needs no room on the disk.
  if (path)
    guest_write(list.number, path, strlen(path) + 1);
}

bool listing_is_read(void) {
  return settings.profile_list && !access(settings.profile_list, F_OK);
}
