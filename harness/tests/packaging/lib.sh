# shellcheck shell=bash
# Installs the build, and reads the command's own help, to which the installed files are held.
# shellcheck source=../adapters/installed.sh
source "$(dirname "$0")/../adapters/installed.sh"

# shellcheck disable=SC2034 # for the tests
prefix=$(pkg-config --variable=prefix profsim)

commands() {
    "$profsim" --help | sed -n '/^commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' | grep .
}

# help_section COMMAND TITLE: prints its lines, with single spaces.
help_section() {
    "$profsim" "$1" --help | sed -n "/^$2:/,/^\$/s/^  *//p" | tr -s ' '
}
