#compdef raysum
# Completion for Zsh. Commands, options and their choices come from the program's help.

setopt local_options extended_glob
local program=${${(Q)words[1]}/#\~\//$HOME/} help line action
local -a command commands phantoms options match mbegin mend

# A first word that is no command counts as the viewer's source.
(( CURRENT > 2 )) && [[ $words[2] != -* ]] && command=(${(Q)words[2]})
help=$($program $command --help-all 2>/dev/null) || return 1

# A long option has its meaning on the next line.
for line in ${(f)${help//$'\n'   ##/  }}; do
    if [[ $line == (#b)'  '(-o, |)(--[^ ]##)' '([^ ]#)' '#(*) ]]; then
        local short=$match[1] name=$match[2] placeholder=$match[3] meaning="[${match[4]//[][]/}]"
        case $placeholder in
        FILE* | OUT*) action=_files ;;
        *'|'*) action="(${(@)${(@s:|:)placeholder}:#*[A-Z]*})" ;;
        *) action=' ' ;;
        esac
        options+=("$name${placeholder:+=}$meaning${placeholder:+:${placeholder//:/\\:}:$action}")
        [[ -z $short ]] || options+=("-o${meaning}:OUT:_files")
    elif [[ $line == (#b)'  '([a-z][^ ]#)' '##(*) ]]; then
        commands+=("$match[1]:$match[2]")
    elif [[ $line == (#b)*phantom:NAME*\((*)\)* ]]; then
        phantoms=(phantom:${^${(s:, :)match[1]}})
    fi
done

local context state state_descr result=1
local -A opt_args
_arguments -S $options '--help[Describe the options]' '--version[Print the version]' '*: :->source' && result=0
if [[ $state == source ]]; then
    (( CURRENT == 2 )) && _describe command commands && result=0
    [[ -n $PREFIX ]] && compadd -a phantoms && result=0
    _files && result=0
fi
return result
