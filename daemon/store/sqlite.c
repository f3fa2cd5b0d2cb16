#include "daemon/store/sqlite.h"

#include <dlfcn.h>

struct ph_sqlite ph_sqlite;

bool ph_sqlite_open(void)
{
    static bool opened;
    if (opened)
        return true;
    void *library = dlopen("libsqlite3.so.0", RTLD_LAZY | RTLD_LOCAL);
    unsigned missing = !library;
#define LOOK_UP(name)                                                                              \
    missing += !library || !(*(void **)&ph_sqlite.name = dlsym(library, "sqlite3_" #name));
    PH_SQLITE_FUNCTIONS(LOOK_UP)
    return opened = !missing;
}
