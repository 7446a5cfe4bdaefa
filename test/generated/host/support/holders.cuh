// The types of generated variables.
#pragma once

#include "calls.cuh"
#include <pthread.h>
#include <semaphore.h>

struct Nest {
  char tag;
  Trio trio;
};

union Pun {
  u32 *pointer;
  uintptr_t integer;
};

struct Relative {
  uintptr_t distance;
  void set(u32 **to) { distance = uintptr_t(to) - uintptr_t(this); }
  u32 **get() { return reinterpret_cast<u32 **>(uintptr_t(this) + distance); }
};

struct Link {
  Link *next;
  u32 *p;
};

static Link *new_list(int length) {
  Link *list = nullptr;
  while (length--)
    list = new Link{list, nullptr};
  return list;
}

static Link *nth(Link *list, int index) {
  while (index--)
    list = list->next;
  return list;
}

struct Owner {
  u32 *p = nullptr;
  ~Owner() { cudaFree(p); }
};

struct Buffer {
  u32 *p;
  Buffer() { OR_THROW(cudaMalloc(&p, BYTES)); }
  ~Buffer() {
    if (p)
      CHECK(cudaFree(p));
  }
};

struct Deleter {
  void operator()(u32 *p) const { cudaFree(p); }
};

struct LastLook {
  u32 *p = nullptr;
  ~LastLook() {
    if (p)
      look(p);
  }
};

struct Base {
  virtual u32 *get() = 0;
  virtual void set(u32 *p) = 0;
};

struct Derived : Base {
  u32 *held;
  u32 *get() override { return held; }
  void set(u32 *p) override { held = p; }
};

static Base *new_derived() {
  return new Derived;
}

// Kernels read the cell where it is.
struct Pinned {
  u32 **cell;
  Pinned() { CHECK(cudaMallocHost(&cell, sizeof *cell)); }
  ~Pinned() { cudaDeviceSynchronize(), cudaFreeHost(cell); }
  void set(u32 *p) { cudaDeviceSynchronize(), *cell = p; }
};

static pthread_t start_thread(void *(*function)(void *), void *context) {
  pthread_t thread;
  if (pthread_create(&thread, nullptr, function, context))
    GIVE_UP("no thread");
  return thread;
}

// A thread that is started with a pointer, and looks through it whenever it is asked.
class Reader {
  struct Job {
    u32 *p;
    sem_t asked, answered;
  } *job = nullptr;
  pthread_t thread;

  static void *serve(void *context) {
    Job *job = static_cast<Job *>(context);
    for (; !sem_wait(&job->asked) && job->p; sem_post(&job->answered))
      look(job->p);
    return nullptr;
  }

  void stop() {
    if (!job)
      return;
    job->p = nullptr;
    sem_post(&job->asked);
    pthread_join(thread, nullptr);
    delete job;
  }

public:
  ~Reader() { stop(); }
  void start(u32 *p) {
    stop();
    job = new Job{p};
    sem_init(&job->asked, 0, 0), sem_init(&job->answered, 0, 0);
    thread = start_thread(serve, job);
  }
  void ask() { sem_post(&job->asked), sem_wait(&job->answered); }
};

// A thread that runs before it is given a pointer. Asking it takes only atomics, and no call.
struct Watcher {
  enum { IDLE, ASKED, ENDED };
  u32 *p;
  int state = IDLE;
  pthread_t thread = start_thread(serve, this);

  int get_state() { return __atomic_load_n(&state, __ATOMIC_ACQUIRE); }
  void set_state(int next) { __atomic_store_n(&state, next, __ATOMIC_RELEASE); }
  static void *serve(void *context) {
    for (auto *self = static_cast<Watcher *>(context); self->get_state() != ENDED; usleep(20))
      if (self->get_state() == ASKED)
        look(self->p), self->set_state(IDLE);
    return nullptr;
  }
  ~Watcher() { set_state(ENDED), pthread_join(thread, nullptr); }
  void ask() {
    for (set_state(ASKED); get_state() == ASKED;) {
    }
  }
};
