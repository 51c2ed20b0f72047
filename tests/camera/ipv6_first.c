// SPDX-License-Identifier: LGPL-2.1-or-later
// For LD_PRELOAD: the name broker.test has an IPv6 address and then 127.0.0.1. A connection over
// IPv6 seems to start, as one that will be refused does, and goes nowhere.
#include <dlfcn.h>
#include <errno.h>
#include <netdb.h>
#include <string.h>

int getaddrinfo(const char* name, const char* service, const struct addrinfo* hints,
                struct addrinfo** found) {
  __typeof__(getaddrinfo)* next = dlsym(RTLD_NEXT, "getaddrinfo");
  if (!name || strcmp(name, "broker.test") != 0)
    return next(name, service, hints, found);
  const int fault = next("::1", service, hints, found);
  return fault ? fault : next("127.0.0.1", service, hints, &(*found)->ai_next);
}

int connect(int socket, const struct sockaddr* address, socklen_t size) {
  __typeof__(connect)* next = dlsym(RTLD_NEXT, "connect");
  if (address->sa_family != AF_INET6)
    return next(socket, address, size);
  errno = EINPROGRESS;
  return -1;
}
