// A function's ops on their way from the decoder to their final order and registers.
#ifndef WARPTALLY_CPU_DECODE_DRAFT_H
#define WARPTALLY_CPU_DECODE_DRAFT_H

#include "cpu/decode/code.h"

// With a guard, the last two hold only for the lanes that pass it.
enum flow { FLOW_ON, FLOW_JUMP, FLOW_END };

struct draft {
  struct op op;
  struct location location;
  uint32_t outputs; // How many of the operands it writes.
  bool may_poll;    // Memory that other blocks write.
  enum flow flow;
  uint32_t target; // Of a jump: the index of a draft.
};

struct virtual_register {
  enum width width;
  bool is_temporary; // It lives within one PTX instruction, so a guard cannot leave an older value.
};

// Indices of drafts and of blocks.
struct basic_block {
  uint32_t begin;
  uint32_t end;
  LIST(uint32_t) predecessors;
};

struct drafts {
  LIST(struct draft) ops;                  // The last one ends or jumps, with no guard.
  LIST(struct virtual_register) registers; // From 1.
  LIST(struct basic_block) blocks;         // In the order of their ops, once those are arranged.
  bool polls_in_loop;                      // Likewise.
};

// Puts the ops in the order that the scheduler relies on (see execute/warp.c), drops those that
// can't be reached, and turns jumps into ops.
void arrange_ops(struct pool *scratch, struct drafts *drafts);

// Gives the virtual registers their offsets, sharing one between those that are never live at once.
// Returns the size of a frame.
uint32_t place_registers(struct pool *scratch, struct drafts *drafts);

#endif
