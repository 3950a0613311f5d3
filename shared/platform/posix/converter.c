/* Converting text with iconv. */
#include "platform/converter.h"

#include <errno.h>
#include <iconv.h>

static tac_status to_utf8(void *context, const char *encoding, tac_bytes bytes, uint8_t *out,
                          size_t *size)
{
    (void)context;
    iconv_t conversion = iconv_open("UTF-8", encoding);
    if ((intptr_t)conversion == -1) return TAC_ERROR_NOT_FOUND;
    char *from = (char *)bytes.data;
    char *to = (char *)out;
    size_t room = *size;
    /* The second call writes a last letter that was held back in case an accent followed. */
    bool converted = iconv(conversion, &from, &bytes.size, &to, &room) != (size_t)-1 &&
                     iconv(conversion, NULL, NULL, &to, &room) != (size_t)-1;
    tac_status status = converted ? TAC_OK : errno == E2BIG ? TAC_ERROR_LIMIT : TAC_ERROR_MALFORMED;
    iconv_close(conversion);
    *size -= room;
    return status;
}

const tac_converter *tac_system_converter(void)
{
    static const tac_converter converter = {.to_utf8 = to_utf8};
    return &converter;
}
