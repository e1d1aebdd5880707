// The HTTP side: who may ask, and the page's files.
//
// The page asks for everything that it shows, one request at a time. Nothing is ever queued for it, so a slow or
// vanished page costs one idle worker until its timeout, and nothing else.
#include "base/log.h"
#include "live/page.h"
#include "live/session.h"

#include <civetweb.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum { TOKEN_BYTES = 16, TOKEN_LENGTH = 2 * TOKEN_BYTES };

struct ear_live {
    session session;
    struct mg_context *server;
    char token[TOKEN_LENGTH + 1];
    char url[64];
};

static int respond(struct mg_connection *connection, int status, const char *type, const void *body, size_t size) {
    // A refused request's body is left unread, so its connection cannot carry another.
    if (status != 200)
        mg_disable_connection_keep_alive(connection);
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\n"
              "Content-Type: %s; charset=utf-8\r\n"
              "Content-Length: %zu\r\n"
              "Connection: %s\r\n"
              "Cache-Control: no-store\r\n"
              "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
              "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
              "require-trusted-types-for 'script'; trusted-types 'none'\r\n"
              "Cross-Origin-Opener-Policy: same-origin\r\n"
              "Cross-Origin-Resource-Policy: same-origin\r\n"
              "Referrer-Policy: same-origin\r\n"
              "X-Content-Type-Options: nosniff\r\n"
              "\r\n",
              status, mg_get_response_code_text(connection, status), type, size,
              status == 200 ? "keep-alive" : "close");
    mg_write(connection, body, size);
    return status;
}

static int refuse(struct mg_connection *connection, int status, const char *why) {
    return respond(connection, status, "text/plain", why, strlen(why));
}

/// Any other name could be a foreign site's, pointed at this machine. The port is free, for the sake of SSH tunnels.
static bool is_own_host(const char *host) {
    if (!host || (strncmp(host, "127.0.0.1", 9) != 0 && mg_strncasecmp(host, "localhost", 9) != 0))
        return false;
    const char *port = host + 9;
    return !*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]);
}

/// Programs other than browsers send no Origin.
static bool is_own_origin(const char *origin, const char *host) {
    return !origin || (strncmp(origin, "http://", 7) == 0 && mg_strcasecmp(origin + 7, host) == 0);
}

/// What follows "/TOKEN/", or NULL. The time taken does not tell how much of a guess was right.
static const char *after_token(const ear_live *self, const char *path) {
    if (!path || strlen(path) < TOKEN_LENGTH + 2 || path[0] != '/' || path[TOKEN_LENGTH + 1] != '/')
        return NULL;
    volatile int difference = 0;
    for (size_t i = 0; i < TOKEN_LENGTH; i++)
        difference |= path[1 + i] ^ self->token[i];
    return difference ? NULL : path + TOKEN_LENGTH + 2;
}

static int serve_message(ear_live *self, struct mg_connection *connection, long long length) {
    if (length < 0 || mg_get_header(connection, "Transfer-Encoding"))
        return refuse(connection, 411, "A message needs a Content-Length.\n");
    if (length > MAX_MESSAGE_BYTES)
        return refuse(connection, 413, "A message may have 16 KiB at most.\n");
    char message[MAX_MESSAGE_BYTES];
    if (mg_read(connection, message, (size_t)length) != length)
        return refuse(connection, 400, "The message is cut short.\n");
    char *answer = ear_session_answer(&self->session, message, (size_t)length);
    if (!answer)
        return refuse(connection, 500, "Out of memory.\n");
    int status = respond(connection, 200, "application/json", answer, strlen(answer));
    free(answer);
    return status;
}

/// Answers every request, so that civetweb's own files, CGI and cross-origin replies are never reached.
static int serve(struct mg_connection *connection) {
    const struct mg_request_info *request = mg_get_request_info(connection);
    ear_live *self = request->user_data;
    const char *host = mg_get_header(connection, "Host");
    if (!is_own_host(host))
        return refuse(connection, 403, "This server answers only to 127.0.0.1 and localhost.\n");
    if (!is_own_origin(mg_get_header(connection, "Origin"), host))
        return refuse(connection, 403, "This server answers only its own page.\n");
    const char *name = after_token(self, request->local_uri);
    if (!name)
        return refuse(connection, 403, "Open the whole address that Earshot printed. It is new on every run.\n");

    bool is_message = strcmp(name, "message") == 0;
    if (strcmp(request->request_method, is_message ? "POST" : "GET") != 0)
        return refuse(connection, 405, "Files take GET, and messages take POST.\n");
    if (is_message)
        return serve_message(self, connection, request->content_length);
    for (const page_file *file = ear_live_page; file->name; file++)
        if (strcmp(file->name, *name ? name : "index.html") == 0)
            return respond(connection, 200, file->type, file->bytes, file->size);
    return refuse(connection, 404, "There is no such file.\n");
}

static ear_result make_token(ear_live *self) {
    unsigned char bytes[TOKEN_BYTES];
    if (getentropy(bytes, sizeof bytes) != 0) {
        ear_log(&self->session.logger, EAR_LOG_ERROR, NULL, "cannot make the live page's token: %s", strerror(errno));
        return EAR_IO_ERROR;
    }
    for (size_t i = 0; i < TOKEN_BYTES; i++)
        (void)snprintf(self->token + 2 * i, 3, "%02x", bytes[i]);
    return EAR_OK;
}

static ear_result start_server(ear_live *self, uint16_t port) {
    char address[32];
    (void)snprintf(address, sizeof address, "127.0.0.1:%u", port);
    // clang-format off
    const char *settings[] = {
        "listening_ports", address,
        "num_threads", "24", // An open connection holds one, and a browser opens up to six.
        "enable_keep_alive", "yes",
        "keep_alive_timeout_ms", "500",
        "request_timeout_ms", "5000",
        "tcp_nodelay", "1",
        "cgi_pattern", "",
        "access_control_allow_origin", "",
        "access_control_allow_methods", "",
        NULL,
    };
    // clang-format on
    self->server = mg_start(&(struct mg_callbacks){.begin_request = serve}, self, settings);
    struct mg_server_port bound;
    if (!self->server || mg_get_server_ports(self->server, 1, &bound) != 1) {
        ear_log(&self->session.logger, EAR_LOG_ERROR, NULL,
                "cannot listen on %s: the port is in use or needs privileges; choose another, or 0 for any", address);
        return EAR_IO_ERROR;
    }
    (void)snprintf(self->url, sizeof self->url, "http://127.0.0.1:%u/%s/", (uint16_t)bound.port, self->token);
    return EAR_OK;
}

/// civetweb counts its users, but not safely across threads.
static lock library_lock;

ear_result ear_live_start(ear_engine *engine, const ear_live_options *options, ear_live **live) {
    ear_live_options given = options ? *options : (ear_live_options){0};
    if (!live)
        return EAR_INVALID;
    *live = NULL;
    if (!engine)
        return EAR_INVALID;
    ear_live *self = calloc(1, sizeof *self);
    if (!self)
        return EAR_OUT_OF_MEMORY;
    lock_acquire(&library_lock);
    mg_init_library(0);
    lock_release(&library_lock);

    ear_result result = ear_session_open(&self->session, engine, &given);
    if (result == EAR_OK)
        result = make_token(self);
    if (result == EAR_OK)
        result = start_server(self, given.port);
    if (result != EAR_OK) {
        ear_live_stop(self);
        return result;
    }
    ear_log(&given.logger, EAR_LOG_INFO, NULL, "the live page is at %s", self->url);
    *live = self;
    return EAR_OK;
}

void ear_live_stop(ear_live *live) {
    if (!live)
        return;
    if (live->server)
        mg_stop(live->server);
    lock_acquire(&library_lock);
    mg_exit_library();
    lock_release(&library_lock);
    ear_session_close(&live->session);
    free(live);
}

const char *ear_live_url(const ear_live *live) {
    return live->url;
}

void ear_live_reset(ear_live *live) {
    ear_session_reset(&live->session);
}

void ear_live_set_mixer_load(ear_live *live, float load) {
    atomic_store_explicit(&live->session.mixer_load, load, memory_order_relaxed);
}
