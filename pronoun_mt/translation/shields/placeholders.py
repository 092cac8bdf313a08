"""What a program fills in or acts on, in a game's or an application's text."""

import re

# Codes that colour, pause or break the text, and stand for no word.
FORMATTING = re.compile(
    r"\\(?:[Cc]|[Ff][Ss]|[Ii]|[Pp][XYxy])\[[^\[\]\s]{1,20}\]|\\[nrt](?![\[A-Za-z])|\\[.|!<>^{}$]"
    r"|</?[A-Za-z][A-Za-z0-9-]*(?:[ =][^<>]{0,120})?/?>"
    r"|\[/[A-Za-z]+\]|\[(?:[bius]|(?:color|size|url|font)=[^\[\]]{1,80})\]"
    r"|\{/[a-z]+\}|\{(?:[biuwp]|nw|(?:color|size|cps|w)=[^{}]{1,20})\}|§[0-9a-fk-or]"
)
_VALUE = (
    r"\{\{[^{}]{1,60}\}\}|[$#%]?\{(?:[!-z|~]{0,60}|\w{1,6})\}"  # {{ x }}, {0:.2f}, ${x}, {玩家}
    r"|\\[A-Za-z]{1,4}\[(?:[^\[\]\s]|\[[0-9]+\]){1,30}\]|\\[A-Z]"  # \N[2], \V[\V[1]], \G
    r"|%[A-Za-z_][A-Za-z0-9_]+%|\$[A-Za-z_][A-Za-z0-9_]*\$?"  # %NAME%, $name
    r"|(?<![0-9])%(?:\([A-Za-z_]\w*\)|[0-9]+\$)?[-+0#]?[0-9]*(?:\.[0-9]+)?l{0,2}[sdifuxXeg@](?:%%)?"
    r"|(?<![0-9])%[0-9]{1,2}(?![0-9A-Fa-f])"  # %1
    r"|\[\[?[A-Za-z_][A-Za-z0-9_.!:= -]{0,40}\]\]?"  # [name]
)
PLACEHOLDER = re.compile(rf"(?P<formatting>{FORMATTING.pattern})|{_VALUE}")
