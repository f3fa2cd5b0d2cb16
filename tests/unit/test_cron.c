#include "daemon/time/cron.h"
#include "daemon/time/timestamp.h"
#include "tests/unit/daemon_support.h"

static struct ph_arena arena;

static struct ph_zone zone_named(const char *name)
{
    struct ph_zone zone;
    assert_true(ph_zone_named(&zone, name, &arena, &(struct ph_problem){0}));
    return zone;
}

static struct ph_cron parsed(const char *text)
{
    struct ph_cron cron;
    struct ph_problem problem;
    if (!ph_cron_parse(&cron, text, &problem))
        fail_msg("%s", problem.text);
    return cron;
}

/* The zone, the expression, a time, then the runs that follow it. */
static const char *const examples[][7] = {
    {"Europe/Berlin", "30 2 * * *", "2027-03-27T12:00Z", "2027-03-28T03:00:00+02:00",
     "2027-03-29T02:30:00+02:00"},
    {"Europe/Berlin", "*/20 0-6 * * *", "2027-10-31T02:30+02:00", "2027-10-31T02:40:00+02:00",
     "2027-10-31T02:00:00+01:00", "2027-10-31T02:20:00+01:00"},
    {"Europe/Berlin", "*/20 2 * * *", "2027-03-27T12:00Z", "2027-03-29T02:00:00+02:00"},
    {"Europe/Berlin", "*/20 2,3 * * *", "2027-03-27T12:00Z", "2027-03-28T03:00:00+02:00",
     "2027-03-28T03:20:00+02:00"},
    {"Europe/Berlin", "30 * * * *", "2027-03-28T00:00Z", "2027-03-28T01:30:00+01:00",
     "2027-03-28T03:30:00+02:00"},
    {"Europe/Berlin", "30 2 * * *", "2027-10-30T12:00Z", "2027-10-31T02:30:00+02:00",
     "2027-11-01T02:30:00+01:00"},
    {"Europe/Berlin", "30 2 * * *", "2027-10-31T02:10+01:00", "2027-11-01T02:30:00+01:00"},
    {"Europe/Berlin", "30 * * * *", "2027-10-31T00:00Z", "2027-10-31T02:30:00+02:00",
     "2027-10-31T02:30:00+01:00", "2027-10-31T03:30:00+01:00"},
    {"Europe/Berlin", "30 2 * * *", "2100-03-27T12:00Z", "2100-03-28T03:00:00+02:00"},
    {"America/Santiago", "@daily", "2027-09-04T12:00Z", "2027-09-05T01:00:00-03:00",
     "2027-09-06T00:00:00-03:00"},
    {"Australia/Lord_Howe", "15 2 * * *", "2027-10-02T00:00Z", "2027-10-03T02:30:00+11:00"},
    {"Pacific/Apia", "0 12 * * *", "2011-12-30T00:00Z", "2011-12-31T00:00:00+14:00",
     "2011-12-31T12:00:00+14:00"},
    {"UTC", "0 0 13 * FRI", "2027-01-07T00:00Z", "2027-01-08T00:00:00+00:00",
     "2027-01-13T00:00:00+00:00"},
    {"UTC", "0 0 */2 * fri", "2027-01-07T00:00Z", "2027-01-15T00:00:00+00:00",
     "2027-01-29T00:00:00+00:00"},
    {"UTC", "0 0 29 Feb *", "2096-03-01T00:00Z", "2104-02-29T00:00:00+00:00"},
    {"UTC", "5/25 0 0 * * sat-sun", "2027-01-02T00:00:30Z", "2027-01-02T00:00:55+00:00",
     "2027-01-03T00:00:05+00:00"},
};

static void runs_as_the_rules_say(void **state)
{
    (void)state;
    for (size_t i = 0; i < PH_COUNT(examples); i++) {
        struct ph_zone zone = zone_named(examples[i][0]);
        struct ph_cron cron = parsed(examples[i][1]);
        int64_t time;
        assert_true(ph_timestamp_parse(&zone, examples[i][2], &time));
        for (const char *const *run = &examples[i][3]; *run; run++)
            assert_string_equal(
                ph_timestamp(&zone, 1000 * (time = ph_cron_next(&cron, &zone, time)), false).text,
                *run);
    }
}

static void spellings_agree(void **state)
{
    (void)state;
    const char *pairs[][2] = {{"@WEEKLY", "0 0 0 * * 7"},
                              {"@annually", "0 0 1 January *"},
                              {"0 9 ? * Mon-friday", " 00\t09  * * 1,2,3-5 "},
                              {"10-40/15 * * * *", "10,25,40 * * * *"}};
    for (size_t i = 0; i < PH_COUNT(pairs); i++) {
        struct ph_cron a = parsed(pairs[i][0]), b = parsed(pairs[i][1]);
        assert_memory_equal(a.allowed, b.allowed, sizeof(a.allowed));
    }
}

static void says_how_to_mend_an_error(void **state)
{
    (void)state;
    const char *cases[][2] = {{"60 * * * *", "minute `60` is out of range: use 0-59"},
                              {"0 0 0 * *", "day of month `0`"},
                              {"0 0 * * 8", "day of week `8`"},
                              {"4294967296 * * * *", "out of range"},
                              {"* * * *", "this has 4"},
                              {"*/0 * * * *", "step `0`"},
                              {"*/90 * * * *", "`every`"},
                              {"0 22-2 * * *", "write `22-23,0-2`"},
                              {"0 0 L * *", "`L` is not a cron day of month"},
                              {"1, * * * *", "not a cron minute"},
                              {"0 0 * * mo", "sun-sat"},
                              {"0 0 30 2 *", "never runs"},
                              {"@dayly", "@daily"}};
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        struct ph_problem problem;
        assert_false(ph_cron_parse(&(struct ph_cron){0}, cases[i][0], &problem));
        assert_mentions(problem.text, cases[i][1]);
    }
}

static bool shows(const struct ph_cron *cron, int64_t local)
{
    struct tm civil = ph_civil(local);
    return cron->allowed[PH_CRON_MINUTE] >> civil.tm_min &
           cron->allowed[PH_CRON_HOUR] >> civil.tm_hour & 1;
}

/* The model wakes each minute, and remembers the latest local time that it has seen. */
static void compare_with_model(const struct ph_cron *cron, const struct ph_zone *zone,
                               int64_t change)
{
    /* Some files list a change of nothing at 2^31 - 1, which is no whole minute. */
    int64_t time = change / 60 * 60 - PH_DAY_SECONDS, seen = time + ph_zone_at(zone, time).offset;
    while ((time += 60) < change + PH_DAY_SECONDS) {
        int64_t local = time + ph_zone_at(zone, time).offset;
        bool wild = cron->starred & (1u << PH_CRON_MINUTE | 1u << PH_CRON_HOUR);
        bool runs = wild && shows(cron, local);
        while (!wild && seen < local)
            runs |= shows(cron, seen += 60);
        assert_int_equal(ph_cron_next(cron, zone, time - 1 - below(60)) == time, runs);
    }
}

static void agrees_with_a_naive_model_around_changes(void **state)
{
    (void)state;
    const char *zones[] = {"Europe/Berlin", "America/Havana", "America/Santiago",
                           "Australia/Lord_Howe", "Antarctica/Troll"};
    for (int round = 0; round < 150; round++) {
        struct ph_zone zone = zone_named(zones[below(PH_COUNT(zones))]);
        char text[64];
        unsigned minute = below(60), step = 1 + below(60), hour = 1 + below(3);
        snprintf(text, sizeof(text), below(3) ? "%u/%u %u,%u * * *" : "%u/%u */%u,%u * * *", minute,
                 step, hour, (23 + below(5)) % 24);
        struct ph_cron cron = parsed(text);
        compare_with_model(
            &cron, &zone,
            ph_zone_at(&zone, ph_midnight(125 + (int)below(80), (int)below(12), 1)).end);
    }
}

static void the_calendar_ignores_leap_seconds(void **state)
{
    (void)state;
    setenv("TZ", "right/UTC", true);
    tzset();
    if (timegm(&(struct tm){.tm_year = 127, .tm_mday = 1}) % 60 == 0)
        skip(); /* the system has no such zone */
    for (int64_t day = -800; day * PH_DAY_SECONDS < PH_END_OF_TIME; day += day < 60000 ? 1 : 97) {
        int second = day % 3 ? (int)below(PH_DAY_SECONDS) : day % 2 ? 0 : PH_DAY_SECONDS - 1;
        struct tm civil = ph_civil(day * PH_DAY_SECONDS + second);
        assert_int_equal(civil.tm_hour * PH_HOUR_SECONDS + civil.tm_min * 60 + civil.tm_sec,
                         second);
        assert_int_equal(civil.tm_wday, (day + 4 + 700 * 7) % 7);
        assert_int_equal(ph_midnight(civil.tm_year, civil.tm_mon, civil.tm_mday),
                         day * PH_DAY_SECONDS);
    }
    int64_t seconds;
    assert_true(ph_timestamp_parse(&(struct ph_zone){0}, "2027-01-01T00:00:00Z", &seconds));
    assert_int_equal(seconds, 1798761600);
    assert_string_equal(ph_timestamp(&(struct ph_zone){0}, 1000 * seconds, false).text,
                        "2027-01-01T00:00:00+00:00");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(runs_as_the_rules_say),
                                       cmocka_unit_test(spellings_agree),
                                       cmocka_unit_test(the_calendar_ignores_leap_seconds),
                                       cmocka_unit_test(says_how_to_mend_an_error),
                                       cmocka_unit_test(agrees_with_a_naive_model_around_changes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
