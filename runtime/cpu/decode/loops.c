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

// Where the node's branch leaves the loop for, if it does.
static struct node *exit_of(struct node *node, const struct node *header) {
  if (!node->taken || outermost(node) != header)
    return NULL;
  if (outermost(node->taken) != header)
    return node->taken;
  return outermost(node->next) != header ? node->next : NULL;
}

// Where the loop's own condition leads: that is tested at its end, or else first of all.
static const struct node *main_exit(const struct graph *graph, uint32_t first) {
  const struct node *header = graph->nodes.items[first];
  const struct node *found = NULL;
  EACH(predecessor, header->predecessors)
    found = found ? found : exit_of(*predecessor, header);
  for (uint32_t i = first; !found && i < graph->nodes.count; i++)
    found = exit_of(graph->nodes.items[i], header);
  return found;
}

static bool is_entered_only_from(const struct node *node, const struct node *header) {
  EACH(predecessor, node->predecessors)
    if (!is_back_edge(*predecessor, node) && outermost(*predecessor) != header)
      return false;
  return true;
}

// On a GPU, lanes wait for a loop to end only at its main exit. Those that break out or return run
// what lies on their way at once, so that code counts as part of the loop.
static void gather_side_exits(const struct graph *graph, uint32_t first) {
  struct node *header = graph->nodes.items[first];
  const struct node *meeting = main_exit(graph, first);
  // Nodes are in falling order of `left`, and none past the furthest successor can be entered.
  uint32_t furthest = header->left;
  for (uint32_t i = first; i < graph->nodes.count && graph->nodes.items[i]->left >= furthest; i++) {
    struct node *node = graph->nodes.items[i];
    if (node != header && !node->loop && node != meeting && is_entered_only_from(node, header))
      node->loop = node->outermost = header;
    const struct node *successors[] = {node->taken, node->next};
    for (int n = 0; n < 2 && outermost(node) == header; n++)
      if (successors[n] && successors[n]->left < furthest)
        furthest = successors[n]->left;
  }
}

void find_loops(struct pool *scratch, const struct graph *graph) {
  for (uint32_t i = graph->nodes.count; i--;) {
    gather_loop(scratch, graph->nodes.items[i]);
    if (graph->nodes.items[i]->is_header)
      gather_side_exits(graph, i);
  }
}
