AC_INIT([phased], [0.2.0])
AC_CONFIG_SRCDIR([include/phased.h])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar no-define -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB

dnl PH_NEED(HEADER, PACKAGE)
AC_DEFUN([PH_NEED], [AC_CHECK_HEADER([$1], [],
  [AC_MSG_ERROR([$1 is missing: install $2, or let ./dev build do it])])])
PH_NEED([ev.h], [libev-dev])
PH_NEED([curl/curl.h], [libcurl4-openssl-dev])
PH_NEED([openssl/ssl.h], [libssl-dev])
PH_NEED([unicode/udat.h], [libicu-dev])
PH_NEED([idn2.h], [libidn2-dev])
PH_NEED([zlib.h], [zlib1g-dev])
PH_NEED([brotli/decode.h], [libbrotli-dev])
PH_NEED([zstd.h], [libzstd-dev])
PH_NEED([libdeflate.h], [libdeflate-dev])
PH_NEED([yaml.h], [libyaml-dev])
PH_NEED([jansson.h], [libjansson-dev])
PH_NEED([microhttpd.h], [libmicrohttpd-dev])
PH_NEED([sqlite3.h], [libsqlite3-dev])
PH_NEED([ares.h], [libc-ares-dev])
PH_NEED([gumbo.h], [libgumbo-dev])
PH_NEED([uthash.h], [uthash-dev])
PH_NEED([xxhash.h], [libxxhash-dev])

dnl Debian 13 has llhttp as a library. Debian 12 has only its sources, which go with a header that lies elsewhere.
LLHTTP_SOURCE=
AC_CHECK_HEADER([llhttp.h], [], [
  LLHTTP_SOURCE=/usr/share/llhttp
  llhttp_header=/usr/share/include/llhttp/llhttp.h
  AS_IF([test ! -f $LLHTTP_SOURCE/llhttp.c],
    [AC_MSG_ERROR([llhttp is missing: install libllhttp-dev, or node-llhttp on Debian 12, or let ./dev build do it])])
  AC_CONFIG_LINKS([llhttp.h:$llhttp_header])])
AC_SUBST([LLHTTP_SOURCE])
AM_CONDITIONAL([BUILD_LLHTTP], [test -n "$LLHTTP_SOURCE"])

AC_ARG_WITH([engine-source],
  [AS_HELP_STRING([--with-engine-source=ARCHIVE], [the source archive of QuickJS-ng; see docs/engine.md])])
AS_IF([test ! -f "$with_engine_source"],
  [AC_MSG_ERROR([the source of QuickJS-ng is missing: pass --with-engine-source=ARCHIVE, or let ./dev build fetch it])])
AC_SUBST([ENGINE_SOURCE], ["$(realpath "$with_engine_source")"])
AC_CHECK_PROG([have_patch], [patch], [yes])
AS_IF([test -z "$have_patch"], [AC_MSG_ERROR([patch is missing: install it, or let ./dev build do it])])

dnl Packed relocations save every process a hundred kilobytes. They need binutils 2.38 and glibc 2.36.
AC_MSG_CHECKING([whether relocations can be packed])
saved_LDFLAGS=$LDFLAGS
LDFLAGS="$LDFLAGS -Wl,--fatal-warnings,-z,pack-relative-relocs"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <features.h>
#if !__GLIBC_PREREQ(2, 36)
#error
#endif]])], [PACK_RELOCATIONS=-Wl,-z,pack-relative-relocs])
LDFLAGS=$saved_LDFLAGS
AC_MSG_RESULT([${PACK_RELOCATIONS:-no}])
AC_SUBST([PACK_RELOCATIONS])

dnl PH_TRY_FLAGS(FLAGS, IF-TAKEN)
AC_DEFUN([PH_TRY_FLAGS], [
  AC_MSG_CHECKING([whether the compiler takes $1])
  saved_CFLAGS=$CFLAGS
  flags='$1'
  CFLAGS="$CFLAGS -Werror $flags"
  AC_LINK_IFELSE([AC_LANG_PROGRAM()], [taken=yes], [taken=no])
  CFLAGS=$saved_CFLAGS
  AC_MSG_RESULT([$taken])
  AS_IF([test $taken = yes], [$2])])

dnl GCC would merge the ends of the interpreter's instructions, and vectorize copies that then stall.
PH_TRY_FLAGS([-fno-gcse -fno-crossjumping -fno-tree-slp-vectorize --param=inline-unit-growth=60], [
  INTERPRETER_FLAGS=$flags
  dnl A value is written as two words, so reading it as one vector waits for both to reach the cache.
  dnl This is the nearest tuning to the usual one under which GCC copies by words. It runs on any x86.
  PH_TRY_FLAGS([-mtune=btver2], [INTERPRETER_FLAGS="$INTERPRETER_FLAGS $flags"])])
AC_SUBST([INTERPRETER_FLAGS])

AC_CHECK_PROGS([NODE], [node nodejs])
AM_CONDITIONAL([HAVE_NODE], [test -n "$NODE"])

AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
