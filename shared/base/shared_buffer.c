/* Reference-counted buffers. */
#include "base/shared_buffer.h"

tac_shared_buffer *tac_shared_buffer_create(void)
{
    tac_shared_buffer *buffer = TAC_NEW(tac_shared_buffer);
    buffer->references = 1;
    return buffer;
}

tac_shared_buffer *tac_shared_buffer_retain(tac_shared_buffer *buffer)
{
    TAC_ASSERT(buffer->references > 0);
    buffer->references++;
    return buffer;
}

void tac_shared_buffer_release(tac_shared_buffer *buffer)
{
    TAC_ASSERT(!buffer || buffer->references > 0);
    if (!buffer || --buffer->references) return;
    tac_buffer_free(&buffer->bytes);
    free(buffer);
}

void tac_shared_buffers_free(tac_shared_buffers *buffers)
{
    for (int32_t i = 0; i < buffers->count; i++) tac_shared_buffer_release(buffers->items[i]);
    free(buffers->items);
    *buffers = (tac_shared_buffers){0};
}
