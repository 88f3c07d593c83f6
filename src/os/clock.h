/* Time. */
#pragma once

#include <stdint.h>

/* Seconds from an arbitrary start; never goes back. */
double clock_seconds(void);
/* Milliseconds since 1970, UTC. */
int64_t clock_unix_ms(void);

#define TIMESTAMP_TEXT 32
/* As 2031-04-05T06:07:08.009Z. */
void format_timestamp(int64_t unix_ms, char out[TIMESTAMP_TEXT]);
