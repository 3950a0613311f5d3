/* Allocation, growable arrays and arenas. All memory comes zeroed, and none of these can fail:
 * every size is held to a stated limit first, and a machine that cannot meet it ends the process.
 */
#ifndef TAC_BASE_MEMORY_H
#define TAC_BASE_MEMORY_H

#include <stdlib.h>

#include <tactus/base.h>

#define TAC_COUNT(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))

/* Release with free(). */
__attribute__((returns_nonnull)) void *tac_allocate(size_t count, size_t size);
#define TAC_NEW(type) ((type *)tac_allocate(1, sizeof(type)))
char *tac_duplicate(const char *text);
/* As realloc: the new part is not zeroed. */
__attribute__((returns_nonnull)) void *tac_reallocate(void *memory, size_t count, size_t size);

/* Starts on a cache line, and has this much room past its end, for vector code. */
enum { TAC_OVERHANG_BYTES = 128 };
__attribute__((returns_nonnull)) void *tac_allocate_aligned(size_t count, size_t size);
void tac_free_aligned(void *memory);

/* A growable array. Zero is empty; release with free(array.items). */
#define TAC_ARRAY(type)                                                                            \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        int32_t count, capacity;                                                                   \
    }

__attribute__((returns_nonnull)) void *tac_array_grow(void *items, int32_t *capacity,
                                                      int32_t wanted, size_t size);

#define TAC_RESERVE(array, wanted)                                                                 \
    ((wanted) > (array).capacity || !(array).items                                                 \
         ? (void)((array).items = tac_array_grow((array).items, &(array).capacity, (wanted),       \
                                                 sizeof *(array).items))                           \
         : (void)0)

/* The value must not read or change the same array. */
#define TAC_APPEND(array, ...)                                                                     \
    (TAC_RESERVE(array, (array).count + 1), (void)((array).items[(array).count++] = (__VA_ARGS__)))

typedef TAC_ARRAY(int32_t) tac_ints;

/* Many allocations with one lifetime. Zero is empty. */
typedef struct tac_arena {
    struct tac_arena_block *blocks;
    size_t used; /* of the first block */
} tac_arena;

__attribute__((returns_nonnull)) void *tac_arena_allocate(tac_arena *arena, size_t count,
                                                          size_t size);
#define TAC_ARENA_NEW(arena, type, count)                                                          \
    ((type *)tac_arena_allocate(arena, (size_t)(count), sizeof(type)))
void *tac_arena_copy(tac_arena *arena, const void *items, size_t count, size_t size);
/* An arena's copy of a TAC_ARRAY's items. */
#define TAC_ARENA_KEEP(arena, array)                                                               \
    tac_arena_copy(arena, (array).items, (size_t)(array).count, sizeof *(array).items)
/* Adds a terminator. */
char *tac_arena_text(tac_arena *arena, const char *text, size_t length);
char *tac_arena_duplicate(tac_arena *arena, const char *text);
void tac_arena_free(tac_arena *arena);

/* Starts to bring these bytes into the cache. GCC would drop a call to it that it did not inline.
 */
static inline __attribute__((always_inline)) void tac_fetch_ahead(const void *memory, size_t size)
{
    for (size_t at = 0; at < size; at += 64) __builtin_prefetch((const char *)memory + at);
    __builtin_prefetch((const char *)memory + size - 1);
}

static inline int32_t tac_min(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t tac_max(int32_t a, int32_t b) { return a > b ? a : b; }
/* Sixty-four bits of index, so that the product cannot overflow. */
static inline size_t tac_offset(int32_t row, int32_t stride)
{
    return (size_t)row * (size_t)stride;
}

#endif
