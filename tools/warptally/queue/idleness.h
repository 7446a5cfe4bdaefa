// Whether a job stays far below its peak for long before it gets there. Others can use that memory
// meanwhile.
#ifndef WARPTALLY_QUEUE_IDLENESS_H
#define WARPTALLY_QUEUE_IDLENESS_H

#include <stdbool.h>
#include <stdint.h>

struct idleness {
  uint64_t first_ns, last_ns;
  uint64_t held, peak;
  double byte_ns;
  double unused_byte_ns; // Below the peak, from the first buffer until it was last near the peak.
};

static inline void note_holding(struct idleness *idleness, uint64_t now_ns, uint64_t held) {
  if (!idleness->peak)
    idleness->first_ns = idleness->last_ns = now_ns;
  idleness->byte_ns += (double)idleness->held * ((double)now_ns - (double)idleness->last_ns);
  idleness->last_ns = now_ns;
  idleness->peak = held > idleness->peak ? held : idleness->peak;
  if (held > idleness->held && held >= idleness->peak - idleness->peak / 8)
    idleness->unused_byte_ns =
        (double)idleness->peak * ((double)now_ns - (double)idleness->first_ns) - idleness->byte_ns;
  idleness->held = held;
}

static inline bool is_worth_lending(const struct idleness *idleness, uint64_t end_ns) {
  double span_ns = (double)end_ns - (double)idleness->first_ns;
  return 4 * idleness->unused_byte_ns > (double)idleness->peak * span_ns;
}

#endif
