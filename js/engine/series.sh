#!/usr/bin/env bash
# Turns the patches into commits, and back. See docs/engine.md.
#
#   series.sh edit FOLDER PATCHES ARCHIVE
#   series.sh save FOLDER PATCHES
set -euo pipefail
shopt -s nullglob

folder=$(realpath -m "$2") patches=$(realpath "$3")
# The patches as they were when the commits last matched them.
record=$folder/.git/patches.sha256

# Nobody's settings may change what is written.
unset "${!GIT_@}"
export LC_ALL=C GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_{AUTHOR,COMMITTER}_NAME=phased GIT_{AUTHOR,COMMITTER}_EMAIL=phased@localhost

fail() {
  echo "dev: $*" >&2
  exit 1
}

fingerprint() {
  (cd "$patches" && sha256sum /dev/null ./*.patch)
}

edit() {
  local archive=$1 patch mails=()
  [[ ! -e $folder/.git ]] || fail "$folder is a checkout already. To start again from the patches, remove it."
  mkdir "$work/engine"
  tar -xf "$archive" -C "$work/engine" --strip-components=1 --no-same-owner --touch
  cd "$work/engine"
  git init -q --initial-branch=patches
  git add --all --force
  git commit -q -m "Unpack ${archive##*/}"
  git tag upstream
  rm -rf "$folder"
  mkdir -p "${folder%/*}"
  mv "$work/engine" "$folder"
  cd "$folder"
  fingerprint >"$record"

  for patch in "$patches"/*.patch; do
    mails+=("$work/${patch##*/}")
    { echo "From: $GIT_AUTHOR_NAME <$GIT_AUTHOR_EMAIL>" && cat "$patch"; } >"${mails[-1]}"
  done
  if ((${#mails[@]})) && ! git am --quiet --keep --reject --whitespace=nowarn "${mails[@]}" >"$work/said" 2>&1; then
    grep -E '^(error|Rejected|Patch failed)' "$work/said" >&2
    fail "a patch does not apply. In $folder, mend what the .rej files show and remove them, then run" \
      "'git add -u' and 'git am --continue'. 'git am --skip' drops the patch."
  fi
  echo "$folder has a commit for each patch. Commit there, then run: ./dev engine save"
}

save() {
  local commit name count=0
  [[ -e $folder/.git ]] || fail "$folder is no checkout. Run: ./dev engine edit"
  cd "$folder"
  [[ ! -e .git/rebase-apply && ! -e .git/rebase-merge ]] || fail "finish the 'git am' or the rebase in $folder first"
  git diff --quiet HEAD || fail "commit the changes in $folder first"
  [[ ! -e $record || $(fingerprint) == "$(<"$record")" ]] ||
    fail "$patches has changed since $folder was made, and saving would undo that." \
      "Move the checkout aside, run './dev engine edit', and cherry-pick your commits."

  git clone -q . "$work/engine"
  cd "$work/engine"
  GIT_SEQUENCE_EDITOR=: GIT_EDITOR=: git rebase -q --interactive --autosquash upstream >&2 ||
    fail "a fixup! commit does not squash cleanly"
  for commit in $(git rev-list --reverse upstream..HEAD); do
    name=$(git log -1 --format=%f "$commit")
    printf -v name '%03d-%s.patch' $((++count)) "${name,,}"
    {
      git log -1 --format='Subject: %s%n%n%b---' "$commit"
      git diff -U2 "$commit^" "$commit" | sed -E '/^index /d; s/^(@@ [^@]* @@).*/\1/'
    } >"$work/$name"
  done
  rm -f "$patches"/*.patch
  ((count == 0)) || cp "$work"/*.patch "$patches"
  fingerprint >"$record"
  echo "Wrote $count patches to $patches"
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
case $1 in
  edit) edit "$(realpath "$4")" ;;
  save) save ;;
esac
