#include "daemon/status/channels.h"

#include "daemon/config/channels.h"
#include "daemon/jobs/notice.h"

struct ph_channel_status *ph_status_channels(const struct ph_jobs *jobs)
{
    size_t count = 0;
    const struct ph_channel *last = jobs->config->channels;
    for (const struct ph_channel *channel = last; channel; channel = channel->next)
        count++;
    struct ph_channel_status *all = ph_allocate(count + 1, sizeof(*all));
    struct ph_table by_name = {0};
    for (const struct ph_channel *channel = last; channel; channel = channel->next) {
        all[--count].name = channel->name;
        ph_table_set(&by_name, channel->name, &all[count]);
    }
    PH_EACH_NOTICE (jobs, notice) {
        struct ph_channel_status *status =
            ph_table_get(&by_name, json_string_value(notice->record.channel));
        if (!status)
            continue;
        status->undelivered++;
        if (notice->tried > status->tried) {
            status->tried = notice->tried;
            status->error = notice->error;
        }
    }
    ph_table_free(&by_name);
    return all;
}
