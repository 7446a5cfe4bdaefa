// Resources of the program that live as long as a graph refers to them.
#ifndef WARPTALLY_CPU_DEVICE_USER_OBJECTS_H
#define WARPTALLY_CPU_DEVICE_USER_OBJECTS_H

#include "cpu/device/queue.h"

struct user_object {
  size_t references;
  struct host_call destructor;
  struct list launches; // That the destructor waits for, each with a reference.
};

struct user_object *user_object_create(struct host_call destructor, size_t references);
// Null if the handle is not valid.
struct user_object *user_object_find(cudaUserObject_t handle);
// Drops one reference. The last queues the destructor, behind each `launch` that was given.
void user_object_release(struct user_object *object, struct work *launch);

#endif
