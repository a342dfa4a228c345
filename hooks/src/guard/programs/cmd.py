"""The handler of cmd, whose language is near enough to PowerShell once it is respelt."""

from __future__ import annotations

import functools
import re

from common.tables import table
from guard.command import Command
from guard.programs.children import run_line
from guard.shell.shell import Shell

# Each regex, in this order, and what takes its place.
CMD_SPELLINGS = r"""
\^|(?<![^\s&(])@                                                =>
(?<![>&])&(?!&)                                                 =>  ;
(?i)> *nul\b                                                    =>  >$null
(?i)%cd%                                                        =>  ${PWD}
%(\w+(?:\(x86\))?)%                                             =>  ${\1}
(?i)\bif +not +exist +(<WORD>)                                  =>  if (!(Test-Path \1))
(?i)\bif +exist +(<WORD>)                                       =>  if (Test-Path \1)
(?i)\bif +(?:/i +)?(?:not +)?<TEST> *<WORD>                     =>  if ()
(?i)\bfor +(?:/d +)?/r +(?:/d +)?(<WORD> +)?<LOOP>              =>  foreach ($\2 in dir \1 -Recurse -Include \3)
(?i)\bfor +/f +(?:"[^"]*" +)?%%?([a-z]) +in *\(['`](.*?)['`]\) *do\b  =>  foreach ($\1 in \2)
(?i)\bfor +/f +(?:"[^"]*" +)?<LOOP>                             =>  foreach ($\1 in type \2)
(?i)\bfor +(?:/[dl] +)?<LOOP>                                   =>  foreach ($\1 in % \2)
%%?(?:~f?)?([A-Za-z])\b                                         =>  ${\1}
<START>set +"?(\w+)=([^";&\n]*?)"? *(?=[;&\n]|$)                =>  \1 $env:\2="\3"
'                                                               =>  `'
<START>start +(?:"[^"]*" +)?(?:/\w+ +)*                         =>  \1 &
<START>(?:rem\b|::).*                                           =>  \1
<START>(?:call +|(?="[^"]*" +\w|\$\{))                          =>  \1 &
"""
# What the names between angle brackets stand for. START is where a command begins.
CMD_PARTS = table(r"""
<START>  (?im)(^|[;(){|]|&&|\belse\b)\s*
<TEST>   (?:defined|errorlevel|<WORD> *(?:==|equ|neq|[lg]eq|lss|gtr))
<LOOP>   %%?([a-z]) +in *\(([^)]*)\) *do\b
<WORD>   (?:"[^"]*"|[^\s"=]+)
""")


def cmd(shell: Shell, command: Command) -> str:
    words = [f'"{word}"' if " " in word else word for word in command.inner[1:]]
    line = " ".join(command.inner[:1] + words) or command.site.stdin
    spellings = functools.reduce(lambda text, part: text.replace(*part), CMD_PARTS.items(), CMD_SPELLINGS)
    for pattern, _, spelling in (row.partition("  =>") for row in spellings.strip().split("\n")):
        line = re.sub(pattern.rstrip(), spelling.strip(), line)
    return run_line(shell, command, line)


CMD_HANDLERS = (cmd,)
