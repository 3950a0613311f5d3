/* Writing bytes to a growing buffer, and reading them back with bounds checked. */
#ifndef TAC_BASE_BYTES_H
#define TAC_BASE_BYTES_H

#include <string.h>

#include <stdarg.h>

#include "base/error.h"

/* Zero is empty. Setting `size` to 0 empties it and keeps its memory. */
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
/* The contents with a terminator after them. Lent until the buffer changes. */
const char *tac_buffer_text(tac_buffer *buffer);
void tac_buffer_free(tac_buffer *buffer);

static inline tac_bytes tac_buffer_bytes(const tac_buffer *buffer)
{
    return (tac_bytes){buffer->data, buffer->size};
}

/* A read past the end gives zeros and sets `failed`, so a decoder can check once, at its end. */
typedef struct tac_cursor {
    const uint8_t *at;
    size_t left;
    bool failed;
} tac_cursor;

static inline tac_cursor tac_cursor_of(tac_bytes bytes)
{
    return (tac_cursor){bytes.data, bytes.size, false};
}

/* NULL past the end. */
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

/* Folds a wrapped difference so that small sizes of either sign are small: 0, -1, 1, -2, ... */
static inline uint32_t tac_zigzag(uint32_t value) { return value << 1 ^ (0U - (value >> 31)); }
static inline uint32_t tac_unzigzag(uint32_t value) { return value >> 1 ^ (0U - (value & 1)); }

#define TAC_IS_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

/* Where the machine is little-endian, a size that is constant makes each of these one access. */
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
