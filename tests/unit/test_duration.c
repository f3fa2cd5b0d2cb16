#include "daemon/time/duration.h"
#include "tests/unit/daemon_support.h"

static uint64_t parsed(const char *text)
{
    struct ph_problem problem;
    uint64_t duration = 0;
    if (!ph_duration_parse(text, &duration, &problem))
        fail_msg("%s", problem.text);
    return duration;
}

static void reads_what_people_write(void **state)
{
    (void)state;
    const struct {
        const char *text;
        uint64_t milliseconds;
    } cases[] = {{"0", 0},
                 {"250ms", 250},
                 {"90 s", 90000},
                 {"1m30s", 90000},
                 {"1m 30s", 90000},
                 {"1.5h", 5400000},
                 {".5s", 500},
                 {"2 Days", 172800000},
                 {" 1w ", 604800000},
                 {"5 minutes", 300000},
                 {"0.001s", 1}};
    for (size_t i = 0; i < PH_COUNT(cases); i++)
        assert_int_equal(parsed(cases[i].text), cases[i].milliseconds * PH_MS);
}

static void says_how_to_mend_an_error(void **state)
{
    (void)state;
    const char *cases[][2] = {{"5", "write `5s`"},
                              {"1h30", "write `1h30m`"},
                              {"", "not a duration"},
                              {"-5s", "not a duration"},
                              {"1,5h", "not a duration"},
                              {"1e3s", "unknown unit"},
                              {"3y", "unknown unit"},
                              {"1M", "minutes or months"},
                              {"30s1m", "largest first"},
                              {"5300w", "100 years"},
                              {"99999999999999999999999d", "100 years"},
                              {"18446744073709551617ms", "100 years"}};
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        struct ph_problem problem;
        assert_false(ph_duration_parse(cases[i][0], &(uint64_t){0}, &problem));
        assert_mentions(problem.text, cases[i][1]);
    }
}

static void parts_add_up(void **state)
{
    (void)state;
    for (int round = 0; round < 5000; round++) {
        unsigned days = below(36000), minutes = below(5000), milliseconds = below(100000);
        char text[64];
        snprintf(text, sizeof(text), "%ud%s%um%u.%03us", days, below(2) ? " " : "", minutes,
                 milliseconds / 1000, milliseconds % 1000);
        assert_int_equal(parsed(text), days * PH_DAY + minutes * PH_MINUTE + milliseconds * PH_MS);
    }
}

static void what_is_printed_reads_back_nearly(void **state)
{
    (void)state;
    for (int round = 0; round < 5000; round++) {
        uint64_t duration = (PH_MS + below(PH_MS)) << below(40);
        assert_in_range(parsed(ph_duration_format(duration).text), duration - duration / 24,
                        duration + duration / 100);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_what_people_write), cmocka_unit_test(says_how_to_mend_an_error),
        cmocka_unit_test(parts_add_up), cmocka_unit_test(what_is_printed_reads_back_nearly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
