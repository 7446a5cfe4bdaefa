#include "touches/log.h"

#include "memory/touches.h"
#include "session/settings.h"
#include "touches/layout.h"
#include <stdlib.h>
#include <string.h>

struct account {
  uint64_t token;
  size_t holders;
  bool is_complete;
};

// Logs share one for as long as the program neither allocates nor frees.
struct snapshot {
  uint64_t generation;
  size_t holders;
  struct buffer *buffers;
  size_t count;
};

struct log {
  struct account *account;
  struct snapshot *snapshot;
};

static struct snapshot *latest;

struct account *account_open(struct site *site) {
  struct account *account = settings.lifetimes ? malloc(sizeof *account) : NULL;
  if (account)
    *account = (struct account){.token = touches_begin(site), .holders = 1, .is_complete = true};
  return account;
}

void account_let_go(struct account *account, bool is_complete) {
  if (!account)
    return;
  account->is_complete &= is_complete;
  if (--account->holders)
    return;
  touches_end(account->token, account->is_complete);
  free(account);
}

static void let_go_of(struct snapshot *snapshot) {
  if (!snapshot || --snapshot->holders)
    return;
  free(snapshot->buffers);
  free(snapshot);
}

static bool renew_snapshot(void) {
  if (latest && latest->generation == touches_generation())
    return true;
  struct snapshot *snapshot = calloc(1, sizeof *snapshot);
  if (snapshot)
    snapshot->buffers = touches_snapshot(&snapshot->count);
  if (!snapshot || !snapshot->buffers) {
    free(snapshot);
    return false;
  }
  snapshot->generation = touches_generation();
  snapshot->holders = 1;
  let_go_of(latest);
  latest = snapshot;
  return true;
}

struct log *log_create(struct account *account) {
  struct log *log = account && renew_snapshot() ? malloc(sizeof *log) : NULL;
  if (!log)
    return NULL;
  *log = (struct log){account, latest};
  account->holders++;
  latest->holders++;
  return log;
}

// With no buffer at all, the device is given an empty one.
static size_t rows_of(const struct log *log) {
  return log->snapshot->count ? log->snapshot->count : 1;
}

static size_t extents_offset(const struct log *log) {
  return sizeof(struct log_header) + rows_of(log) * sizeof(struct log_bounds);
}

size_t log_bytes(const struct log *log) {
  return extents_offset(log) + rows_of(log) * sizeof(struct log_extents);
}

void log_fill(const struct log *log, void *bytes) {
  struct log_header *header = memset(bytes, 0, log_bytes(log));
  struct log_bounds *bounds = (struct log_bounds *)(header + 1);
  header->buffers = (uint32_t)rows_of(log);
  for (size_t i = 0; i < log->snapshot->count; i++) {
    const struct buffer *buffer = &log->snapshot->buffers[i];
    bounds[i] = (struct log_bounds){buffer->address, buffer->address + buffer->span};
  }
}

// Only one of its ends is set if the other lay with an access that ran over the buffer's edge.
static void report_extent(uint64_t token, const struct buffer *buffer, struct log_extent extent,
                          bool is_written) {
  if (!extent.inverted_from && !extent.to)
    return;
  uint64_t from = ~extent.inverted_from - buffer->address;
  uint64_t to = extent.to - buffer->address;
  touches_add(token, buffer->id, from < buffer->span ? from : 0,
              to < buffer->span ? to : buffer->span, !is_written, is_written);
}

void log_close(struct log *log, const void *bytes, bool is_complete) {
  const struct log_header *header = bytes;
  for (size_t i = 0; bytes && i < log->snapshot->count; i++) {
    const struct buffer *buffer = &log->snapshot->buffers[i];
    struct log_extents extents =
        ((const struct log_extents *)((const char *)bytes + extents_offset(log)))[i];
    report_extent(log->account->token, buffer, extents.read, false);
    report_extent(log->account->token, buffer, extents.written, true);
  }
  account_let_go(log->account, is_complete && header && !header->is_incomplete);
  let_go_of(log->snapshot);
  free(log);
}
