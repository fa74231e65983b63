"""Writes kasatka(1)."""

from pathlib import Path
from string import Template

from describing.commands import Command, Option, Program

TEMPLATE = Path(__file__).with_name("kasatka.1.in")


def page(program: Program) -> str:
    commands = "\n".join(line for command in program.commands for line in _section(command))
    return Template(TEMPLATE.read_text()).substitute(version=program.version, commands=commands)


def _section(command: Command) -> list[str]:
    lines = [f".SS kasatka {_escape(f'{command.name} {command.usage}')}", _sentences(command.summary, command.footer)]
    for option in command.positionals + command.options:
        if "--help" not in option.names:
            default = option.default and f"The default is {option.default}"
            lines += [".TP", _signature(option), _sentences(option.help, default, option.rules)]
    return lines


def _signature(option: Option) -> str:
    names = ", ".join(rf"\fB{_escape(name)}\fR" for name in option.names)
    value = rf" \fI{_escape(option.value)}\fR" if option.value and option.names[0].startswith("-") else ""
    return names + value + (" ..." if option.repeats else "")


def _sentences(*texts: str) -> str:
    return r"\&" + " ".join(_escape(text.removesuffix(".")) + "." for text in texts if text)


def _escape(text: str) -> str:
    return text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
