/* A certificate proves how recently a server took a match on, so that an earlier server can be told
 * to stop. Only a holder of the match's roster can make one. Anyone may carry one, because all that
 * it can do is to stop a server that has really been succeeded. */
#ifndef TAC_NET_PROTOCOL_CERTIFICATE_H
#define TAC_NET_PROTOCOL_CERTIFICATE_H

#include "net/protocol/record.h"
#include "net/protocol/secrets.h"

enum { TAC_MAX_EPOCH = INT32_MAX - 1, TAC_MAX_CERTIFICATE_BYTES = 128 };

typedef struct tac_certificate {
    int32_t epoch;       /* rises when a standby takes over, and when that is overruled */
    int32_t resumptions; /* as in the roster */
    bool overrules;      /* the epoch was raised by a server that had kept its players */
    char proof[TAC_KEY_SIZE];
} tac_certificate;

extern const tac_record_form tac_certificate_form;

/* Appends the certificate as a record, with the proof that the match's secret gives it. */
void tac_certificate_write(tac_certificate certificate, const char secret[TAC_TOKEN_SIZE],
                           tac_buffer *out);
/* Reads a record, and returns whether it is well formed and was made with this secret. */
bool tac_certificate_read(tac_bytes record, const char secret[TAC_TOKEN_SIZE],
                          tac_certificate *certificate);

/* Returns whether `a` is of a later server than `b`. */
static inline bool tac_certificate_is_later(const tac_certificate *a, const tac_certificate *b)
{
    return a->epoch != b->epoch ? a->epoch > b->epoch : a->resumptions > b->resumptions;
}

#endif
