"""Writes `_keywords.py` from the library's declarations of its options: python keywords.py > _keywords.py"""

import json
import textwrap

from coincide import _core

HEAD = '''"""The keywords of each command, for type checkers and editors. tests/keywords.py writes this file."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypedDict

Name = str | float
Path = str | PathLike[str]
Format = Literal["text", "markdown", "html", "latex", "json", "csv"]
'''
PLAIN = {"flag": "bool", "integer": "int", "number": "float", "text": "Name", "path": "Path"}
PAIRS = "str | Sequence[str] | Mapping[Any, Any]"
THREADS = {"name": "threads", "shape": "integer", "help": "The number of threads; by default one for each core."}


def annotation(shape):
    if isinstance(shape, str):
        return PLAIN.get(shape, PAIRS)
    if "choice" in shape:
        return f"Literal{json.dumps(shape['choice'])}"
    item = annotation(shape["list"]) if isinstance(shape["list"], str) else "str"
    return f"{item} | Sequence[{item}]"


def typed_dict(name, bases, about, options):
    lines = ["", "", f"class {name}({', '.join(bases) or 'TypedDict'}, total=False):", f'    """{about}"""']
    lines += [""] if options else []
    for option in options:
        lines += textwrap.wrap(option["help"], 112, initial_indent="    #: ", subsequent_indent="    #: ")
        shape = "pairs" if option["name"] == "sweep" else option["shape"]
        lines.append(f"    {option['name'].replace('-', '_')}: {annotation(shape)}")
    return "\n".join(lines) + "\n"


def module():
    commands = json.loads(_core.declarations())
    reading = commands["inspect"]
    estimating = [option for option in commands["estimate"] if option not in reading]
    shared = {"Reading": reading, "Estimating": estimating}
    text = HEAD + typed_dict("Reading", [], "How to read the ratings.", reading)
    text += typed_dict("Estimating", [], "The coefficients and their intervals.", [*estimating, THREADS])
    for command, options in commands.items():
        if command not in ("inspect", "codebook"):
            bases = [name for name, group in shared.items() if all(option in options for option in group)]
            own = [option for option in options if not any(option in shared[base] for base in bases)]
            text += typed_dict(f"{command.title()}Options", bases, f"The keywords of ``{command}``.", own)
    return text


if __name__ == "__main__":
    print(module(), end="")
