#include "base/time/calendar.h"
#include "daemon/time/timestamp.h"
#include "daemon/util/text_file.h"
#include "tests/unit/daemon_support.h"

/* Among them: negative, half-hour and two-hour daylight saving, a lost day, and changes at 24:00
 * and -1:00. */
static const char *const names[] = {"Europe/Berlin",    "Europe/Dublin",     "America/New_York",
                                    "America/Santiago", "America/Nuuk",      "Australia/Lord_Howe",
                                    "Antarctica/Troll", "Africa/Casablanca", "Asia/Kathmandu",
                                    "Asia/Jerusalem",   "Pacific/Apia",      "Pacific/Chatham",
                                    "Etc/GMT+5"};

static struct ph_arena arena;

static long offset_by_libc(int64_t time)
{
    struct tm local;
    return localtime_r(&(time_t){time}, &local)->tm_gmtoff;
}

static void agree_with_libc(const char *name)
{
    struct ph_zone zone;
    setenv("TZ", name, 1);
    tzset();
    ph_zone_of_machine(&zone, &arena, &(struct ph_problem){0});
    for (int round = 0; round < 1000; round++) {
        int64_t time = ph_midnight(72, 0, 1) + (int64_t)below(200 * 365) * PH_DAY_SECONDS +
                       below(PH_DAY_SECONDS);
        struct ph_zone_span span = ph_zone_at(&zone, time);
        assert_true(span.start <= time && time < span.end);
        assert_int_equal(span.offset, offset_by_libc(time));
        if (span.start > 0) {
            assert_int_equal(span.offset, offset_by_libc(span.start));
            assert_int_equal(span.former_offset, offset_by_libc(span.start - 1));
        }
        if (span.end < INT64_MAX)
            assert_int_equal(span.offset, offset_by_libc(span.end - 1));
    }
}

static void files_agree_with_libc_for_two_centuries(void **state)
{
    (void)state;
    for (size_t i = 0; i < PH_COUNT(names); i++)
        agree_with_libc(names[i]);
}

static void rules_agree_with_libc(void **state)
{
    (void)state;
    const char *rules[] = {"AAA3", "<+0530>-5:30", "AAA-1BBB,M3.5.0,M10.5.0/3",
                           "AAA5BBB4,J60/0,J300/-2:30", "AAA-10BBB,280,59/26"};
    for (size_t i = 0; i < PH_COUNT(rules); i++)
        agree_with_libc(rules[i]);
}

static void an_unknown_name_gets_a_suggestion(void **state)
{
    (void)state;
    const char *cases[][2] = {{"europe/berlin", "`Europe/Berlin`?"},
                              {"Europe/Berln", "`Europe/Berlin`?"},
                              {"Tokyo", "`Asia/Tokyo`?"},
                              {"Europe", "write a name"},
                              {"../zoneinfo/UTC", "write a name"}};
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        struct ph_problem problem;
        assert_false(ph_zone_named(&(struct ph_zone){0}, cases[i][0], &arena, &problem));
        assert_mentions(problem.text, cases[i][1]);
    }
}

static void a_damaged_file_is_refused_or_still_gives_spans(void **state)
{
    (void)state;
    struct ph_buffer file = {0};
    struct ph_zone zone;
    assert_true(ph_bytes_read("/usr/share/zoneinfo/Europe/Berlin", &file, &(struct ph_problem){0}));
    for (size_t size = 0; size < file.size; size++)
        assert_false(ph_zone_parse(&zone, file.bytes, size, &arena));
    for (int round = 0; round < 3000; round++) {
        char *byte = &file.bytes[below((unsigned)file.size)], valid = *byte;
        *byte = (char)below(256);
        int64_t time = (int64_t)below(INT32_MAX) * 2;
        if (ph_zone_parse(&zone, file.bytes, file.size, &arena))
            assert_true(ph_zone_at(&zone, time).start <= time &&
                        time < ph_zone_at(&zone, time).end);
        *byte = valid;
    }
    ph_buffer_free(&file);
}

static void timestamps_read_back(void **state)
{
    (void)state;
    struct ph_zone zone;
    int64_t time;
    assert_true(ph_zone_named(&zone, "America/St_Johns", &arena, &(struct ph_problem){0}));
    for (int round = 0; round < 2000; round++) {
        int64_t wanted = PH_DAY_SECONDS + (int64_t)below(INT32_MAX) * 3;
        assert_true(
            ph_timestamp_parse(&zone, ph_timestamp(&zone, wanted * 1000, below(2)).text, &time));
        assert_int_equal(time, wanted);
    }
    const char *local[][2] = {{"2027-01-05", "2027-01-05T00:00:00-03:30"},
                              {"2027-03-14 02:30", "2027-03-14T03:30:00-02:30"},
                              {"2027-11-07T01:30", "2027-11-07T01:30:00-02:30"},
                              {"2027-01-05T12:00:00.5Z", "2027-01-05T08:30:00-03:30"}};
    for (size_t i = 0; i < PH_COUNT(local); i++) {
        assert_true(ph_timestamp_parse(&zone, local[i][0], &time));
        assert_string_equal(ph_timestamp(&zone, time * 1000, false).text, local[i][1]);
    }
    assert_false(ph_timestamp_parse(&zone, "2027-02-30", &time));
    assert_false(ph_timestamp_parse(&zone, "tomorrow", &time));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_agree_with_libc_for_two_centuries),
        cmocka_unit_test(rules_agree_with_libc),
        cmocka_unit_test(an_unknown_name_gets_a_suggestion),
        cmocka_unit_test(a_damaged_file_is_refused_or_still_gives_spans),
        cmocka_unit_test(timestamps_read_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
