#include "daemon/store/sqlite.h"

#include "base/library.h"

struct ph_sqlite ph_sqlite;

bool ph_sqlite_open(void)
{
    static struct ph_library library = {.file = "libsqlite3.so.0",
                                        .prefix = "sqlite3_",
                                        .names = PH_SQLITE_FUNCTIONS(PH_LIBRARY_NAME),
                                        .table = &ph_sqlite};
    return ph_library_open(&library);
}
