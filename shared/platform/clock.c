/* Clocks. */
#include "platform/clock.h"

#include <time.h>
#include <unistd.h>

enum { NS_PER_SECOND = 1000000000 };

int64_t tac_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

void tac_sleep_ns(int64_t duration_ns)
{
    struct timespec duration = {(time_t)(duration_ns / NS_PER_SECOND),
                                (long)(duration_ns % NS_PER_SECOND)};
    if (duration_ns > 0) nanosleep(&duration, NULL);
}

void tac_machine_name(char *out, size_t size)
{
    out[0] = '\0';
    gethostname(out, size);
    out[size - 1] = '\0';
}
