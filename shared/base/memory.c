/* Allocation, growable arrays and arenas. */
#include "base/memory.h"

#include <stdalign.h>
#include <stdio.h>
#include <string.h>

enum { CACHE_LINE = 64, ARENA_BLOCK_BYTES = 32 << 10 };

struct tac_arena_block {
    struct tac_arena_block *next;
    size_t size;
    alignas(max_align_t) unsigned char bytes[];
};

_Noreturn static void out_of_memory(size_t count, size_t size)
{
    fprintf(stderr, "tactus: out of memory (wanted %zu times %zu bytes)\n", count, size);
    abort();
}

/* Returns count * size. It refuses half of all sizes, so a caller can add a small overhead
 * safely. */
static size_t byte_count(size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 2 / size) out_of_memory(count, size);
    return count * size;
}

void *tac_allocate(size_t count, size_t size)
{
    size_t bytes = byte_count(count, size);
    void *memory = calloc(1, bytes ? bytes : 1);
    if (!memory) out_of_memory(count, size);
    return memory;
}

void *tac_reallocate(void *memory, size_t count, size_t size)
{
    size_t bytes = byte_count(count, size);
    void *moved = realloc(memory, bytes ? bytes : 1);
    if (!moved) out_of_memory(count, size);
    return moved;
}

char *tac_duplicate(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(tac_allocate(size, 1), text, size);
}

/* This uses calloc, whose pages cost nothing until they are touched. The byte before the result
 * says how far the result was moved to reach a cache line. */
void *tac_allocate_aligned(size_t count, size_t size)
{
    unsigned char *memory =
        tac_allocate(byte_count(count, size) + CACHE_LINE + TAC_OVERHANG_BYTES, 1);
    size_t shift = CACHE_LINE - (uintptr_t)memory % CACHE_LINE;
    memory[shift - 1] = (unsigned char)shift;
    return memory + shift;
}

void tac_free_aligned(void *memory)
{
    unsigned char *bytes = memory;
    if (bytes) free(bytes - bytes[-1]);
}

void *tac_array_grow(void *items, int32_t *capacity, int32_t wanted, size_t size)
{
    int32_t doubled = *capacity < INT32_MAX / 2 ? 2 * *capacity : INT32_MAX;
    size_t before = (size_t)*capacity;
    *capacity = tac_max(tac_max(doubled, wanted), 8);
    unsigned char *grown = tac_reallocate(items, (size_t)*capacity, size);
    memset(grown + before * size, 0, ((size_t)*capacity - before) * size);
    return grown;
}

void *tac_arena_allocate(tac_arena *arena, size_t count, size_t size)
{
    /* No type is aligned more strictly than the lowest set bit of its size. */
    size_t alignment = (size | alignof(max_align_t)) & (0 - (size | alignof(max_align_t)));
    size_t bytes = byte_count(count, size);
    size_t start = (arena->used + alignment - 1) & ~(alignment - 1);
    if (!arena->blocks || start + bytes > arena->blocks->size) {
        size_t block_size = bytes > ARENA_BLOCK_BYTES ? bytes : ARENA_BLOCK_BYTES;
        struct tac_arena_block *block = tac_allocate(sizeof *block + block_size, 1);
        block->next = arena->blocks;
        block->size = block_size;
        arena->blocks = block;
        start = 0;
    }
    arena->used = start + bytes;
    return arena->blocks->bytes + start;
}

void *tac_arena_copy(tac_arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = tac_arena_allocate(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *tac_arena_text(tac_arena *arena, const char *text, size_t length)
{
    char *copy = tac_arena_allocate(arena, length + 1, 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *tac_arena_duplicate(tac_arena *arena, const char *text)
{
    return tac_arena_text(arena, text, strlen(text));
}

void tac_arena_free(tac_arena *arena)
{
    while (arena->blocks) {
        struct tac_arena_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    arena->used = 0;
}
