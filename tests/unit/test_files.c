/* The real world's file operations, in a folder of their own. */
#include "tests/unit/loop_fixture.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "loop/files.h"

#define OP(name, ...) (&(struct ph_file_op){.verb = PH_FILE_##name, __VA_ARGS__})
#define DO(...) ph_file(&ph_world_real, OP(__VA_ARGS__))

static char folder[] = P_tmpdir "/phased-files-XXXXXX";

static int enter_folder(void **state)
{
    (void)state;
    return mkdtemp(folder) ? (int)DO(CHDIR, .path = folder) : -1;
}

static int remove_folder(void **state)
{
    (void)state;
    return (int)DO(RMDIR, .path = folder);
}

static int create(const char *path)
{
    int fd = (int)DO(OPEN, .path = path, .flags = O_RDWR | O_CREAT | O_EXCL, .mode = 0600);
    assert_int_equal(DO(WRITE, .fd = fd, .bytes = "content", .size = 7, .offset = -1), 7);
    return fd;
}

static struct stat status_of(const char *path)
{
    struct ph_file_op *op = OP(STAT, .path = path, .flags = AT_SYMLINK_NOFOLLOW);
    assert_int_equal(ph_file(&ph_world_real, op), 0);
    return op->stat;
}

static void assert_holds(const char *path, const char *expected)
{
    char *bytes = NULL;
    assert_true(ph_file_read_all(&ph_world_real, path, &bytes) >= 0);
    assert_string_equal(bytes, expected);
    free(bytes);
}

TEST(a_file_is_changed_alike_by_path_and_by_descriptor)
{
    const char *const paths[] = {"file", NULL};
    for (size_t i = 0; i < PH_COUNT(paths); i++) {
        const char *path = paths[i];
        int fd = create("file");
        const struct stat wanted = {
            .st_uid = geteuid(), .st_gid = getegid(), .st_atim = {1000, 0}, .st_mtim = {2000, 0}};
        assert_int_equal(DO(WRITE, .fd = fd, .bytes = "a", .size = 1, .offset = 1), 1);
        assert_int_equal(DO(TRUNCATE, .path = path, .fd = fd, .offset = 3), 0);
        assert_int_equal(DO(CHMOD, .path = path, .fd = fd, .mode = 0640), 0);
        assert_int_equal(DO(CHOWN, .path = path, .fd = fd, .stat = wanted), 0);
        assert_int_equal(DO(UTIMES, .path = path, .fd = fd, .stat = wanted), 0);
        struct stat found = status_of("file");
        assert_int_equal(found.st_mode, S_IFREG | 0640);
        assert_int_equal(found.st_gid, wanted.st_gid);
        assert_int_equal(found.st_atim.tv_sec, 1000);
        assert_int_equal(found.st_mtim.tv_sec, 2000);
        assert_holds("file", "can");
        assert_int_equal(DO(SYNC, .fd = fd), 0);
        assert_int_equal(DO(CLOSE, .fd = fd), 0);
        assert_int_equal(DO(UNLINK, .path = "file"), 0);
    }
}

TEST(names_are_made_moved_and_removed)
{
    close(create("file"));
    assert_int_equal(DO(MKDIR, .path = "in", .mode = 0700), 0);
    assert_int_equal(DO(LINK, .path = "file", .other = "in/hard"), 0);
    assert_int_equal(DO(SYMLINK, .path = "soft", .other = "in/hard"), 0);
    assert_int_equal(status_of("file").st_nlink, 2);
    assert_true(S_ISLNK(status_of("soft").st_mode));
    assert_holds("soft", "content");
    assert_int_equal(DO(RMDIR, .path = "in"), -ENOTEMPTY);
    assert_int_equal(DO(RENAME, .path = "in/hard", .other = "soft"), 0);
    assert_true(S_ISREG(status_of("soft").st_mode));
    assert_int_equal(DO(ACCESS, .path = "in/hard", .mode = F_OK), -ENOENT);
    assert_int_equal(DO(RMDIR, .path = "in"), 0);
    assert_int_equal(DO(UNLINK, .path = "soft"), 0);
    assert_int_equal(DO(UNLINK, .path = "file"), 0);
}

TEST(what_cannot_be_done_gives_its_errno)
{
    char *bytes = NULL;
    assert_int_equal(DO(MKDIR, .fd = -1), -EINVAL);
    assert_int_equal(DO(SYNC, .path = "."), -EINVAL);
    assert_int_equal(DO(LIST, .path = "missing"), -ENOENT);
    assert_int_equal(ph_file_read_all(&ph_world_real, "missing", &bytes), -ENOENT);
    assert_int_equal(ph_file_read_all(&ph_world_real, ".", &bytes), -EISDIR);
    assert_int_equal(ph_file_read_rest(&ph_world_real, -1, &bytes), -EBADF);

    int fd = create("sparse");
    assert_int_equal(DO(UNLINK, .path = "sparse"), 0);
    assert_int_equal(DO(TRUNCATE, .fd = fd, .offset = INT64_C(1) << 31), 0);
    assert_int_equal(ph_file_read_rest(&ph_world_real, fd, &bytes), -EFBIG);
    assert_null(bytes);
    close(fd);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_changed_alike_by_path_and_by_descriptor),
        cmocka_unit_test(names_are_made_moved_and_removed),
        cmocka_unit_test(what_cannot_be_done_gives_its_errno),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
