#!/usr/bin/env bash
# Prints the path of the engine's source archive in CACHE, after getting it from Debian if it is not there.
#
#   fetch.sh CACHE
set -euo pipefail
shopt -s nullglob

package=quickjs-ng
version=0.18.0
revision=3~bpo13+1
suite=trixie-backports
sha256=6e6f84e3ead8592e1694a67a0993c809204889e67d1ed59a0beda2591f7f6c9b

root=$(cd "$(dirname "$0")/../.." && pwd)
cache=$1
pinned=${package}_$version.orig.tar.gz

say() {
  echo "dev: $*" >&2
}

is_pinned() {
  [[ -f $1 ]] || return 1
  [[ $(sha256sum <"$1") == "$sha256  -" ]] && return
  say "the SHA-256 of this ${1##*/} is wrong, so it is not used"
  return 1
}

# Puts a file in the cache, whole or not at all, and prints where.
keep() {
  local name=${1##*/}
  partial=$(mktemp "$cache/partial.XXXXXX")
  cp "$1" "$partial"
  chmod 644 "$partial"
  mv "$partial" "$cache/$name"
  echo "$cache/$name"
}

# private_apt FOLDER ARG...: apt-get with its lists in FOLDER. It needs no root, and runs none of the machine's hooks.
private_apt() {
  mkdir -p "$1/lists/partial"
  cat >"$1/apt.conf" <<END
#clear APT::Update;
Dir::State::Lists "$1/lists";
Dir::Cache "$1";
APT::Sandbox::User "$(id -un)";
APT::Get::AllowUnauthenticated "false";
Acquire::AllowInsecureRepositories "false";
Acquire::Languages "none";
END
  apt-get -qq -c "$1/apt.conf" "${@:2}"
}

# Only a source's Release file tells Debian's main archive from its security archive, and from other people's.
mirrors_known_to() {
  # shellcheck disable=SC2016 # apt expands this
  "$@" indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | awk '!/^cdrom:/ && !seen[$0]++'
}

debian_mirrors() {
  command -v apt-get >/dev/null || return 0
  if [[ -n $(apt-get indextargets) ]]; then
    mirrors_known_to apt-get
  else
    # A new machine has no lists yet. One source that is down does not matter.
    private_apt "$work/machine" update >&2 || true
    mirrors_known_to private_apt "$work/machine"
  fi
}

from_mirror() {
  rm -f "$work/$pinned"
  /usr/lib/apt/apt-helper -qq -o APT::Sandbox::User="$(id -un)" \
    download-file "${1%/}/pool/main/${package:0:1}/$package/$pinned" "$work/$pinned" >&2 || return 1
  found=$work/$pinned
  is_pinned "$found"
}

from_snapshot() {
  say "asking debsnap for $package $version-$revision"
  "$root/dev" need debsnap:devscripts && command -v debsnap >/dev/null || return 1
  # It also fails for want of a file that we do not need. The sum decides.
  debsnap --destdir "$work/snapshot" "$package" "$version-$revision" >&2 || true
  found=$work/snapshot/$pinned
  is_pinned "$found"
}

# No sum is known for another version, so apt checks it against the suite's signed index.
from_suite() {
  local folder apt
  folder=$(mktemp -d "$work/suite.XXXXXX")
  apt=(private_apt "$folder" -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts=-)
  echo "deb-src $1 $suite main" >"$folder/sources.list"
  (cd "$folder" && "${apt[@]}" update && "${apt[@]}" source --download-only --only-source "$package") >&2 || return 1
  for found in "$folder/${package}"_*.orig.tar.{gz,xz,bz2}; do
    if [[ ${found##*/} == "$pinned" ]]; then
      is_pinned "$found"
    else
      say "$package $version cannot be had, so trying ${found##*/}, which $suite has now. phased is not tested with it."
    fi
    return
  done
  return 1
}

download() {
  local mirrors mirror
  mapfile -t mirrors < <(debian_mirrors)
  for mirror in "${mirrors[@]}"; do from_mirror "$mirror" && return; done
  from_snapshot && return
  for mirror in "${mirrors[@]}"; do from_suite "$mirror" && return; done
  return 1
}

if is_pinned "$cache/$pinned"; then
  echo "$cache/$pinned"
  exit
fi

mkdir -p "$cache"
rm -f "$cache/$pinned"
work=$(mktemp -d)
trap 'rm -rf "$work" "${partial:-}"' EXIT

say "getting $pinned from Debian"
if ! download; then
  say "could not get the engine's source. Put Debian's $pinned in $cache, or see docs/install.md."
  exit 1
fi
keep "$found"
