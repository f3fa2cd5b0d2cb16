/* The parsers under libFuzzer. See tests/fuzz/parsers.mjs. */
#ifndef PH_TESTS_FUZZ_PARSERS_TARGETS_H
#define PH_TESTS_FUZZ_PARSERS_TARGETS_H

#include <assert.h>
#include <stddef.h>

/* The input has a NUL after it. Each aborts if what the parser made of it breaks a rule. */
typedef void fuzz_target(const char *input, size_t size);

fuzz_target fuzz_config, fuzz_durations, fuzz_cron, fuzz_zones, fuzz_schedules; /* text.c */
fuzz_target fuzz_crontab, fuzz_includes, fuzz_shell;                            /* imports.c */
fuzz_target fuzz_dns, fuzz_http, fuzz_codings, fuzz_json;                       /* network.c */
fuzz_target fuzz_control, fuzz_listener;                                        /* daemon.c */
fuzz_target fuzz_page_script, fuzz_script;                                      /* engine.c */

/* In the working folder. */
void fuzz_write(const char *name, const char *bytes, size_t size);

/* Writes the text to jobs.yaml in the working folder, and loads it. Returns NULL for a mistake. */
struct ph_config *fuzz_load_config(const char *text, size_t size);

#endif
