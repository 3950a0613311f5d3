/* Allocation, growable arrays and arenas. New memory is zeroed. None of these functions returns a
 * failure: callers hold every size to a stated limit, and if the machine cannot supply the memory,
 * the process ends. */
#ifndef TAC_BASE_MEMORY_H
#define TAC_BASE_MEMORY_H

#include <stdlib.h>

#include <tactus/base.h>

#define TAC_COUNT(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))

/* Allocates `count` items of `size` bytes. Release them with free(). */
__attribute__((returns_nonnull)) void *tac_allocate(size_t count, size_t size);
#define TAC_NEW(type) ((type *)tac_allocate(1, sizeof(type)))
char *tac_duplicate(const char *text);
/* Works as realloc does, and so does not zero the new part. */
__attribute__((returns_nonnull)) void *tac_reallocate(void *memory, size_t count, size_t size);

/* An aligned allocation starts on a cache line. It has this many spare bytes past its end, so that
 * vector code may read a whole vector there. */
enum { TAC_OVERHANG_BYTES = 128 };
__attribute__((returns_nonnull)) void *tac_allocate_aligned(size_t count, size_t size);
void tac_free_aligned(void *memory);

/* A growable array, which is empty when zeroed. Release it with free(array.items). */
#define TAC_ARRAY(type)                                                                            \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        int32_t count, capacity;                                                                   \
    }

__attribute__((returns_nonnull)) void *tac_array_grow(void *items, int32_t *capacity,
                                                      int32_t wanted, size_t size);

/* Makes room for `wanted` items in all. It may move the items. */
#define TAC_RESERVE(array, wanted)                                                                 \
    ((wanted) > (array).capacity || !(array).items                                                 \
         ? (void)((array).items = tac_array_grow((array).items, &(array).capacity, (wanted),       \
                                                 sizeof *(array).items))                           \
         : (void)0)

/* Appends a value. The value's expression must not read or change the same array. */
#define TAC_APPEND(array, ...)                                                                     \
    (TAC_RESERVE(array, (array).count + 1), (void)((array).items[(array).count++] = (__VA_ARGS__)))

/* Removes every item that equals `value`, and keeps the order of the rest. */
#define TAC_REMOVE(array, value)                                                                   \
    do {                                                                                           \
        int32_t kept_ = 0;                                                                         \
        for (int32_t i_ = 0; i_ < (array).count; i_++)                                             \
            if ((array).items[i_] != (value)) (array).items[kept_++] = (array).items[i_];          \
        (array).count = kept_;                                                                     \
    } while (0)

typedef TAC_ARRAY(int32_t) tac_ints;

/* An arena holds many allocations that are freed together. It is empty when zeroed. */
typedef struct tac_arena {
    struct tac_arena_block *blocks;
    size_t used; /* bytes of the first block, which is the newest */
} tac_arena;

__attribute__((returns_nonnull)) void *tac_arena_allocate(tac_arena *arena, size_t count,
                                                          size_t size);
#define TAC_ARENA_NEW(arena, type, count)                                                          \
    ((type *)tac_arena_allocate(arena, (size_t)(count), sizeof(type)))
void *tac_arena_copy(tac_arena *arena, const void *items, size_t count, size_t size);
/* Copies the items of a TAC_ARRAY into an arena. */
#define TAC_ARENA_KEEP(arena, array)                                                               \
    tac_arena_copy(arena, (array).items, (size_t)(array).count, sizeof *(array).items)
/* Copies `length` bytes of text into the arena, and adds a terminator. */
char *tac_arena_text(tac_arena *arena, const char *text, size_t length);
char *tac_arena_duplicate(tac_arena *arena, const char *text);
void tac_arena_free(tac_arena *arena);

/* Prefetches these bytes into the cache. It must be inlined, or GCC would drop the call. */
static inline __attribute__((always_inline)) void tac_fetch_ahead(const void *memory, size_t size)
{
    for (size_t at = 0; at < size; at += 64) __builtin_prefetch((const char *)memory + at);
    __builtin_prefetch((const char *)memory + size - 1);
}

static inline int32_t tac_min(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t tac_max(int32_t a, int32_t b) { return a > b ? a : b; }
/* Returns row * stride as a size_t, so that the product cannot overflow an int. */
static inline size_t tac_offset(int32_t row, int32_t stride)
{
    return (size_t)row * (size_t)stride;
}

#endif
