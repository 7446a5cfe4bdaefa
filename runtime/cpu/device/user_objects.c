#include "cpu/device/user_objects.h"

#include <stdlib.h>

static struct map objects;

struct user_object *user_object_create(struct host_call destructor, size_t references) {
  struct user_object *object = allocate(sizeof *object);
  *object = (struct user_object){.references = references, .destructor = destructor};
  map_put(&objects, object, object);
  return object;
}

struct user_object *user_object_find(cudaUserObject_t handle) {
  return map_get(&objects, handle);
}

void user_object_release(struct user_object *object, struct work *launch) {
  if (!work_is_done(launch)) {
    struct work *held = NULL;
    work_hold(&held, launch);
    list_add(&object->launches, held);
  }
  if (--object->references)
    return;
  struct work *work = work_add(operation_new((struct operation){.kind = OPERATION_HOST_FUNCTION,
                                                                .host = object->destructor}),
                               &object->launches);
  queue_start(work);
  work_release(work);
  EACH(struct work, held, object->launches)
    work_release(held);
  list_clear(&object->launches);
  map_remove(&objects, object);
  free(object);
}
