/* Reading a server's password and the options of the link, and finding the server by its address
 * or its name. */
#include "cli/contact.h"

#include <string.h>

#include "base/text.h"
#include "cli/output.h"
#include "platform/files.h"

#define PASSWORD_VARIABLE "TACTUS_PASSWORD"

enum { MAX_PASSWORD_BYTES = 4096, SEARCH_MS = 600 };

void tac_password_options_init(tac_password_options *o)
{
    *o = (tac_password_options){
        .table = {
            {"--password", "TEXT",
             "The server's password. Others on this machine can read a command line, so prefer "
             "--password-file, or TACTUS_PASSWORD in the environment.",
             .text = &o->text},
            {"--password-file", "FILE", "Take the password from this file's first line.",
             .text = &o->path},
        }};
}

bool tac_password_options_read(tac_password_options *o, tac_error *error)
{
    if (o->text && o->path)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "give --password or --password-file, not both");
    if (o->path) {
        if (!tac_file_read_line(o->path, MAX_PASSWORD_BYTES, &o->read, error)) return false;
        o->text = tac_buffer_text(&o->read);
    }
    if (o->text) return *o->text || TAC_FAIL(error, TAC_ERROR_USAGE, "the password is empty");
    const char *inherited = getenv(PASSWORD_VARIABLE);
    if (inherited && *inherited) o->text = inherited;
    return true;
}

void tac_password_options_free(tac_password_options *options) { tac_buffer_free(&options->read); }

bool tac_password_is_inherited(const char *password)
{
    const char *inherited = getenv(PASSWORD_VARIABLE);
    return password && *password && inherited && !strcmp(password, inherited);
}

void tac_link_options_init(tac_link_options *o)
{
    *o = (tac_link_options){
        .table = {
            {"--lag", "MS", "Imitate a slow link, by adding this to the round trip.",
             .number = &o->lag_ms, .high = TAC_MAX_LAG_MS},
            {"--loss", "PERCENT",
             "Imitate a lossy link, by dropping this share of datagrams each way.",
             .number = &o->loss_percent, .high = 100},
        }};
}

bool tac_link_options_apply(const tac_link_options *o, tac_udp *udp, tac_error *error)
{
    return !(o->lag_ms || o->loss_percent) ||
           tac_udp_impair(udp, o->lag_ms, o->loss_percent, error);
}

const char *tac_sync_name(tac_sync sync)
{
    return sync == TAC_SYNC_PREDICT ? "predict" : sync == TAC_SYNC_LOCKSTEP ? "lockstep" : "mirror";
}

static bool may_be_a_name(const char *server)
{
    return !strchr(server, ':') && server[strspn(server, "0123456789.")] &&
           strcmp(server, "localhost") != 0;
}

/* By default a server has its machine's name. The LAN is searched before the resolver is asked,
 * because the resolver would find the machine but not the server's port. */
static tac_udp *connect_by_name(const char *name, tac_error *error)
{
    tac_finder *finder = tac_finder_create(NULL, NULL);
    int32_t count = 0;
    const tac_found_server *servers = finder ? tac_finder_poll(finder, SEARCH_MS, &count) : NULL;
    const char *addresses[2] = {0};
    for (int32_t i = 0; i < count; i++)
        if (tac_text_equal_ignoring_case(servers[i].advert.name, name))
            addresses[addresses[0] != NULL] = servers[i].address;
    if (addresses[1])
        tac_error_set(error, TAC_ERROR_NETWORK,
                      "more than one server is called '%s'; give its address, such as %s or %s",
                      name, addresses[0], addresses[1]);
    tac_udp *udp = addresses[1] ? NULL : tac_udp_connect(addresses[0] ? addresses[0] : name, error);
    tac_finder_destroy(finder);
    return udp;
}

bool tac_udp_seat_open(tac_udp_seat *client, const char *server, tac_seat_desc desc,
                       tac_error *error)
{
    *client =
        (tac_udp_seat){(may_be_a_name(server) ? connect_by_name : tac_udp_connect)(server, error)};
    if (!client->udp) return false;
    desc.transport = tac_udp_transport(client->udp);
    desc.allows_open_room = tac_password_is_inherited(desc.password);
    client->warns_if_open = desc.allows_open_room;
    client->seat = tac_seat_create(&desc, error);
    return client->seat;
}

bool tac_udp_seat_poll(tac_udp_seat *client, tac_seat_event *event)
{
    bool happened = tac_seat_poll(client->seat, tac_udp_wait(client->udp, client->wake_ns), event);
    client->wake_ns = happened ? 0 : tac_seat_prediction_of(client->seat).next_tick_ns;
    if (happened && client->warns_if_open && tac_seat_status_of(client->seat).room_is_open) {
        client->warns_if_open = false;
        tac_warn(
            "the server has no password, so anyone can join it or pose as it; " PASSWORD_VARIABLE
            " was not used");
    }
    return happened;
}

void tac_udp_seat_close(tac_udp_seat *client)
{
    tac_seat_destroy(client->seat);
    tac_udp_destroy(client->udp);
    *client = (tac_udp_seat){0};
}
