/* The virtual machine's working memory: what one thread needs in order to run bytecode, walk trees
 * or call a native component. */
#ifndef TAC_LOGIC_VM_H
#define TAC_LOGIC_VM_H

#include "base/simd.h"
#include "logic/bindings.h"
#include "logic/expr.h"

typedef struct tac_vm {
    bool walks_trees;         /* the tree walker runs everything, in place of bytecode */
    const tac_host *profiler; /* the host, if it wants to be told of each line; or NULL */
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
} tac_vm;

/* The struct must start as zeros. */
void tac_vm_init(tac_vm *vm, bool simd);
void tac_vm_free(tac_vm *vm);

/* Tells the profiler, if there is one, which line of the game the work that follows is for. */
static inline void tac_vm_at_line(const tac_vm *vm, tac_source_span spot, bool row_by_row)
{
    const tac_host *host = vm->profiler;
    if (__builtin_expect(host != NULL, false) && spot.source)
        host->mark_line(host->context, spot.source->name, tac_source_span_line(spot), row_by_row);
}

/* Tells the profiler that the work that follows is for no line of the game. */
static inline void tac_vm_leave_line(const tac_vm *vm)
{
    if (vm->profiler) vm->profiler->mark_line(vm->profiler->context, NULL, 0, false);
}

#endif
