#include "daemon/log/mask.h"
#include "tests/unit/daemon_support.h"

static void assert_masked(const char *text, const char *wanted)
{
    char *masked = ph_masked_line(text);
    assert_string_equal(masked, wanted);
    free(masked);
}

static void hides_secrets_whole(void **state)
{
    (void)state;
    const char *secrets[] = {"short", "secret", "secret-and-more", "more-again",
                             "first line\r\nsecond line\n"};
    for (size_t i = 0; i < PH_COUNT(secrets); i++)
        ph_mask_add(secrets[i]);
    assert_masked("a short secre secret.", "a short secre ***.");
    assert_masked("<secret-and-more> <secret-and-more-again>", "<***> <***>");
    assert_masked("2: second line", "2: ***");
}

static void hides_a_secret_however_it_is_escaped(void **state)
{
    (void)state;
    ph_mask_add("it's \"a\" p\\ss~w*rd!");
    const char *forms[] = {"it's \\\"a\\\" p\\\\ss~w*rd!",    "it's \"a\" p\\\\ss~w*rd!",
                           "it\\'s \"a\" p\\\\ss~w*rd!",      "it's%20%22a%22%20p%5Css~w*rd!",
                           "it%27s+%22a%22+p%5Css%7Ew*rd%21", "it%27s%20%22a%22%20p%5Css~w%2Ard%21",
                           "it%27s+%22a%22+p%5Css~w%2Ard%21"};
    for (size_t i = 0; i < PH_COUNT(forms); i++)
        assert_masked(forms[i], "***");
}

static void hides_a_secret_wherever_the_text_is_cut(void **state)
{
    (void)state;
    static char secret[10000];
    for (size_t i = 0; i + 1 < sizeof(secret); i++)
        secret[i] = (char)('a' + below(26));
    ph_mask_add(secret);
    for (int round = 0; round < 200; round++) {
        struct ph_buffer text = {0}, out = {0};
        ph_buffer_format(&text, "%*s%s%*s", (int)below(9000), "", round % 2 ? secret : "secret",
                         (int)below(9000), "");
        size_t taken = ph_mask(&out, text.bytes, below((unsigned)text.size), true);
        ph_mask(&out, text.bytes + taken, text.size - taken, false);
        assert_int_equal(strspn(out.bytes, " *"), out.size);
        ph_buffer_free(&text);
        ph_buffer_free(&out);
    }
}

static void finds_the_longest_among_many_that_begin_alike(void **state)
{
    (void)state;
    enum { COUNT = 300, MAX_SIZE = 14 };
    char secrets[COUNT][MAX_SIZE + 1] = {0};
    for (int i = 0; i < COUNT; i++) {
        for (unsigned at = 7 + below(MAX_SIZE - 6); at--;)
            secrets[i][at] = (char)(at ? '0' + below(2) : '#');
        ph_mask_add(secrets[i]);
    }
    for (int round = 0; round < 2000; round++) {
        char text[MAX_SIZE + 1] = {0}, wanted[MAX_SIZE + 4];
        for (unsigned at = 1 + below(MAX_SIZE); at--;)
            text[at] = (char)(at ? '0' + below(2) : '#');
        size_t longest = 0;
        for (int i = 0; i < COUNT; i++)
            if (strstr(text, secrets[i]) && strlen(secrets[i]) > longest)
                longest = strlen(secrets[i]);
        snprintf(wanted, sizeof(wanted), "%s%s", longest ? "***" : "", text + longest);
        assert_masked(text, wanted);
    }
}

static void hides_a_secret_that_colours_split(void **state)
{
    (void)state;
    static const char secret[] = "tinted-password", *const colours[] = {"\x1b[1;31m", "\x1b[K"};
    ph_mask_add(secret);
    for (int round = 0; round < 500; round++) {
        struct ph_buffer text = {0}, out = {0};
        ph_buffer_text(&text, "\x1b[1m<");
        for (const char *at = secret; *at; at++)
            ph_buffer_format(&text, "%c%s", *at, at[1] && !below(3) ? colours[below(2)] : "");
        ph_buffer_text(&text, ">\x1b[0m");
        ph_mask(&out, text.bytes, text.size, false);
        assert_string_equal(out.bytes, "\x1b[1m<***>\x1b[0m");
        ph_buffer_free(&text);
        ph_buffer_free(&out);
    }
    assert_masked("\x1btinted-password", "\\x1b***");
}

static void repairs_what_is_not_utf8(void **state)
{
    (void)state;
    assert_masked("\xf0\x9f\x98\x80 \xc3\xa9", "\xf0\x9f\x98\x80 \xc3\xa9");
    assert_masked("\xc0\x80|\xed\xa0\x80|\xe2\x82", "\ufffd\ufffd|\ufffd\ufffd\ufffd|\ufffd\ufffd");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hides_secrets_whole),
        cmocka_unit_test(hides_a_secret_however_it_is_escaped),
        cmocka_unit_test(hides_a_secret_wherever_the_text_is_cut),
        cmocka_unit_test(finds_the_longest_among_many_that_begin_alike),
        cmocka_unit_test(hides_a_secret_that_colours_split),
        cmocka_unit_test(repairs_what_is_not_utf8)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
