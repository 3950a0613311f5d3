/* The virtual machine's working memory: what one thread needs in order to run bytecode, walk trees
 * or call a native component. */
#ifndef TAC_LOGIC_VM_H
#define TAC_LOGIC_VM_H

#include "base/simd.h"
#include "logic/bindings.h"
#include "logic/expr.h"
#include "logic/location.h"

typedef struct tac_vm {
    bool walks_trees;           /* the tree walker runs everything, in place of bytecode */
    struct tac_trace *trace;    /* what the tree walker records its steps in, or NULL */
    const tac_host *profiler;   /* the host, if it wants to be told of each line; or NULL */
    tac_run_location *location; /* of the simulation that it works for, or NULL */
    tac_line_marker *marker;    /* this thread's in that location, or else `unread_marker` */
    /* A component's events are sorted by the sequence numbers of the rows that emitted them. This
     * is the number of row 0 of the next table, or of the next delivery. */
    int32_t next_sequence;
    tac_stack stack;
    tac_bindings bindings;
    tac_buffer scratch; /* for sorts */
    tac_ints found;     /* a stack of the results of searches; see tac_find */
    tac_ints stamps;    /* by row: the `stamp` of the latest batch of deliveries to hold it */
    int32_t stamp;
    TAC_ARRAY(tac_rows) tables; /* what tac_step_tables lends */
    tac_kernels kernels;
    tac_line_marker unread_marker;
} tac_vm;

/* The struct must start as zeros, and must not be moved afterward. */
void tac_vm_init(tac_vm *vm, bool simd);
void tac_vm_free(tac_vm *vm);

/* Makes the machine keep a simulation's location up to date. `thread` is 0 for the thread that
 * steps, and counts from 1 for workers. */
void tac_vm_report_to(tac_vm *vm, tac_run_location *location, int32_t thread);

/* Whether searches and rays must go through every candidate, as the reference does. A traced tick
 * keeps their indexes, so that a large match can be traced. */
static inline bool tac_vm_searches_plainly(const tac_vm *vm)
{
    return vm->walks_trees && !vm->trace;
}

/* Says which line of the game the work that follows is for. `spot` must be in the content. */
static inline void tac_vm_at_line(const tac_vm *vm, const tac_source_span *spot, bool row_by_row)
{
    const tac_host *host = vm->profiler;
    tac_line_marker_set(vm->marker, spot);
    if (__builtin_expect(host != NULL, false) && spot->source)
        host->mark_line(host->context, spot->source->name, tac_source_span_line(*spot), row_by_row);
}

/* Says that the work that follows is for no line of the game. */
static inline void tac_vm_leave_line(const tac_vm *vm)
{
    tac_line_marker_set(vm->marker, NULL);
    if (vm->profiler) vm->profiler->mark_line(vm->profiler->context, NULL, 0, false);
}

#endif
