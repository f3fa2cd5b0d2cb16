#include "inspect/simulation/run.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "inspect/simulation/threads.h"
#include "inspect/trace/stuck.h"

const struct ph_simulation *ph_simulation;
struct ph_sim_run *ph_current_run;

void ph_refuse(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(ph_current_run->explanation, sizeof(ph_current_run->explanation), format, values);
    va_end(values);
    ph_current_run->ending = PH_REFUSED;
    ph_session_end(EXIT_FAILURE);
}

void ph_give_up(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fputs("phased: ", stderr);
    vfprintf(stderr, format, values);
    fputs("\n", stderr);
    va_end(values);
    if (ph_current_thread->loop && ph_current_thread->loop->handle_observer)
        ph_report_alive(ph_tracker_of(ph_current_thread->loop), stderr);
    ph_current_run->ending = PH_ENDLESS;
    ph_session_end(PH_EXIT_UNFINISHED);
}
