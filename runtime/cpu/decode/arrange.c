// Orders a function's blocks so that each comes before all that it leads forward to, and each loop
// is in one piece, with a single jump back at its end.
#include "cpu/decode/graph.h"
#include "cpu/instructions/instructions.h"

// A block of the final order: a node, or the jump back to one.
struct piece {
  struct node *node;
  bool is_latch;
};

struct arrangement {
  struct pool *scratch;
  const struct drafts *old;
  struct drafts new;
  LIST(struct piece) pieces;
};

static void order_pieces(struct arrangement *arrangement, const struct graph *graph) {
  struct pool *scratch = arrangement->scratch;
  // The stack is filled in reverse, so members are listed in reverse too.
  LIST(struct piece) stack = {0};
  for (uint32_t i = graph->nodes.count; i--;) {
    struct node *node = graph->nodes.items[i];
    if (node->loop)
      *PUSH(scratch, node->loop->members) = node;
    else
      PUSH(scratch, stack)->node = node;
  }
  while (stack.count) {
    struct piece piece = stack.items[--stack.count];
    *(piece.is_latch ? &piece.node->latch_block : &piece.node->block) = arrangement->pieces.count;
    *PUSH(scratch, arrangement->pieces) = piece;
    if (piece.is_latch || !piece.node->is_header)
      continue;
    *PUSH(scratch, stack) = (struct piece){piece.node, true};
    EACH(member, piece.node->members)
      PUSH(scratch, stack)->node = *member;
  }
}

// Records an edge, and returns the block that it leads to.
static uint32_t add_edge(struct arrangement *arrangement, uint32_t from, uint32_t to) {
  *PUSH(arrangement->scratch, arrangement->new.blocks.items[to].predecessors) = from;
  return to;
}

static uint32_t follow(struct arrangement *arrangement, const struct node *from,
                       const struct node *to) {
  return add_edge(arrangement, from->block, is_back_edge(from, to) ? to->latch_block : to->block);
}

// Until all blocks have their places, a jump holds the numbers of its blocks.
static struct op *add_jump(struct arrangement *arrangement, handler *run, uint32_t taken,
                           uint32_t not_taken) {
  struct draft *draft = PUSH(arrangement->scratch, arrangement->new.ops);
  *draft = (struct draft){.op = {.run = run, .jump = {(int32_t)taken, (int32_t)not_taken}},
                          .flow = FLOW_JUMP};
  return &draft->op;
}

static void add_node(struct arrangement *arrangement, const struct node *node) {
  for (uint32_t i = node->begin; i < node->end; i++) {
    const struct draft *draft = &arrangement->old->ops.items[i];
    *PUSH(arrangement->scratch, arrangement->new.ops) = *draft;
    arrangement->new.polls_in_loop |= draft->may_poll && (node->loop || node->is_header);
  }
  if (!node->next)
    return;
  uint32_t next = follow(arrangement, node, node->next);
  if (node->jump) {
    uint32_t taken = follow(arrangement, node, node->taken);
    bool is_flipped = node->jump->op.guard_flip;
    add_jump(arrangement, run_branch, is_flipped ? next : taken, is_flipped ? taken : next)
        ->operands[0] = node->jump->op.guard;
  } else if (next != node->block + 1 || node->begin == node->end) {
    add_jump(arrangement, run_jump, next, next);
  }
}

void arrange_ops(struct pool *scratch, struct drafts *drafts) {
  struct graph graph;
  build_graph(scratch, drafts, &graph);
  find_loops(scratch, &graph);
  struct arrangement arrangement = {
      .scratch = scratch, .old = drafts, .new.registers = drafts->registers};
  order_pieces(&arrangement, &graph);

  struct drafts *new = &arrangement.new;
  new->blocks.items = POOL_NEW(scratch, struct basic_block, arrangement.pieces.count);
  EACH(piece, arrangement.pieces) {
    uint32_t block = new->blocks.count++;
    new->blocks.items[block].begin = new->ops.count;
    if (piece->is_latch)
      add_jump(&arrangement, run_repeat, add_edge(&arrangement, block, piece->node->block), block);
    else
      add_node(&arrangement, piece->node);
    new->blocks.items[block].end = new->ops.count;
  }
  for (uint32_t i = 0; i < new->ops.count; i++) {
    struct op *op = &new->ops.items[i].op;
    if (new->ops.items[i].flow != FLOW_JUMP)
      continue;
    op->jump.taken = (int32_t)(new->blocks.items[op->jump.taken].begin - i);
    op->jump.not_taken = (int32_t)(new->blocks.items[op->jump.not_taken].begin - i);
  }
  *drafts = *new;
}
