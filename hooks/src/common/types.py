"""Names for annotations. Start-up is the whole cost of a call, and importing `typing` would add a fifth to it."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser as ArgumentParser
    from argparse import Namespace as Namespace
    from subprocess import Popen as Popen
    from typing import Any as Any
    from typing import Final as Final
    from typing import NoReturn as NoReturn
else:
    Any = ArgumentParser = Final = Namespace = NoReturn = Popen = object

Json = dict[str, Any]
