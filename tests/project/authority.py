"""What a script's opening claims, and the two ways to hold it to that: by its text, and by what it did."""

import ast
import re

# The modules that a script may import. None is for the network.
LIBRARY = """__future__ argparse collections.abc concurrent.futures contextlib ctypes datetime difflib faulthandler
    fcntl fnmatch functools gc gzip hashlib heapq html itertools json msvcrt operator os pathlib posixpath re
    shlex shutil signal stat subprocess sys tempfile threading time typing zlib""".split()
NEVER = r"eval|exec|__import__|getattr\((?:os|sys|subprocess|shutil), (?!'O_).*|sys\.modules"
# By what a module names. In `os`, what is not known to be harmless is taken for a way to read.
WAYS = {
    "run": r"""(?x) subprocess\.(?![A-Z]\w+(?:Error|Expired|Process)$)\w+
        | os\.(?:system|popen|fork\w*|exec\w+|\w*spawn\w*|kill\w*|startfile)""",
    "call C": r"ctypes\.\w+",
    "write": r"""(?x) os\.(?:open|remove|unlink|rename|replace|rmdir|mkdir|makedirs|ch(?:mod|own)|\w*link(?<!readlink))
        | os\.(?:utime|truncate) | shutil\.(?:rmtree|copy\w*|move) | tempfile\.\w+
        | open\(.*[\ =]'[rb]*[wax+][bt+]*'.* | (?!self\.).*\.(?:write_bytes|write_text|unlink|mkdir|chmod|touch)
        | replace_file | private_folder | discard""",
    "read": r"""(?x) open | .*\.read_(?:bytes|text) | shutil\.\w+ | gzip\.open
        | os\.path\.(?!join|dirname|basename|split\w*|abspath|normpath|relpath|isabs)\w+
        | os\.(?!path$|sep|pathsep|devnull|fs..code|[A-Z_]+$|urandom|isatty|_exit|stat_result|close)\w+""",
}
ONLY_READING = {
    "config": lambda words: any(word.startswith("--get") for word in words),
    "hash-object": lambda words: "-w" not in words,
    "pack-objects": lambda words: "--stdout" in words,
    "symbolic-ref": lambda words: words == ["--short", "HEAD"],
}


class Authority:
    def __init__(self, source):
        self.source = source
        self.opening = ast.get_docstring(ast.parse(source))
        self.runs = " ".join(re.search(r"(?ms)^Runs +(.*?)^Fails", self.opening)[1].split())
        self.git_reads = self.listed(r"to read[\w ]*: ([^.]*)")
        self.git_writes = self.listed(r"to write: ([^.]*)")

    def listed(self, pattern):
        return " ".join(re.findall(pattern, self.runs)).split()

    def modules(self, way):
        named = re.search(rf"(?ms)^  to {way} +(.*?)(?=^  to |\Z)", self.opening)
        return re.findall(r"\w+/[\w/]*", named[1]) if named else []

    def faults_in_text(self):
        _, *parts = re.split(r"(?m)^# =+ (\S+)\.py =+$", self.source)
        for module, text in zip(parts[::2], parts[1::2]):
            yield from self.faults_in_module(module, ast.parse(text))
        for node in ast.walk(ast.parse(self.source)):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                yield from self.faults_in_import(node)
            elif isinstance(node, ast.Constant) and node.value in ("allow", "defer"):
                yield f"has the word {node.value}"

    @staticmethod
    def faults_in_import(node):
        origin = getattr(node, "module", None)
        for alias in node.names:
            hides_a_use = alias.asname or (origin in ("os", "shutil", "ctypes", "subprocess") and alias.name != "Popen")
            if (origin or alias.name) not in LIBRARY or hides_a_use:
                yield f"imports {origin or alias.name}"

    def faults_in_module(self, module, tree):
        may = {way for way in WAYS for name in self.modules(way) if name == module}
        if may or any(name.endswith("/") and module.startswith(name) for name in self.modules("read")):
            may.add("read")
        for node in ast.walk(tree):
            is_plain_call = isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
            if (is_plain_call and node.func.id in ("open", "getattr")) or isinstance(node, (ast.Name, ast.Attribute)):
                text = ast.unparse(node)
                way = next((way for way in WAYS if re.fullmatch(WAYS[way], text)), None)
                if re.fullmatch(NEVER, text):
                    yield f"{module} uses {text}"
                elif way and way not in may:
                    yield f"{module} can {way}: {text}"

    def faults_in_deeds(self, deeds, *, own_state, programs=(), may_change_git=False):
        for kind, what in deeds:
            if kind == "network":
                yield f"used the network: {what}"
            elif kind == "call" and what != "statx":
                yield f"called {what}"
            elif kind == "write" and not any(f"{what}/".startswith(f"{place}/") for place in own_state):
                yield f"wrote {what}"
            elif kind == "run" and not any(re.fullmatch(one, " ".join(what), re.DOTALL) for one in programs):
                yield from self.faults_in_run(what, may_change_git)

    def faults_in_run(self, argv, may_change_git):
        found = re.fullmatch(
            r"git --no-optional-locks (?:-[cC]\0[^\0]*\0|--literal-pathspecs\0)+(.*)",
            "\0".join(argv).replace("\0", " ", 2),
        )
        command, *words = found[1].split("\0") if found else [""]
        if may_change_git and command in self.git_writes:
            return
        options = words[: words.index("--")] if "--" in words else words
        writes_a_file = any(word.startswith("--output") for word in options)
        if command not in self.git_reads or not ONLY_READING.get(command, lambda _: True)(words) or writes_a_file:
            yield f"ran {' '.join(argv)}"
