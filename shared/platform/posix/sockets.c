/* Socket errors, waiting, a datagram's destination, and the list of network interfaces. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "platform/sockets.h"

#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#include "base/error.h"

const char *tac_socket_failure(void)
{
    if (errno == EADDRINUSE) return "the port is in use; choose another, or 0 for any free one";
    if (errno == EADDRNOTAVAIL) return "that address is not one of this machine's";
    return strerror(errno);
}

void tac_sockets_wait(const intptr_t *sockets, int32_t count, int32_t timeout_ms)
{
    TAC_ASSERT(count <= TAC_MAX_WAITED_SOCKETS);
    struct pollfd polled[TAC_MAX_WAITED_SOCKETS];
    for (int32_t i = 0; i < count; i++) polled[i] = (struct pollfd){(int)sockets[i], POLLIN};
    poll(polled, (nfds_t)count, timeout_ms);
}

#ifdef IP_PKTINFO
bool tac_socket_note_destinations(intptr_t socket)
{
    int on = 1;
    return !setsockopt((int)socket, IPPROTO_IP, IP_PKTINFO, &on, sizeof on);
}

bool tac_socket_peek_destination(intptr_t socket, uint32_t *address)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct in_pktinfo))];
    struct msghdr message = {.msg_control = control, .msg_controllen = sizeof control};
    if (recvmsg((int)socket, &message, MSG_PEEK) < 0) return false;
    struct in_pktinfo info = {0};
    const struct cmsghdr *first = CMSG_FIRSTHDR(&message);
    if (first && first->cmsg_level == IPPROTO_IP && first->cmsg_type == IP_PKTINFO)
        memcpy(&info, CMSG_DATA(first), sizeof info);
    /* For a broadcast, Linux gives the interface's own address in the first of these. */
    *address = info.ipi_spec_dst.s_addr ? info.ipi_spec_dst.s_addr : info.ipi_addr.s_addr;
    return true;
}
#else
bool tac_socket_note_destinations(intptr_t socket)
{
    (void)socket;
    return false;
}

bool tac_socket_peek_destination(intptr_t socket, uint32_t *address)
{
    (void)socket, (void)address;
    return false;
}
#endif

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
