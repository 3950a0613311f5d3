/* Creates and frees the virtual machine's working memory. */
#include "logic/vm.h"

void tac_vm_init(tac_vm *vm, bool simd)
{
    tac_stack_grow(&vm->stack, 0); /* so that the lowest mark is already in the first block */
    tac_kernels_choose(&vm->kernels, simd);
    vm->marker = &vm->unread_marker;
}

void tac_vm_report_to(tac_vm *vm, tac_run_location *location, int32_t thread)
{
    vm->location = location;
    vm->marker = &location->markers[thread ? 1 + (thread - 1) % (TAC_LINE_MARKERS - 1) : 0];
}

void tac_vm_free(tac_vm *vm)
{
    tac_stack_free(&vm->stack);
    tac_bindings_free(&vm->bindings);
    tac_buffer_free(&vm->scratch);
    TAC_FREE(vm->found.items, vm->stamps.items, vm->tables.items);
}
