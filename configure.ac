AC_INIT([phased], [0.1.0])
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
PH_NEED([yaml.h], [libyaml-dev])
PH_NEED([jansson.h], [libjansson-dev])
PH_NEED([microhttpd.h], [libmicrohttpd-dev])
PH_NEED([gumbo.h], [libgumbo-dev])
PH_NEED([nettle/sha2.h], [nettle-dev])

dnl QuickJS has no pkg-config file. The last prefix is where ./dev puts conda-forge's build.
AC_ARG_WITH([quickjs], [AS_HELP_STRING([--with-quickjs=PREFIX], [where QuickJS is installed])])
AC_MSG_CHECKING([for QuickJS])
for quickjs in "$with_quickjs" /usr/local /usr "$CONDA_PREFIX" \
    "${XDG_CACHE_HOME:-$HOME/.cache}/phased/quickjs"; do
  test -n "$quickjs" && test -f "$quickjs/include/quickjs/quickjs.h" || continue
  for archive in "$quickjs"/lib*/quickjs/libquickjs.a "$quickjs"/lib/*/quickjs/libquickjs.a; do
    test -f "$archive" && QUICKJS_LIBS=$archive && break 2
  done
done
AS_IF([test -z "$QUICKJS_LIBS"], [AC_MSG_ERROR([QuickJS is missing: install libquickjs, pass --with-quickjs=PREFIX, or let ./dev build fetch it from conda-forge])])
AC_MSG_RESULT([$quickjs])
AC_SUBST([QUICKJS_CFLAGS], ["-isystem $quickjs/include/quickjs"])
AC_SUBST([QUICKJS_LIBS])

dnl Its version string does not identify the code, so ask for what we use.
saved_CPPFLAGS=$CPPFLAGS
CPPFLAGS="$CPPFLAGS $QUICKJS_CFLAGS"
AC_CHECK_DECL([JS_SetStripInfo], [],
  [AC_MSG_ERROR([the QuickJS in $quickjs is too old: phased needs 2025-04-26 or later])],
  [[#include <quickjs.h>]])
AC_CHECK_DECLS([JS_SetModuleLoaderFunc2, JS_SetUncatchableException], [], [], [[#include <quickjs.h>]])
CPPFLAGS=$saved_CPPFLAGS

AC_CHECK_PROGS([NODE], [node nodejs])
AM_CONDITIONAL([HAVE_NODE], [test -n "$NODE"])

AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
