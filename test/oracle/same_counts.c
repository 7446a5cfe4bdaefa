// Says whether two profiles of one program have the same counts, at every site and block of every
// kernel, and prints those that differ. Exits with 0 if they do, with 1 if they do not or nothing
// was counted, and with 2 on bad input.
#include "profile/reader.h"
#include <inttypes.h>
#include <stdio.h>

// What outlasts a profile of one kernel.
struct totals {
  const char *signature; // A static kernel's symbol may differ between two builds.
  const char *name;
  const struct code *code;
  uint64_t launches, counted;
  uint64_t *values;
  bool is_paired;
};

struct side {
  struct arena *arena;
  const char *path;
  LIST(struct totals) kernels;
};

struct verdict {
  size_t kernels, values, differences;
};

// Two builds of one kernel, and the site or block that is being compared.
struct pair {
  const struct totals *left, *right;
  struct verdict *verdict;
  char place[FILENAME_MAX];
};

static void keep_totals(void *context, const struct profile *profile, struct arena *scratch) {
  (void)scratch;
  struct side *side = context;
  EACH(each, profile->kernels) {
    const struct profile_kernel *kernel = *each;
    size_t count = kernel->code ? kernel->code->value_count : 0;
    struct totals *totals = APPEND(side->arena, side->kernels);
    *totals = (struct totals){.signature = kernel->signature,
                              .name = kernel->name,
                              .code = kernel->code,
                              .values = ARENA_NEW(side->arena, uint64_t, count)};
    EACH(group, kernel->groups) {
      totals->launches += (*group)->launches;
      totals->counted += (*group)->counted;
      for (size_t i = 0; i < count && (*group)->values; i++)
        totals->values[i] += (*group)->values[i];
    }
  }
}

static bool agree(const struct pair *pair, const char *what, uint64_t left, uint64_t right) {
  if (left == right)
    return true;
  printf("%s: %s%s: %" PRIu64 " against %" PRIu64 "\n", pair->left->name, pair->place, what, left,
         right);
  pair->verdict->differences++;
  return false;
}

static void compare_values(const struct pair *pair, const char *const *names, size_t left_at,
                           size_t right_at) {
  for (size_t i = 0; names[i]; i++, pair->verdict->values++)
    agree(pair, names[i], pair->left->values[left_at + i], pair->right->values[right_at + i]);
}

// The innermost of the user's lines, or else the outermost of all.
static struct frame frame_of(const struct site *site) {
  static const struct file nowhere = {.name = "?"};
  struct frame found = {.file = &nowhere};
  EACH(frame, site->chain)
    if (!found.file->is_users)
      found = *frame;
  return found;
}

static bool is_same_site(const struct site *left, const struct site *right) {
  return left->kind == right->kind && left->space == right->space && left->op == right->op &&
         left->size == right->size && left->has_counts == right->has_counts &&
         left->has_collisions == right->has_collisions &&
         frame_of(left).line == frame_of(right).line;
}

static void compare_site(struct pair *pair, size_t index) {
  static const char *const kinds[SITE_KINDS] = {"", "branch", "predicated", "unmeasured"};
  static const char *const counts[SITE_KINDS][AT_IDEAL + 2] = {
      [SITE_MEMORY] = {"requests", "lanes", "transactions", "ideal transactions"},
      [SITE_BRANCH] = {"executions", "divergent executions", "warps that diverged"},
      [SITE_PREDICATED] = {"executions"},
      [SITE_UNMEASURED] = {"executions"}};
  const struct site *left = &pair->left->code->sites.items[index];
  const struct site *right = &pair->right->code->sites.items[index];
  struct frame frame = frame_of(left);
  bool is_memory = left->kind == SITE_MEMORY;
  snprintf(pair->place, sizeof pair->place, "%s:%" PRIu32 ": %s %s %zu: ", frame.file->name,
           frame.line, is_memory ? space_names[left->space] : kinds[left->kind],
           is_memory ? operation_names[left->op] : "site", index);
  if (!is_same_site(left, right)) {
    printf("%s: %sthe other profile has another site here\n", pair->left->name, pair->place);
    pair->verdict->differences++;
    return;
  }
  if (left->has_counts)
    compare_values(pair, counts[left->kind], left->at, right->at);
  if (left->has_collisions)
    compare_values(pair, (const char *[]){"collisions", NULL}, left->collisions_at,
                   right->collisions_at);
}

static void compare_kernel(struct pair *pair) {
  if (!agree(pair, "launches", pair->left->launches, pair->right->launches) ||
      !agree(pair, "counted launches", pair->left->counted, pair->right->counted))
    return;
  const struct code *left = pair->left->code;
  const struct code *right = pair->right->code;
  if (!pair->left->counted || !left || !right) {
    if (pair->left->launches)
      printf("%s: not compared, since it has no counts\n", pair->left->name);
    return;
  }
  pair->verdict->kernels++;
  if (!agree(pair, "sites", left->sites.count, right->sites.count) ||
      !agree(pair, "blocks", left->blocks.count, right->blocks.count))
    return;
  for (size_t i = 0; i < left->sites.count; i++)
    compare_site(pair, i);
  for (size_t i = 0; i < left->blocks.count; i++) {
    snprintf(pair->place, sizeof pair->place, "block %zu: ", i);
    compare_values(pair, (const char *[]){"executions", "lanes", NULL}, left->blocks.items[i].at,
                   right->blocks.items[i].at);
  }
}

// Namesakes pair up in their order.
static struct totals *partner_of(const struct totals *kernel, const struct side *side) {
  EACH(other, side->kernels)
    if (!other->is_paired && other->signature == kernel->signature)
      return other;
  return NULL;
}

static struct verdict compare(const struct side sides[2]) {
  struct verdict verdict = {0};
  EACH(left, sides[0].kernels) {
    struct totals *right = partner_of(left, &sides[1]);
    if (!right)
      continue;
    left->is_paired = right->is_paired = true;
    compare_kernel(&(struct pair){.left = left, .right = right, .verdict = &verdict});
  }
  for (const struct side *side = sides; side < sides + 2; side++) {
    EACH(kernel, side->kernels) {
      if (kernel->is_paired || !kernel->launches)
        continue;
      printf("%s: only in %s\n", kernel->name, side->path);
      verdict.differences++;
    }
  }
  return verdict;
}

static int compare_files(struct arena *arena, char **paths) {
  struct catalog catalog = {.arena = arena};
  struct side sides[2];
  for (size_t i = 0; i < 2; i++) {
    sides[i] = (struct side){.arena = arena, .path = paths[i]};
    const char *problem = read_profiles(&catalog, paths[i], keep_totals, &sides[i]);
    if (problem) {
      fprintf(stderr, "same-counts: %s\n", problem);
      return 2;
    }
  }
  struct verdict verdict = compare(sides);
  printf("%zu differences in %zu counts of %zu kernels\n", verdict.differences, verdict.values,
         verdict.kernels);
  return verdict.differences || !verdict.values;
}

int main(int argc, char **argv) {
  static jmp_buf out_of_memory;
  static struct arena arena = {.out_of_memory = &out_of_memory};
  if (argc != 3) {
    fputs("usage: same-counts PROFILE PROFILE\n", stderr);
    return 2;
  }
  if (setjmp(out_of_memory)) {
    fputs("same-counts: out of memory\n", stderr);
    return 2;
  }
  int status = compare_files(&arena, argv + 1);
  arena_release(&arena);
  return status;
}
