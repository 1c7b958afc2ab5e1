# shellcheck shell=bash
# Messages, and the programs that the other parts need.

say() { echo "==> $*" >&2; }
die() { echo "dev: $*" >&2; exit 1; }

# need PROGRAM[:DEBIAN_PACKAGE]...: installs those with a package where it may, and names the rest.
need() {
  local tool missing=() packages=()
  for tool; do
    command -v "${tool%:*}" >/dev/null && continue
    if [[ $tool = *:* && $EUID = 0 ]] && command -v apt-get >/dev/null; then
      packages+=("${tool#*:}")
    else
      missing+=("${tool%:*}")
    fi
  done
  [ ${#missing[@]} = 0 ] || die "not on PATH, please install: ${missing[*]}"
  [ ${#packages[@]} != 0 ] || return 0
  say "Installing ${packages[*]}"
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
}

# A short hash of the names and contents of the files below the paths that exist.
hash_files() {
  local path
  for path; do
    [ ! -e "$path" ] || find "$path" -type f -exec sha256sum {} +
  done | LC_ALL=C sort | short_hash
}

short_hash() { sha256sum | cut -c1-12; }
