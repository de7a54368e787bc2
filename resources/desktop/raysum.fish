# Completion for fish. Commands, options and their choices come from the program's help.

function __raysum_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    # A first word that is no command counts as the viewer's source.
    set -l program (string replace -r '^~/' $HOME/ -- $words[1])
    set -l help ($program (string match -v -- '-*' $words[2]) --help-all 2>/dev/null)

    set -l option (string replace -r '^-o$' -- --output $words[-1])
    set -l prefix ''
    if string match -q -- '--*=*' $typed
        set option (string split -f1 = -- $typed)
        set prefix $option=
    end
    set -l placeholder (string replace -rf -- '^  (?:-o, )?(?=--)'(string escape --style=regex -- $option)' (\S+).*' '$1' $help)

    if string match -qr '^(FILE|OUT)' -- $placeholder
        __fish_complete_path (string replace -- "$prefix" '' $typed) | string replace -r '^' -- "$prefix"
    else if set -q placeholder[1]
        string split '|' -- $placeholder | string replace -rf '^([a-z][a-z0-9-]*)$' -- $prefix'$1'
    else if string match -q -- '-*' $typed
        string replace -rf '^  (?:-o, )?(--\S+) \S* *(.*)' '$1'\t'$2' -- $help
        printf '%s\n' --help --version
    else
        set -q words[2]; or string replace -rf '^  ([a-z]\S*) +(.*)' '$1'\t'$2' -- $help
        string replace -rf '.*phantom:NAME[^(]*\((.*)\).*' '$1' -- $help | string split ', ' | string replace -r '^' phantom:
        __fish_complete_path $typed
    end
end

complete -c raysum -f -a '(__raysum_complete)'
