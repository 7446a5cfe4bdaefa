#include "analysis/omissions.h"

struct omission {
  const char *reason;
  bool is_unhooked;
  uint64_t launches;
};

static void omit(struct arena *arena, struct omissions *omissions, struct omission more) {
  if (!more.launches)
    return;
  bool is_new = false;
  struct omission *omission =
      map_item(arena, &omissions->by_reason, more.reason, sizeof more, &is_new);
  if (is_new) {
    *omission = more;
    *APPEND(arena, omissions->list) = omission;
  } else {
    add_capped(&omission->launches, more.launches);
  }
}

// The runtime gives reasons only for the launches that it meant to count, which include the first
// of each shape. So a single reason explains every shape that has no counts.
void add_omissions(struct arena *arena, struct omissions *omissions, const struct part *part,
                   const struct shape_total *all, bool was_counted) {
  const struct profile_kernel *recorded = part->recorded;
  uint64_t uncounted = all->uncounted;
  EACH(skip, recorded->skips)
    omit(arena, omissions,
         (struct omission){(*skip)->reason, false,
                           larger((*skip)->launches, recorded->skips.count == 1 ? uncounted : 0)});
  if (!recorded->skips.count && !was_counted)
    omit(arena, omissions,
         (struct omission){"the profile ends before its counts", false, uncounted});
  const char *reason = "launched by code built without the plugin";
  if (part->is_foreign)
    reason = "a library's kernel, or one built without the plugin";
  else if (part->may_be_in_graph)
    reason = "launched by a graph, or by code built without the plugin";
  omit(arena, omissions, (struct omission){reason, true, all->unhooked});
}

static void add_portion(struct portion *portion, uint64_t launches, const struct shape_total *shape,
                        uint64_t time_ns) {
  add_capped(&portion->launches, launches);
  add_capped(&portion->time_ns, scale(time_ns, launches, shape->launches));
  portion->is_rough |= launches && (launches < shape->launches || !time_ns);
}

void time_omissions(struct omissions *omissions, const struct shape_total *shape,
                    uint64_t time_ns) {
  add_portion(&omissions->unhooked, shape->unhooked, shape, time_ns);
  add_portion(&omissions->uncounted, shape->uncounted, shape, time_ns);
}

// Launches that were left out take the time of the shapes that they can have had. One that was
// skipped need not have run, so together they take no more than was left uncounted.
void list_omissions(struct arena *arena, const struct omissions *omissions, struct kernel *kernel) {
  uint64_t hooked = kernel->launches - omissions->unhooked.launches;
  uint64_t left = hooked > kernel->counted_launches ? hooked - kernel->counted_launches : 0;
  EACH(each, omissions->list) {
    const struct omission *omission = *each;
    uint64_t ran = omission->launches;
    if (!omission->is_unhooked) {
      ran = ran < left ? ran : left;
      left -= ran;
    }
    struct portion like = omission->is_unhooked ? omissions->unhooked : omissions->uncounted;
    if (ran > like.launches)
      like = (struct portion){kernel->launches, kernel->time_ns, false};
    *APPEND(arena, kernel->unmeasured) =
        (struct unmeasured){.reason = omission->reason,
                            .launches = omission->launches,
                            .time_ns = scale(like.time_ns, ran, like.launches),
                            .time_is_estimate = like.is_rough || ran != like.launches};
  }
}
