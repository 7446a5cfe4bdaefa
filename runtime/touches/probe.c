#include "touches/probe.h"

#include "touches/layout.h"

#define FUNCTION "__wt_touch_%d"

_Static_assert(sizeof(struct log_header) == 128 && offsetof(struct log_header, buffers) == 0 &&
                   sizeof(struct log_bounds) == 16 && sizeof(struct log_extent) == 16 &&
                   sizeof(struct log_extents) == 32,
               "the PTX below has these sizes in it");

// The pieces below take __wt_log, and the lane's bytes from __wt_from up to __wt_to. A lane that
// has none has zero in both, which is in no buffer.

// Finds the last buffer that starts at or below the lane's bytes. The number of steps depends only
// on the number of buffers, so the lanes stay together.
static const char search[] = ".reg .b64 __wt_first, __wt_at, __wt_own, __wt_start, __wt_end;\n"
                             ".reg .b64 __wt_other, __wt_seen_from, __wt_seen_to;\n"
                             ".reg .b32 __wt_left, __wt_half, __wt_mask, __wt_lane, __wt_peer;\n"
                             ".reg .b32 __wt_low, __wt_high;\n"
                             ".reg .pred __wt_is, __wt_inside, __wt_lowers, __wt_raises;\n"
                             "ld.global.u32 __wt_left, [__wt_log];\n"
                             "add.s64 __wt_first, __wt_log, 128;\n"
                             "mul.wide.u32 __wt_own, __wt_left, 16;\n"
                             "mov.u64 __wt_at, __wt_first;\n"
                             "__wt_halve:\n"
                             ".pragma \"nounroll\";\n"
                             "shr.u32 __wt_half, __wt_left, 1;\n"
                             "mad.wide.u32 __wt_other, __wt_half, 16, __wt_at;\n"
                             "ld.global.u64 __wt_start, [__wt_other];\n"
                             "setp.le.u64 __wt_is, __wt_start, __wt_from;\n"
                             "selp.b64 __wt_at, __wt_other, __wt_at, __wt_is;\n"
                             "sub.u32 __wt_left, __wt_left, __wt_half;\n"
                             "setp.gt.u32 __wt_is, __wt_left, 1;\n"
                             "@__wt_is bra.uni __wt_halve;\n"
                             "ld.global.v2.u64 {__wt_start, __wt_end}, [__wt_at];\n"
                             "setp.le.u64 __wt_inside, __wt_start, __wt_from;\n"
                             "setp.lt.and.u64 __wt_inside, __wt_from, __wt_end, __wt_inside;\n"
                             "add.s64 __wt_own, __wt_own, __wt_at;\n"
                             "sub.s64 __wt_other, __wt_at, __wt_first;\n"
                             "add.s64 __wt_own, __wt_own, __wt_other;\n";

// Atomics on one address take turns. So a lane leaves the lower end to the warp's first lane and
// the upper end to its last, if those reach at least as far in the same buffer.
static const char election[] = "activemask.b32 __wt_mask;\n"
                               "mov.u32 __wt_lane, %laneid;\n"
                               "brev.b32 __wt_peer, __wt_mask;\n"
                               "clz.b32 __wt_peer, __wt_peer;\n"
                               "mov.b64 {__wt_low, __wt_high}, __wt_from;\n"
                               "shfl.sync.idx.b32 __wt_low, __wt_low, __wt_peer, 31, __wt_mask;\n"
                               "shfl.sync.idx.b32 __wt_high, __wt_high, __wt_peer, 31, __wt_mask;\n"
                               "mov.b64 __wt_other, {__wt_low, __wt_high};\n"
                               "setp.eq.u32 __wt_lowers, __wt_lane, __wt_peer;\n"
                               "setp.lt.or.u64 __wt_lowers, __wt_from, __wt_other, __wt_lowers;\n"
                               "setp.lt.or.u64 __wt_lowers, __wt_other, __wt_start, __wt_lowers;\n"
                               "and.pred __wt_lowers, __wt_lowers, __wt_inside;\n"
                               "bfind.u32 __wt_peer, __wt_mask;\n"
                               "mov.b64 {__wt_low, __wt_high}, __wt_to;\n"
                               "shfl.sync.idx.b32 __wt_low, __wt_low, __wt_peer, 31, __wt_mask;\n"
                               "shfl.sync.idx.b32 __wt_high, __wt_high, __wt_peer, 31, __wt_mask;\n"
                               "mov.b64 __wt_other, {__wt_low, __wt_high};\n"
                               "setp.eq.u32 __wt_raises, __wt_lane, __wt_peer;\n"
                               "setp.gt.or.u64 __wt_raises, __wt_to, __wt_other, __wt_raises;\n"
                               "setp.gt.or.u64 __wt_raises, __wt_other, __wt_end, __wt_raises;\n"
                               "and.pred __wt_raises, __wt_raises, __wt_inside;\n"
                               "not.b64 __wt_other, __wt_from;\n";

// The load may give old values from this SM's cache, which costs only a needless atomic. As in the
// twins' probes, nothing is volatile and no atomic's result is read, or ptxas would let the lanes
// of a loop drift apart.
static void write_growth(FILE *out, size_t extent) {
  fprintf(out,
          "ld.global.v2.u64 {__wt_seen_from, __wt_seen_to}, [__wt_own+%zu];\n"
          "setp.gt.and.u64 __wt_is, __wt_other, __wt_seen_from, __wt_lowers;\n"
          "@__wt_is red.global.max.u64 [__wt_own+%zu], __wt_other;\n"
          "setp.gt.and.u64 __wt_is, __wt_to, __wt_seen_to, __wt_raises;\n"
          "@__wt_is red.global.max.u64 [__wt_own+%zu], __wt_to;\n",
          extent, extent + offsetof(struct log_extent, inverted_from),
          extent + offsetof(struct log_extent, to));
}

static void write_note(FILE *out, enum effect_kind kind) {
  fputs(search, out);
  fputs(election, out);
  if (kind & EFFECT_READ)
    write_growth(out, offsetof(struct log_extents, read));
  if (kind & EFFECT_WRITE)
    write_growth(out, offsetof(struct log_extents, written));
}

void probe_write_function(FILE *out, enum effect_kind kind) {
  fprintf(out,
          ".func " FUNCTION "(.param .b64 __wt_a, .param .b64 __wt_b, .param .b64 __wt_c)\n{\n"
          ".reg .b64 __wt_log, __wt_from, __wt_to;\n"
          "ld.param.b64 __wt_log, [__wt_a];\n"
          "ld.param.b64 __wt_from, [__wt_b];\n"
          "ld.param.b64 __wt_to, [__wt_c];\n",
          kind);
  write_note(out, kind);
  fputs("ret;\n}\n", out);
}

static void write_call(FILE *out, enum effect_kind kind) {
  fprintf(out,
          "{\n.param .b64 __wt_a;\n.param .b64 __wt_b;\n.param .b64 __wt_c;\n"
          "st.param.b64 [__wt_a], __wt_log;\n"
          "st.param.b64 [__wt_b], __wt_from;\n"
          "st.param.b64 [__wt_c], __wt_to;\n"
          "call.uni " FUNCTION ", (__wt_a, __wt_b, __wt_c);\n}\n",
          kind);
}

static void write_no_bytes_if(FILE *out, const char *negation, struct phrase predicate) {
  fprintf(out, "@%s%.*s mov.u64 __wt_from, 0;\n@%s%.*s mov.u64 __wt_to, 0;\n", negation,
          PHRASE(predicate), negation, PHRASE(predicate));
}

static void write_bytes(FILE *out, struct phrase guard, struct effect effect) {
  fprintf(out, ".reg .b64 __wt_from, __wt_to;\nmov.u64 __wt_from, %.*s;\n", PHRASE(effect.base));
  if (length_of(effect.offset))
    fprintf(out, "add.s64 __wt_from, __wt_from, %.*s;\n", PHRASE(effect.offset));
  fprintf(out, "add.s64 __wt_to, __wt_from, %u;\n", effect.bytes);
  if (length_of(effect.count)) {
    fprintf(out,
            ".reg .b32 __wt_count;\n.reg .pred __wt_is_empty;\n"
            "mov.u32 __wt_count, %.*s;\n"
            "mad.wide.u32 __wt_to, __wt_count, %u, __wt_to;\n"
            "setp.eq.u64 __wt_is_empty, __wt_from, __wt_to;\n",
            PHRASE(effect.count), effect.factor);
    write_no_bytes_if(out, "", phrase_of("__wt_is_empty"));
  }
  bool is_negated = phrase_begins(guard, "!");
  if (is_negated)
    guard.start++;
  if (length_of(guard))
    write_no_bytes_if(out, is_negated ? "" : "!", guard);
}

void probe_write(FILE *out, struct probe_place place, struct phrase guard, struct effect effect) {
  fprintf(out,
          "{\n.reg .b64 __wt_log;\nld.param.b64 __wt_log, [%.*s];\n"
          "add.s64 __wt_log, __wt_log, %zu;\n",
          PHRASE(place.slot), place.log_offset);
  if (effect.kind == EFFECT_UNKNOWN) {
    fprintf(out, "%s%.*s st.global.u32 [__wt_log+%zu], 1;\n", length_of(guard) ? "@" : "",
            PHRASE(guard), offsetof(struct log_header, is_incomplete));
  } else {
    write_bytes(out, guard, effect);
    if (place.may_call)
      write_call(out, effect.kind);
    else
      write_note(out, effect.kind);
  }
  fputs("}\n", out);
}
