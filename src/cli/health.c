#include "cli/command.h"
#include "client/client.h"

#include <stdio.h>
#include <stdlib.h>

int command_health(struct invocation *invocation)
{
    client_options client = client_defaults();
    client.timeout = 5;
    /* In a container, the daemon's own variable is the only one that is set. */
    const char *port = getenv("SPLITPIN_PORT");
    const char *beside = port && *port ? arena_format(invocation->arena, "http://127.0.0.1:%s", port) : NULL;
    if (beside)
        client.server = beside;
    const field options[] = {client_server_option(&client)};
    int exit_code;
    if (!read_options(invocation, options, COUNT(options), NULL, &exit_code))
        return exit_code;
    bytes reply;
    error err;
    if (!client_send(invocation->arena, &client, &(client_request){.path = "/healthz"}, &reply, &err))
        return report_failure(&err);
    puts("ok");
    return EXIT_DONE;
}
