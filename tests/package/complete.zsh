#!/usr/bin/env -S zsh -f
# usage: complete.zsh FOLDER TEXT
# Types the text and a tab into a zsh that has the folder's completions, and prints the line that results.
zmodload zsh/zpty
zpty shell zsh -fi
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -uD"
zpty -w shell 'show() { print "\nLINE=$BUFFER="; exit }; zle -N show; bindkey "^T" show; print SET$?'
zpty -r shell output '*SET0*'
zpty -wn shell "$2"$'\t\C-t'
zpty -r shell output '*LINE=*=*'
print -r -- ${${output##*LINE=}%%=*}
