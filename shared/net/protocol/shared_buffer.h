/* Reference-counted buffers, which let one encoded message wait in many clients' queues. */
#ifndef TAC_NET_PROTOCOL_SHARED_BUFFER_H
#define TAC_NET_PROTOCOL_SHARED_BUFFER_H

#include "net/protocol/message.h"

typedef struct tac_shared_buffer {
    int32_t references;
    tac_message_type type; /* TAC_MESSAGE_UNKNOWN if the bytes are not a message */
    tac_buffer bytes;
} tac_shared_buffer;

/* Encodes `message` into a new buffer, which has one reference. NULL gives an empty buffer. */
tac_shared_buffer *tac_shared_buffer_create(const tac_message *message);
/* Does the same for a message whose only field is a record. */
tac_shared_buffer *tac_shared_buffer_of_record(tac_message_type type, const tac_record_form *form,
                                               const void *record);
/* Adds a reference, and returns the buffer. */
tac_shared_buffer *tac_shared_buffer_retain(tac_shared_buffer *buffer);
/* Drops a reference, and frees the buffer with the last. Accepts NULL. */
void tac_shared_buffer_release(tac_shared_buffer *buffer);

typedef TAC_ARRAY(tac_shared_buffer *) tac_shared_buffers;
/* Releases each buffer, and leaves the list empty. */
void tac_shared_buffers_free(tac_shared_buffers *buffers);

#endif
