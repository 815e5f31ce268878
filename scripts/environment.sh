# Sourced by the other scripts. `set_up EXTRAS` makes .venv hold the package with those extras, and
# sets $python. It installs again only when pyproject.toml has changed.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=${GPUWORDS_VENV:-$root/.venv}
python=$venv/bin/python
installer=("$python" -m pip install --disable-pip-version-check)

fail() {
  echo "error: $*" >&2
  exit 1
}

# The extra whose CuPy suits this machine's NVIDIA driver, if it has one. CUDA 13 needs driver 580
# and compute capability 7.5.
cuda_extra() {
  { nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null || true; } |
    awk -F, 'NR == 1 && $1 + 0 >= 525 { print ($1 + 0 >= 580 && $2 + 0 >= 7.5) ? "cuda" : "cuda12" }'
}

# The programs that the tests need.
set_up_system() {
  if ! command -v "${CXX:-g++}" >/dev/null; then
    [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null ||
      fail "the CUDA emulator needs a C++ compiler. Install g++, or set CXX."
    apt-get update -qq && apt-get install -y -qq g++
  fi
  # The tree page is tested in a browser. Without one those tests skip, or fail if CI is set.
  if ! command -v chromium chromium-browser google-chrome >/dev/null &&
    [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    { apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium; } ||
      echo "warning: could not install chromium, which the tests of the tree page need." >&2
  fi
}

make_venv() {
  if ! "$python" -m pip --version >/dev/null 2>&1; then
    "${PYTHON:-python3}" -c 'import sys; sys.exit(sys.version_info < (3, 10))' ||
      fail "gpuwords needs Python 3.10 or later. Install one, and set PYTHON to it."
    "${PYTHON:-python3}" -m venv "$venv" >/dev/null 2>&1 </dev/null ||
      fail "cannot make $venv. Install Python's venv module, or set GPUWORDS_VENV to a writable folder."
  fi
}

set_up() {
  local extras=$1 stamp extra
  stamp=$venv/.installed-$({ echo "$root"; cat "$root/pyproject.toml"; } | cksum | cut -d' ' -f1)
  [ -e "$stamp-$extras" ] && [ -x "$python" ] && return
  echo "setting up $venv${extras:+ for $extras}; later runs skip this" >&2
  trap 'exit 130' INT
  make_venv
  local all
  all=$(echo $extras $(cuda_extra) | tr ' ' ,)
  "${installer[@]}" -e "$root${all:+[$all]}" \
    >"$venv/install.log" 2>&1 </dev/null || {
    tail -n 15 "$venv/install.log" >&2
    fail "could not install gpuwords. The whole log is in $venv/install.log."
  }
  "$python" -m compileall -q "$root/gpu_words" >/dev/null 2>&1 || true
  for extra in "$extras" ${extras//,/ }; do touch "$stamp-$extra"; done
  trap - INT
}
