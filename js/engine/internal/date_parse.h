/*
 * Date.parse() as V8 does it. The specification leaves all but the ISO form open, and programs rely
 * on V8's answers. What begins like the ISO form is read as that; words and numbers that remain are
 * sorted into a day, a time and a zone by what stands next to them.
 */

/* A token's kind is one of these, or a character that stands for itself. */
enum { DATE_END = -1, DATE_NUMBER = -2, DATE_WORD = -3, DATE_COMMENT = -4 };
enum { DATE_UNSET = INT32_MAX };

struct date_token {
    int kind, length;
    int value;        /* of a number's first nine digits that count */
    int milliseconds; /* a number, read as a fraction */
    char word[4];     /* a word's first three letters, in lower case */
};

struct date_parser {
    JSString *text;
    uint32_t position;
    struct date_token next;

    int day[3], day_count, named_month;
    int time[4], time_count, noon; /* `noon` is 0 after am, and 12 after pm */
    int zone_sign, zone_hours, zone_minutes;
    bool is_iso, has_number;
};

/* ---- Tokens ---- */

static int date_character(struct date_parser *parser)
{
    int c = parser->position < parser->text->len ? string_get(parser->text, parser->position) : 0;
    return (c < ' ' || c > '~') && lre_is_space(c) && c != 0x2028 && c != 0x2029 ? ' ' : c;
}

static struct date_token scan_date_token(struct date_parser *parser)
{
    int c = date_character(parser);
    struct date_token token = {.kind = c ? c : DATE_END};
    if (is_digit(c)) {
        token.kind = DATE_NUMBER;
        for (int scale = 100; is_digit(c = date_character(parser)); scale /= 10) {
            if (token.value < 100000000)
                token.value = token.value * 10 + c - '0';
            token.milliseconds += (c - '0') * scale;
            token.length++, parser->position++;
        }
    } else if (c >= 'A') {
        token.kind = DATE_WORD;
        for (; (c = date_character(parser)) >= 'A'; token.length++, parser->position++)
            if (token.length < 3)
                token.word[token.length] = c > 'z' ? '?' : c | 0x20;
    } else if (c == '(') {
        token.kind = DATE_COMMENT;
        for (int depth = 0; c; c = depth ? date_character(parser) : 0) {
            depth += (c == '(') - (c == ')');
            parser->position++;
        }
    } else if (c) {
        parser->position++;
    }
    return token;
}

static struct date_token take_date_token(struct date_parser *parser)
{
    struct date_token token = parser->next;
    parser->next = scan_date_token(parser);
    return token;
}

static bool skip_date_token(struct date_parser *parser, int kind)
{
    bool found = parser->next.kind == kind;
    if (found)
        take_date_token(parser);
    return found;
}

static bool is_date_word(struct date_token token, const char *word)
{
    return token.kind == DATE_WORD && token.length <= 3 && !strcmp(token.word, word);
}

static int date_sign(struct date_token token)
{
    return (token.kind == '+') - (token.kind == '-');
}

static bool take_date_digits(struct date_parser *parser, int length, int least, int most,
                             int *value)
{
    struct date_token token = parser->next;
    if (token.kind != DATE_NUMBER || token.length != length || token.value < least ||
        token.value > most)
        return false;
    *value = take_date_token(parser).value;
    return true;
}

/* ---- The ISO form ---- */

static void set_date_zone(struct date_parser *parser, int hours)
{
    parser->zone_sign = hours < 0 ? -1 : 1;
    parser->zone_hours = abs(hours);
    parser->zone_minutes = 0;
}

static bool read_iso_zone(struct date_parser *parser)
{
    int both;
    if (is_date_word(parser->next, "z")) {
        take_date_token(parser);
        set_date_zone(parser, 0);
    } else if (date_sign(parser->next)) {
        parser->zone_sign = date_sign(take_date_token(parser));
        if (!take_date_digits(parser, 4, 0, 2359, &both))
            return take_date_digits(parser, 2, 0, 23, &parser->zone_hours) &&
                   skip_date_token(parser, ':') &&
                   take_date_digits(parser, 2, 0, 59, &parser->zone_minutes);
        parser->zone_hours = both / 100;
        parser->zone_minutes = both % 100;
        return parser->zone_minutes < 60;
    }
    return true;
}

static bool read_iso_time(struct date_parser *parser)
{
    int *time = parser->time;
    if (!take_date_digits(parser, 2, 0, 24, &time[0]) || !skip_date_token(parser, ':') ||
        !take_date_digits(parser, 2, 0, 59, &time[1]))
        return false;
    if (skip_date_token(parser, ':')) {
        if (!take_date_digits(parser, 2, 0, 59, &time[2]))
            return false;
        if (skip_date_token(parser, '.')) {
            time[3] = parser->next.milliseconds;
            if (!skip_date_token(parser, DATE_NUMBER))
                return false;
        }
    }
    return read_iso_zone(parser) && parser->next.kind == DATE_END;
}

/* Reads as much as is in the ISO form. Returns false if nothing that follows could make a date. */
static bool read_iso_date(struct date_parser *parser)
{
    int sign = date_sign(parser->next), *day = parser->day;
    if (sign)
        take_date_token(parser);
    if (!take_date_digits(parser, sign ? 6 : 4, 0, 999999, &day[0]) || (sign < 0 && !day[0]))
        return true;
    day[0] *= sign ? sign : 1;
    parser->has_number = true;
    for (parser->day_count = 1; parser->day_count < 3 && skip_date_token(parser, '-');
         parser->day_count++)
        if (!take_date_digits(parser, 2, 1, parser->day_count == 1 ? 12 : 31,
                              &day[parser->day_count]))
            return true;
    if (parser->next.kind == DATE_END) {
        set_date_zone(parser, 0);
    } else if (is_date_word(parser->next, "t")) {
        take_date_token(parser);
        if (!read_iso_time(parser))
            return false;
    } else {
        return true;
    }
    return parser->is_iso = true;
}

/* ---- Other forms ---- */

static bool time_can_take(struct date_parser *parser, int value)
{
    return parser->time_count == 3 ? value < 1000 : parser->time_count % 4 && value < 60;
}

static bool add_to_time(struct date_parser *parser, int value)
{
    if (parser->time_count == 4)
        return false;
    parser->time[parser->time_count++] = value;
    return true;
}

static bool read_date_number(struct date_parser *parser, int value)
{
    parser->has_number = true;
    if (skip_date_token(parser, ':')) {
        if (skip_date_token(parser, ':'))
            return !parser->time_count && add_to_time(parser, value) && add_to_time(parser, 0);
        skip_date_token(parser, '.');
        return add_to_time(parser, value);
    }
    if (skip_date_token(parser, '.') && time_can_take(parser, value)) {
        bool valid = add_to_time(parser, value) && add_to_time(parser, parser->next.milliseconds);
        parser->time_count = 4;
        return valid && skip_date_token(parser, DATE_NUMBER);
    }
    if (parser->zone_sign && parser->zone_minutes == DATE_UNSET && value < 60) {
        parser->zone_minutes = value;
        return true;
    }
    if (time_can_take(parser, value)) {
        struct date_token next = parser->next;
        add_to_time(parser, value);
        parser->time_count = 4;
        return next.kind == DATE_END || next.kind == ' ' || date_sign(next) ||
               is_date_word(next, "z");
    }
    if (parser->day_count == 3)
        return false;
    parser->day[parser->day_count++] = value;
    skip_date_token(parser, '-');
    return true;
}

static bool read_date_word(struct date_parser *parser, struct date_token token)
{
    static const char months[][4] = {"jan", "feb", "mar", "apr", "may", "jun",
                                     "jul", "aug", "sep", "oct", "nov", "dec"};
    static const struct {
        char name[4];
        int hours;
    } zones[] = {{"z", 0},    {"ut", 0},   {"utc", 0},  {"gmt", 0},  {"edt", -4}, {"est", -5},
                 {"cdt", -5}, {"cst", -6}, {"mdt", -6}, {"mst", -7}, {"pdt", -7}, {"pst", -8}};

    if (parser->time_count && (is_date_word(token, "am") || is_date_word(token, "pm"))) {
        parser->noon = token.word[0] == 'p' ? 12 : 0;
        return true;
    }
    for (size_t i = 0; i < countof(months); i++) {
        if (!strcmp(token.word, months[i])) {
            parser->named_month = (int)i + 1;
            skip_date_token(parser, '-');
            return true;
        }
    }
    for (size_t i = 0; parser->has_number && i < countof(zones); i++) {
        if (is_date_word(token, zones[i].name)) {
            set_date_zone(parser, zones[i].hours);
            return true;
        }
    }
    /* Any other word, such as a weekday, may only come first, and apart from the number. */
    return !parser->has_number && parser->next.kind != DATE_NUMBER;
}

static bool read_date_offset(struct date_parser *parser, int sign)
{
    struct date_token number = {0};
    if (parser->next.kind == DATE_NUMBER)
        number = take_date_token(parser);
    parser->has_number = true;
    parser->zone_sign = sign;
    if (parser->next.kind == ':') {
        parser->zone_hours = number.value;
        parser->zone_minutes = DATE_UNSET;
        return true;
    }
    parser->zone_hours = number.length > 2 ? number.value / 100 : number.value;
    parser->zone_minutes = number.length > 2 ? number.value % 100 : 0;
    return number.length >= 1 && number.length <= 4;
}

static bool read_date_token(struct date_parser *parser)
{
    struct date_token token = take_date_token(parser);
    bool is_utc = parser->zone_sign && !parser->zone_hours && !parser->zone_minutes;
    if (token.kind == DATE_NUMBER)
        return read_date_number(parser, token.value);
    if (token.kind == DATE_WORD)
        return read_date_word(parser, token);
    if (date_sign(token) && (is_utc || parser->time_count))
        return read_date_offset(parser, date_sign(token));
    return !parser->has_number || !(date_sign(token) || token.kind == ')');
}

/* ---- The result ---- */

static bool compose_day(struct date_parser *parser, double *fields)
{
    const int *numbers = parser->day;
    bool year_first = parser->is_iso || numbers[0] < 1 || numbers[0] > 31;
    int year, month = parser->named_month, day;
    if (month) {
        year = numbers[!year_first];
        day = numbers[year_first];
    } else {
        year = numbers[year_first ? 0 : 2];
        month = numbers[year_first];
        day = numbers[year_first + 1];
    }
    if (!parser->is_iso && year >= 0 && year < 100)
        year += year < 50 ? 2000 : 1900;
    fields[0] = year;
    fields[1] = month - 1;
    fields[2] = day;
    return parser->day_count && month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

static bool compose_time(struct date_parser *parser, double *fields)
{
    int *time = parser->time;
    if (parser->noon != DATE_UNSET) {
        if (time[0] > 12)
            return false;
        time[0] = time[0] % 12 + parser->noon;
    }
    for (int i = 0; i < 4; i++)
        fields[3 + i] = time[i];
    if (time[0] == 24)
        return !time[1] && !time[2] && !time[3];
    return time[0] < 24 && time[1] < 60 && time[2] < 60 && time[3] < 1000;
}

static double parse_date(JSString *text)
{
    struct date_parser parser = {.text = text, .day = {1, 1, 1}, .noon = DATE_UNSET};
    take_date_token(&parser);
    bool valid = read_iso_date(&parser);
    while (valid && parser.next.kind != DATE_END)
        valid = read_date_token(&parser);

    double fields[7];
    if (!valid || !compose_day(&parser, fields) || !compose_time(&parser, fields))
        return NAN;
    fields[3] -= parser.zone_sign * parser.zone_hours;
    if (parser.zone_minutes != DATE_UNSET)
        fields[4] -= parser.zone_sign * parser.zone_minutes;
    return set_date_fields(fields, !parser.zone_sign);
}

static JSValue js_Date_parse(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    JSValue text = JS_ToString(ctx, argv[0]);
    if (JS_IsException(text))
        return text;
    double time = parse_date(JS_VALUE_GET_STRING(text));
    JS_FreeValue(ctx, text);
    return js_float64(time);
}
