/* libFuzzer's entry. $PARSER names the target. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/util/memory.h"
#include "loop/list.h"
#include "tests/fuzz/parsers/targets.h"

static fuzz_target *chosen_target(void)
{
    static const struct {
        const char *name;
        fuzz_target *run;
    } targets[] = {{"config", fuzz_config},       {"durations", fuzz_durations},
                   {"cron", fuzz_cron},           {"zones", fuzz_zones},
                   {"schedules", fuzz_schedules}, {"control", fuzz_control},
                   {"selectors", fuzz_selectors}, {"clone", fuzz_clone}};
    const char *name = getenv("PARSER");
    for (size_t i = 0; name && i < PH_COUNT(targets); i++)
        if (strcmp(name, targets[i].name) == 0)
            return targets[i].run;
    abort();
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
