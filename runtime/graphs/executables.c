#include "graphs/executables.h"

#include "graphs/model.h"
#include "support/compare.h"
#include <search.h>
#include <stdlib.h>

// Nothing of CUDA's is called under this lock.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *by_handle;
static struct executable *all;
static _Atomic bool has_unseen;

static struct executable *find(const void *handle) {
  struct executable **found =
      (struct executable **)tfind((const void *)&handle, &by_handle, compare_first_pointers);
  return found ? *found : NULL;
}

static void unlist(struct executable *executable) {
  if (!executable->link)
    return;
  tdelete(executable, &by_handle, compare_first_pointers);
  *executable->link = executable->next;
  if (executable->next)
    executable->next->link = executable->link;
  executable->link = NULL;
}

// Call with the list's lock, which this lets go of. Acts on what has happened unseen.
static struct executable *take(struct executable *executable) {
  if (executable)
    executable->users++;
  pthread_mutex_unlock(&lock);
  if (!executable)
    return NULL;
  pthread_mutex_lock(&executable->lock);
  pthread_mutex_lock(&lock);
  bool has_changed = executable->unseen == UNSEEN_CHANGE;
  if (executable->unseen == UNSEEN_END)
    unlist(executable);
  executable->unseen = UNSEEN_NOTHING;
  bool is_listed = executable->link;
  pthread_mutex_unlock(&lock);
  if (!is_listed) {
    executables_put_back(executable);
    return NULL;
  }
  if (has_changed)
    model_lose_nodes(executable);
  return executable;
}

void executables_put_back(struct executable *executable) {
  pthread_mutex_unlock(&executable->lock);
  pthread_mutex_lock(&lock);
  bool is_garbage = !--executable->users && !executable->link;
  pthread_mutex_unlock(&lock);
  if (!is_garbage)
    return;
  model_release(executable);
  pthread_mutex_destroy(&executable->lock);
  free(executable);
}

// Lets go of the copies of graphs that no hook may ever be called for again.
static void sweep(void) {
  while (has_unseen) {
    pthread_mutex_lock(&lock);
    struct executable *executable = all;
    while (executable && !executable->unseen)
      executable = executable->next;
    has_unseen = executable != NULL;
    executable = take(executable);
    if (executable)
      executables_put_back(executable);
  }
}

struct executable *executables_take(CUgraphExec handle) {
  sweep();
  pthread_mutex_lock(&lock);
  return take(find(handle));
}

// Call with the list's lock, which this lets go of.
static void remove_listed(struct executable *executable) {
  if (executable)
    unlist(executable);
  take(executable);
}

void executables_remove(CUgraphExec handle) {
  sweep();
  pthread_mutex_lock(&lock);
  remove_listed(find(handle));
}

void executables_remove_on(CUdevice device) {
  for (bool has_found = true; has_found;) {
    pthread_mutex_lock(&lock);
    struct executable *executable = all;
    while (executable && executable->context->device != device)
      executable = executable->next;
    has_found = executable != NULL;
    remove_listed(executable);
  }
}

struct executable *executables_add(CUgraphExec handle, struct context *context) {
  executables_remove(handle);
  struct executable *executable = malloc(sizeof *executable);
  if (!executable)
    return NULL;
  pthread_mutex_lock(&lock);
  *executable = (struct executable){.handle = handle,
                                    .lock = PTHREAD_MUTEX_INITIALIZER,
                                    .next = all,
                                    .link = &all,
                                    .context = context};
  if (!tsearch(executable, &by_handle, compare_first_pointers)) {
    free(executable);
    return take(NULL);
  }
  if (all)
    all->link = &executable->next;
  all = executable;
  return take(executable);
}

void executables_note_unseen(const void *handle, bool is_destroyed) {
  pthread_mutex_lock(&lock);
  struct executable *executable = find(handle);
  if (executable && executable->unseen != UNSEEN_END) {
    executable->unseen = is_destroyed ? UNSEEN_END : UNSEEN_CHANGE;
    has_unseen = true;
  }
  pthread_mutex_unlock(&lock);
}
