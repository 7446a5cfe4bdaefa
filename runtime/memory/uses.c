#include "memory/uses.h"

#include "backend/driver.h"
#include "hardware/captures.h"
#include "hooks/arguments.h"
#include "memory/index.h"
#include "memory/journal.h"
#include "memory/reaches.h"
#include "session/session.h"
#include <errno.h>

// A copy is searched for pointers this far beyond its start, and beyond each one that is found.
enum { SEARCHED_BYTES = 1024, WORD = sizeof(uint64_t) };
enum { MOST_GIVEN = 64 };

// One call that is given buffers.
struct work {
  struct moment moment;
  unsigned reaches;
  unsigned exposure; // Of its buffers, from now on.
  struct traced *traced;
  bool is_locked;
  bool only_mentions;        // The pointers that are found in it.
  bool is_given_host_memory; // Where the host may have left any pointer.
};

static void lock_for(struct work *work) {
  if (!work->is_locked)
    session_lock();
  work->is_locked = true;
}

static void post_use(const struct work *work, struct allocation *allocation, struct access access) {
  access.exposure = work->exposure;
  journal_post(
      &(struct journal_entry){ENTRY_USE, allocation, work->moment, work->traced, .access = access});
}

// Returns whether it is a pointer.
static bool note_word(struct work *work, uint64_t word) {
  bool is_done = !work->is_locked;
  struct allocation *allocation = index_find_pointee(word, &is_done);
  if (is_done && allocation)
    is_done = lifetimes_try_use(allocation, &work->moment, work->exposure);
  if (!is_done && !work->is_locked) {
    lock_for(work);
    allocation = index_find_pointee(word, &is_done);
  }
  if (!allocation)
    return false;
  if (!is_done)
    post_use(work, allocation, (struct access){.is_read = true, .is_mention = work->only_mentions});
  work->is_given_host_memory |= is_host_visible(allocation);
  return true;
}

static uint64_t word_at(const void *bytes, uint64_t offset) {
  uint64_t word = 0;
  memcpy(&word, (const char *)bytes + offset, WORD);
  return word;
}

// Null if the arguments can't be read.
static const struct table *table_for(const struct kernel *kernel, void *const *arguments) {
  const struct table *table = kernel && kernel->has_table ? &kernel->table : NULL;
  return table && table->header.flags & WT_TABLE_HAS_SIZES &&
                 (!table->header.parameters || arguments)
             ? table
             : NULL;
}

uint64_t uses_given_bytes(const struct kernel *kernel, void *const *arguments) {
  const struct table *table = table_for(kernel, arguments);
  if (!table || table->header.flags & WT_TABLE_FOLLOWS_POINTERS)
    return 0;
  const struct allocation *seen[MOST_GIVEN];
  size_t count = 0;
  uint64_t total = 0;
  for (uint32_t i = 0; i < table->header.parameters; i++) {
    uint32_t bytes = arguments[i] ? table_parameter_bytes(table, i) : 0;
    for (uint32_t offset = 0; offset + WORD <= bytes; offset += WORD) {
      const struct allocation *given =
          index_find_pointee(word_at(arguments[i], offset), &(bool){false});
      for (size_t j = 0; given && j < count; j++)
        given = given == seen[j] ? NULL : given;
      if (given && count == MOST_GIVEN)
        return 0;
      if (given)
        total += (seen[count++] = given)->bytes;
    }
  }
  return total;
}

// Adds what the kernel may do beyond its arguments.
static void note_arguments(struct work *work, const struct kernel *kernel, void *const *arguments) {
  const struct table *table = table_for(kernel, arguments);
  if (!table) {
    work->reaches |= REACHES_ALL;
    return;
  }
  uint32_t flags = table->header.flags;
  work->exposure |= flags & WT_TABLE_KEEPS_POINTERS ? REACHES_POINTERS : 0;
  work->exposure |= flags & WT_TABLE_WAITS ? EXPOSED_TO_POLLING : 0;
  for (uint32_t i = 0; i < table->header.parameters; i++) {
    uint32_t bytes = arguments[i] ? table_parameter_bytes(table, i) : 0;
    for (uint32_t offset = 0; offset + WORD <= bytes; offset += WORD)
      note_word(work, word_at(arguments[i], offset));
  }
  if (flags & WT_TABLE_FOLLOWS_POINTERS)
    work->reaches |= work->is_given_host_memory ? REACHES_ALL : REACHES_POINTERS;
}

static void conclude(const struct work *work) {
  if (!work->is_locked)
    reaches_note_work(&work->moment, work->reaches);
  else if (work->reaches || work->traced)
    journal_post(&(struct journal_entry){ENTRY_WORK, NULL, work->moment, work->traced,
                                         .reaches = work->reaches});
}

void uses_note_launch(struct site *site, const struct kernel *kernel, void *const *arguments,
                      const void *stream, bool has_run) {
  struct work work = {.traced = journal_claim_traced()};
  if (work.traced || journal_is_waiting())
    lock_for(&work);
  if (has_run) {
    work.moment = moment_advance(frame_at(site), true);
    note_arguments(&work, kernel, arguments);
    if (stream && stream != CU_STREAM_LEGACY)
      lifetimes_note_stream(stream);
  }
  conclude(&work);
  if (work.is_locked)
    session_unlock();
}

void uses_note_unhooked_launch(void) {
  struct moment moment = moment_advance(frame_alone(NULL), true);
  reaches_note_work(&moment, REACHES_ALL);
}

// A library's calls were seen as they were captured.
unsigned uses_note_node(struct site *site, const struct kernel *kernel, void *const *arguments) {
  if (!kernel)
    return REACHES_LIBRARY | REACHES_LATER_CALLS | REACHES_POINTERS;
  struct work work = {moment_now(frame_alone(site)), .exposure = REACHES_GRAPHS, .is_locked = true,
                      .only_mentions = true};
  note_arguments(&work, kernel, arguments);
  return work.reaches;
}

void uses_note_replay(struct site *site, unsigned reaches, bool has_run) {
  struct work work = {.traced = journal_claim_traced(), .is_locked = true};
  if (has_run) {
    work.moment = moment_advance(frame_at(site), true);
    work.reaches = reaches | REACHES_GRAPHS;
  }
  conclude(&work);
}

// Asking the driver about the call's own stream would cost every copy more than this loses.
static unsigned exposure_by_capture(void) {
  return captures_are_under_way() ? REACHES_GRAPHS : 0;
}

static void note_side(const struct work *work, struct region region, bool is_written) {
  struct allocation *allocation = region.address ? index_find(region.address, 1) : NULL;
  if (!allocation)
    return;
  uint64_t from = region.address - allocation->address;
  post_use(work, allocation,
           (struct access){from, from + region.span, region.bytes, !is_written,
                           .is_written = is_written});
}

// Whatever the direction says, CUDA takes device memory too, which the host must not read.
static bool is_readable(uint64_t address) {
  const struct allocation *allocation = index_find(address, 1);
  if (allocation)
    return allocation->allocator == ALLOCATOR_PINNED;
  unsigned long long id = 0;
  return session_has_cuda() && driver.cuPointerGetAttribute(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID,
                                                            address) == CUDA_ERROR_INVALID_VALUE;
}

static void search_for_pointers(struct work *work, struct region from) {
  if (from.span < WORD || from.span != from.bytes || !is_readable(from.address))
    return;
  work->exposure |= REACHES_POINTERS;
  work->only_mentions = true;
  uint64_t until = SEARCHED_BYTES;
  for (uint64_t offset = 0; offset < until && offset + WORD <= from.span; offset += WORD)
    if (note_word(work, word_at(pointer_in(from.address), offset)))
      until = offset + SEARCHED_BYTES;
}

void uses_note_copy(struct site *site, struct region to, struct region from,
                    bool may_be_from_host) {
  struct work work = {moment_advance(frame_at(site), false), .exposure = exposure_by_capture(),
                      .is_locked = true};
  note_side(&work, from, false);
  note_side(&work, to, true);
  if (may_be_from_host)
    search_for_pointers(&work, from);
}

// Counts the allocations that the arguments point into, arrays too, and notes them if there is
// work.
static size_t note_handed(const struct work *work, const struct wt_argument *arguments,
                          uint32_t count) {
  size_t found = 0;
  for (const struct wt_argument *each = arguments; each < arguments + count; each++) {
    uint64_t words = each->value ? each->bytes / WORD : 0;
    for (uint64_t i = 0; i <= words; i++) {
      uint64_t word = i < words ? word_at(pointer_in(each->value), i * WORD) : each->value;
      struct allocation *allocation = index_find(word, 1);
      found += allocation != NULL;
      if (allocation && work)
        post_use(work, allocation, (struct access){.is_read = true});
    }
  }
  return found;
}

static void hand_over(struct frame *frame, enum wt_handover kind,
                      const struct wt_argument *arguments, uint32_t count) {
  static const unsigned exposures[] = {[WT_FOR_LATER_CALLS] = REACHES_LATER_CALLS,
                                       [WT_FOR_KERNELS] = REACHES_POINTERS,
                                       [WT_FOR_GRAPHS] = REACHES_GRAPHS,
                                       [WT_FOR_GOOD] = EXPOSED_FOR_GOOD,
                                       [WT_FOR_UNKNOWN_WORK] = 0};
  bool is_library = kind == WT_FOR_LIBRARY || kind == WT_FOR_LATER_CALLS;
  bool has_buffers = note_handed(NULL, arguments, count);
  struct work work = {.exposure = exposures[kind] | exposure_by_capture(), .is_locked = true};
  if (kind == WT_FOR_UNKNOWN_WORK)
    work.reaches = REACHES_ALL;
  else if (is_library && has_buffers)
    work.reaches = REACHES_LIBRARY | REACHES_LATER_CALLS | REACHES_POINTERS;
  else if (kind == WT_FOR_LATER_CALLS && reaches_have_exposed(REACHES_LATER_CALLS))
    work.reaches = REACHES_LATER_CALLS;
  bool is_step = work.reaches || kind == WT_FOR_NOW;
  work.moment = is_step ? moment_advance(frame, is_library && has_buffers) : moment_now(frame);
  note_handed(&work, arguments, count);
  conclude(&work);
}

void wt_hand_over(struct wt_call_site *site, uint32_t number, const struct wt_argument *arguments,
                  uint32_t count) {
  if (!index_generation() || !session_start()) // There is no buffer yet, as at MPI_Init.
    return;
  int program_errno = errno;
  session_lock();
  hand_over(frame_at(site_of_call(site)),
            number < WT_FOR_UNKNOWN_WORK ? (enum wt_handover)number : WT_FOR_UNKNOWN_WORK,
            arguments, count);
  session_unlock();
  errno = program_errno;
}
