/* Clocks. */
#include "host/clock.h"

#include <time.h>
#include <unistd.h>

#include "base/random.h"

enum { NS_PER_SECOND = 1000000000 };

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

int64_t tac_clock_ns(void) { return read_clock(CLOCK_MONOTONIC); }

void tac_sleep_ns(int64_t duration_ns)
{
    struct timespec duration = {(time_t)(duration_ns / NS_PER_SECOND),
                                (long)(duration_ns % NS_PER_SECOND)};
    if (duration_ns > 0) nanosleep(&duration, NULL);
}

uint64_t tac_fresh_seed(void)
{
    return tac_mix64(tac_mix64((uint64_t)read_clock(CLOCK_REALTIME)) + (uint64_t)getpid()) >> 32;
}

void tac_machine_name(char *out, size_t size)
{
    out[0] = '\0';
    gethostname(out, size);
    out[size - 1] = '\0';
}
