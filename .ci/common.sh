# shellcheck shell=bash
# Shared by `run` and `full`. Builds and tools are cached outside the clone.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache=${AEROMD_CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/aeromd}
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$cache/target}
# Incremental builds would double the size of the cache.
export CARGO_INCREMENTAL=0
export PYTHONDONTWRITEBYTECODE=1
mkdir -p "$cache"

step() {
  printf '\n== %s\n' "$*"
  "$@"
}

# Puts the pinned Python and Node tools on the PATH, and installs Debian's Chromium if there is none.
install_tools() {
  [[ -d $cache/venv ]] || python3 -m venv "$cache/venv"
  "$cache/venv/bin/pip" install --quiet --requirement .ci/requirements.txt
  export PATH=$cache/venv/bin:$PWD/node_modules/.bin:$PATH
  npm install --silent --ignore-scripts --no-package-lock
  if [[ -z ${CHROMIUM:-} ]] && ! command -v chromium >/dev/null; then
    apt-get update --quiet=2 && apt-get install --quiet=2 --yes chromium >/dev/null
  fi
}
