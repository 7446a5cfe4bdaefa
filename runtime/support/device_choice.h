// Where kernels run, as --device and its variable say it.
#ifndef WARPTALLY_SUPPORT_DEVICE_CHOICE_H
#define WARPTALLY_SUPPORT_DEVICE_CHOICE_H

#include <string.h>

#define DEVICE_VARIABLE "WARPTALLY_DEVICE"
#define DEVICE_VALUES "auto, gpu or cpu"
// With the reason that there is no GPU.
#define DEVICE_FALLBACK_NOTE                                                                       \
  "note: no GPU can be used (%s), so kernels run on the CPU: there are counts, but no times"

enum device_choice { DEVICE_AUTO, DEVICE_GPU, DEVICE_CPU, DEVICE_UNKNOWN };

static inline enum device_choice parse_device(const char *value) {
  static const char *const names[DEVICE_UNKNOWN] = {"auto", "gpu", "cpu"};
  enum device_choice choice = DEVICE_AUTO;
  while (choice < DEVICE_UNKNOWN && strcmp(value, names[choice]) != 0)
    choice++;
  return choice;
}

#endif
