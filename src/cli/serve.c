#include "base/bounds.h"
#include "cli/command.h"
#include "cli/database_option.h"
#include "http/server.h"
#include "ops/demo.h"
#include "os/files.h"
#include "os/listener.h"
#include "os/threads.h"

#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_DEFAULT_THREADS 8
#define TOKEN_BYTES 24

struct settings {
    const char *database, *bind, *token_file;
    int64_t port, threads, cache_mib, idle_seconds;
    bool create_token, demo, has_demo;
};

/* The token goes to the file alone: a log is no place for it. */
static bool create_token_file(const char *path, error *err)
{
    unsigned char secret[TOKEN_BYTES];
    if (access(path, F_OK) == 0)
        return true;
    if (!make_parent_folders(path, err))
        return false;
    if (getrandom(secret, sizeof secret, 0) != sizeof secret)
        return fail(err, ERROR_SYSTEM, "cannot make a token: %m; write one to '%s' yourself", path);
    char line[2 * TOKEN_BYTES + 1];
    for (size_t i = 0; i < sizeof secret; i++)
        snprintf(line + 2 * i, 3, "%02x", secret[i]);
    line[2 * TOKEN_BYTES] = '\n';
    mode_t usual = umask(0077);
    bool written = file_write(path, (bytes){line, sizeof line}, err);
    umask(usual);
    if (!written)
        return fail(err, err->kind, "%s; make its folder writable, or supply the file", err->message);
    fprintf(stderr, "splitpin: wrote a new token to %s\n", path);
    return true;
}

static bool load_tokens(struct arena *arena, const struct settings *settings, token_list *tokens, error *err)
{
    bytes text;
    if (!settings->token_file)
        return true;
    if ((settings->create_token && !create_token_file(settings->token_file, err)) ||
        !file_read(arena, settings->token_file, MIB, &text, err))
        return false;
    return parse_tokens(arena, text, tokens, err) ||
           fail(err, err->kind, "the token file '%s': %s", settings->token_file, err->message);
}

/* Readable once SIGTERM or SIGINT has come. Threads that start afterwards inherit the mask. */
static int catch_stop_signals(void)
{
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGINT);
    sigprocmask(SIG_BLOCK, &stops, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size then fails one write, like a full disk */
    return signalfd(-1, &stops, SFD_CLOEXEC);
}

static bool serve(const struct settings *settings, bool is_default_database, struct listener *listener,
                  struct server *server, error *err)
{
    int stop_file = catch_stop_signals();
    if (stop_file < 0)
        return fail(err, ERROR_SYSTEM, "cannot wait for signals: %m");
    bool created = false;
    if (!service_open(server->service, settings->database, (size_t)settings->cache_mib * MIB, &created, err))
        return false;
    bool wants_demo = settings->has_demo ? settings->demo : is_default_database;
    bool started = (!created || !wants_demo || store_demo(server->service->library, err)) && server_start(server, err);
    if (started) {
        printf("Splitpin is serving %s\n", listener->url);
        fflush(stdout);
        clearerr(stdout);
        server_run(server, listener->socket, stop_file);
        close(listener->socket);
        server_stop(server);
    }
    service_close(server->service);
    return started;
}

int command_serve(struct invocation *invocation)
{
    size_t cores = core_count();
    struct settings settings = {.bind = "127.0.0.1",
                                .port = 7745,
                                .cache_mib = 256,
                                .idle_seconds = 60,
                                .threads = cores < MOST_DEFAULT_THREADS ? (int64_t)cores : MOST_DEFAULT_THREADS};
    struct service service;
    struct server server = {.service = &service};
    const field options[] = {
        database_option(&settings.database),
        {"port", FIELD_INTEGER, &settings.port, .max = 65535, .placeholder = "N", .variable = "SPLITPIN_PORT",
         .help = "default 7745; 0 takes any free port"},
        {"bind", FIELD_TEXT, &settings.bind, .placeholder = "ADDR", .variable = "SPLITPIN_BIND",
         .help = "default 127.0.0.1; beyond loopback needs tokens"},
        {"tokenFile", FIELD_TEXT, &settings.token_file, .placeholder = "FILE", .variable = "SPLITPIN_TOKEN_FILE",
         .help = "one token a line; add 'read-only' after one to limit it"},
        {"createToken", FIELD_FLAG, &settings.create_token, .variable = "SPLITPIN_CREATE_TOKEN",
         .help = "make the token file if it is missing"},
        {"allowOrigin", FIELD_TEXTS, &server.guard.origins, .placeholder = "URL", .variable = "SPLITPIN_ALLOW_ORIGIN",
         .help = "let that site's pages call the API; may be repeated"},
        {"allowHost", FIELD_TEXTS, &server.guard.hosts, .placeholder = "NAME", .variable = "SPLITPIN_ALLOW_HOST",
         .help = "answer to that name without tokens; may be repeated"},
        {"demo", FIELD_FLAG, &settings.demo, &settings.has_demo, .variable = "SPLITPIN_DEMO",
         .help = "put the demo in a new database; default: only without --db"},
        {"logRequests", FIELD_FLAG, &server.log_requests, .variable = "SPLITPIN_LOG_REQUESTS",
         .help = "write one line a request to stderr"},
        {"threads", FIELD_INTEGER, &settings.threads, .min = 1, .max = 64, .placeholder = "N",
         .variable = "SPLITPIN_THREADS", .help = "HTTP threads; default one a core, up to 8"},
        {"cache", FIELD_INTEGER, &settings.cache_mib, .min = 1, .max = 1048576, .placeholder = "MIB",
         .variable = "SPLITPIN_CACHE", .help = "memory for parsed documents; default 256"},
        {"idleTimeout", FIELD_INTEGER, &settings.idle_seconds, .min = 1, .max = 86400, .placeholder = "SECONDS",
         .variable = "SPLITPIN_IDLE_TIMEOUT", .help = "when a silent connection is closed; default 60"},
    };
    int exit_code;
    if (!read_options(invocation, options, COUNT(options), NULL, &exit_code))
        return exit_code;
    server.threads = (size_t)settings.threads;
    server.idle_seconds = (int)settings.idle_seconds;

    error err;
    struct listener listener;
    if (!listener_resolve(&listener, settings.bind, (int)settings.port, &err))
        return report_usage(invocation, "%s", err.message);
    if (!settings.token_file && settings.create_token)
        return report_usage(invocation, "--create-token needs --token-file, to know where to write it");
    if (!settings.token_file && !listener.is_loopback)
        return report_usage(invocation,
                            "other machines can reach %s, so it needs a token: add --token-file FILE, with "
                            "--create-token to have one made",
                            settings.bind);
    /* Left alone, glibc raises this after each large free, and then keeps a finished upload's memory for good. */
    mallopt(M_MMAP_THRESHOLD, MIB / 2);
    mallopt(M_TRIM_THRESHOLD, 4 * MIB);
    bool is_default_database = !settings.database;
    bool served = load_tokens(invocation->arena, &settings, &server.guard.tokens, &err) &&
                  choose_database(invocation->arena, &settings.database, &err) && listener_open(&listener, &err) &&
                  serve(&settings, is_default_database, &listener, &server, &err);
    return served ? EXIT_DONE : report_failure(&err);
}
