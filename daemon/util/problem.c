#include "daemon/util/problem.h"

#include <stdarg.h>
#include <stdio.h>

bool ph_problem(struct ph_problem *problem, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(problem->text, sizeof(problem->text), format, values);
    va_end(values);
    return false;
}
