#include "daemon/http/route.h"

void ph_route_suspend(struct ph_route_request *request)
{
    ph_mhd.suspend_connection(request->connection);
    ph_list_append(&request->site->suspended, &request->link);
}

/* libmicrohttpd does not notice a resumed connection by itself. */
void ph_route_resume(struct ph_route_request *request)
{
    ph_unlink(&request->link);
    request->resumed = true;
    ph_mhd.resume_connection(request->connection);
    ph_immediate(request->site->jobs->loop, &request->site->pump);
}
