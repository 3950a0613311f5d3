/* Durations are held in nanoseconds. These macros convert to them from larger units. */
#ifndef TAC_BASE_DURATION_H
#define TAC_BASE_DURATION_H

#include <stdint.h>

#define TAC_MILLISECONDS(count) ((int64_t)(count)*1000000)
#define TAC_SECONDS(count) TAC_MILLISECONDS((int64_t)(count)*1000)

#endif
