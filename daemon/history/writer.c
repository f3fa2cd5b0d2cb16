#include "daemon/history/writer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "daemon/time/duration.h"
#include "daemon/util/limits.h"

#define PH_EACH_ENTRY(entries, entry)                                                              \
    for (struct ph_history_entry * (entry) = (void *)(entries)->bytes;                             \
         (entry) && (char *)(entry) < (entries)->bytes + (entries)->size; (entry)++)

static struct ph_history_query *query_of(struct ph_link *link)
{
    return PH_CONTAINER(link, struct ph_history_query, link);
}

/* ---- On the thread ---- */

static bool is_damaged(const struct ph_database *database)
{
    return database->error == SQLITE_CORRUPT || database->error == SQLITE_NOTADB;
}

/* The next turn opens it again, or makes a new one in place of one that is damaged or gone. */
static void give_up_file(struct ph_history_writer *writer)
{
    bool damaged = is_damaged(&writer->database);
    ph_database_close(&writer->database);
    if (damaged)
        ph_store_set_aside(writer->store, PH_HISTORY_NAME,
                           (const char *const[]){"-wal", "-shm", NULL}, "the history starts",
                           &writer->batch.notice);
}

static bool open_file(struct ph_history_writer *writer)
{
    struct ph_database *database = &writer->database;
    for (bool again = true; again && !database->connection;) {
        if (ph_history_file_open(database, writer->store, &writer->batch.last_id))
            return writer->batch.opened = true;
        again = is_damaged(database) && !*writer->batch.notice.text;
        writer->batch.problem = database->reason;
        give_up_file(writer);
    }
    return database->connection != NULL;
}

static void write_entries(struct ph_database *database, void *data)
{
    struct ph_history_writer *writer = data;
    PH_EACH_ENTRY (&writer->batch.entries, entry)
        ph_history_entry_write(database, entry);
    writer->batch.prunes_on = ph_history_file_prune(database, writer->batch.limits);
}

static void take_turn(void *data)
{
    struct ph_history_writer *writer = data;
    struct ph_database *database = &writer->database;
    if (writer->batch.only_reads) {
        writer->batch.written = true;
    } else if (open_file(writer)) {
        writer->batch.written = ph_database_transact(database, write_entries, writer);
        writer->batch.problem = database->reason;
        if (is_damaged(database) || database->error == SQLITE_READONLY)
            give_up_file(writer);
    }
    struct ph_link *queries = &writer->batch.queries;
    for (struct ph_link *link = queries->next; link != queries; link = link->next) {
        struct ph_history_query *query = query_of(link);
        database->error = SQLITE_OK;
        if (database->connection && query->read)
            query->read(query, database);
        query->problem = !database->connection ? writer->batch.problem
                         : database->error     ? database->reason
                                               : (struct ph_problem){""};
    }
}

/* ---- On the loop ---- */

static void plan(struct ph_history_writer *writer)
{
    if (ph_task_active(&writer->work.task))
        return;
    bool now = (writer->urgent && !writer->broken) || !ph_list_empty(&writer->queries);
    bool soon = writer->entries.size || writer->broken;
    if (now || !writer->due_soon)
        ph_timer_start(writer->jobs->loop, &writer->timer, now ? 0 : soon ? PH_SECOND : PH_HOUR);
    writer->due_soon |= now || soon;
}

static size_t weight_of(const struct ph_history_entry *entry)
{
    return sizeof(*entry) + entry->output.size;
}

static void free_entries(struct ph_history_writer *writer, struct ph_buffer *entries)
{
    PH_EACH_ENTRY (entries, entry) {
        writer->backlog -= weight_of(entry);
        ph_history_entry_free(entry);
    }
    ph_buffer_free(entries);
}

static void report(struct ph_history_writer *writer, bool works)
{
    struct ph_log *log = writer->jobs->log;
    if (*writer->batch.notice.text)
        ph_log(log, PH_ERROR, NULL, "%s", writer->batch.notice.text);
    if (!works && !writer->broken)
        ph_log(log, PH_ERROR, NULL, "cannot write the history to %s/%s: %s; jobs go on",
               writer->store->path, PH_HISTORY_NAME, writer->batch.problem.text);
    else if (works && writer->broken)
        ph_log(log, PH_INFO, NULL, "the history is being written again");
    if (works && writer->dropped) {
        ph_log(log, PH_WARNING, NULL, "%" PRIu64 " records are missing from the history",
               writer->dropped);
        writer->dropped = 0;
    }
    writer->broken = !works;
    writer->has_ids |= writer->batch.opened;
    if (writer->batch.last_id > writer->last_id)
        writer->last_id = writer->batch.last_id;
    writer->batch.notice = (struct ph_problem){""};
}

static void end_turn(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_history_writer *writer = data;
    report(writer, writer->batch.written);
    /* After a failure, the batch stays for the next turn. */
    if (writer->batch.written)
        free_entries(writer, &writer->batch.entries);
    writer->urgent |= writer->batch.prunes_on;
    plan(writer);
    for (struct ph_link *link; (link = ph_list_shift(&writer->batch.queries));) {
        struct ph_history_query *query = query_of(link);
        query->done(query, *query->problem.text ? query->problem.text : NULL);
    }
}

static void begin_turn(struct ph_loop *loop, void *data)
{
    struct ph_history_writer *writer = data;
    const struct ph_config *config = writer->jobs->config;
    if (writer->entries.size)
        ph_buffer_add(&writer->batch.entries, writer->entries.bytes, writer->entries.size);
    ph_buffer_free(&writer->entries);
    ph_list_move(&writer->batch.queries, &writer->queries);
    /* Queries put off the timer for pruning, so now and then their turn prunes too. */
    int64_t now = ph_wall_ms();
    bool pruned = llabs(now - writer->batch.limits.now) < (int64_t)(PH_MINUTE / PH_MS);
    writer->batch.only_reads = pruned && !writer->batch.entries.size && !writer->urgent &&
                               writer->database.connection && !writer->broken;
    if (!writer->batch.only_reads)
        writer->batch.limits = (struct ph_history_limits){
            now, (int64_t)(config->history_keep / PH_MS), (int64_t)config->history_size};
    writer->urgent = writer->due_soon = writer->batch.written = writer->batch.prunes_on = false;
    if (ph_work_submit(loop, &writer->work, take_turn, end_turn, writer) != 0) {
        take_turn(writer);
        end_turn(loop, writer);
    }
}

int64_t ph_history_writer_id(struct ph_history_writer *writer)
{
    return writer->has_ids ? ++writer->last_id : 0;
}

void ph_history_writer_add(struct ph_history_writer *writer, struct ph_history_entry entry)
{
    if (writer->backlog > PH_MAX_HISTORY_BACKLOG ||
        (entry.type != PH_ENTRY_PERIOD && !entry.run.id)) {
        writer->dropped++;
        ph_history_entry_free(&entry);
        return;
    }
    writer->backlog += weight_of(&entry);
    ph_buffer_add(&writer->entries, &entry, sizeof(entry));
    plan(writer);
}

void ph_history_writer_hurry(struct ph_history_writer *writer)
{
    writer->urgent = true;
    plan(writer);
}

void ph_history_writer_ask(struct ph_history_writer *writer, struct ph_history_query *query)
{
    ph_list_append(&writer->queries, &query->link);
    writer->urgent |= !query->read;
    plan(writer);
}

void ph_history_writer_open(struct ph_history_writer *writer, struct ph_jobs *jobs,
                            const struct ph_store *store)
{
    *writer = (struct ph_history_writer){.jobs = jobs, .store = store};
    ph_list_init(&writer->queries);
    ph_list_init(&writer->batch.queries);
    ph_timer_init(&writer->timer, begin_turn, writer);
    report(writer, open_file(writer));
    ph_history_writer_hurry(writer);
}

void ph_history_writer_close(struct ph_history_writer *writer)
{
    for (struct ph_link *link; (link = ph_list_shift(&writer->queries));)
        query_of(link)->done(query_of(link), "the daemon is stopping");
    ph_timer_stop(writer->jobs->loop, &writer->timer);
    free_entries(writer, &writer->entries);
    free_entries(writer, &writer->batch.entries);
    ph_database_close(&writer->database);
}
