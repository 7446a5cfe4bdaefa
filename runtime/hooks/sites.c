#include "hooks/sites.h"

#include "hooks/frames.h"
#include "profile/writer.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_NESTED_LAUNCHES = 8 };

static struct site unknown_site;
static struct use *uses;
// A launch's arguments are evaluated after its configuration, and may make launches themselves.
static _Thread_local struct site *configured_at[MOST_NESTED_LAUNCHES];
static _Thread_local size_t configured;

// Of threads that first come by at once, one gets to keep its copy.
static struct site *copy_site(struct wt_call_site *call) {
  struct site *site = calloc(1, sizeof *site);
  if (!site)
    return &unknown_site;
  *site = (struct site){.file = strdup(call->file), .text = strdup(call->text), .line = call->line};
  if (call->extent >= WT_SITE_TO_PATH)
    site->path = strdup(call->path);
  if (call->extent >= WT_SITE_TO_FLAGS) {
    site->column = call->column;
    site->flags = call->flags;
  }
  void *other = NULL;
  if (__atomic_compare_exchange_n(&call->state, &other, site, false, __ATOMIC_ACQ_REL,
                                  __ATOMIC_ACQUIRE))
    return site;
  free(site->file);
  free(site->path);
  free(site->text);
  free(site);
  return other;
}

struct site *site_of_call(struct wt_call_site *call) {
  if (!call)
    return frame_entered() ? frame_entered()->site : &unknown_site;
  struct site *site = __atomic_load_n(&call->state, __ATOMIC_ACQUIRE);
  return site ? site : copy_site(call);
}

void site_configure_launch(struct wt_call_site *call) {
  configured_at[configured++ % MOST_NESTED_LAUNCHES] = site_of_call(call);
}

struct site *site_of_launch(struct wt_call_site *call) {
  return call || !configured ? site_of_call(call)
                             : configured_at[--configured % MOST_NESTED_LAUNCHES];
}

struct use *site_count(struct site *site, enum use_kind kind, uint32_t detail, uint64_t bytes) {
  struct use *use = site->uses;
  while (use && (use->kind != kind || use->detail != detail))
    use = use->next_at_site;
  if (!use) {
    use = calloc(1, sizeof *use);
    if (!use)
      return NULL;
    *use = (struct use){.next = uses,
                        .next_at_site = site->uses,
                        .site = site,
                        .id = uses ? uses->id + 1 : 1,
                        .kind = kind,
                        .detail = detail};
    uses = site->uses = use;
  }
  use->count++;
  use->bytes += bytes;
  use->has_changed = true;
  return use;
}

void site_write(const struct site *site) {
  if (!site->file)
    return;
  record_string("file", site->file);
  record_string("path", site->path);
  record_number("line", site->line);
  record_string("text", site->text);
}

static void write_use(const struct use *use) {
  static const char *const kinds[] = {"launch",     "failed-launch", "graph-launch",
                                      "allocation", "free",          "copy"};
  static const char *const memories[] = {"device", "managed", "pinned", "array"};
  static const char *const directions[] = {"host-to-host", "host-to-device", "device-to-host",
                                           "device-to-device", "inferred"};
  record_begin("calls");
  record_number("id", use->id);
  record_string("kind", kinds[use->kind]);
  site_write(use->site);
  record_number("count", use->count);
  if (use->kind >= USE_ALLOCATION)
    record_number("bytes", use->bytes);
  else if (use->detail)
    record_number("kernel", use->detail);
  if (use->kind == USE_COPY && use->detail < sizeof directions / sizeof *directions)
    record_string("direction", directions[use->detail]);
  if (use->kind == USE_ALLOCATION) {
    record_string("memory", memories[use->detail]);
    record_number("live_count", use->live_count);
    record_number("live_bytes", use->live_bytes);
  }
  record_end();
}

void sites_write(void) {
  for (struct use *use = uses; use; use = use->next) {
    uint64_t count = use->count;
    if (use->has_changed || count != use->written_count)
      write_use(use);
    use->written_count = count;
    use->has_changed = false;
  }
}
