#include "share/driver/blocks.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *trees[BLOCK_KINDS];
static LIST_HEAD(, block) lists[BLOCK_KINDS];

static void enter_child(void) {
  lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

__attribute__((constructor)) static void load(void) {
  pthread_atfork(NULL, NULL, enter_child);
}

void blocks_lock(void) {
  pthread_mutex_lock(&lock);
}

void blocks_unlock(void) {
  pthread_mutex_unlock(&lock);
}

// Blocks that overlap are equal.
static int compare_blocks(const void *a, const void *b) {
  const struct block *left = a;
  const struct block *right = b;
  if (left->key < right->key)
    return right->key - left->key < left->span ? 0 : -1;
  return left->key > right->key && left->key - right->key >= right->span;
}

static struct block *find(const struct block *model) {
  struct block **found = (struct block **)tfind(model, &trees[model->kind], compare_blocks);
  return found ? *found : NULL;
}

struct block *block_within(enum block_kind kind, uint64_t start, uint64_t span) {
  return find(&(struct block){.kind = kind, .key = start, .span = span});
}

struct block *first_block(enum block_kind kind) {
  return LIST_FIRST(&lists[kind]);
}

static void hide(struct block *block) {
  if (find(block) == block)
    tdelete(block, &trees[block->kind], compare_blocks);
  if (block->link.le_prev)
    LIST_REMOVE(block, link);
  block->link.le_prev = NULL;
}

struct block *block_hide(enum block_kind kind, uint64_t key) {
  struct block *block = block_at(kind, key);
  if (block)
    hide(block);
  return block;
}

void block_show(struct block *block) {
  if (block->kind != BLOCK_LEAVING)
    tsearch(block, &trees[block->kind], compare_blocks);
  LIST_INSERT_HEAD(&lists[block->kind], block, link);
}

struct block *block_use(struct block model, uint64_t *added) {
  struct block *block = find(&model);
  if (!block) {
    block = malloc(sizeof *block);
    if (!block)
      return NULL;
    *block = model;
    block_show(block);
    *added += block->bytes;
  }
  block->users++;
  return block;
}

uint64_t block_drop(struct block *block) {
  if (!block || --block->users)
    return 0;
  uint64_t bytes = block->bytes + block_drop(block->parts[0]) + block_drop(block->parts[1]);
  hide(block);
  free(block);
  return bytes;
}

uint64_t blocks_drop_context(CUcontext context) {
  static const enum block_kind kinds[] = {BLOCK_BUFFER, BLOCK_LEAVING, BLOCK_ARRAY, BLOCK_CONTEXT};
  uint64_t bytes = 0;
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
    for (struct block *next = first_block(kinds[i]); next;) {
      struct block *block = next;
      next = LIST_NEXT(block, link);
      if (block->context == context) {
        block->users = 1;
        bytes += block_drop(block);
      }
    }
  }
  return bytes;
}

CUcontext current_context(void) {
  CUcontext context = NULL;
  return REAL(cuCtxGetCurrent)(&context) ? NULL : context;
}

static struct block *use_page(uint64_t page, uint64_t *added) {
  return block_use((struct block){.kind = BLOCK_PAGE, .key = page, .bytes = PAGE_BYTES}, added);
}

void keep_buffer(uint64_t address, uint64_t bytes, uint64_t taken) {
  uint64_t first = address / PAGE_BYTES;
  uint64_t last = (address + bytes - 1) / PAGE_BYTES;
  struct block model = {.kind = BLOCK_BUFFER, .key = address, .context = current_context()};
  model.bytes = last > first ? (last - first - 1) * PAGE_BYTES : 0;
  uint64_t added = 0;
  blocks_lock();
  model.parts[0] = use_page(first, &added);
  model.parts[1] = use_page(last, &added);
  uint64_t stale = block_drop(block_at(BLOCK_BUFFER, address)); // It was freed out of sight.
  block_use(model, &added);
  blocks_unlock();
  share_settle(taken + stale, added, bytes);
}

void keep_block(struct block model, uint64_t taken, uint64_t asked) {
  uint64_t added = 0;
  blocks_lock();
  block_use(model, &added);
  blocks_unlock();
  share_settle(taken, added, asked);
}

struct block *begin_free(enum block_kind kind, uint64_t key) {
  blocks_lock();
  struct block *block = block_hide(kind, key);
  blocks_unlock();
  return block;
}

CUresult end_free(struct block *block, CUresult result) {
  if (!block)
    return result;
  blocks_lock();
  if (result || block->users > 1)
    block_show(block);
  uint64_t bytes = result ? 0 : block_drop(block);
  blocks_unlock();
  share_return(bytes);
  return result;
}
