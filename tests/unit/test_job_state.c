/* Merging what runs that overlap do to `job.state`. */
#include "daemon/jobs/job_state.h"
#include "tests/unit/daemon_support.h"

static void assert_merge(const char *base, const char *ours, const char *theirs, const char *wanted)
{
    json_t *sides[] = {json_string(base), json_string(ours), json_string(theirs)};
    json_t *merged = ph_job_state_merge(sides[0], sides[1], sides[2]);
    assert_string_equal(json_string_value(merged), wanted);
    json_decref(merged);
    for (size_t i = 0; i < 3; i++)
        json_decref(sides[i]);
}

static void examples(void **state)
{
    (void)state;
    assert_merge("{\"a\":1,\"b\":1}", "{\"a\":2,\"b\":1}", "{\"a\":1,\"b\":3}",
                 "{\"a\":2,\"b\":3}");
    assert_merge("{\"a\":1}", "{}", "{\"a\":1,\"b\":3}", "{\"b\":3}");
    assert_merge("{\"a\":[1]}", "{\"a\":[1,2]}", "{\"a\":[1,3]}", "{\"a\":[1,2]}");
    assert_merge(NULL, "{\"s\":{\"x\":1}}", "{\"s\":{\"y\":1}}", "{\"s\":{\"y\":1,\"x\":1}}");
    assert_merge(NULL, "{\"\\ud800\":1e400}", "{ \"b\" : 2 }", "{\"b\":2,\"\\ud800\":1e400}");
    assert_merge("{}", "[1]", "{\"b\":2}", "[1]");
    assert_merge("{}", "{\"a\":1}", "{\"b\":\"cut\\", "{\"b\":\"cut\\,\"a\":1}");
}

static json_t *random_value(void)
{
    static const char *const texts[] = {"", "\"", "\\", "},{", ":]", "\\\""};
    const char *text = texts[below(sizeof(texts) / sizeof(*texts))];
    return below(2) ? json_string(text) : json_pack("[i,{s:s}]", below(3), text, text);
}

static void edit(json_t *side, json_t *wanted, const char *key)
{
    json_t *value = below(3) ? random_value() : NULL;
    json_t *objects[] = {side, wanted};
    for (size_t i = 0; i < 2; i++)
        (void)(value ? json_object_set(objects[i], key, value) : json_object_del(objects[i], key));
    json_decref(value);
}

static void edits_of_different_keys_are_all_kept(void **state)
{
    static const char *const keys[] = {"", "a", "\"", "a\\", ",", "{:"};
    (void)state;
    for (int round = 0; round < 2000; round++) {
        json_t *sides[3] = {json_object()}, *texts[3];
        for (size_t i = 0; i < sizeof(keys) / sizeof(*keys); i++)
            edit(sides[0], sides[0], keys[i]);
        sides[1] = json_copy(sides[0]);
        sides[2] = json_copy(sides[0]);
        json_t *wanted = json_copy(sides[0]);
        for (size_t i = 0; i < sizeof(keys) / sizeof(*keys); i++)
            if (below(3))
                edit(sides[1 + below(2)], wanted, keys[i]);
        for (size_t i = 0; i < 3; i++) {
            char *text = json_dumps(sides[i], JSON_COMPACT);
            texts[i] = json_string(text);
            free(text);
        }
        json_t *merged = ph_job_state_merge(texts[0], texts[1], texts[2]);
        json_t *parsed = json_loads(json_string_value(merged), JSON_REJECT_DUPLICATES, NULL);
        assert_true(json_equal(parsed, wanted));
        json_t *all[] = {sides[0], sides[1], sides[2], texts[0], texts[1],
                         texts[2], wanted,   merged,   parsed};
        for (size_t i = 0; i < sizeof(all) / sizeof(json_t *); i++)
            json_decref(all[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(examples),
                                       cmocka_unit_test(edits_of_different_keys_are_all_kept)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
