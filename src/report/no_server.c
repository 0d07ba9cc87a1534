// SPDX-License-Identifier: BSD-3-Clause
// What stands for the server in a build without libmicrohttpd.
#include "report/server.h"

wattif_status server_start(struct server *server, int port, wattif_error *err)
{
    (void)server, (void)port;
    return error_set(err, WATTIF_EUNAVAILABLE,
                     "this wattif was built without libmicrohttpd, which --serve needs; install "
                     "libmicrohttpd-dev and build with -DWATTIF_WITH_MICROHTTPD=ON, or write "
                     "a file without --serve");
}

void server_stop(struct server *server)
{
    (void)server;
}
