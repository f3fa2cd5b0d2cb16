#include "daemon/notify/maintenance.h"

int64_t ph_maintenance_end(const struct ph_spec *spec, int64_t now)
{
    for (size_t i = 0; i < spec->alerting.window_count; i++) {
        const struct ph_window *window = &spec->alerting.windows[i];
        int64_t length = (int64_t)(window->length / PH_MS);
        int64_t earliest = now > length ? (now - length) / 1000 : 0;
        int64_t start = 1000 * ph_cron_next(&window->start, spec->zone, earliest);
        if (start <= now)
            return start + length;
    }
    return 0;
}
