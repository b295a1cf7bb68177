# shellcheck shell=bash
# What the other scripts share. Source it; it moves to the repository's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

is_installed() {
  [[ $(dpkg-query -W -f='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# Installs those of the given packages that are missing, on Debian and on the systems that are based on it.
install_missing() {
  command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
  # Under a lock, since two scripts may run at once.
  flock scripts/common.sh "${as_root[@]}" apt-get update -qq >&2
  flock scripts/common.sh "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Likewise, but leaves out the packages that this system does not offer, and goes on if one cannot be installed.
install_optional() {
  command -v apt-get >/dev/null || return 0
  local package offered=()
  for package in "$@"; do
    if is_installed "$package" || [[ $(LC_ALL=C apt-cache policy "$package") == *'Candidate: '[0-9]* ]]; then
      offered+=("$package")
    else
      echo "apt-get offers no $package, so it is left out. If its lists are old, run apt-get update." >&2
    fi
  done
  install_missing "${offered[@]}" || echo "Going on without some of these: ${offered[*]}" >&2
}

# The plugin for Oclgrind needs the headers of the very LLVM that Oclgrind was built with.
install_simulator() {
  install_optional oclgrind liboclgrind-dev
  is_installed liboclgrind-dev || return 0
  if [[ $(dpkg-query -W -f='${Depends}' 'liboclgrind-[0-9]*') =~ libllvm([0-9]+) ]]; then
    install_optional "llvm-${BASH_REMATCH[1]}-dev"
  fi
}

folder=build
has_window=ON

# Installs what the programs need, and configures $folder. Arguments go to CMake.
configure() {
  local for_window=(qt6-qpa-plugins qt6-svg-dev libqcustomplot-dev libqscintilla2-qt6-dev fonts-dejavu-core
    fonts-material-design-icons-iconfont)
  [[ $has_window == ON ]] || for_window=()
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get, so nothing is installed. docs/installing.md lists the packages." >&2
  fi
  install_missing g++ cmake ninja-build qt6-base-dev opencl-clhpp-headers ocl-icd-opencl-dev libcli11-dev \
    libfmt-dev libtbb-dev libcsv-dev rapidjson-dev libminizip-dev zlib1g-dev libtomlplusplus-dev "${for_window[@]}"
  install_optional ccache pocl-opencl-icd
  install_simulator
  # A build folder keeps the generator that it was made with.
  mkdir -p "$folder"
  CMAKE_GENERATOR=Ninja flock "$folder" cmake -B "$folder" -DKERNELSCOPE_WINDOW="$has_window" "$@" --log-level=WARNING >&2
}

configure_tests() {
  install_missing libboost-dev librapidcheck-dev pocl-opencl-icd mesa-opencl-icd locales python3-numpy tcsh
  configure -DBUILD_TESTING=ON "$@"
}

# For the sanitizers and the fuzzer. Takes the optimisation level, then arguments for CMake.
configure_with_clang() {
  install_missing clang-19 libclang-rt-19-dev llvm-19
  configure_tests -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE=Checked \
    -DCMAKE_CXX_FLAGS_CHECKED="$1 -gline-tables-only" "${@:2}"
}

build() {
  flock "$folder" cmake --build "$folder" --parallel "$(nproc)" "$@" >&2
}

# One suite more than there are cores, since some suite is usually waiting for a timeout or a server.
run_tests() {
  ctest --test-dir "$folder" --parallel $(($(nproc) + 1)) --output-on-failure "$@"
}
