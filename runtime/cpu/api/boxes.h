// Copies in three dimensions, for calls and graph nodes alike.
#ifndef WARPTALLY_CPU_API_BOXES_H
#define WARPTALLY_CPU_API_BOXES_H

#include "cpu/device/transfer.h"

cudaError_t transfer_of_box(const struct cudaMemcpy3DParms *box, struct transfer *copy);

#endif
