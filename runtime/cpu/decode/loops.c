// Finds the loops of graph.h.
#include "cpu/decode/graph.h"

// The node itself, or the header of the outermost loop found so far that it is in.
static struct node *outermost(struct node *node) {
  struct node *top = node;
  while (top->outermost)
    top = top->outermost;
  for (struct node *next = node->outermost; next; node = next, next = node->outermost)
    node->outermost = top;
  return top;
}

// A loop is all that leads back to its header from below it. Inner loops have been found already.
static void gather_loop(struct pool *scratch, struct node *header) {
  LIST(struct node *) pending = {0};
  *PUSH(scratch, pending) = header;
  while (pending.count) {
    const struct node *node = pending.items[--pending.count];
    EACH(predecessor, node->predecessors) {
      if (!is_back_edge(*predecessor, header))
        continue;
      header->is_header = true;
      struct node *member = outermost(*predecessor);
      if (member != header) {
        member->loop = member->outermost = header;
        *PUSH(scratch, pending) = member;
      }
    }
  }
}

void find_loops(struct pool *scratch, const struct graph *graph) {
  for (uint32_t i = graph->nodes.count; i--;)
    gather_loop(scratch, graph->nodes.items[i]);
}
