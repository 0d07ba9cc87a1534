// SPDX-License-Identifier: BSD-3-Clause
// Serving the page on the loopback interface, to those who know a token.
#ifndef WATTIF_REPORT_SERVER_H
#define WATTIF_REPORT_SERVER_H

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

enum { SERVER_USUAL_PORT = -1 }; // 8888, or a free one if that is taken
enum { SERVER_TOKEN_LENGTH = 32 };

// Called for each request, on the server's own thread, one at a time. `run_id` is the run whose
// details are wanted most, or NULL.
typedef wattif_status server_write_page(void *context, const char *run_id, FILE *file,
                                        wattif_error *err);

struct server {
    uint16_t port;
    char token[SERVER_TOKEN_LENGTH + 1];
    server_write_page *write_page;
    void *context;
    struct MHD_Daemon *daemon;
    int reservation; // a socket that holds the same port on ::1, or -1
};

// The caller sets `write_page` and `context`. Port 0 means any that is free. WATTIF_EUNAVAILABLE,
// with the remedy, without libmicrohttpd.
wattif_status server_start(struct server *server, int port, wattif_error *err);
void server_stop(struct server *server); // one that has started

#endif
