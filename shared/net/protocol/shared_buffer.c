/* Reference-counted buffers. */
#include "net/protocol/shared_buffer.h"

tac_shared_buffer *tac_shared_buffer_create(const tac_message *message)
{
    tac_shared_buffer *buffer = TAC_NEW(tac_shared_buffer);
    *buffer = (tac_shared_buffer){1, message ? message->type : TAC_MESSAGE_UNKNOWN};
    if (message) tac_message_write(message, &buffer->bytes);
    return buffer;
}

tac_shared_buffer *tac_shared_buffer_of_record(tac_message_type type, const tac_record_form *form,
                                               const void *record)
{
    tac_buffer packed = {0};
    tac_record_write(form, record, &packed);
    tac_shared_buffer *buffer =
        tac_shared_buffer_create(&(tac_message){type, .record = tac_buffer_bytes(&packed)});
    tac_buffer_free(&packed);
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
