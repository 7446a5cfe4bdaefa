// Keeps the model of an executable graph true to the program's, or gives it up. Call with the
// executable's lock and without the session's, after the program's call has succeeded.
#ifndef WARPTALLY_GRAPHS_MODEL_H
#define WARPTALLY_GRAPHS_MODEL_H

#include "graphs/executable.h"

void model_instantiate(struct executable *executable, CUgraph graph, unsigned long long flags);
void model_update(struct executable *executable, CUgraph graph);
void model_enable_node(struct executable *executable, CUgraphNode node, bool is_enabled);
// Takes the arguments of WT_CALL_SET_NODE.
void model_set_node(struct executable *executable, CUgraphNode node, const uint64_t *arguments);

// From now on the program's own graph runs. After the second, not even its kernels are known.
void model_give_up(struct executable *executable, enum skip reason);
void model_lose_nodes(struct executable *executable);

void model_release(struct executable *executable);

#endif
