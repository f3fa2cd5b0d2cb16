/* A response's head, from the lines that libcurl hands over. */
#include "tests/unit/loop_fixture.h"

#include <string.h>

#include "net/http/head.h"

static struct ph_http_head head;

/* Returns what the last line gave, or the first that gave anything but 0. */
static int read_head(const char *text)
{
    int result = 0;
    ph_http_head_reset(&head);
    for (size_t size; !result && *text; text += size)
        result = ph_http_head_add(&head, text, size = strcspn(text, "\n") + 1);
    return result;
}

TEST(folded_values_are_joined_and_interim_responses_are_dropped)
{
    assert_int_equal(read_head("HTTP/1.1 103 Hints\r\nLink: a\r\n\r\n"
                               "HTTP/1.1 200 All right\r\nName:  one \r\n\ttwo\r\nEmpty:\r\n\r\n"),
                     1);
    assert_int_equal(head.status, 200);
    assert_string_equal(head.text.bytes, "All right");
    assert_string_equal(ph_http_head_find(&head, "NAME"), "one two");
    assert_string_equal(ph_http_head_find(&head, "empty"), "");
    assert_null(ph_http_head_find(&head, "link"));
}

TEST(what_is_not_http_is_refused)
{
    const char *const texts[] = {"HTTP/1.1\r\n", "HTTP/1.1 20\r\n", "HTTP/2 200\r\nno colon\r\n",
                                 "HTTP/2 200\r\n: no name\r\n"};
    for (size_t i = 0; i < PH_COUNT(texts); i++)
        assert_int_equal(read_head(texts[i]), -EBADMSG);
    assert_int_equal(ph_http_head_add(&head, "a: \0\r\n", 6), -EBADMSG);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folded_values_are_joined_and_interim_responses_are_dropped),
        cmocka_unit_test(what_is_not_http_is_refused),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    ph_http_head_free(&head);
    return failed;
}
