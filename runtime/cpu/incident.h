// Something that went wrong in a kernel on the CPU executor.
#ifndef WARPTALLY_CPU_INCIDENT_H
#define WARPTALLY_CPU_INCIDENT_H

#include <stdbool.h>
#include <stdint.h>

enum incident_kind {
  INCIDENT_NONE,
  INCIDENT_STRAY_READ, // The only kind after which the launch goes on.
  INCIDENT_STRAY_WRITE,
  INCIDENT_USE_AFTER_FREE,
  INCIDENT_MISALIGNED,
  INCIDENT_DEADLOCK,
  INCIDENT_ASSERTION,
  INCIDENT_TRAP,
  INCIDENT_BAD_CALL, // Through a pointer that is no function, or of free() with a wrong pointer.
  INCIDENT_STACK_OVERFLOW,
  INCIDENT_UNSUPPORTED, // These two say nothing against the program, and stop the run.
  INCIDENT_NO_MEMORY,
};

enum { INCIDENT_TEXT_BYTES = 512 };

struct incident {
  enum incident_kind kind;
  const char *kernel; // The symbol; a twin's has its prefix. Null for a host call.
  const char *file;   // As the PTX names it. Null if there are no line tables.
  uint32_t line;
  bool is_approximate; // The instruction came from another file, and this is a line close to it.
  uint64_t lanes;      // For a stray read: how many threads' reads strayed, in this launch.
  uint64_t region;     // Where the memory begins that a bad access was in or near; or zero.
  // What happened first, without the place: "read of 4 bytes at offset 408 of an allocation of
  // 400 bytes".
  char what[INCIDENT_TEXT_BYTES];
  // Who did it: "thread (5,0,0) of block (1,0,0)". May be empty.
  char who[96];
};

#endif
