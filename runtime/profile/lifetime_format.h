// The names in `lifetimes` and `span` records, for the runtime and the command.
// docs/profile-format.md says what they mean.
#ifndef WARPTALLY_PROFILE_LIFETIME_FORMAT_H
#define WARPTALLY_PROFILE_LIFETIME_FORMAT_H

// What an allocation may be tallied as.
enum aspect {
  ASPECT_ALL,
  ASPECT_LEAKED,
  ASPECT_UNUSED,
  ASPECT_LATE,
  ASPECT_WAITING,
  ASPECT_RESTING,
  ASPECT_OVERSIZED,
  // From here on they are of those that were live at the peak.
  ASPECT_AT_PEAK,
  ASPECT_DEAD_AT_PEAK,
  ASPECT_CROWDING,
  ASPECT_UNBORN_AT_PEAK,
  ASPECT_OUTWAITING,
  ASPECT_RESTING_AT_PEAK,
  ASPECTS,
};

static inline const char *aspect_name(enum aspect aspect) {
  static const char *const names[ASPECTS] = {"all",
                                             "leaked",
                                             "unused",
                                             "late",
                                             "waiting",
                                             "resting",
                                             "oversized",
                                             "at_peak",
                                             "dead_at_peak",
                                             "crowding",
                                             "unborn_at_peak",
                                             "outwaiting",
                                             "resting_at_peak"};
  return names[aspect];
}

enum example_frame {
  FRAME_FIRST_USE,
  FRAME_LAST_USE,
  FRAME_FREE,
  FRAME_ALLOCATE_BEFORE,
  FRAME_FREE_AFTER,
  FRAME_REST_FROM,
  FRAME_REST_TO,
  EXAMPLE_FRAMES,
};

static inline const char *example_frame_name(enum example_frame frame) {
  static const char *const names[EXAMPLE_FRAMES] = {
      "first_use", "last_use", "free", "allocate_before", "free_after", "rest_from", "rest_to"};
  return names[frame];
}

enum example_flag {
  EXAMPLE_REPEATED = 1,        // The line of its last use, or the one to free after, runs again.
  EXAMPLE_PRESUMED = 2,        // That use may not have been one.
  EXAMPLE_HIDDEN = 4,          // It may have had uses that are out of sight.
  EXAMPLE_BEFORE_REPEATED = 8, // The line to allocate before runs again.
};

// In the order in which they come.
enum span_moment {
  SPAN_ALLOCATED,
  SPAN_FIRST_USE,
  SPAN_REST_FROM,
  SPAN_REST_TO,
  SPAN_LAST_USE,
  SPAN_RELEASED,
  SPAN_FREED,
  SPAN_MOMENTS,
};

static inline const char *span_moment_name(enum span_moment moment) {
  static const char *const names[SPAN_MOMENTS] = {
      "allocated", "first_use", "rest_from", "rest_to", "last_use", "released_early", "freed"};
  return names[moment];
}

#endif
