#include "os/clock.h"

#include <stdio.h>
#include <time.h>

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int64_t clock_unix_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void format_timestamp(int64_t unix_ms, char out[TIMESTAMP_TEXT])
{
    time_t seconds = (time_t)(unix_ms / 1000);
    struct tm calendar = {0};
    gmtime_r(&seconds, &calendar);
    size_t size = strftime(out, TIMESTAMP_TEXT, "%Y-%m-%dT%H:%M:%S", &calendar);
    snprintf(out + size, TIMESTAMP_TEXT - size, ".%03dZ", (int)(unix_ms % 1000));
}
