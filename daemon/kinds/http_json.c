#include "daemon/kinds/http_json.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/log/mask.h"

#define DIGITS "0123456789"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };
enum { MAX_SHOWN = 100 }; /* bytes of a value in a message */

/* Longer signs come first. The last is what a value with no sign means. */
static const struct comparison {
    const char *sign;
    unsigned accepts;
} comparisons[] = {
    {"==", EQUAL},        {"!=", LESS | GREATER | UNORDERED},
    {"<=", LESS | EQUAL}, {">=", GREATER | EQUAL},
    {"<", LESS},          {">", GREATER},
    {"", EQUAL},
};

struct ph_json_condition {
    const char *path, *text, *operand;
    unsigned accepts;
};

static bool is_ordering(const struct ph_json_condition *condition)
{
    return condition->accepts != EQUAL && !(condition->accepts & UNORDERED);
}

/* A long double holds any 64-bit integer. Any other number is rounded as JSON's parser does. */
static bool read_number(const char *text, long double *number)
{
    char *end;
    bool whole = !text[strspn(text, DIGITS "+-")];
    *number = whole ? strtold(text, &end) : strtod(text, &end);
    return *text && !*end && !text[strspn(text, DIGITS "+-.eE")];
}

static void read_condition(struct ph_json_condition *condition, const struct ph_field *field)
{
    if (field->value->kind == PH_YAML_MAP) {
        PH_FIELD_ERROR(field, "`%s` takes one value: name one inside it as `%s.NAME`", field->key,
                       field->key);
        return;
    }
    const char *text =
        field->value->kind == PH_YAML_NULL ? ph_field_note(field, "null") : ph_field_text(field);
    if (!text)
        return;
    const struct comparison *comparison = comparisons;
    while (strncmp(text, comparison->sign, strlen(comparison->sign)) != 0)
        comparison++;
    const char *operand = text + strlen(comparison->sign);
    *condition = (struct ph_json_condition){
        ph_arena_text(&field->reader->config->arena, field->key), text,
        operand + (*comparison->sign ? strspn(operand, " ") : 0), comparison->accepts};
    long double number;
    if (is_ordering(condition) && !read_number(condition->operand, &number))
        PH_FIELD_ERROR(field,
                       "`%s` needs a number, as in `\"%s 100\"`: for text, write `\"== %s\"`",
                       comparison->sign, comparison->sign, text);
}

struct ph_json_conditions ph_json_conditions_read(const struct ph_field *field)
{
    if (!ph_field_is_map(field, "{status: ok}"))
        return (struct ph_json_conditions){0};
    unsigned count = ph_field_count(field);
    if (!count)
        ph_field_refuse(field, "has no conditions: add one like `status: ok`");
    struct ph_json_condition *items =
        ph_arena_take(&field->reader->config->arena, count * sizeof(*items));
    for (unsigned i = 0; i < count; i++) {
        struct ph_field item = ph_field_item(field, i);
        read_condition(&items[i], &item);
    }
    return (struct ph_json_conditions){items, count};
}

/* ---- Testing ---- */

/* Returns a new reference, or NULL. A key may hold dots itself, and the longest such key wins. */
static json_t *follow(json_t *value, const char *path)
{
    while (value && *path) {
        size_t length = strlen(path);
        if (json_is_array(value)) {
            if (strcmp(path, "length") == 0)
                return ph_must(json_integer((json_int_t)json_array_size(value)));
            bool bracketed = *path == '[';
            length = strspn(path += bracketed, DIGITS);
            if (!length || (bracketed && path[length++] != ']') || !strchr(".[", path[length]))
                return NULL;
            value = json_array_get(value, strtoull(path, NULL, 10));
        } else {
            while (length && !(strchr(".[", path[length]) && json_object_getn(value, path, length)))
                length--;
            value = length ? json_object_getn(value, path, length) : NULL;
        }
        path += length + (path[length] == '.');
    }
    return json_incref(value);
}

static unsigned order(const json_t *value, const char *json, const struct ph_json_condition *by)
{
    const char *text = json_is_string(value) ? json_string_value(value) : json;
    if (json_is_string(value) && strlen(text) != json_string_length(value))
        return UNORDERED;
    long double ours, theirs;
    if ((json_is_number(value) || is_ordering(by)) && read_number(text, &ours) &&
        read_number(by->operand, &theirs))
        return ours < theirs ? LESS : ours > theirs ? GREATER : EQUAL;
    return strcmp(text, by->operand) == 0 ? EQUAL : UNORDERED;
}

static char *test(const struct ph_json_condition *condition, json_t *root)
{
    json_t *value = follow(root, condition->path);
    if (!value)
        return ph_format("the JSON has no `%s`", condition->path);
    const size_t flags = JSON_ENCODE_ANY | JSON_COMPACT;
    char *json = ph_must(json_dumps(value, flags)), *fault = NULL;
    if (!(order(value, json, condition) & condition->accepts)) {
        free(json);
        json = ph_must(json_dumps(value, flags | JSON_REAL_PRECISION(15)));
        /* A secret that was cut in two could no longer be masked. */
        char *shown = ph_masked_line(json);
        fault = ph_format("`%s` is %.*s%s, and should be %s", condition->path, MAX_SHOWN, shown,
                          strlen(shown) > MAX_SHOWN ? "..." : "", condition->text);
        free(shown);
    }
    free(json);
    json_decref(value);
    return fault;
}

char *ph_json_conditions_test(const struct ph_json_conditions *conditions,
                              const struct ph_buffer *body)
{
    if (!body->size)
        return ph_format("the body is not JSON: it is empty");
    size_t mark = strlen(BYTE_ORDER_MARK), flags = JSON_DECODE_ANY | JSON_ALLOW_NUL;
    size_t skip = strncmp(body->bytes, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    json_error_t error;
    json_t *root = json_loadb(body->bytes + skip, body->size - skip, flags, &error);
    if (!root && json_error_code(&error) == json_error_numeric_overflow)
        root = json_loadb(body->bytes + skip, body->size - skip, flags | JSON_DECODE_INT_AS_REAL,
                          &error);
    if (!root)
        return ph_format("the body is not JSON: %s", error.text);
    char *fault = NULL;
    for (size_t i = 0; !fault && i < conditions->count; i++)
        fault = test(&conditions->items[i], root);
    json_decref(root);
    return fault;
}
