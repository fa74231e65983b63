"""Writes the completions of commands, options and paths for each shell."""

import re
from shlex import quote

from describing.commands import Command, Completion, Option, Program


def bash(program: Program) -> str:
    def offer(words: list[str]) -> str:
        return f'mapfile -t COMPREPLY < <(compgen -W {quote(" ".join(words))} -- "$word")'

    def paths(kind: str) -> str:
        return f'compopt -o filenames; mapfile -t COMPREPLY < <(compgen {kind} -- "$word")'

    actions = {Completion.NOTHING: ":", Completion.FILE: paths("-f"), Completion.FOLDER: paths("-d")}
    lines = [
        "_kasatka() {",
        "  local word=$2 previous=$3",
        "  COMPREPLY=()",
        "  if ((COMP_CWORD == 1)); then",
        f"    {offer([command.name for command in program.commands] + _names(program.top.options))}",
        "    return",
        "  fi",
        "  case ${COMP_WORDS[1]}:$previous in",
    ]
    for command in program.commands:
        for completion, action in actions.items():
            names = _names([option for option in command.options if option.value and option.completion == completion])
            if names:
                lines.append(f"    {'|'.join(f'{command.name}:{name}' for name in names)}) {action} ;;")
        action = offer(_names(command.options))
        if command.takes_files:
            action = f"if [[ $word == -* ]]; then {action}; else {actions[Completion.FILE]}; fi"
        lines.append(f"    {command.name}:*) {action} ;;")
    return "\n".join([*lines, "  esac", "}", "complete -F _kasatka kasatka", ""])


def zsh(program: Program) -> str:
    commands = " ".join(quote(f"{command.name}:{command.summary}") for command in program.commands)
    lines = [
        "#compdef kasatka",
        "local context state state_descr line",
        "local -A opt_args",
        f"local -a commands=({commands})",
        f"_arguments {_zsh_specs(program.top)} '1:command:->command' '*::argument:->argument' && return",
        "case $state:$words[1] in",
        "  command:*) _describe command commands ;;",
        *(f"  argument:{command.name}) _arguments {_zsh_specs(command)} ;;" for command in program.commands),
    ]
    return "\n".join([*lines, "esac", ""])


def _zsh_specs(command: Command) -> str:
    def escape(text: str) -> str:
        return re.sub(r"[][:\\]", r"\\\g<0>", text)

    def value(option: Option) -> str:
        actions = {Completion.NOTHING: " ", Completion.FILE: "_files", Completion.FOLDER: "_files -/"}
        return f":{escape(option.value)}:{actions[option.completion]}" if option.value else ""

    specs = [
        f"{'*' * option.repeats}{name}[{escape(option.help)}]{value(option)}"
        for option in command.options
        for name in option.names
    ]
    specs += [f"{'*' * argument.repeats}{value(argument)}" for argument in command.positionals]
    return " ".join(map(quote, specs))


def fish(program: Program) -> str:
    at_top = "complete -c kasatka -n __fish_use_subcommand"
    lines = ["complete -c kasatka -f", *(f"{at_top} {_fish_spec(option)}" for option in program.top.options)]
    for command in program.commands:
        lines.append(f"{at_top} -a {command.name} -d {_fish_quote(command.summary)}")
        within = f"complete -c kasatka -n 'contains -- {command.name} (commandline -opc)[2]'"
        lines += [f"{within} {_fish_spec(option)}" for option in command.options]
        if command.takes_files:
            lines.append(f"{within} -F")
    return "\n".join([*lines, ""])


def _fish_spec(option: Option) -> str:
    words = [f"-l {name[2:]}" if name.startswith("--") else f"-s {name[1:]}" for name in option.names]
    if option.value:
        folders = "-x -a '(__fish_complete_directories)'"
        words.append({Completion.NOTHING: "-x", Completion.FILE: "-rF", Completion.FOLDER: folders}[option.completion])
    return " ".join([*words, "-d", _fish_quote(option.help)])


def _fish_quote(text: str) -> str:
    return "'" + re.sub(r"['\\]", r"\\\g<0>", text) + "'"


def _names(options: list[Option]) -> list[str]:
    return [name for option in options for name in option.names]
