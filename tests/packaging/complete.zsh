# complete.zsh LINE: what an interactive zsh offers for LINE, with _cook from the current folder.
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)PWD} \$fpath); autoload -U compinit; compinit -u -D"
# In place of being shown, each match is written to a file.
zpty -w shell 'compadd() {
    if (( ${@[(I)-(O|A|D)]} )); then builtin compadd "$@"; return; fi
    local -a found; builtin compadd -O found "$@"; print -rl -- $found >>offers
    builtin compadd "$@"
}'
zpty -w shell 'leave() { exit }; zle -N leave; bindkey "^X" leave; unsetopt autolist'
: >offers
zpty -w -n shell "$1"$'\t\C-X'
while zpty -r shell _; do :; done
cat offers
