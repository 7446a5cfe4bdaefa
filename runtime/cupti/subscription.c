#include "cupti/subscription.h"

#include "cupti/library.h"
#include "support/clock.h"
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum { MOST_CALLS = 2048 }; // A later CUPTI knows more calls than these headers.
#define STRAGGLER_NS 1000000

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static CUpti_SubscriberHandle subscriber;
static _Atomic bool is_kept;
static unsigned borrowers;
static bool is_lasting[MOST_CALLS];
static _Atomic bool is_work[MOST_CALLS];

static bool subscribe(CUpti_CallbackFunc callback) {
  if (!subscriber && cupti.is_open && cupti.cuptiSubscribe(&subscriber, callback, NULL))
    subscriber = NULL;
  return subscriber;
}

bool subscription_enable(CUpti_CallbackFunc callback, CUpti_CallbackDomain domain,
                         const CUpti_CallbackId *ids) {
  pthread_mutex_lock(&lock);
  if (subscribe(callback)) {
    is_kept = true;
    for (; *ids && !cupti.cuptiEnableCallback(1, subscriber, domain, *ids); ids++)
      is_lasting[*ids] |= domain == CUPTI_CB_DOMAIN_DRIVER_API;
  }
  pthread_mutex_unlock(&lock);
  return !*ids;
}

// The driver does some memsets and copies by kernels of its own.
static bool gives_work(const char *name) {
  static const char *const starts[] = {"cuLaunch", "cuGraphLaunch", "cuMemset", "cuMemcpy"};
  for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
    if (!strncmp(name, starts[i], strlen(starts[i])))
      return true;
  return false;
}

static void find_work(void) {
  for (CUpti_CallbackId id = 1; id < MOST_CALLS; id++) {
    const char *name = NULL;
    if (!cupti.cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name))
      is_work[id] = name && gives_work(name);
    else if (id >= CUPTI_DRIVER_TRACE_CBID_SIZE)
      return;
  }
}

bool subscription_is_work(CUpti_CallbackId id) {
  return id < MOST_CALLS && is_work[id];
}

static void enable_work(bool is_enabled) {
  for (CUpti_CallbackId id = 1; id < MOST_CALLS; id++)
    if (is_work[id] && !is_lasting[id])
      cupti.cuptiEnableCallback(is_enabled, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
}

void subscription_borrow(CUpti_CallbackFunc callback) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_work);
  pthread_mutex_lock(&lock);
  if (!borrowers++ && subscribe(callback))
    enable_work(true);
  pthread_mutex_unlock(&lock);
}

void subscription_give_back(void) {
  pthread_mutex_lock(&lock);
  if (!--borrowers && subscriber) {
    enable_work(false);
    nap(STRAGGLER_NS); // A thread may be on its way into the callback.
    if (!is_kept) {
      cupti.cuptiUnsubscribe(subscriber);
      subscriber = NULL;
    }
  }
  pthread_mutex_unlock(&lock);
}

void subscription_keep(void) {
  if (!is_kept) // Threads would contend for a store at each launch.
    is_kept = true;
}

bool subscription_renew(CUpti_CallbackFunc callback) {
  pthread_mutex_lock(&lock);
  CUpti_SubscriberHandle renewed = NULL;
  bool is_new = subscriber && !cupti.cuptiSubscribe(&renewed, callback, NULL);
  if (is_new)
    subscriber = renewed;
  pthread_mutex_unlock(&lock);
  return is_new;
}
