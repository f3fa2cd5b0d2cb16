#include "daemon/kinds/kinds.h"

extern const struct ph_job_ops ph_script_job, ph_file_job, ph_command_job, ph_http_job, ph_tcp_job,
    ph_dns_job, ph_heartbeat_job;

const struct ph_job_ops *const ph_job_kinds[] = {&ph_script_job,    &ph_file_job, &ph_command_job,
                                                 &ph_http_job,      &ph_tcp_job,  &ph_dns_job,
                                                 &ph_heartbeat_job, NULL};
