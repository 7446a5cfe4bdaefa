#include "cupti/tags.h"

#include "support/compare.h"
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

struct tag {
  uint32_t correlation;
  struct namesake namesake;
  TAILQ_ENTRY(tag) link;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *by_run;
static TAILQ_HEAD(tag_list, tag) by_age = TAILQ_HEAD_INITIALIZER(by_age);
static _Atomic size_t count;

static int compare_tags(const void *a, const void *b) {
  const struct tag *left = a;
  const struct tag *right = b;
  int order = compare_numbers(left->correlation, right->correlation);
  if (!order)
    order = compare_numbers(shape_key(left->namesake.shape), shape_key(right->namesake.shape));
  return order ? order : strcmp(left->namesake.symbol, right->namesake.symbol);
}

static void drop(struct tag *tag) {
  tdelete(tag, &by_run, compare_tags);
  TAILQ_REMOVE(&by_age, tag, link);
  count--;
  free(tag);
}

void tags_add(uint32_t correlation, const struct namesake *namesake) {
  struct tag *tag = malloc(sizeof *tag);
  if (!tag)
    return;
  *tag = (struct tag){.correlation = correlation, .namesake = *namesake};
  pthread_mutex_lock(&lock);
  struct tag **entry = (struct tag **)tsearch(tag, &by_run, compare_tags);
  if (entry && *entry == tag) {
    TAILQ_INSERT_TAIL(&by_age, tag, link);
    if (++count > MOST_TAGS)
      drop(TAILQ_FIRST(&by_age));
  } else {
    if (entry) { // Namesakes of one shape in one graph can't be told apart.
      (*entry)->namesake.kernel = 0;
      (*entry)->namesake.runs += namesake->runs;
    }
    free(tag);
  }
  pthread_mutex_unlock(&lock);
}

struct namesake tags_take(uint32_t correlation, const char *symbol, struct shape shape) {
  if (!count)
    return (struct namesake){0};
  const struct tag key = {.correlation = correlation,
                          .namesake = {.symbol = symbol, .shape = shape}};
  pthread_mutex_lock(&lock);
  struct tag **entry = (struct tag **)tfind(&key, &by_run, compare_tags);
  struct namesake found = entry ? (*entry)->namesake : (struct namesake){0};
  if (entry && !--(*entry)->namesake.runs)
    drop(*entry);
  pthread_mutex_unlock(&lock);
  return found;
}
