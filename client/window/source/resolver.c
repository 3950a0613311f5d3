/* The look-up thread. It and the caller each hold a reference, and the last to let go frees all. */
#include "source/resolver.h"

#include <stdatomic.h>

#include "base/error.h"
#include "base/memory.h"
#include "platform/thread.h"

struct resolver {
    char *server;
    tac_udp *udp;
    tac_error error;
    atomic_int references;
};

void resolver_release(resolver *r)
{
    if (!r || atomic_fetch_sub(&r->references, 1) > 1) return;
    tac_udp_destroy(r->udp);
    free(r->server);
    free(r);
}

static void look_up(void *context)
{
    resolver *r = context;
    r->udp = tac_udp_connect(r->server, &r->error);
    resolver_release(r);
}

resolver *resolver_start(const char *server)
{
    TAC_ASSERT(server);
    resolver *r = TAC_NEW(resolver);
    r->server = tac_duplicate(server);
    atomic_init(&r->references, 2);
    tac_thread *thread = tac_thread_start(look_up, r, NULL);
    if (thread) {
        tac_thread_detach(thread);
    } else {
        r->udp = tac_udp_connect(r->server, &r->error);
        atomic_store(&r->references, 1);
    }
    return r;
}

bool resolver_poll(resolver *r, tac_udp **udp, tac_error *error)
{
    if (atomic_load(&r->references) > 1) return false;
    *udp = r->udp;
    *error = r->error;
    r->udp = NULL;
    return true;
}
