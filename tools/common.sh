# What the commands of ./dev share: messages, parallelism and installing packages.
# shellcheck shell=bash

say() { echo "== $*"; }

die() {
  echo "dev: $*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

# One job a core, and one for each 2 GiB of memory, which nvcc can fill.
job_count() {
  local cores by_memory
  cores=$(nproc)
  by_memory=$(awk '/^MemTotal/ { print int($2 / 2097152) + 1 }' /proc/meminfo)
  echo "${DEVARRAY_JOBS:-$((cores < by_memory ? cores : by_memory))}"
}

# Prints the path of nvcc, or fails if there is none of release 12.4 or newer.
find_nvcc() {
  local nvcc
  nvcc=$(command -v "${CUDACXX:-nvcc}" || command -v "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc") &&
    [[ ! $("$nvcc" --version) =~ release\ (1[01]\.|12\.[0-3],) ]] && echo "$nvcc"
}

is_installed() { [[ $(dpkg-query -W -f ' ${db:Status-Status}' "$1" 2>/dev/null) == *' installed'* ]]; }

# Installs those of the Debian packages that are missing. "new|old" is the first that apt knows.
install_packages() {
  local wanted package missing=() chosen=() as_root=()
  if ! have apt-get; then
    say "no apt-get here; assuming the equivalents of: $*"
    return
  fi
  for wanted; do
    is_installed "${wanted%|*}" || is_installed "${wanted#*|}" || missing+=("$wanted")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    have sudo || die "install these packages as root, then try again: ${missing[*]}"
    as_root=(sudo)
  fi
  say "installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq || say "apt-get update failed; trying the lists at hand"
  for wanted in "${missing[@]}"; do
    package=${wanted%|*}
    [[ $(LC_ALL=C apt-cache policy "$package") == *Candidate:\ [0-9]* ]] || package=${wanted#*|}
    chosen+=("$package")
  done
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -o DPkg::Lock::Timeout=600 --no-install-recommends "${chosen[@]}" >/dev/null
}

# Every optional library of the host back end.
library_packages=(libcairo2-dev libzip-dev libfftw3-dev libopenblas-dev liblapacke-dev
  libboost-context-dev libhwy-dev libdlpack-dev libhdf5-dev libpng-dev libtiff-dev libsndfile1-dev)

install_test_packages() {
  install_packages g++ cmake ninja-build ccache pkg-config "${library_packages[@]}" \
    'libcatch2-dev|catch2' clang libomp-dev git make dpkg-dev file python3-dev libclang-rt-dev \
    openmpi-bin libopenmpi-dev gdb
}

environments=${XDG_CACHE_HOME:-$HOME/.cache}/devarray

# What the Python example needs, in $environments/nanobind.
install_nanobind() { install_python_packages nanobind nanobind==3.1.0 'numpy>=2'; }

# What reads our files in the tests, in $environments/peers.
install_peer_readers() { install_python_packages peers h5py pillow scipy tifffile; }

# install_python_packages NAME PACKAGE...: makes the virtual environment $environments/NAME.
install_python_packages() {
  local venv=$environments/$1
  shift
  [[ $(cat "$venv/packages" 2>/dev/null) != "$*" ]] || return 0
  install_packages python3-venv
  python3 -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check "$@"
  echo "$*" >"$venv/packages"
}

# conda_environment NAME ARGUMENT...: installs conda-forge's packages in $environments/NAME.
conda_environment() {
  local folder=$environments/$1
  shift
  [[ $(cat "$folder/packages" 2>/dev/null) != "$*" ]] || return 0
  have micromamba || die "this toolchain comes from conda-forge: install micromamba"
  say "installing $*"
  rm -rf "$folder"
  micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@"
  echo "$*" >"$folder/packages"
}
