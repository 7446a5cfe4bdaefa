// What the lanes of a warp do together: shuffles, votes, matches and reductions.
#include "cpu/execute/lanes.h"
#include "cpu/instructions/instructions.h"

// Every op here has two outputs, which are a value and a predicate, and then these.
enum { SOURCE = 2, MEMBERS = 3 };

enum shuffle { UP, DOWN, BUTTERFLY, INDEXED };
enum vote { ALL, ANY, UNIFORM, BALLOT };

// The lanes that take part in an op, and their inputs.
struct party {
  u32 lanes; // Zero if the op must wait for some.
  const void *values;
};

static void wait_for_members(const struct op *op, struct warp *warp, u32 lanes, enum width width) {
  struct meeting *meeting = &warp->meeting;
  write_lanes(meeting->members, OPERAND(u32, MEMBERS), 4, lanes);
  if (width == WIDTH_PREDICATE)
    write_predicate(&meeting->votes, PREDICATE(SOURCE), lanes);
  else if (width == WIDTH_32)
    write_lanes(meeting->words, OPERAND(u32, SOURCE), 4, lanes);
  else
    write_lanes(meeting->doubles, OPERAND(u64, SOURCE), 8, lanes);
  stop_at(warp, op, lanes, PATH_MEETING);
}

// Members nearly always are here already. Otherwise the op is run again once they have come, to
// this op or another of its kind.
ALWAYS_INLINE struct party gather(const struct op *op, struct warp *warp, u32 lanes,
                                  enum width width) {
  const struct meeting *meeting = &warp->meeting;
  if (meeting->lanes) {
    const void *const values[WIDTHS] = {&meeting->votes, meeting->words, meeting->doubles};
    return (struct party){meeting->lanes, values[width]};
  }
  u32 wanted = 0;
  if (warp->live & ~lanes)
    for (u32 i = 0; i < LANES; i++)
      wanted |= choose_32(lanes, i, IN(u32, MEMBERS), 0);
  if (!(wanted & warp->live & ~lanes))
    return (struct party){lanes, OPERAND(void, SOURCE)};
  wait_for_members(op, warp, lanes, width);
  return (struct party){0};
}

ALWAYS_INLINE const struct op *shuffle(const struct op *op, struct warp *warp, u32 lanes,
                                       enum shuffle kind) {
  struct party party = gather(op, warp, lanes, WIDTH_32);
  if (!party.lanes)
    return RESCHEDULE;
  u32 offered[LANES];
  u32 sources[LANES];
  u32 in_range = 0;
  for (u32 i = 0; i < LANES; i++) {
    offered[i] = choose_32(party.lanes, i, ((const u32 *)party.values)[i], 0);
    s32 lane = (s32)i;
    s32 amount = IN(s32, 4) & 31;
    s32 segment = IN(s32, 5) >> 8 & 31;
    s32 limit = (lane & segment) | (IN(s32, 5) & 31 & ~segment);
    const s32 wanted[] = {lane - amount, lane + amount, lane ^ amount,
                          (lane & segment) | (amount & ~segment)};
    bool is_valid = kind == UP ? wanted[kind] >= limit : wanted[kind] <= limit;
    sources[i] = (u32)(is_valid ? wanted[kind] : lane);
    in_range |= bit_if(is_valid, i);
  }
  u32 *values = OPERAND(u32, 0);
  if (lanes == ALL_LANES) {
#pragma GCC unroll 32
    for (u32 i = 0; i < LANES; i++)
      values[i] = offered[sources[i]];
  } else {
    EACH_LANE(i, lanes)
      values[i] = offered[sources[i]];
  }
  if (op->operands[1])
    write_predicate(&PREDICATE(1), in_range, lanes);
  return op + 1;
}

ALWAYS_INLINE const struct op *vote(const struct op *op, struct warp *warp, u32 lanes,
                                    enum vote kind) {
  struct party party = gather(op, warp, lanes, WIDTH_PREDICATE);
  if (!party.lanes)
    return RESCHEDULE;
  u32 ayes = *(const u32 *)party.values & party.lanes;
  u32 noes = ~ayes & party.lanes;
  u32 ballots[LANES];
  u32 bits = 0;
  for (u32 i = 0; i < LANES; i++) {
    ballots[i] = IN(u32, MEMBERS) & ayes;
    bool is_unopposed = !(IN(u32, MEMBERS) & noes);
    const bool results[] = {is_unopposed, ballots[i], is_unopposed | !ballots[i], false};
    bits |= bit_if(results[kind], i);
  }
  if (kind == BALLOT)
    WRITE(0, ballots);
  else
    write_predicate(&PREDICATE(1), bits, lanes);
  return op + 1;
}

ALWAYS_INLINE const struct op *give(const struct op *op, struct warp *warp, u32 lanes,
                                    const u32 values[LANES], u32 bits) {
  if (op->operands[0])
    WRITE(0, values);
  if (op->operands[1])
    write_predicate(&PREDICATE(1), bits, lanes);
  return op + 1;
}

enum { OF_ALL = 1 };

// Compares with each distinct value once, since there are often few.
ALWAYS_INLINE const struct op *match(const struct op *op, struct warp *warp, u32 lanes,
                                     enum width width) {
  struct party party = gather(op, warp, lanes, width);
  if (!party.lanes)
    return RESCHEDULE;
  const u32 *words = party.values;
  const u64 *doubles = party.values;
  u32 peers[LANES] = {0};
  for (u32 left = lanes; left;) {
    u32 leader = first_lane(left);
    u32 equal = 0;
    for (u32 i = 0; i < LANES; i++)
      equal |=
          bit_if(width == WIDTH_32 ? words[i] == words[leader] : doubles[i] == doubles[leader], i);
    EACH_LANE(i, equal)
      peers[i] = equal & party.lanes & IN(u32, MEMBERS);
    left &= ~equal;
  }
  u32 unanimous = 0;
  for (u32 i = 0; op->mode == OF_ALL && i < LANES; i++) {
    bool is_unanimous = peers[i] == (party.lanes & IN(u32, MEMBERS));
    peers[i] = is_unanimous ? peers[i] : 0;
    unanimous |= bit_if(is_unanimous, i);
  }
  return give(op, warp, lanes, peers, unanimous);
}

#define REDUCTIONS "add and or xor min max"
enum reduction { SUM, AND, OR, XOR, MIN, MAX, SIGNED_MIN, SIGNED_MAX };

ALWAYS_INLINE u32 reduce(const u32 values[LANES], u32 members, enum reduction kind) {
  u32 total = 0;
  if (kind == SUM) {
    for (u32 i = 0; i < LANES; i++)
      total += choose_32(members, i, values[i], 0);
  } else if (kind <= XOR) {
    total = kind == AND ? UINT32_MAX : 0;
    EACH_LANE(i, members)
      total = (const u32[]){
          [AND] = total & values[i], [OR] = total | values[i], [XOR] = total ^ values[i]}[kind];
  } else {
    // Flipping bits turns each of the four into the unsigned maximum.
    u32 flip = (const u32[]){UINT32_MAX, 0, INT32_MAX, 1U << 31}[kind - MIN];
    for (u32 i = 0; i < LANES; i++) {
      u32 value = choose_32(members, i, values[i] ^ flip, 0);
      total = value > total ? value : total;
    }
    total ^= flip;
  }
  return total;
}

static VECTORIZED HANDLER(run_reduction) {
  struct party party = gather(op, warp, lanes, WIDTH_32);
  if (!party.lanes)
    return RESCHEDULE;
  u32 totals[LANES] = {0};
  for (u32 left = lanes; left;) {
    u32 members = OPERAND(u32, MEMBERS)[first_lane(left)] | (left & -left);
    u32 total = reduce(party.values, members & party.lanes, op->mode);
    for (u32 i = 0; i < LANES; i++)
      totals[i] = choose_32(members & left, i, total, totals[i]);
    left &= ~members;
  }
  return give(op, warp, lanes, totals, 0);
}

static HANDLER(run_election) {
  struct party party = gather(op, warp, lanes, WIDTH_PREDICATE);
  if (!party.lanes)
    return RESCHEDULE;
  u32 leaders[LANES] = {0};
  u32 elected = 0;
  EACH_LANE(i, lanes) {
    leaders[i] = first_lane((IN(u32, MEMBERS) & party.lanes) | 1U << i);
    elected |= bit_if(leaders[i] == i, i);
  }
  return give(op, warp, lanes, leaders, elected);
}

static HANDLER(synchronize_warp) {
  return gather(op, warp, lanes, WIDTH_PREDICATE).lanes ? op + 1 : RESCHEDULE;
}

#define SPECIALIZED(name, general, kind)                                                           \
  static VECTORIZED HANDLER(name) {                                                                \
    return general(op, warp, lanes, kind);                                                         \
  }                                                                                                \
  END_DEFINITION
SPECIALIZED(shuffle_up, shuffle, UP);
SPECIALIZED(shuffle_down, shuffle, DOWN);
SPECIALIZED(shuffle_butterfly, shuffle, BUTTERFLY);
SPECIALIZED(shuffle_indexed, shuffle, INDEXED);
SPECIALIZED(vote_all, vote, ALL);
SPECIALIZED(vote_any, vote, ANY);
SPECIALIZED(vote_uniform, vote, UNIFORM);
SPECIALIZED(vote_ballot, vote, BALLOT);
SPECIALIZED(match_32, match, WIDTH_32);
SPECIALIZED(match_64, match, WIDTH_64);
static LANEWISE(read_active_lanes, u32, lanes);

// The value, and the predicate if there is one, go to the first operand; the members are the
// last.
static struct op *emit_collective(struct decoder *decoder, handler *run, enum type type,
                                  operand_t source, operand_t fourth, operand_t fifth) {
  const struct ptx_operand *outputs = operand_at(decoder, 0);
  operand_t operands[MOST_OPERANDS] = {[SOURCE] = source,
                                       [MEMBERS] = input(decoder, operand_count(decoder) - 1, B32),
                                       fourth,
                                       fifth};
  if (type == PRED) {
    operands[1] = written_operand(decoder, outputs, PRED);
  } else if (outputs->form == FORM_PAIR) {
    operands[0] = written_operand(decoder, item_at(decoder, outputs, 0), B32);
    operands[1] = written_operand(decoder, item_at(decoder, outputs, 1), PRED);
  } else {
    operands[0] = written_operand(decoder, outputs, B32);
  }
  return emit_op(decoder, take(decoder, "sync") ? run : NULL, 2, operands);
}

static void decode_shuffle(struct decoder *decoder) {
  static handler *const handlers[] = {NULL, shuffle_up, shuffle_down, shuffle_butterfly,
                                      shuffle_indexed};
  handler *run = handlers[take_any(decoder, "up down bfly idx") + 1];
  enum type type = take_type(decoder, "b32");
  emit_collective(decoder, run, B32, input(decoder, 1, type), input(decoder, 2, type),
                  input(decoder, 3, type));
}

static void decode_vote(struct decoder *decoder) {
  static handler *const handlers[] = {NULL, vote_all, vote_any, vote_uniform, vote_ballot};
  int kind = take_any(decoder, "all any uni ballot");
  enum type type = take_type(decoder, kind == BALLOT ? "b32" : "pred");
  emit_collective(decoder, handlers[kind + 1], type, input(decoder, 1, PRED), NO_OPERAND,
                  NO_OPERAND);
}

static void decode_match(struct decoder *decoder) {
  int kind = take_any(decoder, "any all");
  enum type type = take_type(decoder, "b32 b64");
  emit_collective(decoder, kind < 0 ? NULL : by_width(type, match_32, match_64), B32,
                  input(decoder, 1, type), NO_OPERAND, NO_OPERAND)
      ->mode = (u32)kind;
}

static void decode_reduction(struct decoder *decoder) {
  int kind = take_any(decoder, REDUCTIONS);
  enum type type = take_type(decoder, "b32 u32 s32");
  emit_collective(decoder, kind < 0 ? NULL : run_reduction, B32, input(decoder, 1, type),
                  NO_OPERAND, NO_OPERAND)
      ->mode = (u32)(kind >= MIN && type == S32 ? kind + 2 : kind);
}

static void decode_election(struct decoder *decoder) {
  emit_collective(decoder, run_election, B32, constant(decoder, PRED, 0), NO_OPERAND, NO_OPERAND);
}

static void decode_active_mask(struct decoder *decoder) {
  emit_simple(decoder, read_active_lanes, take_type(decoder, "b32"), 0);
}

void emit_warp_barrier(struct decoder *decoder) {
  EMIT_EFFECT(
      decoder,
      synchronize_warp, [SOURCE] = constant(decoder, PRED, 0), [MEMBERS] = input(decoder, 0, B32));
}

const struct instruction collective_instructions[] = {
    {"shfl", decode_shuffle},
    {"vote", decode_vote},
    {"activemask", decode_active_mask},
    {"match", decode_match},
    {"redux", decode_reduction},
    {"elect", decode_election},
    {0},
};
