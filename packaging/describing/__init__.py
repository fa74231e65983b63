"""Turns the binary's --help into a manual page and completions."""
