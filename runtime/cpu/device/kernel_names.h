#ifndef WARPTALLY_CPU_DEVICE_KERNEL_NAMES_H
#define WARPTALLY_CPU_DEVICE_KERNEL_NAMES_H

enum { KERNEL_NAME_BYTES = 160 };

// Gives a symbol as the user wrote it, without its parameters.
void name_kernel(char name[KERNEL_NAME_BYTES], const char *symbol);

#endif
