#include "cpu/device/caller.h"

#include "cpu/device/kernel_names.h"
#include "cpu/device/memory.h"
#include <backtrace.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct search {
  struct caller *caller;
  struct backtrace_state *state;
  Dl_info binary; // Of the innermost frame outside warptally.
  uintptr_t address;
};

static bool is_library_source(const char *file) {
  static const char *const marks[] = {
      "/usr/include/", "/include/c++/",    "/include/cccl/", "/include/crt/", "/include/cuda",
      "/include/cub/", "/include/thrust/", "/lib/clang/",    "/sysdeps/",     "/libsanitizer/"};
  for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
    if (strstr(file, marks[i]))
      return true;
  return false;
}

static void ignore_error(void *context, const char *message, int error) {
  (void)context, (void)message, (void)error;
}

// A launch goes through a stub, which has the line of the kernel's definition.
static bool is_stub(const char *function) {
  return function && strstr(function, "__device_stub_");
}

static void note_stub(void *context, uintptr_t address, const char *symbol, uintptr_t start,
                      uintptr_t size) {
  (void)address, (void)start, (void)size;
  *(bool *)context = is_stub(symbol);
}

// Both visitors end the search by returning true.
static int visit_line(void *context, uintptr_t address, const char *file, int line,
                      const char *function) {
  (void)address;
  struct caller *caller = context;
  if (!file || line <= 0 || is_stub(function) || is_library_source(file))
    return false;
  snprintf(caller->place, sizeof caller->place, "%s", file);
  caller->line = (uint32_t)line;
  return true;
}

static int visit_frame(void *context, uintptr_t address) {
  struct search *search = context;
  Dl_info binary;
  if (!dladdr(memory_pointer(address), &binary) ||
      !strncmp(basename(binary.dli_fname), "libwarptally", strlen("libwarptally")))
    return false;
  bool is_in_stub = false;
  backtrace_syminfo(search->state, address, note_stub, ignore_error, &is_in_stub);
  if (is_in_stub)
    return false;
  if (!search->address) {
    search->address = address;
    search->binary = binary;
  }
  // The C library's own debug information would name the code that called main.
  return !strncmp(basename(binary.dli_fname), "libc.so", strlen("libc.so")) ||
         backtrace_pcinfo(search->state, address, visit_line, ignore_error, search->caller);
}

static void visit_symbol(void *context, uintptr_t address, const char *symbol, uintptr_t start,
                         uintptr_t size) {
  (void)size;
  struct search *search = context;
  char name[KERNEL_NAME_BYTES];
  name_kernel(name, symbol ? symbol : basename(search->binary.dli_fname));
  snprintf(search->caller->place, sizeof search->caller->place, "%s+%#" PRIxPTR, name,
           address - (symbol ? start : (uintptr_t)search->binary.dli_fbase));
}

void caller_find(struct caller *caller) {
  *caller = (struct caller){0};
  struct search search = {.caller = caller,
                          .state = backtrace_create_state(NULL, false, ignore_error, NULL)};
  if (search.state)
    backtrace_simple(search.state, 0, visit_frame, ignore_error, &search);
  if (caller->line || !search.address)
    return;
  visit_symbol(&search, search.address, NULL, 0, 0);
  backtrace_syminfo(search.state, search.address, visit_symbol, ignore_error, &search);
}
