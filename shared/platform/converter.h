/* The system's converter between text encodings. */
#ifndef TAC_PLATFORM_CONVERTER_H
#define TAC_PLATFORM_CONVERTER_H

#include <tactus/base.h>

/* The result is static, and any number of threads may use it. */
const tac_converter *tac_system_converter(void);

#endif
