/* Socket errors, waiting, and the list of network interfaces. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "platform/sockets.h"

#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <poll.h>
#include <string.h>

const char *tac_socket_failure(void)
{
    if (errno == EADDRINUSE) return "the port is in use; choose another, or 0 for any free one";
    if (errno == EADDRNOTAVAIL) return "that address is not one of this machine's";
    return strerror(errno);
}

void tac_sockets_wait(intptr_t first, intptr_t second, int32_t timeout_ms)
{
    struct pollfd sockets[] = {{(int)first, POLLIN}, {(int)second, POLLIN}};
    poll(sockets, TAC_COUNT(sockets), timeout_ms);
}

static uint32_t host_of(const struct sockaddr *address)
{
    struct sockaddr_in internet;
    memcpy(&internet, address, sizeof internet);
    return internet.sin_addr.s_addr;
}

tac_subnets tac_subnets_list(void)
{
    tac_subnets found = {0};
    struct ifaddrs *list = NULL;
    if (getifaddrs(&list) != 0) return found;
    for (const struct ifaddrs *at = list; at; at = at->ifa_next) {
        if (!at->ifa_addr || !at->ifa_netmask || at->ifa_addr->sa_family != AF_INET ||
            !(at->ifa_flags & IFF_UP))
            continue;
        uint32_t own = host_of(at->ifa_addr);
        TAC_APPEND(found, (tac_subnet){own, own | ~host_of(at->ifa_netmask)});
    }
    freeifaddrs(list);
    return found;
}
