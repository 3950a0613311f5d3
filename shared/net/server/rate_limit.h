/* Limiting how often something may happen, while allowing a burst.
 *
 * Each occurrence adds to a debt, which time pays off. The limit's user keeps the time at which the
 * debt will have been paid, and starts it at zero. */
#ifndef TAC_NET_SERVER_RATE_LIMIT_H
#define TAC_NET_SERVER_RATE_LIMIT_H

#include <stdbool.h>

#include "base/duration.h"

/* It allows `burst` occurrences at once, and then one in each `interval_ms`. */
typedef struct tac_rate_limit {
    int32_t burst, interval_ms;
} tac_rate_limit;

static inline bool tac_rate_limit_allows(tac_rate_limit limit, int64_t paid_ns, int64_t now_ns)
{
    return paid_ns - now_ns <= TAC_MILLISECONDS(limit.interval_ms) * (limit.burst - 1);
}

/* Counts one occurrence. Returns false, and counts nothing, if the limit does not allow it. */
static inline bool tac_rate_limit_charge(tac_rate_limit limit, int64_t *paid_ns, int64_t now_ns)
{
    if (!tac_rate_limit_allows(limit, *paid_ns, now_ns)) return false;
    *paid_ns = (*paid_ns > now_ns ? *paid_ns : now_ns) + TAC_MILLISECONDS(limit.interval_ms);
    return true;
}

#endif
