# shellcheck shell=bash
# The Debian packages that each job needs, and the means to install the missing ones. Sourced by the other scripts.

# shellcheck disable=SC2034
{
    build_packages=(gcc libc6-dev cmake ninja-build pkg-config libmicrohttpd-dev libjansson-dev libsqlite3-dev libyaml-dev
        libarchive-dev libcurl4-openssl-dev libpng-dev libjpeg-dev zlib1g-dev libpixman-1-dev libgif-dev nettle-dev)
    unit_packages=(libcriterion-dev)
    api_packages=(python3-pytest python3-pytest-xdist python3-jsonschema python3-pil python3-yaml curl jq git)
    browser_packages=(chromium fonts-dejavu-core)
    package_packages=(dpkg-dev file)
    deploy_packages=(nginx openssl buildah mmdebstrap man-db procps)
    lint_packages=(clang-format clang-tidy shellcheck flake8)
    fuzz_packages=(clang libclang-rt-dev)
    bench_packages=(wrk time)
}

# need PACKAGE...: installs those that are missing, or names them where it cannot.
need() {
    if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. If the next step fails, install this system's packages for: $*" >&2
        return 0
    fi
    local package missing=() as_root=() installed
    # shellcheck disable=SC2016
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' | grep '^installed ' | tr -s ' ,' '\n')
    for package in "$@"; do
        grep -qxF -- "$package" <<<"$installed" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if [ "$(id -u)" != 0 ]; then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    # An unrelated source that is down fails the update, but need not fail the install.
    "${as_root[@]}" apt-get -qq -o Acquire::Retries=3 update >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Acquire::Retries=3 -o DPkg::Lock::Timeout=120 \
        install -y --no-install-recommends "${missing[@]}" >&2
}

need_node() {
    command -v node >/dev/null || need nodejs
    command -v npm >/dev/null || need npm
}

# The JavaScript tools of the tests and the linter; the product itself needs none.
need_node_modules() {
    need_node
    [ node_modules/.package-lock.json -nt package-lock.json ] ||
        npm ci --prefer-offline --no-audit --no-fund --ignore-scripts --loglevel=error >&2
}

# configure FOLDER CMAKE_OPTION...: quiet unless it fails.
configure() {
    local folder=$1 log options=()
    shift
    [ -f "$folder/CMakeCache.txt" ] || ! command -v ninja >/dev/null || options+=(-G Ninja)
    ! command -v ccache >/dev/null || options+=(-DCMAKE_C_COMPILER_LAUNCHER=ccache)
    log=$(cmake -S . -B "$folder" "${options[@]}" "$@" 2>&1) || {
        echo "$log" >&2
        return 1
    }
}

# compile FOLDER TARGET...: shows progress on a terminal, and elsewhere only what went wrong.
compile() {
    local folder=$1
    shift
    if [ -t 2 ]; then
        cmake --build "$folder" --parallel "$(nproc)" --target "$@" >&2
    else
        cmake --build "$folder" --parallel "$(nproc)" --target "$@" | { grep -Ev '^(\[|-- |ninja: no work)' || true; } >&2
    fi
}
