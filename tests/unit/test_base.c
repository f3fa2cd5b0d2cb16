#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/escape.h"
#include "base/number_map.h"
#include "base/utf8.h"

static void a_buffer_agrees_with_a_plain_array(void **state)
{
    (void)state;
    static char model[1 << 20];
    struct ph_buffer buffer = {0};
    size_t size = 0;
    unsigned seed = 1;
    for (int i = 0; i < 2000; i++) {
        size_t count = (size_t)rand_r(&seed) % 400, part = count % (size + 1);
        switch (rand_r(&seed) % 4) {
        case 0:
            ph_buffer_add(&buffer, memset(model + size, 'a' + i % 26, count), count);
            size += count;
            break;
        case 1:
            ph_buffer_format(&buffer, "%*s", (int)count, "");
            memset(model + size, ' ', count);
            size += count;
            break;
        case 2:
            ph_buffer_drop(&buffer, part);
            memmove(model, model + part, size -= part);
            break;
        default:
            ph_buffer_truncate(&buffer, size -= part);
        }
        model[size] = '\0';
        assert_int_equal(buffer.size, size);
        assert_string_equal(buffer.bytes ? buffer.bytes : "", model);
    }
    ph_buffer_free(&buffer);
}

static void a_buffer_that_cannot_grow_keeps_what_it_has(void **state)
{
    (void)state;
    struct ph_buffer buffer = {.max_size = 4};
    ph_buffer_text(&buffer, "abc");
    ph_buffer_format(&buffer, "%d", 12);
    ph_buffer_text(&buffer, "d");
    assert_true(buffer.failed);
    assert_string_equal(buffer.bytes, "abc");
    ph_buffer_free(&buffer);
    assert_null(ph_buffer_extend(&buffer, SIZE_MAX));
    assert_true(buffer.failed);
}

static void each_escape_leaves_text(void **state)
{
    (void)state;
    static const char input[] = "<\"\\\n\t\x1b\xc3\xa9\xff";
    static const char *const expected[] = {
        [PH_ESCAPE_NOTHING] = "<\"\\\n\t\x1b\xc3\xa9" PH_UTF8_REPLACEMENT,
        [PH_ESCAPE_CONTROLS] = "<\"\\\\x0a\t\\x1b\xc3\xa9" PH_UTF8_REPLACEMENT,
        [PH_ESCAPE_JSON] = "<\\\"\\\\\\n\\u0009\\u001b\xc3\xa9" PH_UTF8_REPLACEMENT,
        [PH_ESCAPE_JSON_IN_HTML] = "\\u003c\\\"\\\\\\n\\u0009\\u001b\xc3\xa9" PH_UTF8_REPLACEMENT,
    };
    for (enum ph_escape how = 0; how <= PH_ESCAPE_JSON_IN_HTML; how++) {
        struct ph_buffer buffer = {0};
        ph_buffer_escape(&buffer, input, strlen(input), how);
        assert_string_equal(buffer.bytes, expected[how]);
        ph_buffer_free(&buffer);
    }
}

static void a_number_map_agrees_with_a_plain_array(void **state)
{
    (void)state;
    enum { KEYS = 3000, ALIGNMENT = 64 };
    uint32_t model[KEYS] = {0};
    struct ph_number_map map = {0};
    size_t count = 0;
    unsigned seed = 1;
    for (uint32_t number = 1; number < 2 * KEYS; number++) {
        size_t index = (size_t)rand_r(&seed) % KEYS;
        uintptr_t key = (index + 1) * ALIGNMENT;
        const struct ph_number_entry *found = ph_number_map_find(&map, key);
        assert_int_equal(found ? found->number : 0, model[index]);
        count += !model[index];
        model[index] = model[index] ? model[index] : number;
        assert_int_equal(ph_number_map_add(&map, key, number)->number, model[index]);
        assert_int_equal(map.count, count);
    }
    ph_number_map_free(&map);
    assert_null(ph_number_map_find(&map, ALIGNMENT));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_buffer_agrees_with_a_plain_array),
        cmocka_unit_test(a_number_map_agrees_with_a_plain_array),
        cmocka_unit_test(a_buffer_that_cannot_grow_keeps_what_it_has),
        cmocka_unit_test(each_escape_leaves_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
