// clang refuses a __shared__ variable whose type has a destructor, as cuda::barrier has, but not an
// array of them. Like nvcc, it never runs that destructor.
#ifndef WARPTALLY_CC_SHARED_OBJECTS_H
#define WARPTALLY_CC_SHARED_OBJECTS_H

#include "cc/plan.h"
#include <stdio.h>

// Gives the flags with which clang reads copies of the sources, in which each variable that
// `messages` refuse is an array of one. None if there is no such variable.
words mend_shared_objects(const struct plan *plan, FILE *messages);

#endif
