// User objects, and graphs' references to them.
#include "cpu/device/user_objects.h"
#include "cpu/api/entry.h"
#include "cpu/device/graph.h"

ENTRY(cudaUserObjectCreate,
      (cudaUserObject_t * handle, void *data, cudaHostFn_t destroy, unsigned count, unsigned flags),
      (handle, data, destroy, count, flags)) {
  const struct host_call destructor = {.function = destroy, .data = data};
  return destroy && count && flags == cudaUserObjectNoDestructorSync
             ? GIVE(handle, (cudaUserObject_t)user_object_create(destructor, count))
             : cudaErrorInvalidValue;
}

ENTRY(cudaUserObjectRetain, (cudaUserObject_t handle, unsigned count), (handle, count)) {
  struct user_object *object = user_object_find(handle);
  if (object)
    object->references += count;
  return require(object && count);
}

ENTRY(cudaUserObjectRelease, (cudaUserObject_t handle, unsigned count), (handle, count)) {
  struct user_object *object = user_object_find(handle);
  if (!object || !count || count > object->references)
    return cudaErrorInvalidValue;
  while (count--)
    user_object_release(object, NULL);
  return cudaSuccess;
}

ENTRY(cudaGraphRetainUserObject,
      (cudaGraph_t graph_handle, cudaUserObject_t handle, unsigned count, unsigned flags),
      (graph_handle, handle, count, flags)) {
  struct graph *graph = graph_find(graph_handle);
  struct user_object *object = user_object_find(handle);
  if (!graph || !object || !count || flags > cudaGraphUserObjectMove)
    return cudaErrorInvalidValue;
  object->references += flags ? 0 : count;
  while (count--)
    list_add(&graph->objects, object);
  return cudaSuccess;
}

ENTRY(cudaGraphReleaseUserObject,
      (cudaGraph_t graph_handle, cudaUserObject_t handle, unsigned count),
      (graph_handle, handle, count)) {
  struct graph *graph = graph_find(graph_handle);
  struct user_object *object = user_object_find(handle);
  if (!graph || !object || !count)
    return cudaErrorInvalidValue;
  for (; count && list_remove(&graph->objects, object); count--)
    user_object_release(object, NULL);
  return require(!count);
}
