# Completion for bake. Commands, options, formats and codes come from the program's own help.
# shellcheck shell=bash

_bake_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$current")
}

_bake_offer_files() {
    compopt -o filenames 2>/dev/null
    _bake_offer "$1"
}

_bake() {
    local program=${1/#\~/$HOME} current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local commands help option command=bake
    COMPREPLY=()
    # Bash splits --format=json into three words.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    commands=$("$program" --help 2>/dev/null | sed -n 's/^  bake \([a-z][a-z]*\).*/\1/p')
    if ((COMP_CWORD > 1)) && [[ $'\n'$commands$'\n' == *$'\n'"${COMP_WORDS[1]}"$'\n'* ]]; then
        command=${COMP_WORDS[1]}
    fi
    help=$("$program" help "$command" 2>/dev/null | grep -E '^  (-.,|   ) --')
    [[ $previous == -?* ]] && option=$(grep -F -e "  $previous," -e " $previous " <<<"$help" |
        sed -n 's/^.\{6\}\(--[a-z-]* [A-Z][A-Z]*\) .*/\1/p')

    case $option in
    --format*) _bake_offer -W "$(sed -n 's/(default)//; s/,//g; s/.*--format NAME//p' <<<"$help")" ;;
    --build-tool*) _bake_offer -W 'make ninja cmake-make cmake-ninja' ;;
    --rules*) _bake_offer -W 'documented unity' ;;
    *' DIR') _bake_offer_files -d ;;
    --target* | *' N' | *' X' | *' TEXT' | *' RANGE') ;;
    --*) _bake_offer_files -f ;;
    *)
        if [[ $current == -* ]]; then
            _bake_offer -W "$(cut -c7- <<<"$help" | cut -d' ' -f1) --help"
            ((COMP_CWORD > 1)) || _bake_offer -W --version
        elif [[ $command == help ]]; then
            _bake_offer -W "$commands codes $("$program" help codes | cut -d' ' -f1)"
        else
            ((COMP_CWORD > 1)) || _bake_offer -W "$commands"
            _bake_offer_files -f
        fi
        ;;
    esac
    return 0
}

complete -F _bake bake
