# shellcheck shell=bash
# Helpers for the scripts that use an installed profsim. They work in a temporary folder.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Shows the output only of a command that fails.
quietly() {
    "$@" >"$scratch/log" 2>&1 || {
        cat "$scratch/log"
        echo "${0##*/}: failed: $*" >&2
        return 1
    }
}

# copy_guide_files PREFIX: copies the example out of the installed guide to adapters.
copy_guide_files() {
    local file
    for file in profiler.h profiler.c adapter.c calls.yaml; do
        sed -n "/\`$file\`:\$/,/^\`\`\`\$/p" "$1/share/profsim/docs/adapters.md" |
            sed '1,/^```/d; $d' >"$file"
    done
}

# The profile that the guide promises for its example.
guide_profile() {
    printf 'main 2\nmain;parse 3\n'
}

# use_build BUILD: installs it in the temporary folder, and points the search paths there.
use_build() {
    quietly meson install -C "$1" --no-rebuild --destdir "$scratch/root"
    PKG_CONFIG_PATH=$(dirname "$(find "$scratch/root" -name profsim.pc)")
    sed -i "s|^prefix=|&$scratch/root|" "$PKG_CONFIG_PATH"/*.pc
    export PKG_CONFIG_PATH
    LD_LIBRARY_PATH=$(pkg-config --variable=libdir profsim)
    PATH=$(pkg-config --variable=prefix profsim)/bin:$PATH
    export LD_LIBRARY_PATH PATH
}
