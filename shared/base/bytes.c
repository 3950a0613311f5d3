/* A growable buffer of bytes. */
#include "base/bytes.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"

uint8_t *tac_buffer_reserve(tac_buffer *buffer, size_t extra)
{
    if (!buffer->data || extra > buffer->capacity - buffer->size) {
        size_t wanted = buffer->size + extra;
        size_t doubled = buffer->capacity ? 2 * buffer->capacity : 256;
        buffer->capacity = wanted > doubled ? wanted : doubled;
        buffer->data = tac_reallocate(buffer->data, buffer->capacity, 1);
    }
    return buffer->data + buffer->size;
}

void tac_buffer_append(tac_buffer *buffer, const void *data, size_t size)
{
    if (size) memcpy(tac_buffer_reserve(buffer, size), data, size);
    buffer->size += size;
}

void tac_buffer_byte(tac_buffer *buffer, uint8_t byte)
{
    *tac_buffer_reserve(buffer, 1) = byte;
    buffer->size++;
}

void tac_buffer_varint(tac_buffer *buffer, uint32_t value)
{
    uint8_t *start = tac_buffer_reserve(buffer, TAC_VARINT_MAX_BYTES);
    buffer->size += (size_t)(tac_varint_put(start, value) - start);
}

void tac_buffer_vprint(tac_buffer *buffer, const char *format, va_list arguments)
{
    /* Without this assertion, GCC 12 under UBSan warns that `format` may be null. */
    TAC_ASSERT(format);
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    if (length > 0) {
        size_t room = (size_t)length + 1;
        vsnprintf((char *)tac_buffer_reserve(buffer, room), room, format, again);
        buffer->size += (size_t)length;
    }
    va_end(again);
}

void tac_buffer_print(tac_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tac_buffer_vprint(buffer, format, arguments);
    va_end(arguments);
}

const char *tac_buffer_text(tac_buffer *buffer)
{
    *tac_buffer_reserve(buffer, 1) = 0;
    return (const char *)buffer->data;
}

void tac_buffer_free(tac_buffer *buffer)
{
    free(buffer->data);
    *buffer = (tac_buffer){0};
}
