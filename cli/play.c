/* phased play */
#include "cli/play.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "inspect/play/play.h"

enum { LAST_PORT = 65535 };

int ph_command_play(const struct ph_cli *cli)
{
    char *file = cli->operands[0], *port = (char *)(cli->port ? cli->port : "0"), *end;
    struct stat status;
    if (file && cli->operands[1])
        return ph_cli_error("play takes one file, and '%s' is one word too many", cli->operands[1]);
    if (file && (access(file, R_OK) != 0 || stat(file, &status) != 0))
        return ph_cli_error("cannot read %s: %s", file, strerror(errno));
    if (file && !S_ISREG(status.st_mode))
        return ph_cli_error("%s is not a file; play takes a script or a page", file);
    if (strtoul(port, &end, 10) > LAST_PORT || *end || end == port)
        return ph_cli_error("--port takes a number up to %d, not '%s'", LAST_PORT, port);
    ph_play(port, file ? file : "");
    return PH_EXIT_FAILED;
}
