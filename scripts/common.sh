# shellcheck shell=bash
# What the other scripts share. Source it; it moves to the repository's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Installs those of the given Debian packages that are missing.
install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. You need the equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
  # Under a lock, since two scripts may run at once.
  flock scripts/common.sh "${as_root[@]}" apt-get update -qq >&2
  flock scripts/common.sh "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

folder=build
has_window=ON

# Installs what the programs need, and configures $folder. Arguments go to CMake.
configure() {
  local for_window=(qt6-qpa-plugins qt6-svg-dev libqcustomplot-dev libqscintilla2-qt6-dev fonts-dejavu-core
    fonts-material-design-icons-iconfont)
  [[ $has_window == ON ]] || for_window=()
  install_missing g++ cmake ninja-build ccache qt6-base-dev opencl-clhpp-headers ocl-icd-opencl-dev \
    pocl-opencl-icd libcli11-dev libfmt-dev libtbb-dev libcsv-dev rapidjson-dev libminizip-dev zlib1g-dev \
    libtomlplusplus-dev oclgrind liboclgrind-dev llvm-14-dev "${for_window[@]}"
  # A build folder keeps the generator that it was made with.
  mkdir -p "$folder"
  CMAKE_GENERATOR=Ninja flock "$folder" cmake -B "$folder" -DKERNELSCOPE_WINDOW="$has_window" "$@" --log-level=WARNING >&2
}

configure_tests() {
  install_missing libboost-dev librapidcheck-dev mesa-opencl-icd locales python3-numpy tcsh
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
