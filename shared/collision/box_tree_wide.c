/* Testing a node's eight children at once. */
#include "base/wide.h"
#include "collision/box_tree.h"

unsigned tac_box_node_touches_wide(const tac_box_node *node, const tac_layered_box *box)
{
    tac_wide beside = wide_or(wide_less(wide_of(box->right), wide_load(node->left)),
                              wide_less(wide_load(node->right), wide_of(box->left)));
    tac_wide beyond = wide_or(wide_less(wide_of(box->bottom), wide_load(node->top)),
                              wide_less(wide_load(node->bottom), wide_of(box->top)));
    tac_wide unlike = wide_is_zero(wide_and(wide_load(node->layers), wide_of(box->layers)));
    return wide_bits(wide_or(wide_or(beside, beyond), unlike)) ^ 0xFF;
}
