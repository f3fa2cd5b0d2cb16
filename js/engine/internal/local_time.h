/* Converts between UTC and the process's time zone. Times and offsets are in milliseconds. */

enum { MS_PER_DAY = 86400000 };

static struct tm local_fields(int64_t utc)
{
    time_t seconds = utc / 1000 - (utc % 1000 < 0);
    struct tm fields;
    return localtime_r(&seconds, &fields) ? fields : (struct tm){0};
}

/* East is positive. Before standard time, offsets were not whole minutes. */
static int64_t local_offset(int64_t utc)
{
    return local_fields(utc).tm_gmtoff * 1000;
}

/*
 * A time that the clocks skipped, or showed twice, is read with the offset from before the change.
 * No zone has changed twice within two days.
 */
static int64_t offset_of_local_time(int64_t local)
{
    int64_t earlier = local_offset(local - MS_PER_DAY), later = local_offset(local + MS_PER_DAY);
    if (earlier == later || local_offset(local - earlier) == earlier)
        return earlier;
    return local_offset(local - later) == later ? later : earlier;
}
