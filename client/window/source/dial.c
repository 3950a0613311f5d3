/* Whichever of the two threads lets go last frees what they share. */
#include "source/dial.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/memory.h"

struct dial {
    char *server;
    tac_udp *udp;
    tac_error error;
    atomic_int holders;
};

void dial_end(dial *d)
{
    if (!d || atomic_fetch_sub(&d->holders, 1) > 1) return;
    tac_udp_destroy(d->udp);
    free(d->server);
    free(d);
}

static void *look_up(void *context)
{
    dial *d = context;
    d->udp = tac_udp_connect(d->server, &d->error);
    dial_end(d);
    return NULL;
}

dial *dial_start(const char *server)
{
    dial *d = TAC_NEW(dial);
    d->server = tac_duplicate(server);
    atomic_init(&d->holders, 2);
    pthread_t thread;
    if (pthread_create(&thread, NULL, look_up, d)) {
        d->udp = tac_udp_connect(d->server, &d->error);
        atomic_store(&d->holders, 1);
    } else {
        pthread_detach(thread);
    }
    return d;
}

bool dial_poll(dial *d, tac_udp **udp, tac_error *error)
{
    if (atomic_load(&d->holders) > 1) return false;
    *udp = d->udp;
    *error = d->error;
    d->udp = NULL;
    return true;
}
