/* What went wrong, in words for the user. */
#ifndef PH_DAEMON_UTIL_PROBLEM_H
#define PH_DAEMON_UTIL_PROBLEM_H

#include <stdbool.h>

struct ph_problem {
    char text[512];
};

/* Sets the text, cut to fit. Returns false, for the caller to return. */
bool ph_problem(struct ph_problem *problem, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
