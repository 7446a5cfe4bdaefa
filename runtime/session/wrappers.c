#include "session/wrappers.h"

#include "session/endings.h"
#include "session/imports.h"
#include "session/signals.h"
#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// __sysv_signal is what `signal` means in strict ISO C.
#define WRAPPED(X)                                                                                 \
  X(sigaction)                                                                                     \
  X(signal)                                                                                        \
  X(__sysv_signal)                                                                                 \
  X(_exit)                                                                                         \
  X(_Exit)                                                                                         \
  X(execve)                                                                                        \
  X(execveat)                                                                                      \
  X(fexecve)                                                                                       \
  X(execv)                                                                                         \
  X(execvp)                                                                                        \
  X(execvpe)                                                                                       \
  X(execl)                                                                                         \
  X(execle)                                                                                        \
  X(execlp)

#define INDEX(name) INDEX_##name,
enum wrapped { WRAPPED(INDEX) WRAPPED_COUNT };
#define NAME(name) #name,
static const char *const names[] = {WRAPPED(NAME)};

static void *_Atomic next[WRAPPED_COUNT];
static bool is_unwrapped[WRAPPED_COUNT]; // The program finds the C library's first.

static void *in_c_library(enum wrapped index) {
  void *library = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
  return library ? dlsym(library, names[index]) : NULL;
}

// Another library's constructor may call a wrapper before the runtime's has run.
static void *find_next(enum wrapped index) {
  if (!next[index])
    next[index] = dlsym(RTLD_NEXT, names[index]);
  if (!next[index])
    next[index] = in_c_library(index);
  return next[index];
}

#define NEXT(name) ((__typeof__(name) *)find_next(INDEX_##name))

int real_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  return NEXT(sigaction)(number, action, old);
}

static int wrap_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  if (real_sigaction(number, action, old))
    return -1;
  if (old)
    signals_disguise(number, old);
  if (action)
    signals_adopt(number);
  return 0;
}

static sighandler_t after_signal(int number, sighandler_t previous) {
  if (previous == SIG_ERR)
    return previous;
  struct sigaction old = {.sa_handler = previous};
  signals_disguise(number, &old);
  signals_adopt(number);
  return old.sa_handler;
}

static sighandler_t wrap_signal(int number, sighandler_t handler) {
  return after_signal(number, NEXT(signal)(number, handler));
}

static sighandler_t wrap___sysv_signal(int number, sighandler_t handler) {
  return after_signal(number, NEXT(__sysv_signal)(number, handler));
}

static _Noreturn void wrap__exit(int status) {
  ending_begin((struct ending){.has_status = true, .status = status, .is_immediate = true});
  NEXT(_exit)(status);
  __builtin_unreachable();
}

static _Noreturn void wrap__Exit(int status) {
  wrap__exit(status);
}

static void before_exec(void) {
  ending_begin((struct ending){.is_exec = true, .is_uncertain = true});
}

static int after_failed_exec(int result) {
  ending_release();
  return result;
}

static int wrap_execve(const char *path, char *const words[], char *const variables[]) {
  before_exec();
  return after_failed_exec(NEXT(execve)(path, words, variables));
}

static int wrap_execveat(int folder, const char *path, char *const words[], char *const variables[],
                         int flags) {
  before_exec();
  return after_failed_exec(NEXT(execveat)(folder, path, words, variables, flags));
}

static int wrap_fexecve(int file, char *const words[], char *const variables[]) {
  before_exec();
  return after_failed_exec(NEXT(fexecve)(file, words, variables));
}

static int wrap_execv(const char *path, char *const words[]) {
  before_exec();
  return after_failed_exec(NEXT(execv)(path, words));
}

static int wrap_execvp(const char *name, char *const words[]) {
  before_exec();
  return after_failed_exec(NEXT(execvp)(name, words));
}

static int wrap_execvpe(const char *name, char *const words[], char *const variables[]) {
  before_exec();
  return after_failed_exec(NEXT(execvpe)(name, words, variables));
}

static int exec_list(enum wrapped form, const char *path, const char *first, va_list rest) {
  va_list counted;
  va_copy(counted, rest);
  size_t count = 1;
  for (const char *word = first; word; word = va_arg(counted, const char *))
    count++;
  va_end(counted);
  char *words[count]; // A child of vfork must not allocate.
  words[0] = (char *)first;
  for (size_t i = 1; i < count; i++)
    words[i] = va_arg(rest, char *);
  if (form == INDEX_execle)
    return wrap_execve(path, words, va_arg(rest, char *const *));
  return form == INDEX_execlp ? wrap_execvp(path, words) : wrap_execv(path, words);
}

#define WRAP_LIST(name)                                                                            \
  static int wrap_##name(const char *path, const char *first, ...) {                               \
    va_list rest;                                                                                  \
    va_start(rest, first);                                                                         \
    int result = exec_list(INDEX_##name, path, first, rest);                                       \
    va_end(rest);                                                                                  \
    return result;                                                                                 \
  }
WRAP_LIST(execl)
WRAP_LIST(execle)
WRAP_LIST(execlp)

#define EXPORT(name)                                                                               \
  extern __typeof__(name)(name) __attribute__((alias("wrap_" #name), visibility("default")));
WRAPPED(EXPORT) // NOLINT(readability-redundant-declaration)

void wrappers_load(void) {
  for (enum wrapped index = 0; index < WRAPPED_COUNT; index++)
    find_next(index);
  dlerror(); // The program must not find an error that it did not cause.
}

static void *wrapper_for(const char *name) {
#define WRAPPER(name) (void *)wrap_##name,
  static void *const wrappers[] = {WRAPPED(WRAPPER)};
  for (enum wrapped index = 0; index < WRAPPED_COUNT; index++)
    if (is_unwrapped[index] && !strcmp(name, names[index]))
      return wrappers[index];
  return NULL;
}

// A function that another tool has wrapped is left to that tool.
void wrappers_impose(void) {
  bool is_needed = false;
  for (enum wrapped index = 0; index < WRAPPED_COUNT; index++) {
    is_unwrapped[index] = next[index] && dlsym(RTLD_DEFAULT, names[index]) == in_c_library(index);
    is_needed |= is_unwrapped[index];
  }
  dlerror();
  if (is_needed)
    redirect_imports(wrapper_for);
}
