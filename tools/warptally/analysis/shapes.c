#include "analysis/shapes.h"

uint64_t scale(uint64_t value, uint64_t to, uint64_t from) {
  __extension__ unsigned __int128 scaled =
      from ? ((unsigned __int128)value * to + from / 2) / from : 0;
  return scaled > INT64_MAX ? INT64_MAX : (uint64_t)scaled;
}

uint64_t launches_of(const struct shape *shape) {
  return larger(shape->group ? shape->group->launches : 0, shape->timing.launches);
}

uint64_t warps_of(const struct shape *shape) {
  return larger(shape->group ? shape->group->warps : 0, shape->timing.warps);
}

static void add_to_clock(struct clock *clock, uint64_t time_ns, uint64_t timed, uint64_t launches) {
  add_capped(&clock->timed, timed);
  add_capped(&clock->launches, timed ? launches : 0);
  add_capped(&clock->time_ns, scale(time_ns, launches, timed));
}

void add_shape(struct shape_total *total, const struct shape *shape) {
  const struct timing *timing = &shape->timing;
  uint64_t launches = launches_of(shape);
  uint64_t hooked = shape->group ? shape->group->launches : 0;
  add_capped(&total->launches, launches);
  add_capped(&total->unhooked, launches - hooked);
  add_capped(&total->uncounted, hooked && !shape->group->counted ? hooked : 0);
  add_capped(&total->warps, warps_of(shape));
  add_to_clock(&total->untouched, timing->untouched_ns, timing->untouched, launches);
  add_to_clock(&total->probed, timing->probed_ns, timing->probed, launches);
}

bool is_heavier(const struct shape_total *shape, const struct shape_total *other) {
  if (!other)
    return true;
  return shape->time_ns != other->time_ns ? shape->time_ns > other->time_ns
                                          : shape->warps > other->warps;
}

// A twin's time is used only for a shape whose untouched kernel never ran.
uint64_t add_to_duration(struct duration *duration, const struct shape_total *shape) {
  const struct clock *clock = shape->untouched.timed ? &shape->untouched : &shape->probed;
  add_capped(&duration->warps, shape->warps);
  duration->is_estimate |= clock->timed < shape->launches;
  if (!clock->timed)
    return 0;
  uint64_t time_ns = scale(clock->time_ns, shape->launches, clock->launches);
  duration->is_known = true;
  duration->has_probes |= !shape->untouched.timed;
  add_capped(&duration->timed_ns, time_ns);
  add_capped(&duration->timed_warps, shape->warps);
  return time_ns;
}

uint64_t nanoseconds_of(const struct duration *duration) {
  return scale(duration->timed_ns, duration->warps, duration->timed_warps);
}
