# shellcheck shell=bash
# Completion for Bash. Commands, options and their choices come from the program's help.

# usage: _raysum_offer TYPED [WORD...]
_raysum_offer() {
    local word
    for word in "${@:2}"; do
        [[ $word != "$1"* ]] || COMPREPLY+=("$word")
    done
}

# Bash lists and quotes file names itself when nothing else is offered.
_raysum_files() {
    compopt -o default 2>/dev/null
}

# usage: _raysum_value HELP OPTION TYPED   Fails if the option takes no value.
_raysum_value() {
    local row=$'\n'"  (-o, )?$2 ([^ "$'\n'"]+)" placeholder choices
    [[ $2 == --* && $2 != *[^a-z0-9-]* && $1 =~ $row ]] || return
    placeholder=${BASH_REMATCH[2]}
    if [[ $placeholder == FILE* || $placeholder == OUT* ]]; then
        _raysum_files
    elif [[ $placeholder == *"|"* ]]; then
        mapfile -t choices < <(tr '|' '\n' <<<"$placeholder" | grep -v '[[:upper:]]')
        _raysum_offer "$3" "${choices[@]}"
    fi
    return 0
}

_raysum() {
    local program=${1/#\~\//$HOME/} typed=$2 previous=$3 command=() help words
    COMPREPLY=()
    # Bash splits --mode=max and phantom:head at the sign, and completes what follows it.
    local sign=$previous before=${COMP_WORDS[COMP_CWORD > 1 ? COMP_CWORD - 2 : 0]}
    if [[ ${COMP_WORDS[COMP_CWORD]} == [=:] ]]; then
        sign=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} typed=
    fi
    [[ $sign != = ]] || previous=$before
    [[ $previous != -o ]] || previous=--output

    # A first word that is no command counts as the viewer's source.
    [[ $COMP_CWORD -lt 2 || ${COMP_WORDS[1]} == -* ]] || command=("${COMP_WORDS[1]}")
    help=$("$program" "${command[@]}" --help-all 2>/dev/null) || return

    _raysum_value "$help" "$previous" "$typed" && return
    if [[ $typed == -* ]]; then
        mapfile -t words < <(sed -nE 's/^  (-o, )?(--[^ ]+).*/\2/p' <<<"$help")
        _raysum_offer "$typed" "${words[@]}" --help --version
        return
    fi
    read -ra words < <(sed -nE 's/,//g; s/.*phantom:NAME[^(]*\((.*)\).*/\1/p' <<<"$help")
    if [[ $before$sign == phantom: ]]; then
        _raysum_offer "$typed" "${words[@]}"
        return
    fi
    [[ -z $typed ]] || _raysum_offer "$typed" "${words[@]/#/phantom:}"
    if ((COMP_CWORD == 1)); then
        mapfile -t words < <(sed -nE '/^Commands/,/^$/ s/^  ([a-z][^ ]*).*/\1/p' <<<"$help")
        _raysum_offer "$typed" "${words[@]}"
    fi
    if ((${#COMPREPLY[@]} == 0)); then
        _raysum_files
    else
        mapfile -t words < <(compgen -f -- "$typed")
        ((${#words[@]} == 0)) || compopt -o filenames 2>/dev/null
        COMPREPLY+=("${words[@]}")
    fi
}

complete -F _raysum raysum
