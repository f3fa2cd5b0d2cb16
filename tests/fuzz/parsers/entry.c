/* libFuzzer's entry. $PARSER names the target, and one that is not listed here is a script. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/util/memory.h"
#include "loop/list.h"
#include "process/keeper.h"
#include "tests/fuzz/parsers/targets.h"

static fuzz_target *chosen_target(void)
{
    static const struct {
        const char *name;
        fuzz_target *run;
    } targets[] = {{"config", fuzz_config},
                   {"durations", fuzz_durations},
                   {"cron", fuzz_cron},
                   {"zones", fuzz_zones},
                   {"schedules", fuzz_schedules},
                   {"control", fuzz_control},
                   {"selectors", fuzz_page_script},
                   {"markup", fuzz_page_script},
                   {"crontab", fuzz_crontab},
                   {"includes", fuzz_includes},
                   {"shell", fuzz_shell},
                   {"dns", fuzz_dns},
                   {"http", fuzz_http},
                   {"codings", fuzz_codings},
                   {"json", fuzz_json},
                   {"listener", fuzz_listener}};
    const char *name = getenv("PARSER");
    for (size_t i = 0; name && i < PH_COUNT(targets); i++)
        if (strcmp(name, targets[i].name) == 0)
            return targets[i].run;
    return fuzz_script;
}

/* The daemon runs its own program as each job's keeper. */
int LLVMFuzzerInitialize(const int *count, char ***words);
int LLVMFuzzerInitialize(const int *count, char ***words)
{
    if (*count == 1 && strcmp(**words, PH_KEEPER_NAME) == 0)
        _exit(ph_keeper_main());
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static fuzz_target *target;
    if (!target)
        target = chosen_target();
    char *input = memcpy(ph_allocate(1, size + 1), bytes, size);
    target(input, size);
    free(input);
    return 0;
}
