# shellcheck shell=bash
# Bash completion for profsim. It does not need the bash-completion package.

# Prints rows of: COMMAND OPTION flag|file|text|words [WORD]...
_profsim_table() {
    local rows=(
        # THE COMMANDS GO HERE
    )
    printf '%s\n' "${rows[@]}"
}

# _profsim_offer PREFIX WORDS: offers those that fit, and no file's name even if none does.
_profsim_offer() {
    compopt +o default 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -W "$2" -- "$1")
}

# Where this offers nothing, bash completes a file's name.
_profsim() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
    local command option kind words commands='' options=''
    local IFS=$' \t\n'
    COMPREPLY=()

    [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " != *' -- '* ]] || return 0
    # Bash splits --format=json into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    while read -r command option kind words; do
        [[ $option != --help ]] || commands+=" $command"
        [[ $command == "${COMP_WORDS[1]}" ]] || continue
        [[ $option != --* ]] || options+=" $option"
        if [[ $option == "$before" && $kind != flag ]]; then
            [[ $kind == file ]] || _profsim_offer "$word" "$words"
            return 0
        fi
    done < <(_profsim_table)

    if ((COMP_CWORD == 1)); then
        _profsim_offer "$word" "$commands help --help --version"
    elif [[ ${COMP_WORDS[1]} == help ]]; then
        _profsim_offer "$word" "$commands"
    elif [[ $word == -* ]]; then
        _profsim_offer "$word" "$options"
    fi
}

complete -o default -F _profsim profsim
