/* The system's converter between encodings. */
#ifndef TAC_PLATFORM_CONVERTER_H
#define TAC_PLATFORM_CONVERTER_H

#include <tactus/base.h>

const tac_converter *tac_system_converter(void);

#endif
