/*
 * The name of the time zone that ends a date's toString(). The system has only abbreviations, some
 * of which mean several zones. A zone that is not listed here is named by its offset.
 */

static const struct {
    char abbreviation[6];
    int16_t minutes;
    char name[28];
} zone_names[] = {
    {"UTC", 0, "Coordinated Universal"},
    {"GMT", 0, "Greenwich Mean"},
    {"BST", 60, "British Summer"},
    {"WET", 0, "Western European Standard"},
    {"WEST", 60, "Western European Summer"},
    {"CET", 60, "Central European Standard"},
    {"CEST", 120, "Central European Summer"},
    {"EET", 120, "Eastern European Standard"},
    {"EEST", 180, "Eastern European Summer"},
    {"MSK", 180, "Moscow Standard"},
    {"WAT", 60, "West Africa"},
    {"CAT", 120, "Central Africa"},
    {"EAT", 180, "East Africa"},
    {"SAST", 120, "South Africa Standard"},
    {"IST", 120, "Israel Standard"},
    {"IDT", 180, "Israel Daylight"},
    {"IST", 330, "India Standard"},
    {"CST", 480, "China Standard"},
    {"HKT", 480, "Hong Kong Standard"},
    {"JST", 540, "Japan Standard"},
    {"KST", 540, "Korean Standard"},
    {"AWST", 480, "Australian Western Standard"},
    {"ACST", 570, "Australian Central Standard"},
    {"ACDT", 630, "Australian Central Daylight"},
    {"AEST", 600, "Australian Eastern Standard"},
    {"AEDT", 660, "Australian Eastern Daylight"},
    {"NZST", 720, "New Zealand Standard"},
    {"NZDT", 780, "New Zealand Daylight"},
    {"HST", -600, "Hawaii-Aleutian Standard"},
    {"AKST", -540, "Alaska Standard"},
    {"AKDT", -480, "Alaska Daylight"},
    {"PST", -480, "Pacific Standard"},
    {"PDT", -420, "Pacific Daylight"},
    {"MST", -420, "Mountain Standard"},
    {"MDT", -360, "Mountain Daylight"},
    {"CST", -360, "Central Standard"},
    {"CDT", -300, "Central Daylight"},
    {"EST", -300, "Eastern Standard"},
    {"EDT", -240, "Eastern Daylight"},
    {"AST", -240, "Atlantic Standard"},
    {"ADT", -180, "Atlantic Daylight"},
};

static int print_zone_name(char *out, size_t size, JSValueConst date)
{
    JSValue time = JS_VALUE_GET_OBJ(date)->u.object_data;
    struct tm fields = local_fields(
        JS_VALUE_GET_TAG(time) == JS_TAG_INT ? JS_VALUE_GET_INT(time) : JS_VALUE_GET_FLOAT64(time));
    int minutes = fields.tm_gmtoff / 60;
    for (size_t i = 0; fields.tm_zone && i < countof(zone_names); i++)
        if (zone_names[i].minutes == minutes && !strcmp(zone_names[i].abbreviation, fields.tm_zone))
            return snprintf(out, size, " (%s Time)", zone_names[i].name);
    return snprintf(out, size, " (GMT%c%02d:%02d)", minutes < 0 ? '-' : '+', abs(minutes) / 60,
                    abs(minutes) % 60);
}
