/* Where in a game's logic a simulation is working, for a thread that watches for a tick that hangs.
 *
 * Every store here compiles to a plain one. Nothing in a simulation ever reads these values. */
#ifndef TAC_LOGIC_LOCATION_H
#define TAC_LOGIC_LOCATION_H

#include <stdatomic.h>

#include "base/source.h"

enum { TAC_LINE_MARKERS = 64, TAC_CACHE_LINE_BYTES = 64 };

/* The line that one thread is running. The padding keeps threads off each other's cache lines. */
typedef struct tac_line_marker {
    const tac_source_span *_Atomic spot; /* in the content, or NULL */
    char padding[TAC_CACHE_LINE_BYTES - sizeof(void *)];
} tac_line_marker;

/* A zeroed location says that nothing is running. */
typedef struct tac_run_location {
    _Atomic int32_t stage; /* 1 more than a stage of tac_content_stage_name, or 0 between stages */
    _Atomic int32_t tick;
    _Atomic int32_t seat; /* of the computer player that is thinking, or 0 for the tick itself */
    /* The first is for the thread that steps. Workers take the others in turn. */
    tac_line_marker markers[TAC_LINE_MARKERS];
} tac_run_location;

static inline void tac_line_marker_set(tac_line_marker *marker, const tac_source_span *spot)
{
    atomic_store_explicit(&marker->spot, spot, memory_order_relaxed);
}

static inline void tac_run_location_enter(tac_run_location *at, int32_t tick, int32_t seat,
                                          int32_t stage)
{
    tac_line_marker_set(at->markers, NULL);
    atomic_store_explicit(&at->tick, tick, memory_order_relaxed);
    atomic_store_explicit(&at->seat, seat, memory_order_relaxed);
    atomic_store_explicit(&at->stage, stage + 1, memory_order_release);
}

static inline void tac_run_location_leave(tac_run_location *at)
{
    atomic_store_explicit(&at->stage, 0, memory_order_relaxed);
}

#endif
