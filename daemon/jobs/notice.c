#include "daemon/jobs/notice.h"

#include <stdlib.h>
#include <sys/param.h>

struct ph_notice *ph_notice_add(struct ph_jobs *jobs, struct ph_notice_record record)
{
    struct ph_notice *notice = ph_allocate(1, sizeof(*notice));
    notice->record = record;
    jobs->last_notice = MAX(jobs->last_notice, record.id);
    ph_list_append(&jobs->notices, &notice->link);
    return notice;
}

void ph_notice_free(struct ph_notice *notice)
{
    ph_unlink(&notice->link);
    json_decref(notice->record.channel);
    json_decref(notice->record.job);
    json_decref(notice->record.event);
    free(notice->error);
    free(notice);
}

struct ph_notice *ph_notice_after(const struct ph_jobs *jobs, const struct ph_link *link)
{
    return link->next == &jobs->notices ? NULL : PH_CONTAINER(link->next, struct ph_notice, link);
}
