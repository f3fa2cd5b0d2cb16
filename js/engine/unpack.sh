#!/usr/bin/env bash
# Makes FOLDER hold the engine's source with our patches applied.
#
#   unpack.sh ARCHIVE FOLDER
set -euo pipefail
shopt -s nullglob

archive=$1 folder=$2
patches=$(dirname "$0")/patches

# A checkout is somebody's work on the patches.
[[ ! -e $folder/.git ]] || exit 0

fresh=$(mktemp -d "$folder.XXXXXX")
trap 'rm -rf "$fresh"' EXIT
tar -xf "$archive" -C "$fresh" --strip-components=1 --no-same-owner

for patch in "$patches"/*.patch; do
  if ! said=$(patch --directory="$fresh" --strip=1 --fuzz=0 --force --no-backup-if-mismatch <"$patch" 2>&1); then
    printf '%s\n' "$said" >&2
    echo "The patch ${patch##*/} does not apply to $archive." >&2
    echo "Build from the release that docs/engine.md names, or follow its steps for moving to another." >&2
    exit 1
  fi
done

# A file that has not changed keeps its date, so that make does not compile it again.
mkdir -p "$folder"
for file in "$fresh"/*.[ch] "$fresh"/LICENSE; do
  cmp -s "$file" "$folder/${file##*/}" || cp "$file" "$folder/"
done
