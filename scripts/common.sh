# shellcheck shell=bash
# What the scripts share: installing missing packages, and building. All output goes to stderr, and
# nothing here reads stdin, which belongs to padcheck.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/build-peers
# With relative paths, a copy of the checkout gets the objects of build/ from ccache.
export CCACHE_BASEDIR=$root

# shellcheck disable=SC2034 # The scripts that source this file read these.
{
  build_packages=(gcc g++ libc6-dev cmake ninja-build pkg-config libjansson-dev uthash-dev
    libboost-context-dev nettle-dev libmxml-dev libpng-dev libminizip-dev)
  test_packages=(libcriterion-dev clang libclang-rt-14-dev libomp-14-dev python3-dev ccache)
  peer_packages=(python3-venv mlir-22-tools)
  lint_packages=(clang-format clang-tidy shellcheck python3-venv)
  hip_packages=(clang-22 clang-tools-22 lld-22 hipcc libamdhip64-dev rocm-device-libs)
  peer_pins=(iree-base-compiler==3.14.0 iree-base-runtime==3.14.0)
  python_pins=(numpy==2.4.6 ruff==0.17.8 mypy==2.5.0 pytest==9.2.0 cloudpickle==3.1.3
    ml_dtypes==0.7.0)
  package_pins=(lit==23.1.8 auditwheel==6.8.2 patchelf==0.19.3.0)
  sanitized=(-DCMAKE_BUILD_TYPE=Debug "-DCMAKE_C_FLAGS_DEBUG=-O1 -g1" -DPADCHECK_WERROR=ON
    -DPADCHECK_SANITIZE=ON -DPADCHECK_HIP=OFF -DPADCHECK_CUDA=OFF)
}

say() { printf '%s\n' "$*" >&2; }
heading() { printf '\n## %s\n' "$*" >&2; }
has_command() { type -P "$1" >/dev/null; }
has_header() { cc -E -x c -include "$1" /dev/null >/dev/null 2>&1; }
has_library() { [[ -f $(cc -print-file-name="$1" 2>/dev/null) ]]; }

# Looks for what a Debian package provides, so that another system's copy counts too.
is_present() {
  case $1 in
  ninja-build) has_command ninja ;;
  mlir-22-tools) has_command mlir-opt-22 ;;
  libc6-dev) has_header stdio.h ;;
  uthash-dev) has_header uthash.h ;;
  libboost-context-dev) has_library libboost_context.a || has_library libboost_context.so ;;
  libjansson-dev) pkg-config --exists jansson 2>/dev/null ;;
  nettle-dev) pkg-config --exists nettle 2>/dev/null ;;
  libmxml-dev) pkg-config --exists mxml 2>/dev/null ;;
  libminizip-dev) pkg-config --exists minizip 2>/dev/null ;;
  libpng-dev) pkg-config --exists libpng 2>/dev/null ;;
  libcriterion-dev) pkg-config --exists criterion 2>/dev/null ;;
  libomp-14-dev) clang_links -fopenmp ;;
  libclang-rt-14-dev) clang_links -fsanitize=address ;;
  python3-dev) python3 -c 'import os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null ;;
  python3-venv) python3 -c 'import ensurepip, venv' 2>/dev/null ;;
  clang-tools-22 | lld-22 | libamdhip64-dev | rocm-device-libs)
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
    ;;
  *) has_command "$1" ;;
  esac
}

clang_links() { clang "$1" -x c - -o /dev/null <<<'int main(void) { return 0; }' 2>/dev/null; }

# install_packages PACKAGE...
install_packages() {
  local package missing=() as_root=()
  for package; do
    is_present "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! has_command apt-get; then
    say "There is no apt-get here. Install what these Debian packages provide: ${missing[*]}"
    return 1
  fi
  if ((EUID != 0)); then
    if ! has_command sudo; then
      say "There is no sudo here. Run this as root: apt-get install ${missing[*]}"
      return 1
    fi
    as_root=(sudo)
  fi
  say "Installing ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive
    apt-get -qq -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0)
  # One unreachable source fails the update, though the others may have all that is needed.
  "${apt[@]}" update </dev/null >&2 || say "apt-get update failed; going on with the old lists"
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >&2
}

# install_python_tools NAME==VERSION... puts them in the virtual environment.
install_python_tools() {
  local pin missing=()
  for pin; do
    local name=${pin%==*}
    compgen -G "$venv/lib/*/site-packages/${name//-/_}-${pin#*==}.dist-info" >/dev/null ||
      missing+=("$pin")
  done
  ((${#missing[@]})) || return 0
  say "Installing ${missing[*]} into $venv"
  [[ -x $venv/bin/pip ]] || python3 -m venv "$venv" >&2 || return
  "$venv/bin/pip" install --quiet --disable-pip-version-check "${missing[@]}" </dev/null >&2
}

# commit_copy FOLDER makes a new repository of the checkout, which may be shallow or detached, or
# have changes.
commit_copy() {
  mkdir "$1"
  tar -c -C "$root" --exclude='./build*' --exclude=./.git --exclude-tag-all=CMakeCache.txt . |
    tar -x --no-same-owner -C "$1"
  export GIT_CONFIG_GLOBAL=/dev/null
  git -C "$1" init --quiet --initial-branch=main
  git -C "$1" add --all
  git -C "$1" -c user.name=check -c user.email= commit --quiet --message=Copy
}

# configure TREE [CMAKE_OPTION]... A tree that exists keeps its generator and its compiler.
configure() {
  local tree=$1 generator=()
  [[ -f $tree/CMakeCache.txt ]] || generator=(-G Ninja)
  cmake -S "$root" -B "$tree" "${generator[@]}" "${@:2}" </dev/null >&2
}

# locked TREE COMMAND... runs the command once no other script is building in the tree.
locked() {
  mkdir -p "$1" && { flock 9 && "${@:2}"; } 9>"$1/.lock"
}

# build TREE [TARGET] says nothing if the target is up to date.
build() (
  set -o pipefail
  cmake --build "$1" --parallel "$(nproc)" --target "${2:-all}" </dev/null 2>&1 |
    sed -u -E '/Re-checking globbed|no work to do|Built target/d' >&2
)
