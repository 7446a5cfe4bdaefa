// What the loaded program and libraries import.
#ifndef WARPTALLY_GRAPHS_IMPORTS_H
#define WARPTALLY_GRAPHS_IMPORTS_H

#include <stdbool.h>

// Whether any imports a function of cudart's or the driver's that changes an executable graph.
// Once true, it stays so.
bool imports_graph_setter(void);

#endif
