/* Writing bytes to a growing buffer, and reading them back with bounds checked. */
#ifndef TAC_BASE_BYTES_H
#define TAC_BASE_BYTES_H

#include <string.h>

#include <stdarg.h>

#include "base/error.h"

/* A growable buffer, which is empty when zeroed. Setting `size` to 0 empties it and keeps its
 * memory. */
typedef struct tac_buffer {
    uint8_t *data;
    size_t size, capacity;
} tac_buffer;

/* Makes room for `extra` more bytes and returns where they go. The caller adds to `size`. */
uint8_t *tac_buffer_reserve(tac_buffer *buffer, size_t extra);
void tac_buffer_append(tac_buffer *buffer, const void *data, size_t size);
void tac_buffer_byte(tac_buffer *buffer, uint8_t byte);
void tac_buffer_varint(tac_buffer *buffer, uint32_t value);
TAC_PRINTF(2) void tac_buffer_print(tac_buffer *buffer, const char *format, ...);
void tac_buffer_vprint(tac_buffer *buffer, const char *format, va_list arguments);
/* Returns the contents as a terminated string, which is lent until the buffer changes. */
const char *tac_buffer_text(tac_buffer *buffer);
void tac_buffer_free(tac_buffer *buffer);

static inline tac_bytes tac_buffer_bytes(const tac_buffer *buffer)
{
    return (tac_bytes){buffer->data, buffer->size};
}

/* The bytes of a string, without its terminator. NULL counts as "". */
static inline tac_bytes tac_bytes_of_text(const char *text)
{
    return (tac_bytes){(const uint8_t *)(text ? text : ""), text ? strlen(text) : 0};
}

/* A position in bytes that are being read. A read past the end gives zeros and sets `failed`, so a
 * decoder can check once, when it has finished. */
typedef struct tac_cursor {
    const uint8_t *at;
    size_t left;
    bool failed;
} tac_cursor;

static inline tac_cursor tac_cursor_of(tac_bytes bytes)
{
    return (tac_cursor){bytes.data, bytes.size, false};
}

/* Returns the next `size` bytes and moves past them, or returns NULL if there are too few. */
static inline const uint8_t *tac_cursor_take(tac_cursor *cursor, size_t size)
{
    if (size > cursor->left || !cursor->at) {
        cursor->failed = true;
        cursor->left = 0;
        return NULL;
    }
    cursor->at += size;
    cursor->left -= size;
    return cursor->at - size;
}

static inline uint8_t tac_cursor_byte(tac_cursor *cursor)
{
    const uint8_t *byte = tac_cursor_take(cursor, 1);
    return byte ? *byte : 0;
}

/* A varint holds seven bits a byte, lowest first; the top bit says that another byte follows. */
enum { TAC_VARINT_MAX_BYTES = 5 };

static inline uint8_t *tac_varint_put(uint8_t *out, uint32_t value)
{
    for (; value >= 0x80; value >>= 7) *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

static inline uint32_t tac_cursor_varint(tac_cursor *cursor)
{
    uint32_t value = 0;
    for (int shift = 0; shift < 7 * TAC_VARINT_MAX_BYTES; shift += 7) {
        uint8_t byte = tac_cursor_byte(cursor);
        value |= (uint32_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return value;
    }
    cursor->failed = true;
    return 0;
}

/* Zigzag coding maps 0, -1, 1, -2, ... to 0, 1, 2, 3, ..., so that a small difference of either
 * sign makes a short varint. */
static inline uint32_t tac_zigzag(uint32_t value) { return value << 1 ^ (0U - (value >> 31)); }
static inline uint32_t tac_unzigzag(uint32_t value) { return value >> 1 ^ (0U - (value & 1)); }

#define TAC_IS_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

/* These two write and read an integer of `size` bytes. On a little-endian machine, a constant size
 * makes each of them one memory access. */
static inline void tac_little_endian_put(uint8_t *out, uint64_t value, int size)
{
    if (TAC_IS_LITTLE_ENDIAN)
        memcpy(out, &value, (size_t)size);
    else
        for (int i = 0; i < size; i++) out[i] = (uint8_t)(value >> 8 * i);
}

static inline uint64_t tac_little_endian_get(const uint8_t *in, int size)
{
    uint64_t value = 0;
    if (TAC_IS_LITTLE_ENDIAN)
        memcpy(&value, in, (size_t)size);
    else
        for (int i = 0; i < size; i++) value |= (uint64_t)in[i] << 8 * i;
    return value;
}

#endif
