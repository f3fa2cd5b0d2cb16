/* The parsers that are plain functions of their input. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/config/load.h"
#include "daemon/config/location.h"
#include "daemon/kinds/kinds.h"
#include "daemon/time/duration.h"
#include "inspect/simulation/schedule.h"
#include "loop/list.h"
#include "tests/fuzz/parsers/targets.h"

/* The start of Unix time, the nights of Berlin's two changes in 2027, and the year 2100. */
static const int64_t times[] = {0, 1806195000, 1824943800, 4102444800};

void fuzz_write(const char *name, const char *bytes, size_t size)
{
    FILE *file = ph_must(fopen(name, "we"));
    fwrite(bytes, 1, size, file);
    fclose(file);
}

struct ph_config *fuzz_load_config(const char *text, size_t size)
{
    fuzz_write("jobs.yaml", text, size);
    struct ph_buffer report = {0};
    struct ph_config *config = ph_config_load("jobs.yaml", ph_job_kinds, NULL, &report);
    assert(!config == (report.size > 0));
    ph_buffer_free(&report);
    return config;
}

void fuzz_config(const char *input, size_t size)
{
    ph_config_drop(fuzz_load_config(input, size));
    struct ph_buffer report = {0};
    ph_config_drop(ph_config_locate("jobs.yaml", &report));
    ph_buffer_free(&report);
}

void fuzz_durations(const char *input, size_t size)
{
    (void)size;
    struct ph_problem problem = {0};
    uint64_t duration, again;
    if (!ph_duration_parse(input, &duration, &problem)) {
        assert(*problem.text);
        return;
    }
    bool parses = ph_duration_parse(ph_duration_format(duration).text, &again, &problem);
    assert(parses && MAX(duration, again) - MIN(duration, again) <= duration / 20 + PH_MS);
}

void fuzz_cron(const char *input, size_t size)
{
    (void)size;
    struct ph_problem problem = {0};
    struct ph_cron cron;
    if (!ph_cron_parse(&cron, input, &problem)) {
        assert(*problem.text);
        return;
    }
    struct ph_zone berlin = {0};
    berlin.has_rule = ph_zone_rule_parse(&berlin.rule, "CET-1CEST,M3.5.0,M10.5.0/3");
    for (size_t i = 0; i < PH_COUNT(times); i++) {
        int64_t next = ph_cron_next(&cron, &berlin, times[i]);
        assert(next > times[i] &&
               ph_cron_next(&cron, &(struct ph_zone){0}, times[i]) < PH_END_OF_TIME);
    }
}

/* As a TZif file, or else as a POSIX rule. */
void fuzz_zones(const char *input, size_t size)
{
    struct ph_arena arena = {0};
    struct ph_zone zone = {0};
    struct ph_cron nightly;
    ph_cron_parse(&nightly, "30 2 * * *", &(struct ph_problem){0});
    if (!ph_zone_parse(&zone, input, size, &arena))
        zone.has_rule = ph_zone_rule_parse(&zone.rule, input);
    for (size_t i = 0; i < PH_COUNT(times); i++) {
        struct ph_zone_span span = ph_zone_at(&zone, times[i]);
        assert(span.start <= times[i] && times[i] < span.end);
        assert(ph_cron_next(&nightly, &zone, times[i]) > times[i]);
    }
    ph_arena_free(&arena);
}

static void check_round_trip(const struct ph_schedule *schedule)
{
    static struct ph_schedule again;
    char *id = ph_must(ph_schedule_id(schedule));
    bool parses = ph_schedule_parse(id, &again);
    assert(
        parses && again.mode == schedule->mode && again.jitter == schedule->jitter &&
        again.latency == schedule->latency && again.seed == schedule->seed &&
        again.fingerprint == schedule->fingerprint && again.count == schedule->count &&
        !memcmp(again.departures, schedule->departures, again.count * sizeof(*again.departures)));
    free(id);
}

/* As an ID; and, since few of those pass the checksum, as the departures to make one of. */
void fuzz_schedules(const char *input, size_t size)
{
    static struct ph_schedule schedule;
    if (ph_schedule_parse(input, &schedule))
        check_round_trip(&schedule);
    schedule.mode = &ph_mode_node;
    schedule.count = (uint32_t)MIN(size / 2, PH_MAX_DEPARTURES);
    const uint8_t *bytes = (const uint8_t *)input;
    for (uint32_t i = 0, at = 0; i < schedule.count; i++, at++, bytes += 2)
        schedule.departures[i] = (struct ph_departure){at += bytes[0], 1u + bytes[1]};
    check_round_trip(&schedule);
}
