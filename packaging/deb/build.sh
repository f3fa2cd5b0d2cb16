#!/usr/bin/env bash
# Makes a .deb, in the current folder, of what `make deb` installed in STAGE/root.
#
#   build.sh STAGE VERSION ENGINE_LICENSE
set -euo pipefail
umask 022

here=$(cd "$(dirname "$0")" && pwd)
stage=$1 version=$2 engine_license=$3
root=$stage/root
doc=$root/usr/share/doc/phased
architecture=$(dpkg --print-architecture)

# These are opened with dlopen(), so dpkg-shlibdeps cannot see them.
opened='libssl3t64 | libssl3, libcurl4t64 | libcurl4, libmicrohttpd12t64 | libmicrohttpd12, libsqlite3-0, libcares2 | libc-ares2, libidn2-0, zlib1g, libbrotli1, libzstd1, libdeflate0'
# ICU's symbols carry its version, so only the one that was built against will do.
opened="$opened, libicu$(awk '$2 == "U_ICU_VERSION_MAJOR_NUM" { print $3 }' /usr/include/unicode/uvernum.h)"

strip --strip-unneeded "$root/usr/bin/phased" "$root"/usr/lib/*/libphased.so.1
strip --strip-debug "$root"/usr/lib/*/libphased.a
gzip -9n "$root"/usr/share/man/man*/*
mv "$doc/LICENSE" "$doc/copyright"
{
  printf '\nThe program includes QuickJS-ng:\n\n'
  cat "$engine_license"
  printf '\nThe program includes llhttp, which is Copyright Fedor Indutny, 2018, under the same MIT licence.\n'
} >>"$doc/copyright"

# dpkg-shlibdeps runs only in a source package.
mkdir "$stage/debian" "$root/DEBIAN"
touch "$stage/debian/control"
linked=$(cd "$stage" && dpkg-shlibdeps -O root/usr/bin/phased root/usr/lib/*/libphased.so.1)

install -m 755 "$here"/{postinst,prerm} "$root/DEBIAN"
echo /etc/phased/jobs.yaml >"$root/DEBIAN/conffiles"
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
echo "libphased 1 phased (>= $version)" >"$root/DEBIAN/shlibs"
(cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
cat >"$root/DEBIAN/control" <<END
Package: phased
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The phased authors}${DEBEMAIL:+ <$DEBEMAIL>}
Installed-Size: $(du -sk "$root" | cut -f 1)
Depends: ${linked#shlibs:Depends=}, $opened, ca-certificates, tzdata
Recommends: esbuild
Suggests: bash-completion, libev-dev, pkgconf
Section: admin
Priority: optional
Description: small daemon that runs JavaScript jobs on Node's event loop
 phased runs scripts, commands and HTTP checks on schedules and webhooks, in
 the callback order of Node, Node 10 or a browser. The package also has
 libphased, which is the loop as a C library.
END

dpkg-deb --root-owner-group --build "$root" "phased_${version}_$architecture.deb"
