// PTX has a new register for nearly every value. Sharing their space keeps a warp's frame within
// the CPU's cache, and a block of 32 warps small. Ops write only their own lanes, and registers
// share space only with others of their width, so what is live in one thread is all that matters.
#include "cpu/decode/draft.h"

#include <stdlib.h>

struct mention {
  uint32_t block;
  bool needs_value; // It reads the register, or may leave it as it was.
};

struct life {
  LIST(struct mention) mentions; // The first in each block, in order.
  LIST(uint32_t) overwritten_in;
  uint32_t first; // Op.
  uint32_t last;
  uint32_t slot;
  enum width width;
  struct life *next_ending; // At the same op.
};

// Each holds the number of the register that it is true for.
struct marks {
  uint32_t is_overwritten;
  uint32_t is_live_in;
};

static void extend(struct life *life, uint32_t position) {
  life->first = position < life->first ? position : life->first;
  life->last = position > life->last ? position : life->last;
}

static bool is_register(operand_t operand) {
  return operand && !(operand & IN_CONSTANTS);
}

static void mention(struct pool *scratch, struct life *life, uint32_t block, uint32_t position,
                    bool needs_value) {
  if (!life->mentions.count)
    life->first = position;
  life->last = position;
  if (!life->mentions.count || life->mentions.items[life->mentions.count - 1].block != block)
    *PUSH(scratch, life->mentions) = (struct mention){block, needs_value};
  if (!needs_value)
    *PUSH(scratch, life->overwritten_in) = block;
}

static void gather_mentions(struct pool *scratch, const struct drafts *drafts, uint32_t block,
                            struct life *lives) {
  for (uint32_t i = drafts->blocks.items[block].begin; i < drafts->blocks.items[block].end; i++) {
    const struct draft *draft = &drafts->ops.items[i];
    if (is_register(draft->op.guard))
      mention(scratch, &lives[draft->op.guard / 2], block, i, true);
    for (uint32_t n = MOST_OPERANDS; n--;) {
      operand_t operand = draft->op.operands[n];
      if (is_register(operand))
        mention(scratch, &lives[operand / 2], block, i,
                n >= draft->outputs ||
                    (draft->op.guard && !drafts->registers.items[operand / 2].is_temporary));
    }
  }
}

// Follows the register back from each block that needs its value to those that give it.
static void trace(const struct drafts *drafts, struct life *life, uint32_t number,
                  struct marks *marks, uint32_t *pending) {
  uint32_t count = 0;
  EACH(block, life->overwritten_in)
    marks[*block].is_overwritten = number;
  EACH(each, life->mentions) {
    if (each->needs_value) {
      marks[each->block].is_live_in = number;
      pending[count++] = each->block;
    }
  }
  while (count) {
    const struct basic_block *block = &drafts->blocks.items[pending[--count]];
    extend(life, block->begin);
    EACH(before, block->predecessors) {
      extend(life, drafts->blocks.items[*before].end - 1);
      if (marks[*before].is_overwritten != number && marks[*before].is_live_in != number) {
        marks[*before].is_live_in = number;
        pending[count++] = *before;
      }
    }
  }
}

static int compare_starts(const void *a, const void *b) {
  uint32_t left = (*(struct life *const *)a)->first;
  uint32_t right = (*(struct life *const *)b)->first;
  return (left > right) - (left < right);
}

// A linear scan. An op's outputs never share with its inputs, unless they are the same register.
static void assign_slots(struct pool *scratch, const struct drafts *drafts, struct life *lives,
                         uint32_t slots[WIDTHS]) {
  LIST(struct life *) by_start = {0};
  struct life **ending = POOL_NEW(scratch, struct life *, drafts->ops.count);
  for (struct life *life = lives; life < lives + drafts->registers.count; life++) {
    if (!life->mentions.count)
      continue;
    *PUSH(scratch, by_start) = life;
    life->next_ending = ending[life->last];
    ending[life->last] = life;
  }
  if (by_start.count)
    qsort((void *)by_start.items, by_start.count, sizeof(struct life *), compare_starts);
  LIST(uint32_t) spare[WIDTHS] = {0};
  uint32_t position = 0;
  EACH(each, by_start) {
    struct life *life = *each;
    for (; position < life->first; position++)
      for (const struct life *ended = ending[position]; ended; ended = ended->next_ending)
        *PUSH(scratch, spare[ended->width]) = ended->slot;
    life->slot = spare[life->width].count ? spare[life->width].items[--spare[life->width].count]
                                          : slots[life->width]++;
  }
}

static void place(operand_t *operand, const struct life *lives, const uint64_t starts[WIDTHS]) {
  if (!is_register(*operand))
    return;
  const struct life *life = &lives[*operand / 2];
  *operand = (operand_t)starts[life->width] + life->slot * register_bytes(life->width);
}

uint32_t place_registers(struct pool *scratch, struct drafts *drafts) {
  struct life *lives = POOL_NEW(scratch, struct life, drafts->registers.count);
  for (uint32_t block = 0; block < drafts->blocks.count; block++)
    gather_mentions(scratch, drafts, block, lives);
  struct marks *marks = POOL_NEW(scratch, struct marks, drafts->blocks.count);
  uint32_t *pending = POOL_NEW(scratch, uint32_t, drafts->blocks.count);
  for (uint32_t number = 1; number < drafts->registers.count; number++) {
    lives[number].width = drafts->registers.items[number].width;
    trace(drafts, &lives[number], number, marks, pending);
  }
  uint32_t slots[WIDTHS] = {0};
  assign_slots(scratch, drafts, lives, slots);

  uint64_t starts[WIDTHS];
  uint64_t bytes = register_bytes(WIDTH_PREDICATE); // No register is at NO_OPERAND.
  for (enum width width = 0; width < WIDTHS; width++) {
    starts[width] = bytes;
    bytes = align_up(bytes + (uint64_t)slots[width] * register_bytes(width), CACHE_LINE_BYTES);
  }
  if (bytes > INT32_MAX)
    fail(scratch->failure, "a function has too many registers");
  EACH(draft, drafts->ops) {
    place(&draft->op.guard, lives, starts);
    for (uint32_t n = 0; n < MOST_OPERANDS; n++)
      place(&draft->op.operands[n], lives, starts);
  }
  return (uint32_t)bytes;
}
