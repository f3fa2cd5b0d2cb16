#include "daemon/config/alerting.h"

#include <string.h>

#include "daemon/config/channels.h"
#include "daemon/util/suggest.h"

static void reject_channel(const struct ph_field *field, const char *name)
{
    struct ph_suggestion suggestion = ph_suggestion_for(name, strlen(name));
    for (const struct ph_channel *known = field->reader->config->channels; known;
         known = known->next)
        ph_suggestion_offer(&suggestion, known->name);
    if (suggestion.best)
        PH_FIELD_ERROR(field, "unknown channel `%s`: did you mean `%s`?", name, suggestion.best);
    else
        PH_FIELD_ERROR(field, "unknown channel `%s`: name one that stands under `channels`", name);
}

static void read_notify(struct ph_alerting *alerting, const struct ph_field *field)
{
    struct ph_config *config = field->reader->config;
    unsigned count = ph_field_list_count(field);
    if (!count)
        return;
    alerting->channels = ph_arena_take(&config->arena, count * sizeof(*alerting->channels));
    for (unsigned i = 0; i < count; i++) {
        struct ph_field item = ph_field_item(field, i);
        const char *name = ph_field_filled(&item);
        const struct ph_channel *channel =
            name ? ph_table_get(&config->channels_by_name, name) : NULL;
        size_t place = 0;
        while (channel && place < alerting->channel_count &&
               alerting->channels[place] != channel->name)
            place++;
        if (channel && place == alerting->channel_count)
            alerting->channels[alerting->channel_count++] = channel->name;
        else if (name && !channel)
            reject_channel(&item, name);
    }
}

static void read_window(struct ph_window *window, const struct ph_field *field)
{
    enum { CRON, FOR, KEYS };
    struct ph_field fields[KEYS];
    struct ph_problem problem;
    if (!ph_field_is_map(field, "{cron: 0 3 * * sun, for: 1h}"))
        return;
    ph_field_split(field, (const char *const[]){"cron", "for", NULL}, fields);
    if (!fields[CRON].value || !fields[FOR].value)
        ph_field_refuse(field,
                        "needs a start and a length, such as `{cron: 0 3 * * sun, for: 1h}`");
    const char *text = ph_field_filled(&fields[CRON]);
    if (text && !ph_cron_parse(&window->start, text, &problem))
        PH_FIELD_ERROR(&fields[CRON], "%s", problem.text);
    window->length = ph_field_duration(&fields[FOR], 0);
}

static void read_maintenance(struct ph_alerting *alerting, const struct ph_field *field)
{
    if (!field->value)
        return;
    bool is_list = field->value->kind == PH_YAML_LIST;
    alerting->window_count = is_list ? ph_field_count(field) : 1;
    alerting->windows = ph_arena_take(&field->reader->config->arena,
                                      alerting->window_count * sizeof(struct ph_window));
    for (unsigned i = 0; i < alerting->window_count; i++) {
        struct ph_field item = is_list ? ph_field_item(field, i) : *field;
        read_window(&alerting->windows[i], &item);
    }
}

struct ph_alerting ph_config_read_alerting(const struct ph_field *notify,
                                           const struct ph_field *remind,
                                           const struct ph_field *maintenance)
{
    struct ph_alerting alerting = {.remind = ph_field_limit(remind, 0)};
    read_notify(&alerting, notify);
    read_maintenance(&alerting, maintenance);
    if (alerting.remind && !notify->value)
        PH_FIELD_WARNING(remind, "`remind` tells nobody about `%s`, which has no `notify`",
                         remind->parent);
    return alerting;
}
