/* The wire format of a server's answer to a discovery probe. */
#ifndef TAC_PLATFORM_ADVERT_H
#define TAC_PLATFORM_ADVERT_H

#include "net/protocol/record.h"

/* Reads and writes a tac_advert. */
extern const tac_record_form tac_advert_form;

#endif
