#include "heap.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "os/system.h"

enum { GRAIN = alignof(max_align_t), LARGEST_SMALL = 2048, SIZE_CLASSES = LARGEST_SMALL / GRAIN + 1 };

#ifdef __SANITIZE_ADDRESS__
enum { ARENA_BYTES = GRAIN }; /* the sanitizer sees only the blocks of malloc */
#else
enum { ARENA_BYTES = 1024 * 1024 };
#endif

typedef struct free_block {
  struct free_block *next;
} free_block;

struct heap {
  free_block *free_lists[SIZE_CLASSES];
  size_t used;
  alignas(GRAIN) char arena[ARENA_BYTES];
};

heap *heap_new(void) {
  heap *self = malloc(sizeof *self);
  if (self) {
    system_prefault(self, sizeof *self);
    memset(self, 0, offsetof(heap, arena));
  }
  return self;
}

static size_t class_of(size_t size) {
  return (size + GRAIN - 1) / GRAIN;
}

static bool is_in_arena(const heap *self, const void *block) {
  return (uintptr_t)block - (uintptr_t)self->arena < ARENA_BYTES;
}

static void *allocate(heap *self, size_t size) {
  if (size > LARGEST_SMALL) {
    return malloc(size);
  }
  size_t size_class = class_of(size);
  free_block *block = self->free_lists[size_class];
  if (block) {
    self->free_lists[size_class] = block->next;
    return block;
  }
  size_t start = self->used;
  if (start + size_class * GRAIN > ARENA_BYTES) {
    return malloc(size);
  }
  self->used += size_class * GRAIN;
  return self->arena + start;
}

static void release(heap *self, void *block, size_t size) {
  if (!is_in_arena(self, block)) {
    free(block);
    return;
  }
  free_block *freed = block;
  freed->next = self->free_lists[class_of(size)];
  self->free_lists[class_of(size)] = freed;
}

void *heap_reallocate(void *user, void *block, size_t old_size, size_t new_size) {
  heap *self = user;
  if (new_size == 0) {
    release(self, block, old_size);
    return NULL;
  }
  if (!block) {
    return allocate(self, new_size);
  }
  if (!is_in_arena(self, block)) {
    return realloc(block, new_size);
  }
  void *moved = allocate(self, new_size);
  if (moved) {
    memcpy(moved, block, old_size < new_size ? old_size : new_size);
    release(self, block, old_size);
  }
  return moved;
}
