/* The monotonic clock and the calendar. */
#include "platform/clock.h"

#include <time.h>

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

void tac_print_time(tac_buffer *out, const char *format, int64_t time_ns)
{
    time_t seconds = time_ns ? (time_t)(time_ns / NS_PER_SECOND) : time(NULL);
    struct tm parts;
    char text[128];
    if (localtime_r(&seconds, &parts))
        tac_buffer_append(out, text, strftime(text, sizeof text, format, &parts));
}
