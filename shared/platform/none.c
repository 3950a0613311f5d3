/* What libtactus-core has in place of the platform layer. It is not part of libtactus. */
#include "content/content.h"

/* There is no system converter to use by default, so the descriptor is taken as it is. */
tac_content *tac_content_load(const tac_content_desc *desc, tac_error *error)
{
    return tac_content_build(desc, error);
}
