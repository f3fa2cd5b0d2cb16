#include "base/terminal.h"

#include <errno.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>

static struct termios original;
static volatile sig_atomic_t is_raw;

void ph_terminal_restore(void)
{
    if (is_raw)
        tcsetattr(STDIN_FILENO, TCSANOW, &original);
    is_raw = 0;
}

static void restore_and_die(int number)
{
    ph_terminal_restore();
    raise(number);
}

static void restore_before(int number)
{
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_DFL)
        sigaction(number,
                  &(struct sigaction){.sa_handler = restore_and_die, .sa_flags = (int)SA_RESETHAND},
                  NULL);
}

int ph_terminal_make_raw(void)
{
    if (!is_raw && tcgetattr(STDIN_FILENO, &original) < 0)
        return -errno;
    struct termios raw = original;
    cfmakeraw(&raw);
    raw.c_oflag = original.c_oflag | ONLCR; /* a line feed still starts a line */
    restore_before(SIGINT);
    restore_before(SIGTERM);
    is_raw = 1;
    return tcsetattr(STDIN_FILENO, TCSADRAIN, &raw) < 0 ? -errno : 0;
}
