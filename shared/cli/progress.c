/* The progress bar. */
#include "cli/progress.h"

#include <stdio.h>

#include "platform/clock.h"
#include "platform/machine.h"

enum { FIRST_DRAW_NS = 400000000, REDRAW_NS = 100000000, BAR_WIDTH = 30 };

tac_progress tac_progress_begin(const char *label)
{
    return (tac_progress){label, tac_stream_is_terminal(TAC_STANDARD_ERROR),
                          .started_ns = tac_clock_ns()};
}

void tac_progress_update(tac_progress *progress, int64_t done, int64_t total)
{
    if (!progress->enabled || total <= 0) return;
    int64_t now_ns = tac_clock_ns();
    if (now_ns - progress->started_ns < FIRST_DRAW_NS || now_ns - progress->drawn_ns < REDRAW_NS)
        return;
    progress->drawn_ns = now_ns;
    progress->shown = true;
    double share = done < 0 ? 0 : done > total ? 1 : (double)done / (double)total;
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++) bar[i] = i < (int)(share * BAR_WIDTH) ? '#' : '-';
    fprintf(stderr, "\r%s [%s] %3d%%", progress->label, bar, (int)(100 * share));
    if (share > 0.001)
        fprintf(stderr, ", %.0f s left",
                (double)(now_ns - progress->started_ns) / 1e9 * (1 / share - 1));
    fputs("\x1b[K", stderr);
}

void tac_progress_clear(tac_progress *progress)
{
    if (progress->shown) fputs("\r\x1b[K", stderr);
    progress->shown = false;
}

void tac_progress_callback(void *progress, int64_t done, int64_t total)
{
    tac_progress_update(progress, done, total);
}
