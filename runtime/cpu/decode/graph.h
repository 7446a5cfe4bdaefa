// A function's control-flow graph, and its loops.
#ifndef WARPTALLY_CPU_DECODE_GRAPH_H
#define WARPTALLY_CPU_DECODE_GRAPH_H

#include "cpu/decode/draft.h"

struct node {
  // Its drafts, without the jump that may end it.
  uint32_t begin;
  uint32_t end;
  const struct draft *jump; // Null unless it has a guard.
  struct node *taken;       // Null without `jump`.
  struct node *next;        // Null if no lane goes on.
  LIST(struct node *) predecessors;

  // A depth-first search enters a node before it enters any of its descendants, and leaves it
  // after.
  uint32_t entered;
  uint32_t left;
  bool is_header;         // Of a loop, which it then stands for.
  struct node *loop;      // The innermost that it is in, other than its own; null at the top.
  struct node *outermost; // A short cut along `loop`, while loops are being found.

  // Where it goes in the final order.
  LIST(struct node *) members; // Of a header: the nodes and inner loops directly in its loop.
  uint32_t block;
  uint32_t latch_block; // Of a header.
};

struct graph {
  LIST(struct node *) nodes; // Those that can be reached, each before all that it leads forward to.
};

void build_graph(struct pool *scratch, const struct drafts *drafts, struct graph *graph);
void find_loops(struct pool *scratch, const struct graph *graph);

static inline bool is_back_edge(const struct node *from, const struct node *to) {
  return to->entered <= from->entered && from->left <= to->left;
}

#endif
