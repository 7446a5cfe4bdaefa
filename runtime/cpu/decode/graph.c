#include "cpu/decode/graph.h"

enum { MOST_HOPS = 8 };

// Where lanes that reach an op really go on, if it is a bare jump.
static uint32_t destination(const struct drafts *drafts, uint32_t index) {
  for (int hops = 0; hops < MOST_HOPS; hops++) {
    const struct draft *draft = &drafts->ops.items[index];
    if (draft->flow != FLOW_JUMP || draft->op.guard)
      break;
    index = draft->target;
  }
  return index;
}

// Returns the node that starts at each op, where one does.
static struct node **split_into_nodes(struct pool *scratch, const struct drafts *drafts) {
  struct node **starting = POOL_NEW(scratch, struct node *, drafts->ops.count + 1);
  bool *starts = POOL_NEW(scratch, bool, drafts->ops.count + 1);
  starts[0] = true;
  for (uint32_t i = 0; i < drafts->ops.count; i++) {
    const struct draft *draft = &drafts->ops.items[i];
    starts[i + 1] |= draft->flow != FLOW_ON;
    if (draft->flow == FLOW_JUMP)
      starts[draft->target] = true;
  }
  struct node *node = NULL;
  for (uint32_t i = 0; i < drafts->ops.count; i++) {
    if (!node || starts[i]) {
      node = starting[i] = POOL_NEW(scratch, struct node, 1);
      node->begin = i;
    }
    node->end = i + 1;
  }
  return starting;
}

static void link_node(const struct drafts *drafts, struct node *const *starting,
                      struct node *node) {
  const struct draft *last = &drafts->ops.items[node->end - 1];
  if (last->flow == FLOW_ON || last->op.guard)
    node->next = starting[destination(drafts, node->end)];
  if (last->flow != FLOW_JUMP)
    return;
  struct node *target = starting[destination(drafts, last->target)];
  node->end--;
  if (last->op.guard && target != node->next) {
    node->jump = last;
    node->taken = target;
  } else {
    node->next = target;
  }
}

static bool is_unseen(const struct node *node) {
  return node && !node->entered;
}

void build_graph(struct pool *scratch, const struct drafts *drafts, struct graph *graph) {
  struct node **starting = split_into_nodes(scratch, drafts);
  LIST(struct node *) stack = {0};
  LIST(struct node *) postorder = {0};
  uint32_t clock = 0;
  *PUSH(scratch, stack) = starting[0];
  while (stack.count) {
    struct node *node = stack.items[stack.count - 1];
    if (!node->entered) {
      node->entered = ++clock;
      link_node(drafts, starting, node);
    }
    if (is_unseen(node->taken) || is_unseen(node->next)) {
      *PUSH(scratch, stack) = is_unseen(node->taken) ? node->taken : node->next;
      continue;
    }
    node->left = ++clock;
    *PUSH(scratch, postorder) = node;
    stack.count--;
  }

  *graph = (struct graph){0};
  while (postorder.count) {
    struct node *node = postorder.items[--postorder.count];
    *PUSH(scratch, graph->nodes) = node;
    if (node->taken)
      *PUSH(scratch, node->taken->predecessors) = node;
    if (node->next)
      *PUSH(scratch, node->next->predecessors) = node;
  }
}
