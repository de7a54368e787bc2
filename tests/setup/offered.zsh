# usage: zsh -f offered.zsh FOLDER LINE
# Types LINE and Tab into an interactive Zsh that has the completions in FOLDER, and prints what it would offer.
zmodload zsh/zpty
export FOLDER=$1 OFFERED=$HOME/offered
: >$OFFERED
cat >$HOME/.zshrc <<'END'
fpath=($FOLDER $fpath)
autoload -U compinit && compinit -u
compadd() {
    local -a matches
    [[ ${@[1,(i)(-|--)]} == *-(O|A|D)\ * ]] || builtin compadd -O matches "$@"
    (( $#matches == 0 )) || print -rl -- ${(Q)matches} >>$OFFERED
    builtin compadd "$@"
}
leave() { exit }
zle -N leave
bindkey '^X' leave
unsetopt auto_list
PS1=ready
END
zpty shell ZDOTDIR=$HOME zsh -d -i
zpty -r shell screen '*ready*'
zpty -wn shell "$2"$'\t\C-x'
zpty -r shell >/dev/null
cat $OFFERED
