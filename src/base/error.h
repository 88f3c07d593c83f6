/* Why a call failed. Only http/ turns a kind into a status, and only cli/ into an exit code. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    ERROR_NONE,
    ERROR_UNREADABLE, /* not the format it should be */
    ERROR_INVALID,    /* readable, but against a rule */
    ERROR_TOO_LARGE,  /* past a limit */
    ERROR_OVER_BUDGET,
    ERROR_NOT_FOUND,
    ERROR_CONFLICT,
    ERROR_STALE, /* a precondition failed */
    ERROR_UNAUTHORIZED,
    ERROR_FORBIDDEN,
    ERROR_METHOD,
    ERROR_BUSY,
    ERROR_DISK_FULL,
    ERROR_SYSTEM,
    ERROR_WOULD_BLOCK, /* too slow for an HTTP thread: the call is run again on a worker */
} error_kind;

typedef struct {
    error_kind kind;
    char pointer[512]; /* JSON pointer of the field at fault, or empty */
    char message[768]; /* UTF-8; names the cause and, where there is one, the cure */
} error;

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

/* Records the failure with an empty pointer. The arguments may point into `err`. */
void error_set(error *err, error_kind kind, const char *format, ...) PRINTF_LIKE(3) __attribute__((cold));

/* Puts one segment in front of the pointer; called from the inside out as a failure unwinds. */
void error_nest(error *err, const char *member) __attribute__((cold));
void error_nest_index(error *err, size_t index) __attribute__((cold));

static inline bool failed(void)
{
    return false;
}

/* Each is false, so a caller can return it. They are macros so that analysers see that too. */
#define fail(err, ...) (error_set(err, __VA_ARGS__), failed())
#define fail_at(err, member, ...) (error_set(err, __VA_ARGS__), error_nest(err, member), failed())
#define fail_within(err, member) (error_nest(err, member), failed())
#define fail_within_index(err, index) (error_nest_index(err, index), failed())
#define fail_memory(err) fail(err, ERROR_OVER_BUDGET, "this needs more memory than one job may use; split the input")
