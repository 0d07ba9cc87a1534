// SPDX-License-Identifier: BSD-3-Clause
// The server, on GNU libmicrohttpd. That is loaded on first use, since it brings a TLS library
// that would slow the start of every command.
#include "report/server.h"

#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/array.h"
#include "base/library.h"

#if MHD_VERSION < 0x00097002
typedef int mhd_result;
#else
typedef enum MHD_Result mhd_result;
#endif

enum { USUAL_PORT = 8888, PORT_TRIES = 8, IDLE_SECONDS = 30 };

#define MHD_CALLS(X) \
    X(start_daemon) \
    X(stop_daemon) \
    X(lookup_connection_value) \
    X(create_response_from_buffer) \
    X(add_response_header) \
    X(queue_response) \
    X(destroy_response)

static struct {
#define DECLARE(name) __typeof__(MHD_##name) *(name);
    MHD_CALLS(DECLARE)
} mhd;

static wattif_status load(wattif_error *err)
{
    void *library = dlopen(MICROHTTPD_LIBRARY, RTLD_NOW);
    library = library ? library : dlopen("libmicrohttpd.so.12", RTLD_NOW);
    bool is_whole = library != NULL;
#define LOAD(name) is_whole = is_whole && library_find(library, "MHD_" #name, &mhd.name);
    MHD_CALLS(LOAD)
    return is_whole ? WATTIF_OK
                    : error_set(err, WATTIF_EUNAVAILABLE,
                                "--serve needs libmicrohttpd (%s); install it, or write a file",
                                dlerror());
}

// It takes the same time wherever the first wrong digit is.
static bool is_token(const struct server *server, const char *given)
{
    if (!given || strlen(given) != SERVER_TOKEN_LENGTH) {
        return false;
    }
    unsigned difference = 0;
    for (size_t i = 0; i < SERVER_TOKEN_LENGTH; i++) {
        difference |= (unsigned char)given[i] ^ (unsigned char)server->token[i];
    }
    return difference == 0;
}

static mhd_result respond(struct MHD_Connection *connection, unsigned code, const char *body)
{
    const char *const headers[][2] = {
        {"Content-Type", code == MHD_HTTP_OK ? "text/html; charset=utf-8" : "text/plain"},
        {"Allow", "GET, HEAD"},
        {"Cache-Control", "no-store"},
        {"Content-Security-Policy", "frame-ancestors 'none'"},
        {"Referrer-Policy", "no-referrer"},
        {"X-Content-Type-Options", "nosniff"},
    };
    struct MHD_Response *response =
        mhd.create_response_from_buffer(strlen(body), (void *)body, MHD_RESPMEM_MUST_COPY);
    if (!response) {
        return MHD_NO;
    }
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        mhd.add_response_header(response, headers[i][0], headers[i][1]);
    }
    mhd_result result = mhd.queue_response(connection, code, response);
    mhd.destroy_response(response);
    return result;
}

static mhd_result respond_with_page(const struct server *server, struct MHD_Connection *connection)
{
    const char *run_id = mhd.lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "run");
    char *page = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&page, &size);
    if (!file) {
        return MHD_NO;
    }
    wattif_error err;
    wattif_status status = server->write_page(server->context, run_id, file, &err);
    bool is_cut = ferror(file);
    if ((fclose(file) != 0 || is_cut || !page) && status == WATTIF_OK) {
        status = error_no_memory(&err);
    }
    mhd_result result = status == WATTIF_OK
                            ? respond(connection, MHD_HTTP_OK, page)
                            : respond(connection, MHD_HTTP_INTERNAL_SERVER_ERROR, err.text);
    free(page);
    return result;
}

// NOLINTBEGIN(readability-non-const-parameter): the library sets the signature
static mhd_result answer(void *server, struct MHD_Connection *connection, const char *path,
                         const char *method, const char *version, const char *upload,
                         size_t *upload_bytes, void **request)
// NOLINTEND(readability-non-const-parameter)
{
    (void)version, (void)upload, (void)upload_bytes, (void)request;
    if (!is_token(server,
                  mhd.lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "token"))) {
        return respond(connection, MHD_HTTP_FORBIDDEN,
                       "Open the whole address that 'wattif report --serve' printed.\n");
    }
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0) {
        return respond(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "The report is read-only.\n");
    }
    return strcmp(path, "/") == 0 ? respond_with_page(server, connection)
                                  : respond(connection, MHD_HTTP_NOT_FOUND, "No such page.\n");
}

// Browsers and ssh may try ::1 for localhost first, and would hand the token to whoever listens
// there. A socket that is bound and does not listen sends them on to 127.0.0.1.
static bool reserve_ipv6_port(struct server *server)
{
    struct sockaddr_in6 address = {
        .sin6_family = AF_INET6, .sin6_port = htons(server->port), .sin6_addr = in6addr_loopback};
    server->reservation = socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (server->reservation >= 0 &&
        bind(server->reservation, (struct sockaddr *)&address, sizeof address) != 0 &&
        errno == EADDRINUSE) { // any other fault means that the host has no IPv6
        close(server->reservation);
        return false;
    }
    return true;
}

// The socket, or -1 with errno.
static int listen_on_loopback(struct server *server, int port)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener >= 0 &&
        (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
         bind(listener, (struct sockaddr *)&address, size) != 0 ||
         listen(listener, SOMAXCONN) != 0 ||
         getsockname(listener, (struct sockaddr *)&address, &size) != 0)) {
        int cause = errno;
        close(listener);
        errno = cause;
        return -1;
    }
    server->port = ntohs(address.sin_port);
    if (listener >= 0 && !reserve_ipv6_port(server)) {
        close(listener);
        errno = EADDRINUSE;
        return -1;
    }
    return listener;
}

wattif_status server_start(struct server *server, int port, wattif_error *err)
{
    wattif_status status = load(err);
    if (status != WATTIF_OK) {
        return status;
    }
    uint64_t secret[2];
    if (getrandom(secret, sizeof secret, 0) != sizeof secret) {
        return error_set(err, WATTIF_ESYSTEM, "cannot make a token: %s", strerror(errno));
    }
    snprintf(server->token, sizeof server->token, "%016" PRIx64 "%016" PRIx64, secret[0],
             secret[1]);
    int wanted = port == SERVER_USUAL_PORT ? USUAL_PORT : port;
    int listener = listen_on_loopback(server, wanted);
    bool takes_any = port == SERVER_USUAL_PORT || port == 0;
    for (int i = 0; i < PORT_TRIES && takes_any && listener < 0 && errno == EADDRINUSE; i++) {
        listener = listen_on_loopback(server, 0);
    }
    if (listener < 0) {
        return error_set(err, WATTIF_ESYSTEM,
                         "cannot listen on port %d: %s; give another --port, or 0 for any", wanted,
                         strerror(errno));
    }
    server->daemon = mhd.start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD, 0, NULL, NULL, answer, server, MHD_OPTION_LISTEN_SOCKET,
        listener, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    return server->daemon ? WATTIF_OK
                          : error_set(err, WATTIF_ESYSTEM, "libmicrohttpd cannot start a server");
}

void server_stop(struct server *server)
{
    mhd.stop_daemon(server->daemon);
    if (server->reservation >= 0) {
        close(server->reservation);
    }
}
