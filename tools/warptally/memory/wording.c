// Puts suspicions into words.
#include "memory/steps.h"

#include "analysis/findings.h"
#include "support/units.h"
#include <inttypes.h>

struct draft {
  struct arena *arena;
  const struct suspicion *suspicion;
  struct finding *finding;
  struct lifetime_facts *facts;
  const char *size; // Of what is at stake.
};

const char *kind_of_fault(const struct suspicion *suspicion) {
  static const char *const kinds[] = {
      [FAULT_DEAD_AT_PEAK] = "late-free",       [FAULT_CROWDING] = "late-free",
      [FAULT_LONG_DEAD] = "late-free",          [FAULT_UNBORN_AT_PEAK] = "early-allocation",
      [FAULT_LONG_UNBORN] = "early-allocation", [FAULT_UNUSED] = "unused-allocation",
      [FAULT_IDLE] = "idle-allocation",         [FAULT_OVERSIZED] = "oversized-allocation",
      [FAULT_DEAD_WRITE] = "dead-write",        [FAULT_BAD_FREE] = "invalid-free"};
  bool is_double =
      suspicion->fault == FAULT_BAD_FREE && suspicion->bad_frees.reason == REFUSAL_DOUBLE;
  return is_double ? "double-free" : kinds[suspicion->fault];
}

static const char *at(const struct draft *draft, enum example_frame frame) {
  return describe_frame_for(draft->arena, draft->facts->frames[frame], draft->facts->frame);
}

// Either may be null.
static const char *joined(struct arena *arena, const char *first, const char *second) {
  if (first && second)
    return arena_printf(arena, "%s; %s", first, second);
  return first ? first : second;
}

static const char *advise_free(struct arena *arena, const struct specimen *specimen) {
  const char *line = describe_frame(arena, specimen->frames[FRAME_FREE_AFTER]);
  return specimen->is_repeated ? arena_printf(arena, "free it after %s has last run with it", line)
                               : arena_printf(arena, "free it after %s", line);
}

static const char *describe_launches(const struct draft *draft) {
  return arena_printf(draft->arena, "%" PRIu64 " of the %" PRIu64 " launches",
                      draft->suspicion->tally.example.launches, draft->suspicion->peaks.launches);
}

static const char *describe_saving(const struct draft *draft, bool moves_allocations) {
  const struct peaks *peaks = &draft->suspicion->peaks;
  return arena_printf(
      draft->arena, "with %s moved, the peak of %s would be %s",
      moves_allocations ? "frees and allocations" : "frees", format_bytes(peaks->as_written).text,
      format_bytes(moves_allocations ? peaks->allocations_moved : peaks->frees_moved).text);
}

static void word_late_free(const struct draft *draft) {
  struct arena *arena = draft->arena;
  const struct suspicion *suspicion = draft->suspicion;
  const struct specimen *specimen = &suspicion->tally.example;
  const char *when = arena_printf(arena, "for %s", describe_launches(draft));
  const char *saving = NULL;
  if (suspicion->fault != FAULT_LONG_DEAD) {
    bool is_crowding = suspicion->fault == FAULT_CROWDING;
    when = is_crowding ? "while other buffers come into use" : "at the peak";
    saving = describe_saving(draft, is_crowding);
  }
  draft->finding->message =
      arena_printf(arena, "late free: %s is still held %s, after its last use", draft->size, when);
  const char *story = arena_printf(
      arena, "%s at %s", specimen->is_presumed ? "last within reach of the work" : "last used",
      at(draft, FRAME_LAST_USE));
  if (specimen->frames[FRAME_FREE])
    story = arena_printf(arena, "%s and freed at %s", story, at(draft, FRAME_FREE));
  draft->finding->evidence = joined(arena, story, saving);
  draft->finding->advice = advise_free(arena, specimen);
  draft->facts->early_free = "building with --early-free lets the compiler try";
  if (suspicion->verdict)
    draft->facts->early_free =
        arena_printf(arena, "the compiler: %s%s", suspicion->verdict,
                     suspicion->is_proved ? ", but in this run it was not released in time" : "");
}

static void word_early_allocation(const struct draft *draft) {
  struct arena *arena = draft->arena;
  bool is_at_peak = draft->suspicion->fault == FAULT_UNBORN_AT_PEAK;
  draft->finding->message = arena_printf(
      arena, "early allocation: %s is already held %s, before its first use", draft->size,
      is_at_peak ? "at the peak" : arena_printf(arena, "for %s", describe_launches(draft)));
  draft->finding->evidence =
      joined(arena, arena_printf(arena, "first used at %s", at(draft, FRAME_FIRST_USE)),
             is_at_peak ? describe_saving(draft, true) : NULL);
  draft->finding->advice =
      arena_printf(arena, "allocate it just before %s%s%s", at(draft, FRAME_ALLOCATE_BEFORE),
                   draft->suspicion->tally.example.is_before_repeated ? " first runs with it" : "",
                   is_at_peak ? ", once what is done with has been freed" : "");
}

static void word_unused(const struct draft *draft) {
  draft->finding->message =
      arena_printf(draft->arena, "unused allocation: %s is never used", draft->size);
  draft->finding->evidence = "no kernel, copy, memset or library was seen to use it";
  draft->finding->advice = "remove it, or allocate it only where it is needed";
}

static void word_idle(const struct draft *draft) {
  struct arena *arena = draft->arena;
  draft->finding->message = arena_printf(arena, "idle allocation: %s is not used for %s",
                                         draft->size, describe_launches(draft));
  draft->finding->evidence = arena_printf(arena, "used at %s, and next at %s",
                                          at(draft, FRAME_REST_FROM), at(draft, FRAME_REST_TO));
  const struct specimen *specimen = &draft->suspicion->tally.example;
  draft->finding->advice = arena_printf(
      arena, "free it after %s and allocate it again before %s%s; keep what is needed on the host",
      at(draft, FRAME_REST_FROM), at(draft, FRAME_REST_TO),
      specimen->is_repeated || specimen->is_before_repeated ? ", only around that gap" : "");
  draft->facts->frames[FRAME_FREE_AFTER] = draft->facts->frames[FRAME_REST_FROM];
  draft->facts->frames[FRAME_ALLOCATE_BEFORE] = draft->facts->frames[FRAME_REST_TO];
}

static void word_oversized(const struct draft *draft) {
  const struct specimen *specimen = &draft->suspicion->tally.example;
  draft->finding->message =
      arena_printf(draft->arena, "oversized allocation: %s of its %s is never touched", draft->size,
                   format_bytes(specimen->bytes).text);
  draft->finding->evidence = arena_printf(draft->arena, "all its uses lie within %s",
                                          format_bytes(specimen->used_bytes).text);
  draft->finding->advice = "allocate only what this input needs";
}

static const char *advise_on_write(const struct draft *draft) {
  const struct dead_writes *writes = &draft->suspicion->writes;
  if (writes->dead_bytes < writes->bytes)
    return arena_printf(
        draft->arena,
        "skip the write where nothing reads it; the other %s that this line writes may be needed",
        format_bytes(writes->bytes - writes->dead_bytes).text);
  const char *advice = writes->is_shared ? "skip the write in this call only" : "remove the write";
  if (draft->facts->frame == writes->allocated_at) // A constructor or a wrapper wrote it.
    advice = "allocate it without filling it";
  if (!writes->free_after)
    return advice;
  return arena_printf(draft->arena, "%s, and free the buffer after %s%s", advice,
                      at(draft, FRAME_FREE_AFTER),
                      writes->is_repeated ? " has last run with it" : "");
}

static void word_dead_write(const struct draft *draft) {
  struct arena *arena = draft->arena;
  const struct dead_writes *writes = &draft->suspicion->writes;
  draft->facts->allocated_at = writes->allocated_at;
  draft->facts->frames[FRAME_FREE] = writes->freed_at;
  draft->facts->frames[FRAME_FREE_AFTER] = writes->free_after;
  const char *times = writes->dead_count > 1
                          ? arena_printf(arena, " in %" PRIu64 " writes", writes->dead_count)
                          : "";
  draft->finding->message = arena_printf(arena, "dead write: %s%s is written%s and never read",
                                         writes->is_kernel ? "up to " : "", draft->size, times);
  const char *fate = "is not used again";
  if (writes->overwritten_at)
    fate =
        arena_printf(arena, "is overwritten at %s", describe_frame(arena, writes->overwritten_at));
  else if (writes->freed_at)
    fate = arena_printf(arena, "is next freed, at %s", at(draft, FRAME_FREE));
  draft->finding->evidence = arena_printf(arena, "the buffer from %s %s",
                                          describe_frame(arena, writes->allocated_at), fate);
  draft->finding->advice = advise_on_write(draft);
}

static void word_bad_free(const struct draft *draft) {
  static const struct {
    const char *message;
    const char *advice;
  } words[] = {
      [REFUSAL_DOUBLE] =
          {"double free: this memory was freed before",
           "free it once; had its address been reused, this would free another buffer"},
      [REFUSAL_INTERIOR] = {"invalid free: this pointer is into the middle of a buffer",
                            "free the pointer that the allocation gave"},
      [REFUSAL_MISMATCHED] = {"invalid free: this call cannot free that buffer",
                              "use the call that goes with its allocation, such as cudaFreeHost"},
      [REFUSAL_UNKNOWN] = {"invalid free: this pointer is to no live allocation",
                           "free only what CUDA has allocated, and only once"}};
  struct arena *arena = draft->arena;
  const struct bad_frees *bad = &draft->suspicion->bad_frees;
  draft->facts->allocated_at = bad->allocated_at;
  draft->facts->frames[FRAME_FREE] = bad->freed_at;
  const char *story = NULL;
  if (bad->allocated_at)
    story = arena_printf(
        arena, "%s allocated at %s%s%s", draft->size, describe_frame(arena, bad->allocated_at),
        bad->freed_at ? " and released at " : "", bad->freed_at ? at(draft, FRAME_FREE) : "");
  draft->finding->is_error = true;
  draft->finding->message = words[bad->reason].message;
  draft->finding->evidence =
      joined(arena, story,
             bad->count > 1 ? arena_printf(arena, "CUDA refused %" PRIu64 " such frees", bad->count)
                            : "CUDA refused the free");
  draft->finding->advice = words[bad->reason].advice;
}

// The wrapper that it went through or, at a line that several calls may lead to, the one that did.
static const char *describe_route(struct arena *arena, const struct lifetime_facts *facts) {
  if (facts->call)
    return arena_printf(arena, "through %s", describe_frame(arena, facts->call));
  const struct host_frame *caller = facts->frame->caller;
  return caller ? arena_printf(arena, "called from %s", describe_frame(arena, caller)) : NULL;
}

static struct lifetime_facts *facts_of(struct arena *arena, const struct host_frame *frame,
                                       const struct host_frame *call,
                                       const struct specimen *specimen) {
  struct lifetime_facts *facts = ARENA_NEW(arena, struct lifetime_facts, 1);
  facts->frame = frame;
  facts->call = call == frame ? NULL : call;
  for (enum example_frame i = 0; specimen && i < EXAMPLE_FRAMES; i++)
    facts->frames[i] = specimen->frames[i];
  return facts;
}

static void add_extent(const struct draft *draft, bool is_of_origin) {
  struct arena *arena = draft->arena;
  const struct suspicion *suspicion = draft->suspicion;
  const char **evidence = &draft->finding->evidence;
  if (is_of_origin && suspicion->allocations > 1)
    *evidence = joined(arena, *evidence,
                       arena_printf(arena, "%" PRIu64 " of the %" PRIu64 " allocations made here",
                                    suspicion->tally.count, suspicion->allocations));
  *evidence = joined(arena, *evidence, describe_route(arena, draft->facts));
  if (suspicion->processes > 1)
    *evidence = joined(arena, *evidence,
                       arena_printf(arena, "in the worst of %zu processes", suspicion->processes));
}

void word_suspicion(struct builder *builder, const struct suspicion *suspicion) {
  static void (*const worders[])(const struct draft *) = {
      [FAULT_DEAD_AT_PEAK] = word_late_free,
      [FAULT_CROWDING] = word_late_free,
      [FAULT_LONG_DEAD] = word_late_free,
      [FAULT_UNBORN_AT_PEAK] = word_early_allocation,
      [FAULT_LONG_UNBORN] = word_early_allocation,
      [FAULT_UNUSED] = word_unused,
      [FAULT_IDLE] = word_idle,
      [FAULT_OVERSIZED] = word_oversized,
      [FAULT_DEAD_WRITE] = word_dead_write,
      [FAULT_BAD_FREE] = word_bad_free};
  struct arena *arena = builder->arena;
  bool is_of_origin = suspicion->fault < FAULT_DEAD_WRITE;
  const struct draft draft = {
      arena, suspicion,
      add_finding(builder, kind_of_fault(suspicion), NULL, place_of_frame(suspicion->frame)),
      is_of_origin
          ? facts_of(arena, suspicion->frame, suspicion->call, &suspicion->tally.example)
          : facts_of(arena, suspicion->frame,
                     suspicion->fault == FAULT_DEAD_WRITE ? suspicion->writes.frame : NULL, NULL),
      arena_string(arena, format_bytes(suspicion->bytes).text)};
  draft.finding->bytes = suspicion->bytes;
  draft.finding->doubt = describe_doubt(suspicion->doubt);
  draft.finding->lifetime = draft.facts;
  draft.facts->needs_tracing =
      suspicion->fault == FAULT_OVERSIZED ||
      (suspicion->fault == FAULT_DEAD_WRITE && suspicion->writes.is_kernel);
  worders[suspicion->fault](&draft);
  add_extent(&draft, is_of_origin);
}

// The leak is certain, even if its last use is not.
void explain_leak(struct arena *arena, struct finding *leak, const struct provenance *origin) {
  const struct lifetime_tally *tally = &origin->tallies[ASPECT_LEAKED];
  struct lifetime_facts *facts = facts_of(arena, origin->frame, origin->call, &tally->example);
  leak->lifetime = facts;
  if (facts->call)
    leak->evidence = joined(arena, leak->evidence, describe_route(arena, facts));
  if (!facts->frames[FRAME_FREE_AFTER])
    return;
  leak->advice = advise_free(arena, &tally->example);
  if (tally->doubt)
    leak->advice = arena_printf(arena, "%s, unless later kernels reach it unseen", leak->advice);
}
