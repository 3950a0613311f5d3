/* Reference-counted buffers, which let several queues hold one message or snapshot. */
#ifndef TAC_BASE_SHARED_BUFFER_H
#define TAC_BASE_SHARED_BUFFER_H

#include "base/bytes.h"
#include "base/memory.h"

typedef struct tac_shared_buffer {
    int32_t references;
    int32_t type; /* what the bytes are, for the owner's use; 0 at first */
    tac_buffer bytes;
} tac_shared_buffer;

/* Makes an empty buffer that has one reference. */
tac_shared_buffer *tac_shared_buffer_create(void);
/* Adds a reference, and returns the buffer. */
tac_shared_buffer *tac_shared_buffer_retain(tac_shared_buffer *buffer);
/* Drops a reference, and frees the buffer with the last. Accepts NULL. */
void tac_shared_buffer_release(tac_shared_buffer *buffer);

typedef TAC_ARRAY(tac_shared_buffer *) tac_shared_buffers;
/* Releases each buffer, and leaves the list empty. */
void tac_shared_buffers_free(tac_shared_buffers *buffers);

#endif
