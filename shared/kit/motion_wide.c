/* Motion and Bounds, compiled for the vector unit. */
#include "kit/motion_loops.h"

bool tac_move_rows_wide(const tac_rows *rows) { return move_rows(rows); }
void tac_confine_rows_wide(const tac_rows *rows) { confine_rows(rows); }
