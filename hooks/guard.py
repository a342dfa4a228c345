#!/usr/bin/env python3
"""PreToolUse hook: deny a tool call, ask about it, advise on it, or stay silent. Fails closed.

    event -> commands -> effects (run, read, write, delete) -> rules -> strictest decision -> JSON

A decision is one JSON object and exit 0. No opinion is no output. A failure is one line on stderr and exit 2.
Never exit 1, which lets the call run. Never JSON with exit 2, and nothing else on stdout. Never `allow` or `defer`.

Teams put their own rules in policy.json, beside this file. For people, see `guard.py --help`.
"""

from __future__ import annotations  # needs Python 3.9 or later

import functools
import gc
import itertools
import json
import os
import posixpath
import re
import sys
import time

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    print("guard.py needs Python 3.9 or later: a person must put one first on PATH", file=sys.stderr)
    sys.exit(2)

TYPE_CHECKING = False  # Start-up is the whole cost, so a module is imported only on the path that needs it.
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from typing import Any, NoReturn

    Json = dict[str, Any]
    Targets = list[tuple[str, str]]  # each redirection: its operator and its word

VERSION = "1.1.0"
HERE = os.path.dirname(os.path.abspath(__file__))
POLICY_FILE = os.path.join(HERE, "policy.json")

DEADLINE_SECONDS = 8
MAX_EVENT_BYTES = 16_000_000
MAX_NESTING = 40
MAX_STEPS = 500_000
MAX_COMMANDS = 50_000
MAX_FILES = 50_000
MAX_EXPANDED_CHARS = 32_000_000
MAX_ALTERNATIVES = 16

regex: Callable[..., re.Pattern[str]] = functools.cache(re.compile)  # compiled at first use


# ======================================================================================================================
# Types
# ======================================================================================================================

# Text that can't be known is written as a mark, so it flows through variables, pipes and files like any other text.
UNKNOWN = "\ufdd0"
PIPED = UNKNOWN + "\ufdd1"  # ... and arrives through a pipe
FETCHED = UNKNOWN + "\ufdd2"  # ... and was downloaded or decoded
SECRET = UNKNOWN + "\ufdd3"  # ... and is the contents of a secret file
TOKEN = UNKNOWN + "\ufdd4"  # ... and is one credential, which a program may be given but not print
ENVIRONMENT = UNKNOWN + "\ufdd5"  # ... and is the whole environment
CONFIDENTIAL = (SECRET, TOKEN, ENVIRONMENT)
ITEM = "\ufdd6"  # stands between the items of an array


class GuardError(Exception):
    """The guard can't decide. The message is shown, so it never quotes the event."""


class PolicyError(GuardError):
    """policy.json is broken."""


class UnreadableError(Exception):
    """A command line is malformed, or past a limit."""


class Glob(str):
    """A word with a wildcard that no quote protects."""

    __slots__ = ()


class Node:
    """A piece of a parsed command line. ShellReader lists the kinds."""

    __slots__ = ("kids", "kind", "redirects", "text")

    def __init__(self, kind: str, text: str = "", kids: Iterable[Node] = ()) -> None:
        self.kind, self.text, self.kids = kind, text, list(kids)
        self.redirects: list[Node] = []


class Command:
    """One program that would run: its words, where it runs and what it is fed, with options read as it reads them."""

    def __init__(self, words: list[str], cwd: str, host: str = "", stdin: str = "", typed: str = "") -> None:
        self.words, self.cwd, self.host, self.stdin, self.typed = words, cwd, host, stdin, typed
        self.program = self.name = program_name(words[0]) if words else ""  # name gains subcommands: "git:push"
        self.options: dict[str, list[str]] = {}
        self.git_options: dict[str, list[str]] = {}  # those before git's subcommand
        self.places: list[int] = []  # where in `words` the operands stand, subcommands included
        self.subcommands = 0
        self.doubtful: set[int] = set()  # places that may hold the value of the option before them
        self.own = len(words)  # the words after these belong to a command that this one runs
        self.captured = False  # its output becomes part of another command
        self.failed = False  # true while what follows its `||` is read
        self.read_options()
        self.operands = [words[place] for place in self.places[self.subcommands :]]
        self.labels = {label for label, terms in signatures(self.name) if self.fits(terms)}

    def read_options(self) -> None:
        words, at = self.words, 1
        while at < len(words):
            word, at = words[at], at + 1
            if word == "--":
                self.options[word] = words[at:]
                break
            if word.startswith("-") and word != "-":
                at += self.read_option(word, words[at : at + 1], at)
                if self.program == "python" and ("-c" in self.options or "-m" in self.options):
                    break
                continue
            self.places.append(at - 1)
            count = len(self.places) - self.subcommands
            if count == 1 and (self.name == "git" or f"{self.name}:{word.lower()}" in SUBCOMMANDS):
                if self.name == "git":
                    self.git_options, self.options = self.options, {"--config": self.values("-c")}
                self.name += ":" + word.lower().replace(":", "-")
                self.subcommands += 1
                self.doubtful.discard(at - 1)
            elif count > STOPS_AFTER.get(self.name, count):
                break
        self.places += range(at, len(words))

    def read_option(self, word: str, following: list[str], at: int) -> int:
        """Record one option or cluster. Returns how many of the following words it took."""
        valued = valued_options(self.name)
        name, attached, value = word.partition("=")
        if not word.startswith("--") and not (len(name) > 2 and name in valued) and self.program not in ONE_DASH:
            for end, letter in enumerate(word[1:], 2):
                name, attached = "-" + letter, word[end:]
                self.options.setdefault(name, [])
                if name in valued:
                    break
            value = attached if attached == "=" else attached.removeprefix("=")
        values = self.options.setdefault(name, [])
        if attached:
            values.append(value)
        elif name in valued or ("--*" in valued and len(name) > 2 and not name.startswith(SWITCHES)):
            values += following
            return len(following)
        else:
            self.doubtful.add(at)
        return 0

    def has(self, *names: str) -> bool:
        if self.program in ABBREVIATING:
            short = [given for given in self.options if len(given) > 2]
            if any(name.startswith(given) for given in short for name in names):
                return True
        return not self.options.keys().isdisjoint(names)

    def values(self, *names: str) -> list[str]:
        return [value for name in names for value in self.options.get(name, ())]

    def fits(self, terms: list[str]) -> bool:
        """Whether the command has one of the signatures that SIGNATURES describes."""
        places, anywhere = iter(self.places), False
        for term in terms:
            if term == "...":
                anywhere = True
            elif term == "$":
                return next(places, None) is None
            elif term[0] in "-!":
                if self.has_term(term.lstrip("!")) == (term[0] == "!"):
                    return False
            elif not self.reaches_operand(term, places, anywhere=anywhere):
                return False
        return True

    def has_term(self, term: str) -> bool:
        options, _, wanted = term.partition("=")
        if wanted:
            return any(either(wanted, value.lower()) for value in self.values(*options.split("|")))
        return bool(self.options) if options == "-*" else self.has(*options.split("|"))

    def reaches_operand(self, term: str, places: Iterator[int], *, anywhere: bool) -> bool:
        for place in places:
            if either(term, self.words[place].lower()):
                return True
            if not anywhere and place not in self.doubtful:
                break
        return False


class Effect:
    """What a tool call does. `how` refines `kind`:

    run     "" | fetched (downloaded text as code) | unseen (text that the guard can't read) | bomb | drop (data)
    read    "" | tree | shown (a secret reaches the model, the network or an ordinary file)
    write   "" (replace or edit) | append | create | mode | tree (a recursive change of mode)
    delete  "" | tree | move
    """

    def __init__(
        self, kind: str, command: Command, how: str = "", named: str = "", path: str = "", glob: str = ""
    ) -> None:
        self.kind, self.command, self.how = kind, command, how
        self.named, self.path = named, path  # absolute: before and after symlinks
        self.glob = glob  # the wildcard that found this file, which has an effect of its own


# ======================================================================================================================
# Tables
# ======================================================================================================================


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def table(text: str) -> dict[str, str]:
    """Rows of `key|key value`. A later row for the same key adds to the value."""
    rows: dict[str, str] = {}
    for row in text.strip().splitlines():
        keys, _, value = row.strip().partition(" ")
        for key in keys.split("|"):
            rows[key] = f"{rows[key]} {value.strip()}" if key in rows else value.strip()
    return rows


# ---- Programs and their options

SAME_PROGRAM = table("""
    python2|python3|pythonw|py|pypy|pypy3|ipython           python
    nodejs|tsx|ts-node|zx                                   node
    bash|zsh|dash|ash|ksh|mksh|fish|csh|tcsh                sh
    powershell                                              pwsh
    podman|nerdctl|finch                                    docker
    podman-compose                                          docker-compose
    oc|k|kubecolor                                          kubectl
    tofu|opentofu|tf|tflocal                                terraform
    egrep|fgrep|zgrep|ggrep|ugrep                           grep
    gawk|mawk|nawk                                          awk
    gsed                                                    sed
    grm                                                     rm
    gfind|bfs                                               find
    fdfind                                                  fd
    gtimeout                                                timeout
    ncat|netcat|telnet                                      nc
    flyctl                                                  fly
    https|xh|xhs                                            http
    valkey-cli|keydb-cli                                    redis-cli
    mariadb                                                 mysql
    mariadb-admin                                           mysqladmin
    rake                                                    rails
    django-admin                                            manage.py
    sls                                                     serverless
    hub                                                     git
    aws-cli|awslocal|aws2                                   aws
    gradlew                                                 gradle
    mvnw                                                    mvn
""")
ABBREVIATING = names("git rm cp mv chmod chown chgrp sed tee tar")  # these take a unique prefix of a long option
ONE_DASH = names("terraform terragrunt find openssl go java pwsh vault consul nomad packer sqlite3 duckdb ffmpeg")

# The options that take a value. "--*" is every long option that does not start like one of SWITCHES.
VALUED = table("""
    sudo|doas|run0|pkexec   -u -g -h -p -C -D -R -r -t -T -U --user --group --host --prompt --chdir --role
    su|runuser              -c -s -g -G -u --command --shell --group --user
    env                     -u -C -S -P --unset --chdir --split-string
    nice|ionice             -n -c -p --adjustment --class --classdata
    timeout                 -s -k --signal --kill-after
    time|stdbuf             -f -o -i -e --format --output --input --error
    exec                    -a
    caffeinate              -t -w
    strace|ltrace           -e -o -p -s -u -E -P
    flock                   -c -w -E --command --timeout --wait
    script|sg               -c --command
    chroot|systemd-run|nsenter  -t -u -p -E --userspec --unit --property --target --uid
    sshpass                 -p -f -d
    pdsh|pssh|clush         -w -h -H -l -g
    ansible                 -a -m -i -u -e --args
    java                    -jar -cp
    watch                   -n --interval
    xargs                   -a -d -E -I -J -L -n -P -R -s --arg-file --delimiter --max-args --max-procs
    parallel                -j -n -N -a -I -S -P --jobs --colsep --joblog --timeout --delay --halt
    ssh                     -b -B -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w
    scp|sftp                -c -F -i -J -l -o -P -S
    tmux                    -c -e -F -f -L -n -S -s -t -x -y
    screen                  -S -c -p -t
    wsl                     -d -u --distribution --user --cd
    sh                      -o -O --rcfile --init-file
    nix-shell               -I --run --command
    npx|bunx|pnpx|npm:exec  -p -c --package --call
    npm|pnpm|yarn|bun       -C -F --prefix --dir --cwd --filter --workspace --registry
    bun|node|deno           -e -r --eval --require --import --env-file
    python                  -c -m -W -X
    perl                    -e -E -I -M -m -F
    ruby|lua|osascript|rscript  -e -r -I
    php                     -r -d -c
    uv:run|uvx              --* -p -w
    conda:run|mamba:run|micromamba:run  -n -p --name --prefix --cwd
    dotenv                  -e -f -v -c
    docker                  -H --host --context --config --log-level
    docker:compose|docker-compose   -f -p --file --project-name --project-directory --profile --env-file
    docker:run|docker:exec|docker:container:run|docker:container:exec   --* -e -v -p -u -w -h -l -m -a -c
    docker:compose:run|docker:compose:exec|docker-compose:run|docker-compose:exec   --* -e -v -u -w -l
    kubectl|helm            -n -f -k -l -o -c -s --namespace --context --kube-context --kubeconfig --cluster --user
    kubectl|helm            --filename --kustomize --values --selector --output --container --set --server
    git                     -C -c --git-dir --work-tree --namespace --config-env
    git:push                -o --push-option --repo --receive-pack --exec
    git:checkout|git:switch -b -B --orphan --conflict
    git:restore             -s --source
    git:clean               -e --exclude
    git:stash|git:commit|git:tag    -m -F --message --file
    git:log|git:show|git:diff       -S -G -n --grep --author --format
    git:rebase|git:difftool -x -s -X --exec --extcmd --onto
    git:filter-branch       --tree-filter --index-filter
    git:gc|git:reflog       --expire
    gh|glab                 -X -R -H -f -F -q -t -b --method --repo --header --field --jq --title --body --search
    az                      -m --method
    gcloud                  --command --project --zone
    vagrant:ssh|fly:ssh     -c -C --command
    curl                    -X -H -d -F -o -T -u -A -b -c -e -E -K -m -w -x --request --header --data --data-binary
    curl                    --data-raw --data-urlencode --json --form --output --upload-file --user --url
    wget                    -O -o -P --output-document --directory-prefix --method --header --post-data --post-file
    nc                      -e -c -w -p --exec --sh-exec
    grep|git:grep           -e -f -m -A -B -C -d --regexp --file --include --exclude --exclude-dir --max-count
    grep|rg                 --context --after-context --before-context --max-count --max-depth
    rg|ag|ack               -e -f -m -A -B -C -g -t -T -r -j -M --regexp --file --glob --iglob --type --pre
    sed                     -e -f --expression --file
    awk                     -F -v -f -i --file
    jq|yq                   -f --from-file --indent
    cut                     -d -f -c -b
    sort                    -o -k -t --output
    head|tail               -n -c
    cp|mv|ln|install        -t -S -m -o -g --target-directory --suffix --mode --owner --group
    rsync                   -e -f --rsh --exclude --include --filter --exclude-from --files-from
    tar                     -f -C -T -X --file --directory --exclude --to-command
    unzip|zip               -d -x -P
    openssl                 -in -out -keyout
    truncate|shred          -s -r -n --size --reference --iterations
    touch|mkdir             -d -r -t -m
    mktemp                  -p
    read                    -a -d -n -N -p -t -u
    printf                  -v
    fd                      -e -t -d -E --extension --type --max-depth --exclude
    psql|pgcli              -c -d -f -h -p -U -v --command
    mysql|mycli|sqlcmd      -e -h -u -P -D -Q -q --execute
    redis-cli               -h -p -a -n -u --user --pass
    crontab                 -u
    aws|heroku              -c --query-string --sql
""")
SWITCHES = tuple(
    "--rm --detach --interactive --tty --privileged --init --read-only --no- --quiet --verbose --help --all- "
    "--publish-all --service-ports --build --remove-orphans --frozen --locked --isolated --offline --active --dev "
    "--script --module --exact --refresh --upgrade".split()
)

# ---- Programs that run other programs

# How many operands are the wrapper's own, then how it runs the rest: as one shell `line`, as a line `each`, on another
# `host`, or, when there is no rest, as a `login` shell that reads its input.
WRAPPERS = table("""
    env|nohup|nice|ionice|time|command|builtin|exec|setsid|stdbuf|unbuffer|caffeinate|noglob|nocorrect  0
    strace|ltrace|valgrind|busybox|toybox|sshpass|xvfb-run|proxychains|torsocks|systemd-run|unshare     0
    nsenter|fakeroot|firejail|chronic|screen|rtk|rtk:proxy|cross-env|dotenv|dotenv:run|corepack|wsl     0
    npx|bunx|pnpx|uvx|npm:exec|npm:x|pnpm:exec|pnpm:dlx|yarn:exec|yarn:dlx|bun:x|uv:run|uv:tool:run     0
    pipx:run|poetry:run|pipenv:run|pdm:run|hatch:run|rye:run|pixi:run|conda:run|mamba:run|asdf:exec     0
    micromamba:run|bundle:exec|rbenv:exec|pyenv:exec|composer:exec|git:bisect:run|xcrun|winpty|sail     0
    k3s|k0s|microk8s|shx                                                                        0
    sudo|doas|pkexec|run0                                                                       0 login
    at|batch                                                                                    9 login
    concurrently|hyperfine                                                                      0 each
    timeout|flock|chroot|chrt|taskset|gosu|su-exec|direnv:exec|yarn:workspace                   1
    eval|watch|git:submodule:foreach|tmux:new|tmux:new-session|tmux:new-window|tmux:neww        0 line
    tmux:split-window|tmux:splitw|tmux:run-shell|tmux:send-keys|tmux:send                       0 line
    ssh                                                                                         1 line host login
    docker:exec|docker:run|docker:container:exec|docker:container:run|docker:compose:exec       1 host
    docker:compose:run|docker-compose:exec|docker-compose:run                                   1 host
    heroku:run|pdsh|pssh|clush                                                                  0 line host
""")
# Options whose value is a shell line.
CODE_OPTIONS = table("""
    su|runuser|flock|script|sg|vagrant:ssh  -c --command
    npx|npm:exec                            -c --call
    env                                     -S --split-string
    nix-shell                               --run --command
    git:rebase|git:difftool                 -x --exec --extcmd
    git:filter-branch                       --tree-filter --index-filter
    gcloud|fly:ssh                          -C --command
    tar                                     --to-command
    ansible                                 -a --args
    rg                                      --pre
""")
GIT_PROGRAM_VARIABLES = names("GIT_PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_SSH_COMMAND GIT_EXTERNAL_DIFF")
GIT_COMMANDS = names("""add am apply bisect blame branch cat-file check-ignore checkout cherry-pick clean clone commit
    config describe diff diff-tree fetch for-each-ref gc grep init log ls-files ls-remote ls-tree merge merge-base mv
    pull push rebase reflog remote reset restore rev-list rev-parse revert rm shortlog show show-ref stash status
    submodule switch symbolic-ref tag worktree""")  # these can't be aliases, so git is not asked about them


REMOTE = names("ansible kubectl gcloud vagrant fly lxc incus multipass az")  # what these run, they run somewhere else
RUNS_BINARIES = names("pnpm yarn bun")  # `pnpm prisma` runs prisma ...
OWN_SUBCOMMANDS = names("rm install env set ln link unlink patch exec run test")  # ... but `pnpm rm` is not rm
PASSES_ARGUMENTS = names("npm pnpm yarn bun cargo go dotnet make just node python git")  # no command after `--`
FIND_NEUTRAL = names("-type -depth -mindepth -maxdepth -xdev -print -print0")  # these leave `find .` as wide as it was
INTERPRETERS = table("""
    python                  -c
    node|bun|deno           -e --eval
    perl                    -e -E
    ruby|lua|osascript|rscript  -e
    php                     -r
""")
# What an interpreter's call does with its strings: `run`, `query`, `drop` and `open`, or the program that it is like.
CALLS = table("""
    system|popen|exec|execsync|shell_exec|passthru|getoutput|getstatusoutput|execute|script|capture2    run
    run|call|check_call|check_output|spawn|spawnsync|execfile|execfilesync|execv|execvp|execl|execlp    run
    executescript|query                                                                                 query
    drop_all|drop_database|dropdatabase|flushall|flushdb                                                drop
    open|fopen|read|readlines|read_text|read_bytes|readfile|readfilesync|readtextfile|readtextfilesync  open
    file_get_contents|createreadstream|dotenv_values                                                    open
    write_text|write_bytes|writefile|writefilesync|writetextfile|file.write|file_put_contents           tee
    createwritestream|truncate|truncatesync                                                             tee
    appendfile|appendfilesync                                                                           tee -a
    rmtree|rm_rf|rm_r|remove_tree|remove_dir|remove_entry|rimraf|emptydirsync|removesync                rm -r
    rm|rmsync|rmdir|rmdirsync|unlink|unlinksync|os.remove|fs.remove|deno.remove|file.delete             rm
    shutil.move|os.rename|renamesync|fileutils.mv                                                       mv
    shutil.copy|shutil.copy2|copyfile|copyfilesync|fileutils.cp                                         cp
    requests.delete|httpx.delete|axios.delete                                                           curl -XDELETE
""")

SUBCOMMANDS = {name[:end] for name in (*WRAPPERS, *CODE_OPTIONS) if ":" in name for end in (None, name.rfind(":"))}
STOPS_AFTER = {name: int(way[0]) for name, way in WRAPPERS.items()}  # own operands; options after them are not theirs
STOPS_AFTER.update(dict.fromkeys(("sh", "xargs", "parallel", "python", "node", "perl", "ruby", "php"), 0))

# ---- What programs do with files

# What a program does with its operands. One that is not here reads them.
OPERANDS = table("""
    ls|ll|dir|tree|stat|file|du|df|wc|test|[|echo|printf|basename|dirname|realpath|readlink|which|type|man      name
    find|fd|locate|mktemp|sleep|true|false|:|pwd|kill|tr|seq|code|open|xdg-open|lsof|getfacl|lsattr|namei       name
    md5|md5sum|shasum|sha1sum|sha256sum|sha512sum|cksum|cmp|ssh-add|ssh-keygen|ssh-copy-id|direnv|keytool       name
    eza|exa|lsd|git|printenv|get-childitem|get-item|test-path|join-path                                         name
    git:checkout|git:restore                                                                                    create
    git:show|git:diff|git:blame|git:cat-file|git:log                                                            read
    grep|rg|ag|ack|git:grep|sed|awk|jq|yq|sd                                                                    script
    cp|mv|ln|install|rsync|scp|git:mv                                                                           copy
    tee|sponge|truncate|set-content|fallocate|sudoedit|patch                                                    write
    vi|vim|nvim|nano|emacs|ed|ex|dos2unix|visudo                                                                edit
    touch|mkdir|mkfifo|new-item                                                                                 create
    chmod|chown|chgrp|chattr|chflags|setfacl|takeown|icacls                                                     mode
    rm|unlink|git:rm                                                                                            delete
    rimraf|shred|srm|wipe|trash|trash-put|del-cli                                                               wipe
""")
# Options that name a file which is written.
OUTPUT_OPTIONS = table("""
    curl|sort|gcc|cc|clang|go|pandoc|gpg|base64     -o --output
    wget                                            -O -P --output-document --directory-prefix
    openssl                                         -out -keyout
    unzip                                           -d
""")
# An option with one of these in its name uses or skips a file and does not show it. So do the short ones below.
USING_WORDS = (
    "env key cert identity config credential netrc secret pass token auth exclude ignore title message out".split()
)
USING_OPTIONS = table("""
    ssh|scp|sftp|rsync|age|mosh     -i -e -F -o --rsh
    docker|docker-compose           -v -e --volume --mount
    curl|wget|http                  -H -u -E -K -b --header --user
    dotenv|env-cmd|dotenvx          -e -f
    gh|glab                         -q -t -b --jq --body --search
    zip                             -x
    git                             -S -G --grep
""")
NETWORK = names("curl wget http nc socat ssh scp sftp ftp rsync dig nslookup host ping mail sendmail aria2c fetch")
FILTERS = names("cat tee head tail sort uniq tac grep rg")  # their output is some of their input
REFORMATTERS = FILTERS | names(
    "tr cut sed awk base64 xxd od rev jq less more fold"
)  # ... or all of it, in another form

# ---- Places

USUAL_VARIABLES = table("""
    HOME|USERPROFILE    {home}
    TMPDIR|TEMP|TMP     {temp}
    USER|USERNAME       {user}
    SHELL               /bin/sh
    SYSTEMROOT|WINDIR   C:/Windows
    SYSTEMDRIVE         C:
    PROGRAMFILES        C:/Program Files
    PROFILE             {home}/Documents/PowerShell/profile.ps1
    NULL                /dev/null
    FALSE               false
    IFS                 {space}
""")


SYSTEM_DIRS = names("""/bin /boot /dev /etc /lib /lib32 /lib64 /opt /proc /sbin /sys /usr /var /system /library
    /applications /c/windows /c/programdata /c/programfiles /c/programfiles(x86)""")
CRITICAL_DIRS = SYSTEM_DIRS | names("""/ /home /root /srv /mnt /media /run /snap /nix /users /volumes /private /c/users
    /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/local /usr/share /var/lib""")
TEMP_DIRS = ("/tmp", "/var/tmp", "/var/folders", "/dev/shm", "/c/windows/temp")
HARMLESS_DEVICES = tuple("null zero full random urandom std fd/ tty pts/ console shm/ tcp/ udp/ kmsg log cu.".split())
STARTUP_FILES = """.bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile
    .zlogin .kshrc .cshrc .tcshrc .xprofile .ssh .gitconfig .config/fish .config/autostart .config/systemd
    .config/powershell documents/powershell documents/windowspowershell library/launchagents""".split()
DISPOSABLE = names("""node_modules bower_components dist build out target obj coverage htmlcov tmp .tmp .cache
    __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .venv venv .eggs .ipynb_checkpoints
    .next .nuxt .output .svelte-kit .astro .turbo .vite .parcel-cache .angular .docusaurus .expo .nyc_output .nx
    .gradle .terraform .dart_tool .build _build _site Pods DerivedData CMakeFiles storybook-static test-results
    playwright-report .DS_Store .coverage .eslintcache""")
DISPOSABLE_ENDINGS = (".pyc", ".pyo", ".o", ".class", ".egg-info", ".tsbuildinfo", ".tmp")

SECRET_NAMES = names(""".env .dev.vars .netrc _netrc .pgpass .my.cnf .pypirc .git-credentials .vault-token .s3cfg .boto
    .envrc .terraformrc logins.json key4.db wallet.dat
    .htpasswd .dockercfg .secrets .credentials.json credentials.json credentials.toml credentials.tfrc.json kubeconfig
    secrets.json secrets.yml secrets.yaml secrets.toml application_default_credentials.json terraform.tfstate""")
SECRET_STARTS = (".env.", ".env-", ".env_", ".dev.vars.", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "ssh_host_")
SECRET_ENDINGS = (".env", ".key", ".pem", ".p12", ".pfx", ".p8", ".ppk", ".jks", ".keystore", ".kdbx", ".keytab")
SECRET_IN_HOME = tuple(
    """.ssh .aws .gnupg .azure .kube .npmrc .docker/config.json .config/gcloud .config/gh/hosts.yml
    .config/hub .config/glab-cli .config/rclone .config/doctl .config/op .config/sops .config/containers/auth.json .oci
    .cargo/credentials .gem/credentials .m2/settings.xml .gradle/gradle.properties .password-store .codex/auth.json
    .cache/huggingface/token .local/share/keyrings library/keychains .config/heroku .config/az .config/google-chrome
    .config/chromium .mozilla .databrickscfg .claude.json""".split()
)
SECRET_IN_SYSTEM = tuple(
    "/etc/shadow /etc/gshadow /etc/master.passwd /etc/ssl/private /run/secrets /var/run/secrets".split()
)
# A name with one of these parts holds no secret. With one of the second kind it holds none unless it also says "key".
PUBLIC_PARTS = names("example sample template tmpl tpl dist defaults schema pub public known authorized md ts js py")
CERTIFICATE_PARTS = names("cert certificate crt ca cacert chain fullchain csr bundle process meta")
SECRET_VARIABLES = tuple(
    """TOKEN SECRET PASSWORD PASSWD DB_PASS _PAT APIKEY API_KEY ACCESS_KEY SECRET_KEY PRIVATE_KEY
    SIGNING_KEY MASTER_KEY ROLE_KEY ENCRYPTION_KEY""".split()
)

# In these modes, the client shows nobody a hook's question about a call that writes one of the paths below.
UNASKING_MODES = {"bypassPermissions": "bypass", "auto": "auto"}
CLIENT_PROTECTS = """.git .config/git .vscode .idea .husky .cargo .devcontainer .yarn .mvn .claude .bashrc .bash_*
    .profile .zshrc .zshenv .zprofile .zlogin .zlogout .envrc .gitconfig .gitmodules .npmrc .yarnrc* .pnp.*
    .pnpmfile.cjs bunfig.toml .bunfig.toml .bazel* .pre-commit-config.yaml lefthook.y*ml .lefthook.y*ml
    *-wrapper.properties .devcontainer.json .ripgreprc pyrightconfig.json .mcp.json .claude.json""".split()
HOOK_FILES = {".claude/settings.json": "guard", ".claude/hooks/guard.py": "guard", ".claude/hooks/policy.json": ""}

# ---- Commands that mean something

# A signature is a program, then terms, in which `a|b` is either and `*` is a wildcard:
#   word    the next operand        -x      this option, anywhere       -x=value    ... with this value
#   ...     skip any operands       !-x     not this option (-*: any)   $           last: no further operand
SIGNATURES = {
    "harmless": """
        git push|clean|prune|rm|mv -n
        git filter-repo --analyze
        git rm --cached
        rsync|rclone|cargo|ansible-playbook|restic|borg|mke2fs|mkfs.ext4|s3cmd|gsutil -n
        aws --generate-cli-skeleton
        aws ... help $
        kubectl kustomize|completion|explain|options|plugin
        kubectl version --client
        kubectl config get-contexts|current-context|get-clusters|view !--raw|--flatten
        helm template|lint|show|search|repo|dependency|dep|package|create|version|env|completion|plugin
        gh|glab search|alias|extension|config
        gh workflow run
        pulumi --preview-only
        vercel build
        passwd -S
        gcloud|az|mc config|components|extension|alias
        fdisk|sfdisk|gdisk|parted -l|--list|--dump
        sgdisk -p|--print !-Z|-z|-d|-n|-o|--zap-all|--delete|--new|--clear
        parted * print $
        wipefs !-a|--all|-o|--offset
        wipefs -n|--no-act
        shutdown -c|-k|--show
        sh -n
        command -v|-V
        sudo -l|--list
        """,
    "infra-apply": """
        terraform apply|destroy
        terragrunt ... apply|destroy|apply-all|destroy-all
        """,
    "git-force-push": """
        git push|send-pack -f|--force|--mirror
        git push ... +*
        git push --config=remote.*.mirror|remote.*.mirror=true|remote.*.push=+*
        """,
    "git-push": """
        git push|send-pack
        git subtree|lfs|svn push|dcommit
        jj git push
        gh repo create --push
        """,
    "git-discard": """
        git reset --hard|--merge
        git checkout|switch|checkout-index|rm -f|--force|--discard-changes
        git checkout -p|--patch|--ours|--theirs|--pathspec-from-file
        git restore !-S|--staged
        git restore -W|--worktree
        git clean|prune|filter-branch|filter-repo
        git stash drop|clear
        git branch -D
        git branch -d|--delete -f|--force
        git worktree|submodule remove|deinit|update -f|--force
        git reflog expire|delete|drop
        git gc --prune=now|all|0*
        git gc --config=gc.*expire*=now|gc.*expire*=all
        git update-ref -d|--stdin
        git read-tree -u --reset
        git lfs migrate import|export
        git-filter-repo|bfg
        """,
    "disk-write": """
        lvremove|vgremove|pvremove|lvreduce|diskpart|format-volume|clear-disk|remove-partition|initialize-disk
        lvm lvremove|vgremove|pvremove|lvreduce
        zfs|zpool destroy|labelclear|rollback
        zpool create
        gpart destroy|delete
        badblocks -w
        btrfs subvolume|device delete|remove
        diskutil erase*|zerodisk|randomdisk|secureerase|partitiondisk|reformat
        diskutil apfs delete*|erase*
        cryptsetup luksformat|erase|lukserase
        mdadm --zero-superblock|--create|-C
        dmsetup remove|remove_all|wipe_table
        nvme format|sanitize|delete-ns
        hdparm --security-erase|--security-erase-enhanced
        format ?:
        """,
    "database-drop": """
        dropdb|dropuser|pg_dropcluster|pg_resetwal
        mysqladmin ... drop
        pg_restore -c|--clean
        mongorestore|mongoimport --drop
        redis-cli flushall|flushdb
        rails ... db:drop*|db:reset*|db:purge*|db:truncate_all|db:schema:load|db:migrate:reset|db:seed:replant
        manage.py flush|reset_db|reset_schema
        manage.py migrate * zero
        artisan migrate:fresh|migrate:reset|migrate:refresh|db:wipe
        prisma migrate reset
        prisma|drizzle-kit ... push --accept-data-loss|--force-reset|--force
        supabase db reset
        alembic downgrade base
        mix ecto.drop|ecto.reset
        sequelize|sequelize-cli|typeorm|console db:drop|db:migrate:undo:all|schema:drop|doctrine:*:drop
        knex migrate:rollback --all
        flyway|liquibase ... clean|dropall|drop-all
        dotnet ef database drop
        diesel|sqlx database drop|reset
        dbmate|goose|migrate ... drop|reset
        heroku pg:reset
        wp|atlas|db2 ... reset|clean|drop
        drush|sqlite-utils sql-drop|sql:drop|drop-table
        gradle|mvn ... *flywayclean|flyway:clean|liquibase:dropall
        npm|pnpm|yarn|bun|make ... db:reset|db:drop|db-reset|db-drop
        """,
    "cloud-delete": """
        docker volume rm|remove|prune
        docker system prune|reset
        docker compose down|rm -v|--volumes
        docker-compose down|rm -v|--volumes
        kubectl delete --all|-A|--all-namespaces
        aws s3 sync --delete
        gsutil rsync -d
        gcloud|s3cmd|azcopy|mc|b2 --delete-unmatched-destination-objects|--delete-removed|--delete-destination|--remove
        rclone sync|bisync|cleanup|deletefile|rmdirs
        gh|glab|az ... api|rest -X|--method|-m=delete
        gh repo archive
        gh repo sync --force
        npm|pnpm|yarn unpublish|deprecate
        cargo|gem yank
        pulumi|railway|azd down
        supabase stop --no-backup
        splunk clean
        kubeadm|talosctl reset
        aws-nuke|cloud-nuke
        aws organizations close-account
        docker stack|secret rm|remove
        hdfs|hadoop dfs|fs -r
        gpg --delete-secret-keys|--delete-secret-and-public-key
        wsl --unregister
        deck ... reset
        vault lease|token revoke
        vault secrets|auth|audit disable
        kafka-consumer-groups|kafka-consumer-groups.sh --reset-offsets --execute
        kafka-delete-records|kafka-delete-records.sh
        rabbitmqctl reset|force_reset
        borg compact
        tarsnap -d|--nuke
        """,
    "publish": """
        npm|pnpm|yarn|bun|deno|jsr|lerna|changeset|cargo|poetry|uv|flit|hatch|pdm|maturin|vsce|ovsx publish
        gradle ... publish|*:publish|publishtosonatype|publishplugins
        publish-module|publish-script
        yarn npm|workspace|workspaces ... publish
        twine|setup.py ... upload
        gem|nuget|docker|docker-compose|helm|oras|crane|buf|choco push
        docker image|manifest|compose push
        docker build|buildx --push
        dotnet|pod nuget|trunk push
        dart|flutter pub publish
        mix hex.publish
        mvn ... deploy|release:perform
        gh|glab release create|upload
        goreleaser release !--snapshot
        semantic-release|release-it|gh-pages|surge
        vercel|netlify|fly|firebase|wrangler|serverless|cdk|cdktf|sam|eb|kamal|sst|copilot|convex|azd deploy|publish
        vercel --prod
        vercel !-v|-V $
        vercel promote|rollback
        wrangler|gcloud|supabase|az|aws pages|versions|app|run|functions|webapp|cloudformation deploy
        railway|pulumi|azd up
        cap * deploy
        cf push
        func azure functionapp publish
        az webapp up
        aws lambda update-function-code
        mkdocs gh-deploy
        eas submit|update
        """,
    "download-run": """
        nc -e|-c|--exec|--sh-exec
        socat ... exec:*|system:*
        deno run http*
        """,
    "system-change": """
        shutdown|reboot|halt|poweroff|stop-computer|restart-computer
        useradd|usermod|userdel|deluser|passwd|chpasswd
        systemctl|loginctl poweroff|reboot|halt|kexec
        launchctl reboot
        init|telinit 0|6
        crontab -r
        crontab * !-l
        reg delete
        """,
    "hook-config": "install.py --uninstall|--without",
    "self-approval": "guard.py|guard approve",
    "prints a token": """
        gh|glab|fly|heroku auth|auth:token token
        heroku auth:token|config
        gh auth status -t|--show-token
        gcloud ... print-access-token|print-identity-token
        gcloud secrets versions access
        az account get-access-token
        az keyvault secret show|download
        aws ... get-secret-value|get-login-password|get-session-token|get-authorization-token|export-credentials
        aws ssm get-parameter* --with-decryption
        aws configure get *secret*|*token*
        security find-generic-password|find-internet-password -w|-g
        security dump-keychain|export
        secret-tool lookup
        git credential* fill|get
        kubectl get secret* -o|--output=yaml|json*|go-template*
        kubectl config view --raw|--flatten
        vault read|print
        vault kv get
        op read
        op item get --reveal
        bw|pass|gopass get|show|export
        doppler secrets get|download
        doppler|infisical secrets|export $
        gpg --export-secret-keys|--export-secret-subkeys
        sops -d|--decrypt
        sops|ansible-vault decrypt|view
        rails credentials:show
        terraform state pull
        az ... keys|credential list|show
        npm config get *_auth*
        """,
    "prints the environment": """
        env|printenv !-i|-S $
        set !-* $
        export|declare|typeset !-f|-F|-a|-A|-i|-r|-n $
        get-childitem|get-item env:|env:?
        jq env|$env
        node -p|--print process.env
        """,
    "edits in place": """
        sed|perl|ruby|yq -i|--in-place|--inplace
        awk -i=inplace
        sd
        """,
    "removes its input": """
        tar --remove-files
        zip -m|--move
        gio trash
        """,
    "keeps its input": """
        wc|md5|md5sum|shasum|sha1sum|sha256sum|sha512sum|cksum|ssh-add|ssh-keygen|pbcopy|measure-object
        grep|rg|git -q|-c|-l|-L|--quiet|--count|--files-with-matches|--files-without-match|--files
        git diff|show|log --stat|--name-only|--name-status
        git log !-p|--patch
        cut -d== -f=1
        awk -F== {print?$1}|{?print?$1?} !-f
        sed s?=.[*]/*|s?=.+/*
        docker|helm|gh|npm ... login
        openssl x509|req|genrsa|genpkey|dgst|verify
        openssl -pubout|-noout !-text
        """,
    "downloads": """
        curl|wget|http|aria2c|fetch|nc|socat
        base64|base32|basenc|openssl|gzip|xz|bzip2 -d|-D|--decode|--decompress
        openssl s_client
        xxd -r
        gunzip|zcat|uudecode|rev
        """,
}
# These matter when they are given a device.
FORMATTERS = tuple(
    "mkfs newfs mke2fs mkswap mkdosfs mkntfs wipefs blkdiscard parted fdisk sfdisk gdisk sgdisk pvcreate".split()
)

# Tools that administer a cloud, store, queue, vault or backup. Their first verb says what they do.
ADMIN_TOOLS = names("""aws gcloud gsutil bq cbt az azd azcopy oci ibmcloud aliyun hcloud scw civo exo openstack s3cmd
    s5cmd mc b2 rclone gh glab tea heroku fly vercel netlify railway render firebase supabase wrangler amplify eb
    serverless sam cdk cdktf sst copilot pulumi terraform terragrunt helm helmfile argocd flux kops tkn kn cf nomad
    consul vault bao doppler op bw infisical gopass restic borg borgmatic kopia duplicity tarsnap velero pgbackrest
    wal-g nats rpk pscale turso atlas influx ceph rados rbd stripe twilio fastly akamai algolia circleci buildkite
    databricks snow modal temporal virsh lxc incus vagrant multipass crane skopeo oras sentry pd newrelic hf
    splunk datadog-ci dog cloudflared confluent neon upstash minio juju deck kong flipt unleash
    sendgrid mailgun auth0 okta dokku convex duplicacy rustic barman chamber knife bosh rosa yc wandb dvc
    celery airflow qm pct govc vboxmanage pdnsutil cli53 pass tmutil hadoop hdfs mlflow dagster prefect""")
ADMIN_STARTS = ("kafka-", "pulsar-", "rabbitmq", "gitlab-", "jenkins-")
ADMIN_ENDINGS = ("ctl", "cli", "admin", "adm")
CLOUD_CMDLETS = ("remove-az", "remove-ec2", "remove-s3", "remove-rds", "remove-gc", "remove-vm")
NOT_ADMIN = names("systemctl journalctl launchctl sysctl simctl pactl redis-cli playwright-cli cli")
DELETING_VERBS = names("""delete del destroy terminate purge forget rm rb remove drop prune erase wipe uninstall
    deregister unregister deletion truncate expire undefine clear flush deletetable unregistervm""")
OTHER_VERBS = names("""list ls get describe show view status info inspect read cat cp copy create put set add edit
    comment checkout merge exec install upgrade apply plan wait diff help
    checks close ready review clone watch tail output filter""")
KUBE_TOOLS = names("kubectl helm helmfile kubectx kubens")
KUBE_VARIABLES = {"KUBECONFIG": "--kubeconfig", "HELM_NAMESPACE": "-n", "HELM_KUBECONTEXT": "--kube-context"}
KUBE_TARGETS = """-n --namespace --context --kube-context --cluster --kubeconfig -f --filename -k --kustomize --values
    --environment"""
KUBE_SWITCHES = names("ns namespace namespaces project use-context use kubectx kubens")  # a target's name follows these
KUBE_REPLACEABLE = names("pod pods po job jobs")
DATABASE_CLIENTS = names("""psql pgcli mysql mycli mysqlsh sqlite3 sqlite litecli duckdb sqlcmd sqlplus usql cqlsh
    clickhouse clickhouse-client cockroach snowsql snow bq trino influx mongo mongosh redis-cli cypher-shell turso
    wrangler prisma supabase invoke-sqlcmd beeline hive db2""")

# ---- PowerShell and cmd, as the programs above

CMDLETS = table("""
    remove-item|ri|rm|del|erase|rd|rmdir|[io.file]::delete              rm
    [io.directory]::delete                                              rm -r
    move-item|mi|move|rename-item|rni|ren                               mv
    copy-item|cpi|copy|xcopy                                            cp
    get-content|gc|type|[io.file]::readalltext|[io.file]::readalllines  cat
    set-content|out-file|clear-content|clc|tee-object|[io.file]::writealltext   set-content
    add-content|ac                                                      set-content -a
    get-childitem|gci|dir|ls                                            get-childitem
    get-item|gi|resolve-path                                            get-item
    new-item|ni|md                                                      new-item
    set-location|sl|chdir|push-location                                 cd
    get-location|gl                                                     pwd
    write-output|write-host|write                                       echo
    select-string|sls|findstr                                           grep -i
    where-object|where|?|select-object|select|sort-object|out-string    sort
    invoke-webrequest|iwr|invoke-restmethod|irm                         curl
    invoke-expression|iex                                               iex
    start-process|saps|start                                            command
""")
# A parameter may be cut to any prefix; the first row that fits wins. Its value becomes the `first` or `last`
# operand, the `input`, the value of an option, or is dropped.
PARAMETERS = table("""
    recurse                             -r
    whatif                              --what-if
    append                              -a
    force|confirm|file|directory|raw|nonewline|usebasicparsing|wait     --switch
    path|literalpath|lp|filepath|uri    first
    destination|newname|argumentlist|childpath      last
    value|inputobject|body              input
    outfile                             -o value
    infile                              -T value
    method                              -X value
    pattern                             -e value
    filter|include                      --include value
    exclude|erroraction|ea|encoding|itemtype|headers|depth|totalcount|tail|verb     drop
""")


def program_name(word: str) -> str:
    """`/usr/bin/Python3.12.exe` is `python`."""
    name = base_name(word)
    if name.startswith("python3."):
        return "python"
    return SAME_PROGRAM.get(name, name)


def base_name(word: str) -> str:
    """The program as it is spelt, without its folder, Windows ending or package version."""
    name = word.replace("\\", "/").rpartition("/")[2].lower().partition("@")[0]
    return name[:-4] if name.endswith((".exe", ".cmd", ".bat", ".jar")) else name


@functools.cache
def valued_options(name: str) -> frozenset[str]:
    """A subcommand has its parents' options too, except under git."""
    parent = name.rpartition(":")[0]
    own = names(VALUED.get(name, ""))
    return own if parent in ("", "git") else own | valued_options(parent)


@functools.cache
def signatures(name: str) -> list[tuple[str, list[str]]]:
    """Each label and signature that a program, or this subcommand of it, might have."""
    program, _, subcommand = name.partition(":")
    if subcommand:
        verb = subcommand.partition(":")[0]
        return [
            (label, terms)
            for label, terms in signatures(program)
            if not terms or terms[0][0] in "-!." or either(terms[0], verb)
        ]
    texts = ((label, text) for label, text in SIGNATURES.items() if program.strip() and program in text)
    rows = ((label, row.split()) for label, text in texts for row in text.splitlines() if program in row)
    return [(label, row[1:]) for label, row in rows if program in row[0].split("|")]


def is_wild(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern or ("[" in pattern and "]" in pattern)


def wildcard(pattern: str, text: str) -> bool:
    if pattern == text or not is_wild(pattern):
        return pattern == text
    if not is_wild(pattern.rstrip("*")):
        return text.startswith(pattern.rstrip("*"))
    import fnmatch

    return fnmatch.fnmatchcase(text, pattern)


def either(patterns: str, text: str) -> bool:
    if not is_wild(patterns):
        return text in patterns.split("|")
    return any(wildcard(pattern, text) for pattern in patterns.split("|"))


def covers(pattern: str, path: str) -> bool:
    """Whether a path glob matches the path, or a folder that holds it."""
    parts, ends = path.split("/"), {0}
    for part in pattern.split("/"):
        if part == "**":
            ends = set(range(min(ends), len(parts) + 1))
        else:
            ends = {end + 1 for end in ends if end < len(parts) and wildcard(part, parts[end])}
        if not ends:
            return False
    return True


def inside(path: str, folder: str) -> bool:
    return path.startswith(folder) and (path[len(folder) : len(folder) + 1] in ("", "/") or folder == "/")


def name_parts(name: str) -> list[str]:
    """`eks-prod_1` has the parts eks and prod."""
    return "".join(char if char.isalpha() else " " for char in name.lower()).split()


def verb_parts(name: str) -> list[str]:
    """`batchDelete` and `batch-delete` have the same parts."""
    return name_parts(name if name.islower() else regex(r"(?<=[a-z])(?=[A-Z])").sub("-", name))


def marks(text: str, among: Sequence[str] = (FETCHED, *CONFIDENTIAL)) -> str:
    return "".join(mark for mark in among if mark in text) if UNKNOWN in text else ""


def without_marks(text: str, instead: str) -> str:
    return regex(f"(?:{UNKNOWN}[\ufdd1-\ufdd5]?)+").sub(instead, text) if UNKNOWN in text else text


# ======================================================================================================================
# The world: all that deciding may ask about files, git, the kubeconfig and the clock
# ======================================================================================================================


def portable(path: str) -> str:
    """Paths are judged in Git Bash's spelling on every system: `C:\\Users` is `/c/Users`."""
    if path.startswith("\\\\"):  # a share
        return path.replace("\\", "/")
    if path[1:2] == ":" and path[0].isalpha() and path[2:3] in ("", "/", "\\"):
        return f"/{path[0].lower()}{path[2:]}".replace("\\", "/")
    return path.removeprefix("/private") if path.startswith(("/private/tmp", "/private/var", "/private/etc")) else path


def native(path: str) -> str:
    return f"{path[1]}:/{path[3:]}" if sys.platform == "win32" and path[2:3] in ("", "/") and path[1:] else path


def read_text(path: str) -> str:
    """The start of a regular file, or nothing."""
    if not os.path.isfile(native(path)):
        return ""
    try:
        with open(native(path), encoding="utf-8-sig", errors="replace") as file:
            return file.read(1_000_000)
    except OSError:
        return ""


class World:
    def __init__(self, project: str, environment: dict[str, str]) -> None:
        self.environment = environment
        self.real_folder = functools.cache(self.follow_folder)
        self.git = functools.cache(self.run_git)
        self.project = self.resolve(portable(project))
        self.home = self.resolve(portable(environment.get("HOME") or os.path.expanduser("~")))
        self.temp = self.resolve(portable(environment.get("TMPDIR") or environment.get("TEMP") or "/tmp"))

    @staticmethod
    def resolve(path: str) -> str:
        if inside(path, "/proc") or path.startswith(("/dev/std", "/dev/fd")):  # these lead to the guard's own streams
            return posixpath.normpath(path)
        try:
            return portable(os.path.realpath(native(path)))
        except ValueError:  # no file can have this name
            return posixpath.normpath(path)

    def real(self, path: str, *, follow: bool = True) -> str:
        """The path after `..` and symlinks. A link at its end is left alone unless `follow`."""
        folder, _, name = path.rpartition("/")
        path = posixpath.normpath(f"{self.real_folder(folder).rstrip('/')}/{name}")
        return self.resolve(path) if follow and os.path.islink(native(path)) else portable(path)

    def follow_folder(self, folder: str) -> str:
        """Step by step, so that paths which share a folder share the work. No real path is as deep as the limit."""
        return "/" if not folder else self.real(folder) if folder.count("/") < 64 else posixpath.normpath(folder)

    def exists(self, path: str) -> bool:
        return os.path.lexists(native(path))

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(native(path))

    def matches(self, pattern: str) -> list[str]:
        """The files that a glob finds. `**`, which stands for find's descent, is followed no deeper than its start."""
        found, hidden_too = [""], "/**/" in pattern
        for part in pattern.replace("/**/", "/").split("/")[1:]:
            paths: list[str] = []
            for folder in found:
                listed = self.listing(folder or "/") if is_wild(part) else [part]
                seen = (name for name in listed if hidden_too or part[:1] == "." or name[:1] != ".")
                paths += (f"{folder}/{name}" for name in seen if wildcard(part, name))
            found = paths
            if len(found) > MAX_FILES:
                raise UnreadableError(f"a wildcard matches more than {MAX_FILES:,} files")
        return [path for path in found if self.exists(path)]

    def listing(self, folder: str) -> list[str]:
        try:
            return os.listdir(native(folder))
        except (OSError, ValueError):
            return []

    def files_under(self, path: str) -> Iterator[str]:
        if not self.is_folder(path):
            yield from filter(self.exists, [path])
            return
        for parent, folders, files in os.walk(native(path)):
            folders[:] = [name for name in folders if name not in DISPOSABLE and name != ".git"]
            yield from (f"{portable(parent)}/{name}" for name in files)

    @functools.cached_property
    def roots(self) -> list[str]:
        """The project, and the same folder in each other worktree of its repository."""
        top = self.project
        while top not in ("/", "") and not self.exists(f"{top}/.git"):
            top = posixpath.dirname(top)
        common = f"{top}/.git"
        if pointer := read_text(common).removeprefix("gitdir:").strip():
            common = self.resolve(posixpath.join(top, portable(pointer))).rpartition("/worktrees/")[0]
        links = (f"{common}/worktrees/{name}" for name in self.listing(f"{common}/worktrees"))
        gits = [common, *(posixpath.join(link, portable(read_text(f"{link}/gitdir").strip())) for link in links)]
        trees = [self.resolve(git.removesuffix(".git")) for git in gits if git.endswith("/.git")]
        return list({self.project, *(tree + self.project[len(top) :] for tree in trees)})

    def zone(self, path: str) -> tuple[str, str]:
        """The innermost of `project`, `temp`, `home` and `other` that holds a path, and where that begins."""
        if not path.startswith("/"):
            return "unknown", ""
        zones = [("project", root) for root in self.roots] + [("home", self.home)]
        zones += [("temp", folder) for folder in (self.temp, *TEMP_DIRS) if folder not in (path, "/")]
        held = (zone for zone in zones if inside(path, zone[1]))
        return max(held, key=lambda zone: len(zone[1]), default=("other", "/"))

    def run_git(self, folder: str, *arguments: str) -> str | None:
        return ask_git(native(folder), arguments, 3)

    def without_filters(self, folder: str) -> list[str]:
        """Options that keep git from running the repository's filter programs when it compares files."""
        keys = (self.git(folder, "config", "--name-only", "--get-regexp", r"^filter\.") or "").splitlines()
        return [option for key in keys for option in ("-c", f"{key}=")]

    def unsaved(self, folder: str, glob: str) -> list[str] | None:
        """The changed, untracked and ignored files that a glob covers, build output aside. None if git can't tell."""
        skipped = [f"-x{name}" for name in (*DISPOSABLE, *(f"*{ending}" for ending in DISPOSABLE_ENDINGS))]
        paths = [f":(glob){glob}", f":(glob){glob}/**"] if glob else []
        query = ["ls-files", "-z", "--others", "--modified", *skipped, "--", *paths]
        listed = self.git(folder, *self.without_filters(folder), *query)
        return None if listed is None else [f"{folder}/{name}" for name in listed.split("\0") if name]

    def checkout(self, folder: str) -> str:
        """The top of the git working tree that holds a folder."""
        folder = posixpath.normpath(folder)
        while folder.count("/") > 1 and not self.exists(f"{folder}/.git"):
            folder = posixpath.dirname(folder)
        return folder

    @functools.cached_property
    def hook_files(self) -> list[str]:
        present = (file for file in HOOK_FILES if self.exists(f"{self.project}/{file}"))
        return [file for file in present if HOOK_FILES[file] in read_text(f"{self.project}/{file}")]

    def hooks_at(self, revision: str) -> set[str]:
        """Which of the hooks' files a revision holds. One that git doesn't know takes none away."""
        if self.hook_files and revision != "--cached":
            known = self.git(self.project, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
            remote = ("for-each-ref", "--count=1", "--format=%(objectname)", f"refs/remotes/*/{revision}")
            revision = (known or self.git(self.project, *remote) or "").strip()
        if not revision:
            return set(self.hook_files)
        return {f for f in self.hook_files if self.git(self.project, "grep", "-le", HOOK_FILES[f], revision, "--", f)}

    def is_secret(self, path: str) -> bool:
        """Told by its name and place, so that a file need not exist."""
        lower = path.lower()
        name = lower.rpartition("/")[2]
        in_home = self.in_a_home(lower)
        if in_home.startswith(SECRET_IN_HOME) and any(inside(in_home, store) for store in SECRET_IN_HOME):
            return in_home not in (".ssh/config", ".aws/config") and PUBLIC_PARTS.isdisjoint(name_parts(name))
        if name in SECRET_NAMES or name.startswith(SECRET_STARTS) or name.endswith(SECRET_ENDINGS):
            parts = name_parts(name)
            is_query = name[0] == "." and not name.startswith(SECRET_STARTS) and name not in SECRET_NAMES  # .spec.key
            public = PUBLIC_PARTS if "key" in parts else PUBLIC_PARTS | CERTIFICATE_PARTS
            return public.isdisjoint(parts) and not is_query and not self.is_folder(path)
        if name == "credentials":
            return os.path.isfile(native(path))
        if name == ".npmrc":
            return "_auth" in read_text(path).replace("_authToken=${", "") or not self.exists(path)
        if name.endswith(".json"):
            return name.startswith(("service-account", "service_account", "serviceaccount", "client_secret"))
        return lower.startswith(SECRET_IN_SYSTEM) or (lower.startswith("/proc/") and name == "environ")

    def in_a_home(self, lower: str) -> str:
        """The rest of a lower-case path after the user's home, or anyone's, or a folder that can't be known."""
        if inside(lower, self.home.lower()):
            return lower[len(self.home) :].lstrip("/")
        if lower.startswith(("/home/", "/users/", "/c/users/")):
            return "/".join(lower.removeprefix("/c").split("/")[3:])
        return lower[1:].partition("/")[2] if lower.startswith(("/root/", UNKNOWN)) else ""

    def variables_in(self, path: str) -> list[str]:
        return regex(r"(?m)^(?:export )?(\w+)=").findall(read_text(path))

    def current_context(self, kubeconfigs: list[str]) -> str:
        texts = (read_text(path) for path in kubeconfigs or [f"{self.home}/.kube/config"])
        found = (regex(r"""(?m)^[ "]*current-context"?: *["']?([^\s"']+)""").search(text) for text in texts if text)
        return next((match[1] for match in found if match), "")

    def approved(self, rule: str) -> bool:
        try:
            return bool(time.time() < json.loads(read_text(approval_file(rule)))["until"])
        except (ValueError, KeyError, TypeError):
            return False


# ======================================================================================================================
# Deciding
# ======================================================================================================================

PATH_TOOLS = {"Read": "read", "Write": "write", "Edit": "write", "MultiEdit": "write", "NotebookEdit": "write"}
SHELL_TOOLS = ("Bash", "Monitor", "PowerShell")
MCP_PATH_FIELDS = names("path paths file files filename filepath filepaths source destination directory uri")
MCP_VERBS = table("""
    write|edit|create|append|update|replace|insert|save|patch|put|push|modify|add|apply|set     tee
    delete|remove|rm                                                                            rm -r
    move|rename                                                                                 mv
    copy                                                                                        cp
    list|tree|info|stat|exists|glob|find                                                        ls
""")


class Verdict:
    """What the rules make of one tool call. An outcome is a rule's action, `observed`, or `lifted` by an approval."""

    def __init__(self, hits: list[tuple[Json, str]]) -> None:
        self.decision = next((action for action in ("deny", "ask") if any(o == action for _, o in hits)), "pass")
        self.hits = [(rule, outcome) for rule, outcome in hits if outcome != "ask" or self.decision == "ask"]

    def reasons(self, outcome: str) -> str:
        return "\n".join(reason(rule) for rule, given in self.hits if given == outcome)


def decide(trace: Trace, rules: list[Json], *, approvals: bool = True) -> Verdict:
    hits, met = [], trace.built_in_hits
    for rule in rules:
        if (rule["id"] in met or "in_policy" in rule) and rule["action"] != "off" and fires(rule, trace):
            lifted = approvals and rule.get("unless_approved") and trace.world.approved(rule["id"])
            explained = rule["id"] == "unreadable" and trace.problem
            rule = rule | {"reason": f"{rule['reason']} Cause: {trace.problem}."} if explained else rule
            hits.append((rule, "lifted" if lifted else "observed" if rule.get("observe") else rule["action"]))
    verdict = Verdict(hits)
    return without_question(verdict, trace.mode) if verdict.decision == "ask" and drops_questions(trace) else verdict


def drops_questions(trace: Trace) -> bool:
    changed = (effect for effect in trace.effects if effect.kind in ("write", "delete"))
    paths = (path for effect in changed for path in (effect.named, effect.path))
    return trace.mode in UNASKING_MODES and any(map(client_protects, paths))


def client_protects(path: str) -> bool:
    path = path.lower().replace("/.claude/worktrees/", "/")
    return any(covers(f"**/{name}", path) for name in CLIENT_PROTECTS)


def without_question(verdict: Verdict, mode: str) -> Verdict:
    """A question that nobody would see becomes a denial."""
    way_on = (
        f" In {UNASKING_MODES[mode]} mode the user would not be asked, because this call writes a path that the client"
        " protects. If the question is about something else, do that in a call of its own. Otherwise ask the user to"
        " leave that mode or to make the change by hand."
    )
    denied = [(rule | {"reason": rule.get("reason", "") + way_on}, "deny") for rule, o in verdict.hits if o == "ask"]
    return Verdict(denied + [hit for hit in verdict.hits if hit[1] != "ask"])


def reason(rule: Json) -> str:
    said = f"[{rule['id']}] {rule.get('reason', 'The policy of this project covers this call.')}"
    if "owner" in rule:
        said += f" Owner: {rule['owner']}."
    if rule.get("unless_approved"):
        said += (
            " Only a person can approve it. Ask them to run this in their own terminal, at the project's root, with"
            f" their reference for TICKET: python3 .claude/hooks/guard.py approve {rule['id']} --for 15m --ref TICKET"
        )
    return said


class Trace:
    """All that one tool call would do."""

    def __init__(self, event: Json, world: World) -> None:
        tool, given, cwd = event.get("tool_name"), event.get("tool_input"), event.get("cwd")
        if not isinstance(tool, str) or not isinstance(given, dict):
            raise GuardError("the event has no tool_name or no tool_input")
        self.world, self.tool, self.given = world, tool, given
        self.mode = str(event.get("permission_mode"))
        self.cwd = world.resolve(portable(cwd)) if cwd and isinstance(cwd, str) else world.project
        self.call = Command([], self.cwd)  # stands for the tool itself, where no command runs
        self.effects: list[Effect] = []
        self.lines: set[str] = set()  # the strings of the input that were read as commands
        self.files: dict[str, str] = {}  # what the call has written so far
        self.mentions: list[tuple[Command, str]] = []  # assignments and redirections, for `text` rules
        self.informed: list[Command] = []  # those that came by a secret, which an `except` must name if it is shown
        self.problem = ""  # why a line was unreadable
        self.commands = self.chars = 0
        self.read_tool()

    def read_tool(self) -> None:
        if self.tool == "Monitor" and "command" not in self.given:
            return  # it watches a socket
        if self.tool in SHELL_TOOLS:
            self.read_line(self.field("command"), self.cwd, windows=self.tool == "PowerShell")
        elif self.tool in PATH_TOOLS:
            path = self.field("notebook_path" if self.tool == "NotebookEdit" else "file_path")
            self.show(self.touch(self.call, PATH_TOOLS[self.tool], self.from_home(path)))
        elif self.tool == "Grep":
            options = ["--hidden", "-e", self.field("pattern"), "-g", self.field("glob", "") or "*"]
            options += ["-i"] if self.given.get("-i") else []
            path = self.from_home(self.field("path", "") or ".")
            read = use_files(self, Command(["rg", *options, "--", path], self.cwd))
            self.show(read if self.given.get("output_mode") == "content" else "")
        elif self.tool.startswith("mcp__"):
            for found in objects(self.given):
                fields = {key.lower().replace("_", ""): value for key, value in found.items()}
                self.read_mcp_command(fields)
                self.read_mcp_paths(fields)

    def field(self, name: str, default: str | None = None) -> str:
        value = default if self.given.get(name) is None else self.given[name]
        if not isinstance(value, str):
            raise GuardError(f"the tool's {name} is not a string")
        return value

    def from_home(self, path: str) -> str:
        return self.world.home + path[1:] if path[:2] in ("~", "~/") else path

    def read_mcp_command(self, fields: Json) -> None:
        """An MCP tool has no known schema, so its fields are taken by their names."""
        cwd = self.from_home(next(strings([fields.get(key) for key in ("cwd", "workdir", "workingdirectory")]), "."))
        line = next((fields[key] for key in fields if key.endswith(("command", "cmd", "commandline"))), None)
        for text in [join(strings(line))] if isinstance(line, list) else strings([line, fields.get("commands")]):
            self.lines.add(text)
            self.read_line(f"{text} {join(strings(fields.get('args')))}", self.absolute(cwd, self.cwd))
        in_database = any(part in self.tool.lower() for part in ("sql", "postgres", "database"))
        if any(map(drops_data, strings([fields.get("sql"), in_database and fields.get("query")]))):
            self.note(self.call, "drop")

    def read_mcp_paths(self, fields: Json) -> None:
        """The verb in the tool's name says which program it is like."""
        keys = [key for key in fields if key in MCP_PATH_FIELDS or key.endswith("path") or is_file_url(fields[key])]
        keys.sort(key=lambda key: key.startswith(("dest", "target", "new", "to")))
        paths = [self.from_home(path.removeprefix("file://")) for key in keys for path in strings(fields[key])]
        name = verb_parts(self.tool.rpartition("__")[2])
        action = next((MCP_VERBS[part] for part in name if part in MCP_VERBS), "cat")
        on_files = any(part in self.tool.lower() for part in ("file", "dir", "folder", "path", "fs_"))
        if paths and (on_files or action != "rm -r"):  # remove_cookie has a path too
            self.show(use_files(self, Command([*action.split(), "--", *paths], self.cwd)))

    def read_line(self, line: str, cwd: str, *, windows: bool = False) -> None:
        self.lines.add(line)
        try:
            self.show(Shell(self, cwd, windows=windows).run_script(line, self.call))
        except UnreadableError as error:
            self.give_up(self.call, str(error))
        except RecursionError:
            self.give_up(self.call, "commands start each other without end")

    def give_up(self, command: Command, problem: str) -> None:
        self.problem = problem
        self.note(command, "unseen")

    def spend(self, commands: int = 0, chars: int = 0) -> None:
        self.commands += commands
        self.chars += chars
        if self.commands > MAX_COMMANDS or self.chars > MAX_EXPANDED_CHARS:
            raise UnreadableError(f"more than {MAX_COMMANDS:,} commands or {MAX_EXPANDED_CHARS:,} characters")

    def note(self, command: Command, how: str = "") -> None:
        self.effects.append(Effect("run", command, how))

    def learn(self, command: Command, secret: str) -> str:
        self.informed.append(command)
        return secret

    def show(self, text: str) -> None:
        """This text reaches the model, the network or a file that nobody treats as secret."""
        if marks(text, CONFIDENTIAL):
            self.effects += (Effect("read", command, "shown") for command in self.informed or [self.call])
            self.informed = []

    @staticmethod
    def absolute(word: str, cwd: str) -> str:
        path = portable(word)
        return path if path.startswith(("/", UNKNOWN)) else f"{cwd.rstrip('/')}/{path}"

    def touch(self, command: Command, kind: str, word: str, how: str = "") -> str:
        """Record an effect on the files that a word names. Returns what reading them gives, as far as is known."""
        if not word or len(word) > 4096 or (command.host and kind != "delete"):
            return UNKNOWN
        given = self.absolute(word, command.cwd)
        how = how or ("tree" if kind == "delete" and "/**/" in word else "")  # find descends on rm's behalf
        local = given[0] == "/" and not command.host
        named = posixpath.normpath("/" + given.lstrip("/")) if given[0] == "/" else given
        path = self.world.real(given, follow=kind != "delete") if local else named
        effects = [Effect(kind, command, how, named, Glob(path) if isinstance(word, Glob) else path)]
        for match in self.world.matches(path) if local and isinstance(word, Glob) else ():
            real = self.world.real(match, follow=kind != "delete")
            effects.append(Effect(kind, command, how, match, real, glob=path))
        self.effects += effects
        self.spend(chars=100 * len(effects))
        if kind != "read":
            return UNKNOWN
        return "".join(self.files.get(effect.path) or self.secret_in(effect) for effect in effects) or UNKNOWN

    def secret_in(self, effect: Effect) -> str:
        spellings = {effect.path, effect.named}
        if isinstance(effect.path, Glob):  # `.en*` could be .env, and `*.pem` or `.env.*` is secret whatever it finds
            folder, _, name = effect.path.rpartition("/")
            if len(name.strip("*?")) > 1:
                spellings.update(f"{folder}/{known}" for known in (".env", "id_rsa") if wildcard(name, known))
        return self.learn(effect.command, SECRET) if any(map(self.world.is_secret, spellings)) else ""

    def store(self, command: Command, word: str, text: str, how: str = "") -> None:
        """Record a write, and remember the text for whatever reads or runs the file later."""
        self.touch(command, "write", word, how)
        path = self.locate(word, command)
        if path == "/dev/null":
            return
        self.files[path] = self.files.get(path, UNKNOWN + "\n") + text if how == "append" else text
        self.spend(chars=len(self.files[path]))
        if marks(text, CONFIDENTIAL) and not self.world.is_secret(path):
            self.show(text)

    def locate(self, word: str, command: Command) -> str:
        path = self.absolute(word[:4096], command.cwd)
        return path if path[0] == UNKNOWN else self.world.real(path)

    def recently_given(self, path: str, programs: str) -> list[Command]:
        """The recent commands of these programs that name this file or folder."""
        name, wanted = posixpath.basename(path), programs.split()
        recent = {effect.command for effect in self.effects[-30:] if effect.command.program in wanted}
        return [command for command in recent if any(name in word.split("/") for word in command.words[1:20])]

    def may_have_made(self, folder: str) -> bool:
        from_mktemp = folder.endswith(".tmp")
        return from_mktemp or bool(self.recently_given(folder, "mkdir git gh cp mv ln rsync npx npm cargo uv"))

    def found_absent(self, path: str) -> bool:
        """As in `[ -f a ] || ...` and `[ ! -f a ] && ...`."""
        return any(test.failed != ("!" in test.words) for test in self.recently_given(path, "test ["))

    @functools.cached_property
    def built_in_hits(self) -> dict[str, list[Command]]:
        hits: dict[str, list[Command]] = {}
        for effect in self.effects:
            for rule in built_in_rules(effect, self.world):
                hits.setdefault(rule, []).append(effect.command)
        return hits

    @functools.cached_property
    def texts(self) -> list[tuple[Command, str]]:
        """What `text` rules read: each command, as expanded and as typed, then every other string of the input."""
        texts = list(self.mentions)
        for command in self.run_commands:
            if command.captured and command.program in ("cat", "echo", "printf"):
                continue  # its text is judged in the command that it becomes part of
            texts += [(command, " ".join(command.words[: command.own])), (command, command.stdin)]
            if command.own == len(command.words) or UNKNOWN in "".join(command.words):
                texts.append((command, command.typed))
        skipped = () if self.problem else self.lines
        others = (text for value in self.given.values() for text in strings(value, keys=True) if text not in skipped)
        return [(command, text) for command, text in texts if text] + [(self.call, text) for text in others]

    @functools.cached_property
    def run_commands(self) -> list[Command]:
        return [effect.command for effect in self.effects if effect.kind == "run" and not effect.how]

    @functools.cached_property
    def on_paths(self) -> dict[str, list[Effect]]:
        """The effects that `reads` and `writes` rules see."""
        local = [effect for effect in self.effects if effect.path.startswith("/") and not effect.command.host]
        return {
            "reads": [one for one in local if one.kind == "read"],
            "writes": [one for one in local if one.kind != "read"],
        }

    @functools.cached_property
    def all_text(self) -> str:
        lines = {" ".join(command.words) for command in self.run_commands} | {text for _, text in self.texts}
        return "\n".join(lines).casefold()


def strings(value: object, *, keys: bool = False) -> Iterator[str]:
    if isinstance(value, dict):
        value = [*value.values(), *value] if keys else list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from strings(item, keys=keys)
    elif isinstance(value, str):
        yield value


def is_file_url(value: object) -> bool:
    return isinstance(value, str) and value.startswith("file://")


def objects(value: object) -> Iterator[Json]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from objects(item)


def takes_tool(rule: Json, tool: str) -> bool:
    return any(either(pattern, tool) for pattern in rule.get("tools", ["*"]))


def fires(rule: Json, trace: Trace) -> bool:
    commands = trace.built_in_hits.get(rule["id"], [])
    if "in_policy" in rule:
        commands = [*commands, *policy_hits(rule, trace)]
    return bool(commands) and takes_tool(rule, trace.tool) and not all(is_exempt(rule, one) for one in commands)


def policy_hits(rule: Json, trace: Trace) -> Iterator[Command]:
    for needle in rule["needles"]:
        if needle in trace.all_text:
            yield from command_hits(rule, trace)
            yield from text_hits(rule, trace)
            break
    for key, fixed, wild in rule["globs"]:
        for start in anchors(fixed, trace.world) if trace.on_paths[key] else ():
            yield from (effect.command for effect in trace.on_paths[key] if reaches(effect, start, wild, trace.world))
    if rule["whole_tool"]:
        yield from trace.run_commands or [trace.call]


def command_hits(rule: Json, trace: Trace) -> Iterator[Command]:
    for program, *wanted in map(str.split, rule.get("command", ())):
        for command in trace.run_commands:
            words = iter(command.words[1:])
            if is_program(program, command) and all(any(either(one, word) for word in words) for one in wanted):
                yield command


def text_hits(rule: Json, trace: Trace) -> Iterator[Command]:
    for pattern in rule.get("text", ()):
        found = [(command, text) for command, text in trace.texts if regex(pattern, re.IGNORECASE).search(text)]
        excused = any(is_exempt(rule, command) for command, _ in found)  # then its description is excused too
        yield from (command for command, text in found if not (excused and text == trace.given.get("description")))


def anchors(fixed: str, world: World) -> set[str]:
    """Where the fixed start of a policy's glob lies: in each worktree, before and after symlinks."""
    bases = {"~": [world.home], "/": [""]}.get(fixed[:1], world.roots)
    paths = {posixpath.normpath(f"{base}/{fixed.removeprefix('~').lstrip('/')}") for base in bases}
    return paths | set(map(world.real, paths))


def reaches(effect: Effect, start: str, wild: str, world: World) -> bool:
    """Whether an effect lands on the glob `start/wild`: directly, or through a folder above it."""

    def fits(path: str) -> bool:
        return inside(path.lower(), start.lower()) and covers(wild.lower(), path[len(start) :].lower().lstrip("/"))

    if fits(effect.path) or (effect.named != effect.path and fits(effect.named)):
        return True
    top, descends, _ = effect.path.partition("/**/")
    if not (descends or effect.how in ("tree", "move")) or not (inside(top, start) or inside(start, top)):
        return False
    if effect.kind != "read" and not descends and start != top and inside(start, top):
        return True
    for count, path in enumerate(world.files_under(max(top, start, key=len))):
        if count >= MAX_FILES or (
            fits(path) and covers(effect.path, path) and search_finds(effect.command, path, world)
        ):
            return True
    return False


def is_program(pattern: str, command: Command) -> bool:
    spellings = (command.program, base_name(command.words[0])) if command.words else ()
    return any(either(base_name(one), name) for one in pattern.split("|") for name in spellings)


def is_exempt(rule: Json, command: Command) -> bool:
    def fits(pattern: str, word: str) -> bool:
        """A wildcard covers neither an unknown value, nor `cache/../db`, nor `feature/a:main`."""
        if UNKNOWN in word or ".." in word.split("/"):
            return word in pattern.split("|")
        is_refspec = command.name == "git:push" and ":" not in pattern
        return all(either(pattern, side) for side in (word.split(":") if is_refspec else [word]))

    for program, *wanted in map(str.split, rule.get("except", ())):
        words = command.words[1:]
        if wanted[-1:] == ["..."]:
            wanted.pop()
            words = words[: len(wanted)]
        if is_program(program, command) and len(words) == len(wanted) and all(map(fits, wanted, words)):
            return True
    return False


# ======================================================================================================================
# Policy
# ======================================================================================================================

# A shape is an object of shapes ("*" is any key, "!" marks a required one), a list of one shape, a tuple of choices,
# or the name of a kind of value. Where a list of plain values is wanted, one value will do.
RULE_SHAPE = {
    "id!": "id", "action": ("deny", "ask", "advise", "off"),
    "command": ["pattern"], "text": ["regex"], "reads": ["text"], "writes": ["text"],
    "tools": ["tool"], "except": ["pattern"], "unless_approved": "flag", "observe": "flag",
    "reason": "text", "owner": "text", "review_by": "date", "match": ["text"], "no_match": ["text"],
}  # fmt: skip
POLICY_SHAPE = {
    "version": "text",
    "owner": "text",
    "rules": [RULE_SHAPE],
    "audit": {"retention_days": "number"},
    "redact": {
        "kinds": [("cpf", "cnpj", "card", "token", "email")],
        "patterns": {"*": ["regex"]},
        "trusted_tools": ["tool"],
    },
    "context": [{"text": "text", "file": "text", "prompt": ["regex"]}],
    "verify": [{"id!": "id", "run!": "text", "when": ("stop", "batch"), "paths": ["text"], "timeout": "number"}],
}
TEXT_KINDS = {
    "id": (r"[A-Za-z0-9][\w.-]{0,63}", "up to 64 letters, digits, dots, dashes and underscores"),
    "date": (r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])", "a date like 2027-06-30"),
    "pattern": (r"(?!.*(\s\||\|\s|\.\.\.\s)).*", "one command, with no space around | and with ... only at its end"),
    "regex": (r"(?!.*\[:\w+:\])[^\b]*", "a Python regex with no [:class:], and with \\\\b: JSON's \\b is a backspace"),
}
KNOWN_TOOLS = (*SHELL_TOOLS, *PATH_TOOLS, "Grep", "Glob", "WebFetch", "WebSearch", "Agent")


MATCHERS = ("command", "text", "reads", "writes")
REPEATED = UNKNOWN  # the key under which an object keeps a key that it has twice


def load_policy(path: str = POLICY_FILE) -> Json:
    """The policy with the built-in rules merged in. Checking a large one is slow, so the result is cached."""
    if not os.path.lexists(path):
        return {"rules": merge_rules({})}
    import marshal

    cache = os.path.join(HERE, "__pycache__", f"policy.{sys.implementation.cache_tag}.pyc")
    try:
        with open(path, "rb") as file:
            source = (file.read(), os.path.getmtime(__file__))
    except OSError as error:
        raise PolicyError(f"{path}: {error.strerror}") from None
    try:
        with open(cache, "rb") as file:
            cached, policy = marshal.loads(file.read())
        if cached == source:
            return dict(policy)
    except (OSError, EOFError, ValueError, TypeError):
        pass
    try:
        policy = parse_policy(source[0])
    except PolicyError as error:
        raise PolicyError(f"{path}: {error}") from None
    try:
        replace_file(cache, marshal.dumps((source, policy)))
    except OSError:
        pass  # a read-only folder costs time, and nothing else
    return dict(policy)


def parse_policy(data: bytes) -> Json:
    def note_repeats(pairs: list[tuple[str, object]]) -> Json:
        made: Json = {}
        for key, value in pairs:
            made.update({REPEATED: key} if key in made else {key: value})
        return made

    try:
        given = json.loads(data, object_pairs_hook=note_repeats)
    except json.JSONDecodeError as error:
        raise PolicyError(f"line {error.lineno}, column {error.colno}: not JSON: {error.msg}") from None
    except UnicodeDecodeError as error:
        raise PolicyError(f"byte {error.start}: not UTF-8; save the file as UTF-8") from None
    except (RecursionError, ValueError):
        raise PolicyError("too deeply nested, or a number is too long") from None
    policy: Json = conform(given, POLICY_SHAPE, "")
    for index, entry in enumerate(policy.get("context", ())):
        if ("text" in entry) == ("file" in entry):
            raise PolicyError(f'context[{index}]: needs "text" or "file", and not both')
    return policy | {"rules": merge_rules(policy)}


def conform(value: Any, shape: Any, place: str) -> Any:
    """The value, with single patterns made into lists, or an error that says where it departs from its shape."""
    if isinstance(shape, dict):
        return conform_object(value, shape, place)
    if isinstance(shape, list):
        if isinstance(value, str) and not isinstance(shape[0], dict):
            return [conform(value, shape[0], place)]
        if not isinstance(value, list):
            raise PolicyError(
                f"{place}: must be {'a list' if isinstance(shape[0], dict) else 'text, or a list of texts'}"
            )
        ids: set[str] = set()
        items = [conform(item, shape[0], f"{place}[{index}]") for index, item in enumerate(value)]
        for index, name in enumerate(item["id"] for item in items if isinstance(item, dict) and "id" in item):
            if name in ids:
                raise PolicyError(f'{place}[{index}]: the id "{name}" is used twice')
            ids.add(name)
        return items
    if isinstance(shape, tuple) and value not in shape:
        raise PolicyError(f"{place}: {json.dumps(value)} is not one of {', '.join(shape)}.{nearest(value, shape)}")
    if isinstance(shape, str) and (wanted := fault_in(value, shape)):
        raise PolicyError(f"{place}: must be {wanted}")
    return value


def conform_object(value: Any, shape: Json, place: str) -> Json:
    if not isinstance(value, dict):
        raise PolicyError(f"{place or 'top level'}: must be an object")
    place += f" ({value['id']})" if isinstance(value.get("id"), str) else ""
    where, shapes = place or "top level", {key.rstrip("!"): inner for key, inner in shape.items()}
    if REPEATED in value:
        raise PolicyError(f"{where}: duplicate key {json.dumps(value[REPEATED])}")
    for key in value:
        if key not in shapes and "*" not in shapes:
            raise PolicyError(
                f"{where}: unknown key {json.dumps(key)}.{nearest(key, shapes)} Keys: {', '.join(shapes)}"
            )
    for key in shape:
        if key.endswith("!") and key[:-1] not in value:
            raise PolicyError(f'{where}: needs "{key[:-1]}"')
    return {k: conform(v, shapes.get(k) or shapes["*"], f"{place}.{k}".lstrip(".")) for k, v in value.items()}


def fault_in(value: object, kind: str) -> str:
    """What a value of this kind must be, if this one is not."""
    if kind == "flag":
        return "" if isinstance(value, bool) else "true or false"
    if kind == "number":
        fits = isinstance(value, (int, float)) and not isinstance(value, bool) and 0 < value < 100_000
        return "" if fits else "a number above 0 and below 100000"
    if not isinstance(value, str) or not value.strip():
        return "text that is not empty"
    if kind in TEXT_KINDS and not regex(TEXT_KINDS[kind][0]).fullmatch(value):
        return TEXT_KINDS[kind][1]
    if kind == "tool" and not value.startswith("mcp_") and not any(either(value, tool) for tool in KNOWN_TOOLS):
        near = nearest(value, KNOWN_TOOLS, 0.8)  # any other name may be a tool of a newer client
        return near and f"the name of a tool.{near}"
    if kind == "regex":
        try:
            re.compile(value)
        except (re.error, OverflowError, RecursionError) as error:
            return f"a regular expression: {error}"
    return ""


def nearest(word: object, choices: Iterable[str], likeness: float = 0.5) -> str:
    import difflib

    spelt = {choice.lower(): choice for choice in choices}
    near = difflib.get_close_matches(str(word).lower(), spelt, 1, likeness)
    return f' Did you mean "{spelt[near[0]]}"?' if near else ""


def merge_rules(policy: Json) -> list[Json]:
    rules: dict[str, Json] = {}
    for name, row in BUILT_IN.items():
        action, why = row.split(maxsplit=1)
        rules[name] = {"id": name, "action": action, "reason": why}
    for index, rule in enumerate(policy.get("rules", ())):
        name = rule["id"]
        has_no_matcher = name not in BUILT_IN and not any(rule.get(matcher) for matcher in MATCHERS)
        if has_no_matcher and not {"tools", "action"} <= rule.keys():
            fault = f'"{name}" is no built-in rule, and has none of {", ".join(MATCHERS)}.'
            raise PolicyError(f"rules[{index}]: {fault}{nearest(name, BUILT_IN)}")
        if name not in BUILT_IN and "action" not in rule:
            raise PolicyError(f'rules[{index}] ({name}): needs "action"')
        if rule.get("tools") == []:
            raise PolicyError(f"rules[{index}] ({name}).tools: is empty, so the rule could never fire")
        if "owner" in policy:
            rule.setdefault("owner", policy["owner"])
        rule["command"] = [pattern.removesuffix(" ...") for pattern in rule.get("command", ())]
        derived = {
            "in_policy": True,
            "whole_tool": has_no_matcher,
            "needles": needles(rule),
            "globs": list(globs(rule)),
        }
        rules[name] = {**rules.get(name, {}), **rule, **derived}
    return list(rules.values())


def globs(rule: Json) -> Iterator[tuple[str, str, str]]:
    """Each path glob of a rule: its key, its fixed start, and its wild rest."""
    for key in ("reads", "writes"):
        for glob in (glob for given in rule.get(key, ()) for glob in expand_braces(portable(given).replace("\\", "/"))):
            parts = glob.rstrip("/").split("/")
            fixed = list(itertools.takewhile(lambda part: not is_wild(part), parts))
            yield key, "/".join(fixed) or ("/" if glob.startswith("/") else ""), "/".join(parts[len(fixed) :]) or "**"


def needles(rule: Json) -> list[str]:
    """Plain texts, one of which a call must hold for the rule to fire. They spare most calls most regexes."""
    found = []
    for program, *wanted in map(str.split, rule["command"]):
        spelt = [base_name(one) for one in program.split("|")]
        spelt += [other for other, same in SAME_PROGRAM.items() if any(wildcard(one, same) for one in spelt)]
        choices = [spelt, *(word.split("|") for word in wanted)]
        found += strongest([[regex(r"[^*?\[]*").findall(one)[0] for one in choice] for choice in choices])
    for pattern in rule.get("text", ()):
        tokens = regex(r"(?s)\\.|\[\^?\]?(?:\\.|[^]\\])*\]|\{[\d,]*\}|\(\?:|.").findall(pattern)
        exotic = regex(r"\(\?[^:]|\\[xuUN\d]").search(pattern)
        found += [""] if exotic else required_texts(iter(tokens))
    return [needle.casefold() for needle in found]


def required_texts(tokens: Iterator[str]) -> list[str]:
    """For each branch of a regex, up to its closing parenthesis, the texts of which a match holds one."""
    found: list[str] = []
    choices, run = [[""]], ""
    for token in itertools.chain(tokens, ")"):
        if token in ("|", ")"):
            found += strongest(choices)
            choices, run = [[""]], ""
            if token == ")":
                break
        elif token[0] in "*?{":
            choices[-1], run = [""], ""
        elif token[0] == "(":
            choices, run = [*choices, required_texts(tokens)], ""
        else:
            run = run + token[-1] if token.isalnum() or token in ("-", "_", " ", "/", r"\.", r"\-") else ""
            choices.append([run])
    return found


def strongest(choices: list[list[str]]) -> list[str]:
    return max(choices, key=lambda choice: min(map(len, choice)))


# ======================================================================================================================
# Shell reader: text to nodes
# ======================================================================================================================

BLANKS = r"(?:[ \t\r]+|\\\n)*(?:#[^\n]*)?"
NEXT_TOKEN = r";;&?|;&|&&|&>|\|[|&]?|[;&()\n]|[^ \t\r\n|&;()<>]{0,20}"
BLANK_STARTS = (" ", "\t", "\r", "\\", "#")
PLAIN_WORDS = r"(?: +[\w./:=@,+-]+(?![^ \n;|&)])){0,100}"
BARE_TEXT = r"""[^ \t\r\n|&;()<>'"\\$`]*"""
REDIRECTION = r"(?:\d+|\{\w+\})?(?:<<<|<<-?|<>|[<>]&|>>|>\||[<>](?!\())|&>>?"
NO_PARAMETERS = r"[ \t]*\([ \t]*\)"
DECLARATIONS = names("export declare typeset local readonly")
CLOSERS = names("then elif else fi do done esac } ) ;; ;& ;;&")


class Reader:
    """A position in a text."""

    def __init__(self, text: str, depth: int = 0) -> None:
        self.text, self.at, self.depth, self.steps = text, 0, depth, 0

    def peek(self, length: int = 1) -> str:
        return self.text[self.at : self.at + length]

    def take(self, pattern: str) -> str:
        self.steps += 1
        if self.steps > MAX_STEPS:
            self.fail(f"more than {MAX_STEPS:,} words, quotes and operators")
        match = regex(pattern).match(self.text, self.at)
        if not match:
            return ""
        self.at = match.end()
        return match[0]

    def skip(self, literal: str) -> bool:
        found = self.text.startswith(literal, self.at)
        self.at += len(literal) * found
        return found

    def expect(self, literal: str) -> None:
        if not self.skip(literal):
            self.fail(f"expected {literal}")

    def fail(self, cause: str) -> NoReturn:
        raise UnreadableError(f"{cause} at character {self.at}")

    def nested(self, read: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.fail(f"nested more than {MAX_NESTING} deep")
        node = read()
        self.depth -= 1
        return node


class ShellReader(Reader):
    """Bash's grammar, a little more lenient than bash.

    Commands:  list, chain (&&), maybe (may not run), pipe, subshell, for, function, simple, words (only expanded)
    Words:     plain, word and assignment, whose parts are
               bare, quoted, double, variable, substitution, process, array, opaque (arithmetic and the like)
    """

    def __init__(self, text: str, depth: int = 0) -> None:
        super().__init__(text.replace("\r\n", "\n"), depth)
        self.heredocs: list[tuple[Node, str, bool]] = []
        self.not_arithmetic: set[int] = set()
        self.token_at, self.next_token = -1, ""

    # ---- Commands

    def token(self) -> str:
        """The operator or reserved word that comes next, if one does. Only blanks and a comment are consumed."""
        if self.at != self.token_at:
            if self.peek() in BLANK_STARTS:
                self.take(BLANKS)
            self.token_at, self.next_token = self.at, self.take(NEXT_TOKEN)
            self.at = self.token_at
        return self.next_token

    def token_after_newlines(self) -> str:
        while (token := self.token()) == "\n":
            self.at += 1
            self.read_heredocs()
        return token

    def statements(self, into: list[Node], *closers: str) -> str:
        """Read up to one of the closers, and return it; with none, read to the end."""
        while (token := self.token_after_newlines()) not in closers:
            if self.at >= len(self.text) and not closers:
                return ""
            node = self.chain()
            token = self.token()
            into.append(Node("subshell", "&", [node]) if token == "&" else node)
            self.at += token in (";", "&")
        self.at += len(token)
        return token

    def block(self, kind: str, *closers: str) -> Node:
        node = Node(kind)
        node.text = self.statements(node.kids, *closers)
        return node

    def chain(self) -> Node:
        links = [self.pipeline()]
        while (token := self.token()) in ("&&", "||"):
            self.at += 2
            self.token_after_newlines()
            start, link = self.at, self.pipeline()
            links.append(link if token == "&&" else Node("maybe", self.text[start : self.at], [link]))
        return Node("chain", kids=links) if links[1:] else links[0]

    def pipeline(self) -> Node:
        stages = [self.command()]
        while (token := self.token()) in ("|", "|&"):
            self.at += len(token)
            self.token_after_newlines()
            stages.append(self.command())
        return Node("pipe", kids=stages) if stages[1:] else stages[0]

    def command(self) -> Node:
        self.token()
        start = self.at
        while (token := self.token()) in ("!", "time", "coproc"):
            if not self.take(
                r"!|time(?: +-p)?(?= *[({!]| +(?:for|while|until|if|case)\b)|coproc(?: +\w+(?= +(?:[{(]|while )))?"
            ):
                break
        if token in ("", "\n", ";") and self.at > start and self.peek() not in ("<", ">"):
            return Node("list")  # a lone `!`
        if token in CLOSERS:
            self.fail(f"unexpected {token}")
        if token not in ("(", "{", "[[", "if", "while", "until", "for", "select", "case", "function"):
            return self.simple()
        node = self.nested(lambda: self.compound(token))
        while self.token() != "\n" and (redirect := self.redirect()):
            node.redirects.append(redirect)
        return node

    def compound(self, opener: str) -> Node:
        if arithmetic := self.arithmetic():
            return Node("words", kids=[Node("word", kids=[arithmetic])])
        self.at += len(opener)
        if opener in ("(", "{"):
            return self.block("subshell", ")") if opener == "(" else self.block("list", "}")
        if opener in ("while", "until"):
            return Node("list", kids=[self.block("list", "do"), self.block("maybe", "done")])
        if opener == "if":
            branches = [self.block("list", "then")]
            while branches[-1].text != "fi":
                branches.append(self.block("maybe", "then", "elif", "else", "fi"))
            return Node("list", kids=branches)
        if opener == "function":
            return self.function(self.required_word().text)
        return self.test() if opener == "[[" else self.case() if opener == "case" else self.loop()

    def function(self, name: str) -> Node:
        self.take(NO_PARAMETERS)
        self.token_after_newlines()
        return Node("function", name, [self.nested(self.command)])

    def test(self) -> Node:
        words = []
        while not self.take(r"\]\](?![^\s;&|)<>])"):
            if not self.take(r"\s+(?:#[^\n]*)?|\\\n|[|&;()]|[<>](?!\()"):
                words.append(self.word() or self.fail("expected ]]"))
        return Node("words", kids=words)

    def case(self) -> Node:
        subject = Node("words", kids=[self.required_word()])
        self.token_after_newlines()
        self.expect("in")
        branches = [subject]
        while branches[-1].text != "esac" and not (self.token_after_newlines() == "esac" and self.skip("esac")):
            self.skip("(")
            subject.kids.append(self.required_word())
            while self.token() == "|" and self.skip("|"):
                subject.kids.append(self.required_word())
            self.expect(")")
            branches.append(self.block("maybe", ";;", ";&", ";;&", "esac"))
        return Node("list", kids=branches)

    def loop(self) -> Node:
        self.token()
        arithmetic = self.arithmetic()
        name = "" if arithmetic else self.required_word().text
        items = [Node("word", kids=[arithmetic or Node("variable", "@")])]
        if self.token_after_newlines() == "in" and self.skip("in"):
            items = self.words()
        self.skip(";")
        opener = self.token_after_newlines()
        self.expect("{" if opener == "{" else "do")
        return Node("for", name, [self.block("list", "}" if opener == "{" else "done"), *items])

    def simple(self) -> Node:
        node, start, program = Node("simple"), self.at, ""
        while True:
            if program and program not in DECLARATIONS:  # most words are plain, and are taken in one step
                plain = self.take(PLAIN_WORDS).split()
                node.kids += [Node("plain", text) for text in plain]
                self.steps += len(plain)
            end = self.at
            if self.peek() in BLANK_STARTS:
                self.take(BLANKS)
            char = self.peek()
            if char in "\n;|)":
                break
            if char in "0123456789<>&{" and (redirect := self.redirect()):
                node.redirects.append(redirect)
            elif (not program or program in DECLARATIONS) and (assignment := self.assignment()):
                node.kids.append(Node("word", kids=assignment.kids) if program else assignment)
            elif word := self.word():
                node.kids.append(word)
                program = program or word.text
            else:
                break
        if self.peek() == "(" and len(node.kids) == 1 and regex(NO_PARAMETERS).match(self.text, self.at):
            return self.function(program)
        if self.peek() == "(" or not (node.kids or node.redirects):
            self.fail("expected a command")
        node.text = self.text[start:end]
        return node

    def redirect(self) -> Node | None:
        operator = self.take(REDIRECTION)
        if not operator:
            return None
        node = Node("redirect", operator, [self.required_word()])
        if operator.endswith(("<<", "<<-")) and not operator.endswith("<<<"):
            typed = node.kids[0].text
            delimiter = typed.replace("'", "").replace('"', "").replace("\\", "")
            self.heredocs.append((node, delimiter, delimiter != typed))
            node.kids = [Node("plain")]
        return node

    def read_heredocs(self) -> None:
        for node, delimiter, quoted in self.heredocs:
            body = self.heredoc_body(delimiter, "\t" if node.text.endswith("-") else "")
            parts = [Node("quoted", body)] if quoted else ShellReader(body, self.depth).parts("", quoted=True)
            node.kids = [Node("word", kids=[Node("double", kids=parts)])]
        self.heredocs = []

    def heredoc_body(self, delimiter: str, indent: str) -> str:
        """Up to the delimiter on a line of its own or, in a substitution, before the closing parenthesis."""
        start = after = self.at
        while after < len(self.text) and (found := self.text.find(delimiter, after)) >= 0:
            begin, after = self.text.rfind("\n", 0, found) + 1, self.text.find("\n", found) + 1 or len(self.text)
            line = self.text[begin:after].lstrip(indent).removesuffix("\n")
            if line == delimiter or (self.depth and line.startswith(delimiter + ")")):
                self.at = found + len(delimiter) if line != delimiter else after
                return self.text[start:begin]
        self.at = len(self.text)
        return self.text[start:]

    # ---- Words

    def words(self) -> list[Node]:
        words = []
        while self.token() != "\n" and (word := self.word()):
            words.append(word)
        return words

    def required_word(self) -> Node:
        self.token()
        return self.word() or self.fail("expected a word")

    def assignment(self) -> Node | None:
        name = self.take(r"[A-Za-z_]\w*(?=\+?=|\[\S{0,200}\]\+?=)")
        if not name:
            return None
        index = [Node("opaque", kids=self.parts("]", "["))] if self.skip("[") else []
        parts = [Node("quoted", name + self.take(r"\+?=") + ITEM * len(index)), *index]
        if self.skip("("):
            parts.append(Node("array"))
            while self.token_after_newlines() != ")":
                parts[-1].kids.append(self.required_word())
            self.at += 1
        elif value := self.word():
            parts += value.kids or [Node("bare", value.text)]
        return Node("assignment", kids=[Node("double", kids=parts)])

    def word(self) -> Node | None:
        start, text = self.at, self.take(BARE_TEXT)
        if self.text[self.at : self.at + 1] in " \n;|&)" and not has_any(text, "~*?[{"):
            return Node("plain", text) if text else None
        parts = self.tilde(text)
        while True:
            if self.peek() in ("'", '"', "\\", "$", "`"):
                parts.append(self.quoting(quoted=False))
            elif self.skip("<(") or self.skip(">("):
                parts.append(self.nested(lambda: self.block("process", ")")))
            elif text and self.peek() == "(" and not regex(NO_PARAMETERS).match(self.text, self.at):
                self.at += 1  # a glob of extglob or zsh: `!(a)` is all but a few names, and the others are some names
                parts[-1].text = parts[-1].text.rstrip("?*+@!") + ("*" if text.endswith("!") else "")
                parts.append(Node("opaque", text[-1], self.parts(")", "(")))
            else:
                return Node("word", self.text[start : self.at], parts) if self.at > start else None
            text = self.take(BARE_TEXT)
            parts.append(Node("bare", text))

    def tilde(self, text: str) -> list[Node]:
        match = regex(r"(\w+=)?~([\w.+-]*)(?=/|$)").match(text) if "~" in text else None
        if not match:
            return [Node("bare", text)]
        variable = {"": "HOME", "+": "PWD", "-": "OLDPWD"}.get(match[2])
        home = (
            Node("variable", variable)
            if variable
            else Node("quoted", f"/home/{match[2]}".replace("/home/root", "/root"))
        )
        return [Node("bare", match[1] or ""), Node("double", kids=[home]), Node("bare", text[match.end() :])]

    def parts(self, closer: str, opener: str = "", *, quoted: bool = False) -> list[Node]:
        """Text with expansions in it, up to the closer that balances. With no closer, to the end."""
        parts, level = [], 0
        while True:
            parts.append(Node("quoted" if quoted else "bare", self.take(r"""[^'"\\$`()\[\]}]*""")))
            char = self.peek()
            if char == closer and not level:
                self.at += len(char)
                return parts
            if not char:
                self.fail(f"expected {closer}")
            if char in "\\$`" or (char == '"' and closer) or (char == "'" and not quoted):
                parts.append(self.quoting(quoted=quoted))
            else:
                level += (char == opener) - (char == closer)
                parts.append(Node(parts[-1].kind, char))
                self.at += 1

    def quoting(self, *, quoted: bool) -> Node:
        """A quote, an escape or an expansion."""
        char = self.peek()
        self.at += 1
        if char == "'":
            end = self.text.find("'", self.at)
            if end < 0:
                self.fail("expected '")
            node, self.at = Node("quoted", self.text[self.at : end]), end + 1
            return node
        if char == "\\":
            escaped = self.peek() if not quoted or self.peek() in '$`"\\\n' else ""
            self.at += len(escaped)
            return Node("bare") if escaped == "\n" else Node("quoted", escaped or char)
        if char == '"':
            return self.nested(lambda: Node("double", kids=self.parts('"', quoted=True)))
        if char == "`":
            return self.nested(lambda: self.backticks(quoted=quoted))
        return self.nested(lambda: self.dollar(quoted=quoted))

    def backticks(self, *, quoted: bool) -> Node:
        body = regex(r'\\([$`\\"])' if quoted else r"\\([$`\\])").sub(r"\1", self.take(r"(?s)[^`\\]*(?:\\.[^`\\]*)*"))
        self.expect("`")
        return ShellReader(body, self.depth).block("substitution")

    def dollar(self, *, quoted: bool) -> Node:
        if arithmetic := self.arithmetic():
            return arithmetic
        if self.skip("("):
            waiting, self.heredocs = self.heredocs, []  # those of the outer line start after that line
            node = self.block("substitution", ")")
            self.heredocs += waiting
            return node
        if self.skip("{"):
            return self.block("substitution", "}") if self.peek() in (" ", "\n") else self.parameter(quoted=quoted)
        if self.skip("["):
            return Node("opaque", kids=self.parts("]", "["))
        if not quoted and self.skip("'"):
            text = self.take(r"(?s)[^'\\]*(?:\\.[^'\\]*)*")
            self.expect("'")
            return Node("quoted", unescape(text))
        if not quoted and self.peek() == '"':
            return Node("bare")
        name = self.take(r"[A-Za-z_]\w*|[\d@*#?$!-]")
        return Node("variable", name) if name else Node("quoted", "$")

    def parameter(self, *, quoted: bool) -> Node:
        """`${name[index]<operator>word}`"""
        name = self.take(r"[#!]?(?:\w+|[@*#?!-]|\$(?=\W))?")
        index = Node("index", kids=self.parts("]", "[") if self.skip("[") else [])
        operator = self.take(r":?[-=?+]|##?|%%?|[^}'\"\\$`]?")
        word = self.parts("}", quoted=quoted and operator[-1:] in ("-", "=", "?", "+"))
        if word[0].kind == "bare":
            word[:1] = self.tilde(word[0].text)
        return Node("variable", name, [index, Node("operator", operator, word)])

    def arithmetic(self) -> Node | None:
        """`((1 + 2))`, as opposed to `((a); b)`."""
        start = self.at
        if start in self.not_arithmetic or not self.skip("(("):
            return None
        parts = self.parts(")", "(")
        if self.skip(")"):
            return Node("opaque", kids=parts)
        self.not_arithmetic.add(start)
        self.at = start
        return None


def has_any(text: str, chars: str) -> bool:
    return not frozenset(chars).isdisjoint(text)


def unescape(text: str) -> str:
    """The backslash escapes of `$'...'`, printf and `echo -e`. NUL only ever separates items, as a newline does."""

    def character(match: re.Match[str]) -> str:
        code = match[1]
        if code[0] in "01234567" or code[1:]:
            number = int(code, 8) if code[0].isdigit() else int(code[1:], 16)
            return chr(number) if 0 < number < 0xD800 else "\n"
        return {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}.get(code, match[0])

    return regex(r"\\(0?[0-7]{1,3}|x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|.)").sub(character, text) if "\\" in text else text


class PowerShellReader(Reader):
    """PowerShell into the same nodes. Every bracket is a block that runs, and every expression is printed."""

    def statements(self, into: list[Node], closer: str = "") -> None:
        while True:
            self.take(r"(?s)(?:[\s;]|&&|\|\||<#.*?(?:#>|$)|#[^\n]*)*")
            if self.peek() == closer:
                self.at += len(closer)
                return
            into.append(self.statement())

    def statement(self) -> Node:
        """A pipeline, or the assignment of one. `foreach ($item in ...)` assigns too."""
        target = self.take(r"\$[\w:]+(?=\s*\+?=|\s+in\s)")
        if target:
            self.take(r"\s*\+?=\s*|\s+in\s+")
        node = Node("pipe", kids=[self.command()])
        while self.take(r"\|(?!\|)\s*"):
            node.kids.append(self.command())
        if not target:
            return node
        parts = [Node("quoted", variable_name(target) + "="), Node("substitution", kids=[node])]
        return Node("simple", target, [Node("assignment", kids=[Node("double", kids=parts)])])

    def block(self, closer: str) -> Node:
        """Each line that a block prints is a word. What it assigns stays assigned."""
        body = Node("list")
        self.statements(body.kids, closer)
        return Node("lines", kids=[body])

    def command(self) -> Node:
        node, start = Node("simple"), self.at
        if not self.take(r"&\s*|\.\s+") and self.peek() in ("$", "'", '"', "(", "@", "{"):
            node.kids += (Node("plain", "printf"), Node("plain", "%s\n"))
        while True:
            self.take(r"(?:[ \t\r]|,\s*|`\r?\n)*(?:#[^\n]*)?")
            if self.peek() in "\n;|)}&":
                break
            if operator := self.take(r"[\d*]?>>?(?!&)[ \t]*"):
                node.redirects.append(Node("redirect", operator.strip().lstrip("*"), [self.word()]))
            elif not self.take(r"[\d*]?>&\d"):
                node.kids.append(self.word())
        if self.at == start:
            self.fail("expected a command")
        node.text = self.text[start : self.at]
        return node

    def word(self) -> Node:
        if opener := self.take(r"@?[({]"):
            return Node("word", kids=[self.nested(lambda: self.block(")" if opener[-1] == "(" else "}"))])
        if quote := self.take(r"""@['"](?=\r?\n)"""):
            end = self.text.find(f"\n{quote[1]}@", self.at)
            body, self.at = self.text[self.at : end], end + 3 if end >= 0 else self.fail(f"expected {quote[1]}@")
            parts = [Node("quoted", body)] if quote[1] == "'" else PowerShellReader(body, self.depth).string("")
            return Node("word", kids=[Node("double", kids=parts)])
        parts = []
        while self.peek() not in ("", *" \t\r\n;|&,(){}>"):
            if self.skip("'"):
                parts.append(Node("quoted", self.take(r"[^']*(?:''[^']*)*").replace("''", "'")))
                self.expect("'")
            elif self.skip('"'):
                parts += self.string('"')
            else:
                parts.append(self.expansion() or Node("quoted", self.take(r"""[^ \t\r\n;|&,(){}>'"$`]+""")))
        return Node("word", kids=[Node("double", kids=parts)]) if parts else self.fail("expected a word")

    def string(self, closer: str) -> list[Node]:
        parts = [Node("quoted")]
        while self.peek() != closer or self.peek(2) == '""':
            text = self.take(r'[^"$`]+|""?')
            parts.append(
                Node("quoted", text.replace('""', '"')) if text else self.expansion() or self.fail('expected "')
            )
        self.at += len(closer)
        return parts

    def expansion(self) -> Node | None:
        if self.skip("$("):
            return self.nested(lambda: self.block(")"))
        if name := self.take(r"\$(?:\{[^}]*\}|\w+(?::\w+)?)(?:\.(?:FullName|Path))?"):
            return Node("variable", variable_name(name))
        text = self.take(r"(?s)\$|`.?")
        return Node("quoted", {"`n": "\n", "`\n": ""}.get(text, text[-1])) if text else None


def variable_name(typed: str) -> str:
    """PowerShell's names ignore case: `$env:Temp` is TEMP."""
    return typed.upper().partition(".")[0].strip("${}").removeprefix("ENV:")


# ======================================================================================================================
# Shell: nodes to commands, by expanding what is known
# ======================================================================================================================

# While a word is expanded, characters that a quote protects are swapped for stand-ins.
BREAK, KEEP, SPECIAL = "\ufdd7", "\ufdd8", "{},*?["
STAND_INS = "\ufde0\ufde1\ufde2\ufde3\ufde4\ufde5"
PROTECT = {
    "bare": {},
    "quoted": str.maketrans(SPECIAL, STAND_INS),
    "unquoted": str.maketrans("{}, \t\n", STAND_INS[:3] + BREAK * 3),
}
RESTORE = str.maketrans(STAND_INS, SPECIAL, KEEP)


class Variables:
    """A variable holds each value that it might have by now. A journal lets changes be undone, or doubted."""

    def __init__(self, trace: Trace, cwd: str) -> None:
        self.trace = trace
        self.variables: dict[str, tuple[str, ...]] = {"PWD": (cwd,)}
        self.journal: list[tuple[str, tuple[str, ...] | None]] = []  # each change, and the values before it

    def lookup(self, name: str) -> tuple[str, ...]:
        if name in self.variables:
            return self.variables[name]
        if name.isdecimal() and name != "0" and "@" in self.variables:
            return tuple(item(values, int(name[:9]) - 1) for values in self.variables["@"])
        if name in USUAL_VARIABLES:
            home, temp = self.trace.world.home, self.trace.world.temp
            return (USUAL_VARIABLES[name].format(home=home, temp=temp, user=posixpath.basename(home), space=" "),)
        return (TOKEN if is_secret_name(name) else UNKNOWN,)

    def set(self, name: str, *values: str) -> None:
        self.journal.append((name, self.variables.get(name)))
        values = tuple(dict.fromkeys(values))
        self.variables[name] = values if len(values) <= MAX_ALTERNATIVES else (*values[: MAX_ALTERNATIVES - 1], UNKNOWN)

    def assign(self, word: str) -> str:
        name, _, value = word.partition("=")
        self.trace.mentions.append((self.trace.call, word))
        if name.endswith("+") or value.startswith(ITEM):
            name = name.removesuffix("+")
            self.set(name, *(old + value for old in self.variables.get(name, ("",))))
        else:
            self.set(name, Glob(value) if isinstance(word, Glob) else value)
        return name

    def undo(self, mark: int) -> None:
        while len(self.journal) > mark:
            name, old = self.journal.pop()
            if old is None:
                del self.variables[name]
            else:
                self.variables[name] = old

    def doubt(self, mark: int) -> None:
        """What ran since the mark may not have run, so a variable may still have an earlier value, or be empty."""
        earlier: dict[str, tuple[str, ...]] = {}
        for name, old in self.journal[mark:]:
            earlier[name] = (old or ()) + earlier.get(name, ())[:MAX_ALTERNATIVES]
        now = {name: self.variables[name] for name in earlier}
        self.undo(mark)
        for name, values in earlier.items():
            was_set = any(name in known for known in (self.variables, USUAL_VARIABLES, self.trace.world.environment))
            self.set(name, *now[name], *(self.lookup(name) if was_set else ("",)), *values)


class Shell(Variables):
    """One shell process."""

    def __init__(self, trace: Trace, cwd: str, host: str = "", *, windows: bool = False) -> None:
        super().__init__(trace, cwd)
        self.host, self.windows = host, windows
        self.exported: set[str] = set()
        self.functions: dict[str, Node] = {}
        self.aliases: dict[str, str] = {}
        self.active: set[str] = set()  # the functions and aliases now running
        self.uncalled: dict[str, Node] = {}
        self.shadowed: dict[str, tuple[str, ...]] = {}  # what the running function gives back when it ends
        self.traps: list[tuple[str, Command]] = []
        self.stranded: tuple[str, ...] = ()  # where the shell stays if its last `cd` fails
        self.pushed: list[tuple[str, ...]] = []
        self.exits_on_error = False
        self.captured = False

    def child(self, cwd: str, host: str = "", *, windows: bool = False) -> Shell:
        child = Shell(self.trace, cwd, host or self.host, windows=windows)
        if child.host == self.host:
            self.trace.spend(chars=10 * (len(self.exported) + len(self.functions)))
            child.variables = {name: self.lookup(name) for name in self.exported} | child.variables
            child.exported, child.functions, child.active = set(self.exported), dict(self.functions), self.active
        return child

    # ---- Running

    def run_script(self, text: str, parent: Command, stdin: str = "") -> str:
        """Run a whole script: then come its traps, and the functions that it never called."""
        output = self.run_text(text, parent, stdin)
        while self.traps or self.uncalled:
            self.set("@", UNKNOWN)
            output += self.run_text(*self.traps.pop()) if self.traps else self.run(self.uncalled.popitem()[1], "")
        return output

    def run_text(self, text: str, parent: Command, stdin: str = "") -> str:
        """A shell runs what it has read before it meets a syntax error, so that part is judged too."""
        script = Node("list")
        self.trace.spend(chars=len(text))
        try:
            (PowerShellReader if self.windows else ShellReader)(text).statements(script.kids)
        except UnreadableError as error:
            self.trace.give_up(parent, str(error))
        return self.run(script, stdin)

    def run(self, node: Node, stdin: str) -> str:
        """Note what a command would do, and return what it would print."""
        if node.kind == "simple":
            return self.run_simple(node, stdin)
        if not node.redirects:
            return self.run_compound(node, stdin)
        command, targets = Command([], self.lookup("PWD")[0], self.host), self.targets(node)
        return self.send(command, targets, self.run_compound(node, self.receive(command, targets, stdin)))

    def run_compound(self, node: Node, stdin: str) -> str:
        if node.kind == "pipe":
            return self.run_pipe(node.kids, stdin)
        if node.kind == "chain":
            return self.run_chain(node.kids, stdin)
        if node.kind == "for":
            items = [item for words in self.expand(node.kids[1:]) for item in words] or [UNKNOWN]
            return "".join([self.run_with(node.text, item, node.kids[0], stdin) for item in dict.fromkeys(items)])
        if node.kind == "function":
            if self.functions.get(node.text) is not node.kids[0]:
                self.functions[node.text] = self.uncalled[node.text] = node.kids[0]
            if is_fork_bomb(node):
                self.trace.note(Command([], UNKNOWN), "bomb")
            return ""
        if node.kind == "words":
            self.expand(node.kids)
            return ""
        mark = len(self.journal)
        output = "".join([self.run_statement(statement, stdin) for statement in node.kids])
        if node.kind == "maybe":
            self.doubt(mark)
        elif node.kind != "list":  # a process of its own
            self.undo(mark)
        return output

    def run_pipe(self, stages: list[Node], stdin: str) -> str:
        mark = len(self.journal)
        for stage in stages[:-1]:
            stdin = self.run(stage, stdin).replace(UNKNOWN + "\n", PIPED + "\n")
            self.undo(mark)
        output = self.run(stages[-1], stdin)
        if not self.windows:  # zsh runs the last stage in this shell, and bash in a new one
            self.doubt(mark)
        return output

    def run_chain(self, links: list[Node], stdin: str) -> str:
        output, mark = self.run(links[0], stdin), len(self.journal)
        for before, link in zip(links, links[1:]):
            last = self.trace.effects[-1].command if before.kind == "simple" and self.trace.effects else self.trace.call
            last.failed = link.kind == "maybe"
            output += self.run(link, stdin)
            last.failed = False
        if links[-1].kind == "maybe" and any(word in links[-1].text for word in ("exit", "return", "continue", "die")):
            self.stranded = ()
        self.doubt(mark)
        return output

    def run_statement(self, node: Node, stdin: str) -> str:
        before, self.stranded = self.stranded, ()
        output = self.run(node, stdin)
        if self.stranded and not self.exits_on_error:
            self.set("PWD", *self.lookup("PWD"), *self.stranded)
        self.stranded = before
        return output

    def run_with(self, name: str, value: str, body: Node, stdin: str) -> str:
        self.set(name, value)
        return self.run(body, stdin)

    def run_simple(self, node: Node, stdin: str) -> str:
        if self.windows and stdin:
            self.set("_", as_pattern(stdin.strip()))
        assignments = [kid for kid in node.kids if kid.kind == "assignment"]
        readings, targets = self.expand(node.kids[len(assignments) :]), self.targets(node)
        start = len(self.journal)
        assigned = {name for assignment in assignments for name in self.run_assignment(assignment)}
        if not assigned or not readings[0]:
            return self.run_readings(readings, targets, stdin, node.text)
        # Assignments before a command are exported to it, and last only as long as it does.
        passing, end = assigned - self.exported, len(self.journal)
        self.exported |= passing
        output = self.run_readings(readings, targets, stdin, node.text)
        self.exported -= passing
        lasting = {name: self.variables[name] for name, _ in self.journal[end:]}
        self.undo(start)
        for name, values in lasting.items():
            self.set(name, *values)
        return output

    def run_assignment(self, node: Node) -> Iterator[str]:
        for index, word in enumerate(self.alternatives(node)):
            mark = len(self.journal)
            yield self.assign(word)
            if index:
                self.doubt(mark)

    def run_readings(self, readings: list[list[str]], targets: Targets, stdin: str, typed: str) -> str:
        """Run each reading of a command, in each directory where the shell might be."""
        output = ""
        for index, (words, cwd) in enumerate(itertools.product(readings, self.lookup("PWD"))):
            mark = len(self.journal)
            words, given = from_powershell(words, stdin, self.trace) if self.windows and words else (words, stdin)
            command = Command(words, cwd, self.host, typed=typed)
            command.stdin = self.receive(command, targets, given)
            output += self.send(command, targets, self.call(command))
            if index:
                self.doubt(mark)
        return output

    def targets(self, node: Node) -> Targets:
        return [(redirect.text, word) for redirect in node.redirects for word in self.alternatives(redirect.kids[0])]

    def receive(self, command: Command, targets: Targets, stdin: str) -> str:
        """A command's input, after its redirections."""
        given = []
        for operator, word in targets:
            self.trace.mentions += [] if "<<" in operator else [(command, word)]
            if "<<" in operator:
                given.append(word + "\n")
            elif word.startswith(("/dev/tcp/", "/dev/udp/")):
                given.append(FETCHED if "<" in operator or command.program == "sh" else stdin)
            elif operator.endswith("<"):
                given.append(self.trace.touch(command, "read", word))
            elif operator.endswith("<&"):
                given.append(PIPED)
        return "".join(given) if given else stdin

    def send(self, command: Command, targets: Targets, output: str) -> str:
        """What is left of a command's output, after its redirections."""
        left = output
        for operator, word in targets:
            takes_output = ">" in operator and operator.partition(">")[0] in ("", "1", "&")
            text, left = (output, "") if takes_output else ("", left)
            if operator.endswith(">&") and (word.isdigit() or word == "-"):
                self.trace.show(text)
            elif ">" in operator:
                self.trace.store(command, word, text, "append" if operator.endswith((">>", "<>")) else "")
        return left

    def call(self, command: Command) -> str:
        """Run an alias, a function, one of the shell's own commands, or a program."""
        self.trace.spend(1, sum(map(len, command.words)) + len(command.stdin) // 16)
        name = command.words[0] if command.words else ""
        command.captured = self.captured
        if name in self.active or not (name in self.aliases or name in self.functions):
            self.trace.note(command)
            return self.run_builtin(command) if name in BUILTINS else run_program(self, command)
        self.active.add(name)
        if name in self.aliases:
            output = self.run_text(f"{self.aliases[name]} {join(command.words[1:])}", command, command.stdin)
        else:
            output = self.run_function(name, command)
        self.active.discard(name)
        return output

    def run_function(self, name: str, command: Command) -> str:
        self.uncalled.pop(name, None)
        outer, self.shadowed = self.shadowed, {"@": self.lookup("@")}
        output = self.run_with("@", pack(command.words[1:]), self.functions[name], command.stdin)
        for variable, values in self.shadowed.items():
            self.set(variable, *values)
        self.shadowed = outer
        return output

    def run_builtin(self, command: Command) -> str:
        name, operands = command.words[0], command.operands
        if name in ("cd", "pushd", "popd"):
            self.change_directory(command)
        elif name in DECLARATIONS:
            self.declare(command)
        elif name in ("read", "mapfile", "readarray"):
            lines = command.stdin.splitlines() if len(operands) == 1 and name == "read" else []
            for variable in operands + command.values("-a"):
                self.set(variable, *map(as_pattern, lines or [marks(command.stdin) or UNKNOWN]))
        elif name == "unset":
            for variable in operands:
                self.set(variable, "")
        elif name == "shift":
            self.set("@", *(values.partition(ITEM)[2] or UNKNOWN for values in self.lookup("@")))
        elif name == "set" and command.has("--"):
            self.set("@", pack(command.values("--")))
        elif name == "set":
            self.exits_on_error = self.exits_on_error or command.has("-e") or "errexit" in operands
        elif name == "alias":
            self.aliases.update(word.partition("=")[::2] for word in operands if "=" in word)
        elif name == "trap" and operands[1:]:
            self.traps.append((operands[0], command))
        elif name in ("source", ".") and operands:
            return self.source(command)
        return told_secret(self.trace, command)

    def change_directory(self, command: Command) -> None:
        word = command.operands[0] if command.operands else self.lookup("HOME")[0]
        path = self.trace.absolute(word.replace("*", UNKNOWN) if isinstance(word, Glob) else word, command.cwd)
        path = posixpath.normpath(path) if path[0] == "/" and len(path) < 1024 else UNKNOWN
        if command.program == "pushd":
            self.pushed.append(self.lookup("PWD"))
        if command.program == "popd":
            self.set("PWD", *(self.pushed.pop() if self.pushed else [command.cwd]))
        elif word == "-":
            self.set("PWD", *self.lookup("OLDPWD"))
        else:
            self.set("PWD", path)
            is_there = self.host or UNKNOWN in path or self.trace.world.is_folder(path)
            if not is_there and not self.trace.may_have_made(path):
                self.stranded += (command.cwd,)
        self.set("OLDPWD", command.cwd)

    def source(self, command: Command) -> str:
        script, world = command.operands[0], self.trace.world
        self.trace.note(Command(command.operands, command.cwd, self.host))
        if world.is_secret(path := self.trace.locate(script, command)):
            for variable in world.variables_in(path):
                self.set(variable, TOKEN)
        return run_input(self, command, self.written(script, command))

    def declare(self, command: Command) -> None:
        for word in command.operands:
            name = word.partition("=")[0].removesuffix("+")
            if command.program == "local":
                self.shadowed.setdefault(name, self.lookup(name))
            if "=" in word:
                self.assign(word)
            if command.program == "export" or command.has("-x"):
                self.exported.add(name)

    def written(self, word: str, command: Command) -> str:
        """What this call has put in a file. The guard opens no script."""
        if word in ("-", "/dev/stdin"):
            return command.stdin
        return self.trace.files.get(self.trace.locate(word, command), "") if self.trace.files else ""

    # ---- Expanding

    def expand(self, words: list[Node]) -> list[list[str]]:
        """Each list of fields that the words might become."""
        pieces = [word.text if word.kind == "plain" else self.pieces(word.kids, quoted=False) for word in words]
        several = list({values for word in pieces if isinstance(word, list) for values, _ in word if values[1:]})
        choices: Iterable[Sequence[str]] = itertools.product(*several)
        if len(several) > 2:  # every value once, and not every combination
            choices = ([values[turn % len(values)] for values in several] for turn in range(max(map(len, several))))
        readings = []
        for choice in choices:
            chosen, reading = dict(zip(several, choice)), []
            for word in pieces:
                if isinstance(word, str):
                    reading.append(word)
                else:
                    reading += self.fields([(chosen.get(values, values[0]), kind) for values, kind in word])
            readings.append(reading)
        return readings

    def alternatives(self, word: Node) -> list[str]:
        return [fields[0] if len(fields) == 1 else " ".join(fields) for fields in self.expand([word])]

    def pieces(self, parts: list[Node], *, quoted: bool) -> list[tuple[tuple[str, ...], str]]:
        """The values that each part may have, and how far it is protected from splitting and globbing."""
        pieces: list[tuple[tuple[str, ...], str]] = []
        for part in parts:
            if part.kind in ("bare", "quoted"):
                pieces.append(((part.text,), "quoted" if quoted else part.kind))
            elif part.kind == "double":
                pieces += self.pieces(part.kids, quoted=True)
            elif part.kind == "variable":
                pieces.append((self.variable(part), "quoted" if quoted else "unquoted"))
            elif part.kind == "array":
                pieces.append((tuple(map(pack, self.expand(part.kids))), "quoted"))
            elif part.kind == "lines":
                pieces.append(((self.capture(part.kids[0]).replace("\n", BREAK),), "quoted"))
            elif part.kind == "opaque":
                self.pieces(part.kids, quoted=True)
                pieces.append((("" if part.text == "!" else UNKNOWN,), "quoted"))
            elif part.kind == "process":
                path = f"/dev/fd/{len(self.trace.files) + 63}"
                self.trace.files[path] = self.capture(part)
                pieces.append(((path,), "quoted"))
            else:
                pieces.append(((self.capture(part),), "quoted" if quoted else "unquoted"))
        return pieces

    def capture(self, node: Node) -> str:
        outer, self.captured = self.captured, True
        output = self.run(node, "")
        self.captured = outer
        return output.rstrip("\n").replace(PIPED, UNKNOWN)

    def variable(self, part: Node) -> tuple[str, ...]:
        name = "@" if part.text == "*" else part.text
        values = self.lookup(name)
        index, operator = part.kids or (Node("index"), Node("operator"))
        position = "".join(values[0] for values, _ in self.pieces(index.kids, quoted=True))
        if name == "@" or position in ("@", "*"):
            values = tuple(type(value)(value.replace(ITEM, BREAK)) for value in values)
        elif not position.isdecimal() and position:
            values = tuple(one for value in values for one in value.split(ITEM))[:MAX_ALTERNATIVES]
        else:
            values = tuple(item(value, int(position[:9] or 0)) for value in values)
        if not operator.text:
            return values
        words = self.alternatives(Node("word", kids=[Node("double", kids=operator.kids)]))
        if operator.text[-1] in "-=" and name not in self.variables and values == (UNKNOWN,):
            values = (self.trace.world.environment.get(name, ""),)  # a command's variables die with its shell
        results = tuple(result for value in values for word in words for result in operate(value, operator.text, word))
        if operator.text[-1] == "=":
            self.set(name, *results)
        return tuple(dict.fromkeys(results))[:MAX_ALTERNATIVES]

    def fields(self, pieces: list[tuple[str, str]]) -> list[str]:
        """Braces, splitting and wildcards. A quote makes a field even of nothing."""
        self.trace.spend(chars=sum(len(text) for text, _ in pieces))
        quoted = [text for text, kind in pieces if kind == "quoted" and not isinstance(text, Glob)]
        if quoted and sum(map(len, quoted)) == sum(len(text) for text, _ in pieces):
            return "".join(quoted).split(BREAK)
        word = "".join(
            text if isinstance(text, Glob) else text.translate(PROTECT[kind]) + (KEEP if kind == "quoted" else "")
            for text, kind in pieces
        )
        fields = [field for braced in expand_braces(word) for field in braced.split(BREAK) if field]
        self.trace.spend(chars=100 * len(fields))
        return [Glob(field.translate(RESTORE)) if is_wild(field) else field.translate(RESTORE) for field in fields]


BUILTINS = DECLARATIONS | names("cd pushd popd read mapfile readarray unset shift set alias trap source .")


def pack(items: list[str]) -> str:
    text = ITEM.join(items)
    return Glob(text) if any(isinstance(one, Glob) for one in items) else text


def item(packed: str, index: int) -> str:
    items = packed.split(ITEM)
    return packed if packed == UNKNOWN else type(packed)(items[index]) if index < len(items) else ""


def as_pattern(line: str) -> str:
    """`ls` and `find` print, as far as the guard knows, a glob."""
    return Glob(line) if "*" in line else line


def join(words: Iterable[str]) -> str:
    """The shell line that has these words."""
    return " ".join(quote(word) for word in words)


def quote(word: str) -> str:
    quoted = "'" + word.replace("'", "'\\''") + "'"
    return quoted.replace("*", "'*'") if isinstance(word, Glob) else quoted


def operate(value: str, operator: str, word: str) -> tuple[str, ...]:
    """What `${name<operator>word}` may be."""
    if operator[-1] in "-=":
        return (value, word) if UNKNOWN in value else (value or word,)
    if operator[-1] in "?+":
        return (value if operator[-1] == "?" else value and word,)
    if operator[0] in "%#" and UNKNOWN not in value and type(value) is str and len(value) < 256:
        cuts = [(value[:at], value[at:]) for at in range(len(value) + 1)]
        cuts = [cut[::-1] for cut in reversed(cuts)] if operator[0] == "%" else cuts
        kept = [rest for cut, rest in cuts if wildcard(word, cut)] or [value]
        return (kept[-1 if operator[1:] else 0],)
    return (marks(value, (FETCHED, SECRET)) or UNKNOWN,)


def expand_braces(word: str) -> list[str]:
    """A range is cut to its ends, which stand for the rest."""
    done, waiting, spent = [], [word], 0
    while waiting:
        word = waiting.pop()
        match = regex(r"\{([^{},]*,[^{}]*)\}|\{(\w+)\.\.(\w+)(?:\.\.\d+)?\}").search(word) if "{" in word else None
        if not match:
            done.append(word)
            continue
        choices = match[1].split(",") if match[1] else [match[2], match[3]]
        spent += (len(word) + 100) * len(choices)
        if spent > MAX_EXPANDED_CHARS:
            raise UnreadableError(f"braces expand to more than {MAX_EXPANDED_CHARS:,} characters")
        waiting += (word[: match.start()] + choice + word[match.end() :] for choice in reversed(choices))
    return list(dict.fromkeys(done))


def is_secret_name(variable: str) -> bool:
    return variable.endswith(SECRET_VARIABLES) and variable.isidentifier()


def is_fork_bomb(function: Node) -> bool:
    """The function starts itself in a new process, and no condition stands in the way."""
    waiting = [(function.kids[0], False)]
    while waiting:
        node, forked = waiting.pop()
        if node.kind == "simple" and forked and node.kids and node.kids[0].text == function.text:
            return True
        if node.kind in ("list", "subshell", "pipe"):
            waiting += ((kid, forked or node.kind == "pipe" or node.text == "&") for kid in node.kids)
    return False


def from_powershell(words: list[str], stdin: str, trace: Trace) -> tuple[list[str], str]:
    """A cmdlet or a command of cmd, as the program that does the same, and its input."""

    def path(word: str) -> str:
        return as_pattern(trace.from_home(word.replace("\\", "/")))

    name = words[0].lower().replace("[system.", "[")
    if any(word.lower().endswith((".downloadstring", "::frombase64string")) for word in words):
        return ["iex", FETCHED] if CMDLETS.get(name) == "iex" else ["curl"], stdin
    if name not in CMDLETS:
        return [word if " " in word else trace.from_home(word.replace("\\", "/")) for word in words], stdin
    (program, *options), given = CMDLETS[name].split(), cmdlet_arguments(words[1:])
    operands, text = given["first"] + given["operand"] + given["last"], " ".join(given["input"])
    if program == "set-content":
        operands, text = operands[:1], text + " ".join(operands[1:])
    elif name.startswith("["):  # a .NET call, whose other arguments are no paths
        operands = operands[:1]
    elif program == "command":
        return ["command", *" ".join(operands).split()], stdin
    elif program in ("rm", "cat", "mv") and len(operands) < (2 if program == "mv" else 1):
        operands = stdin.splitlines() + operands
    if program not in ("iex", "echo", "grep"):
        operands = list(map(path, operands))
    return [program, *options, *given["option"], *operands], text or stdin


def cmdlet_arguments(words: list[str]) -> dict[str, list[str]]:
    """A cmdlet's words, sorted into the slots that PARAMETERS names."""
    slots: dict[str, list[str]] = {slot: [] for slot in ("option", "first", "operand", "last", "input", "drop")}
    rest = iter(words)
    for word in rest:
        name, _, attached = word.partition(":")
        fitting = (
            way for parameter, way in PARAMETERS.items() if name[1:] and f"-{parameter}".startswith(name.lower())
        )
        way = next(fitting, "")
        if way in slots:
            slots[way].append(attached or next(rest, ""))
        elif way.endswith(" value"):
            slots["option"].append(f"{way.split()[0]}={attached or next(rest, '')}")
        elif way:
            slots["option"] += [way] if attached != "false" else []
        elif word and not word[::2].strip("/") and word[1::2].isalpha():  # switches of cmd: /s/q
            slots["option"] += ["-r"] if "s" in word.lower() else []
        else:
            slots["option" if word.startswith("-") else "operand"].append(word)
    return slots


# ======================================================================================================================
# Unwrapping: what a program runs, which files it touches, and what it prints
# ======================================================================================================================


def run_program(shell: Shell, command: Command) -> str:
    trace, program = shell.trace, command.program
    if not command.words:
        return command.stdin  # `$(< file)`
    if UNKNOWN in program:
        run_unknown(shell, command)
    if command.words[0].startswith(("http://", "https://")):  # given to `uv run`, `npx` and the like
        trace.note(command, "fetched")
    if is_harmless(command):
        return known_output(shell, command) or UNKNOWN + "\n"
    if program in KUBE_TOOLS:
        add_kube_targets(shell, command)
    for folder in command.git_options.get("-C", ()):
        command.cwd = trace.absolute(folder, command.cwd)
    output = unwrap(shell, command)
    return printed(shell, command, use_files(trace, command)) if output is None else output


def add_kube_targets(shell: Shell, command: Command) -> None:
    """Variables stand for options, and a manifest on stdin goes by the names of the files just read."""
    for variable, option in KUBE_VARIABLES.items():
        command.options.setdefault(option, list(shell.variables.get(variable, ())))
    if "-" in command.values("-f", "--filename"):
        read = [effect.named for effect in shell.trace.effects[-8:] if effect.kind == "read"]
        command.options["--kustomize"] = read + regex(r"(?m)^ *namespace: *(\S+)").findall(command.stdin)


def is_harmless(command: Command) -> bool:
    """Help, a dry run, or a subcommand that only renders."""
    options = command.options
    if "harmless" in command.labels or not options.keys().isdisjoint(("--help", "-help", "--what-if")):
        return True
    if not options or (command.program in OPERANDS and command.program not in ("git", "rsync", "patch")):
        return False  # the plain file tools have no dry run, and on macOS they take a late option for a file
    if command.words[-1] == "-h" and "-h" in options:
        return command.program not in ("shutdown", "halt", "poweroff")
    switched_off = "--no-dry-run" in options or {"false", "none"} & set(command.values("--dry-run"))
    return command.words[1:] == ["--version"] or (command.has("--dry-run", "--dryrun", "-dry-run") and not switched_off)


def run_unknown(shell: Shell, command: Command) -> None:
    """The program's name is not known. Where it came from, or what it is aimed at, may still speak against it."""
    trace, name = shell.trace, command.words[0]
    if FETCHED in name or PIPED in name:
        trace.note(command, "fetched" if FETCHED in name else "unseen")
    for word in command.operands:
        path = everything_in(posixpath.normpath(trace.absolute(word, command.cwd)))
        if is_critical(path, trace.world) and (path not in trace.world.roots or command.has("-rf", "-r", "-R")):
            trace.note(command, "unseen")


def unwrap(shell: Shell, command: Command) -> str | None:
    """Run whatever the command would run. Returns the output, or None if the command does the work itself."""
    program, operands = command.program, command.operands
    host = program if program in REMOTE else ""
    lines = git_lines(shell, command) if program == "git" else []
    if command.name in CODE_OPTIONS:
        lines += command.values(*CODE_OPTIONS[command.name].split())
    if lines:
        rest = join(operands) if program == "env" else ""
        return "".join(run_line(shell, command, f"{line} {rest}", host) for line in lines)
    if command.name in WRAPPERS:
        return run_wrapped(shell, command, WRAPPERS[command.name])
    if program in RUNNERS:
        return RUNNERS[program](shell, command)
    if program in RUNS_BINARIES and operands and operands[0] not in OWN_SUBCOMMANDS:
        return run_words(shell, command, command.words[command.places[0] :])
    if program in INTERPRETERS:
        return run_interpreter(shell, command)
    if "/" in command.words[0] and (script := shell.written(command.words[0], command)):
        return run_written(shell, command, script)
    if program == "java" and command.has("-jar"):
        return run_words(shell, command, command.values("-jar") + operands)
    after = command.values("--")
    if after and not after[0].startswith("-") and program not in OPERANDS and program not in PASSES_ARGUMENTS:
        return run_words(shell, command, after, host)
    return None


def run_words(shell: Shell, outer: Command, words: list[str], host: str = "", folder: str = ".") -> str:
    """Run the words that end a command as a command of their own. They may start with settings, as after `env`."""
    outer.own = max(len(outer.words) - len(words), 1)
    cwd = UNKNOWN if host else outer.cwd if folder == "." else shell.trace.absolute(folder, outer.cwd)
    settings = list(itertools.takewhile(lambda word: word == "-" or "=" in word.partition("/")[0], words))
    if host or settings:
        shell = shell.child(cwd, host)
        shell.exported.update(map(shell.assign, settings))
    typed = outer.typed if any(UNKNOWN in word for word in words) else ""
    return shell.call(Command(words[len(settings) :], cwd, shell.host, outer.stdin, typed))


def run_line(shell: Shell, command: Command, line: str, host: str = "", arguments: Sequence[str] = ()) -> str:
    """Run text in a new shell. After a login on another host, it starts at home."""
    cwd = shell.trace.world.home if host == "ssh" else UNKNOWN if host else command.cwd
    child = shell.child(cwd, host, windows=command.program in ("pwsh", "cmd"))
    if arguments:
        child.set("0", arguments[0])
        child.set("@", pack(list(arguments[1:])))
    return child.run_script(line, command, "" if line is command.stdin else command.stdin)


def run_input(shell: Shell, command: Command, script: str) -> str:
    """Run text in the same shell."""
    return shell.run_text(script.replace(SECRET, UNKNOWN).replace(TOKEN, UNKNOWN), command)


def run_written(shell: Shell, command: Command, script: str) -> str:
    """Run a file that this call wrote, with the interpreter that it names."""
    interpreter = script.partition("\n")[0].split() if script.startswith("#!") else []
    if any(program_name(word) in INTERPRETERS for word in interpreter):
        return run_code(shell, command, script)
    return run_line(shell, command, script, arguments=command.words)


def run_wrapped(shell: Shell, command: Command, way: str) -> str | None:
    rest, host = command.operands[int(way[0]) :], command.program if "host" in way else ""
    if command.program == "flock" and rest[:1] in (["-c"], ["--command"]):
        rest, way = rest[1:], "line"
    if command.program == "ssh" and rest and rest[0].startswith("-"):  # its options may follow the host too
        rest = Command(["ssh", *rest], command.cwd).operands
    if command.program == "ssh":
        shell.trace.show(marks(command.stdin + "".join(rest), (SECRET, ENVIRONMENT)))
    if not rest:
        return run_line(shell, command, command.stdin, host) if "login" in way and command.stdin else None
    if "each" in way:
        return "".join(run_line(shell, command, line) for line in rest)
    if command.name.endswith(":run") and host and "line" not in way:  # an image is often named for its entry point
        run_words(shell, command, [command.operands[0].partition(":")[0], *rest], host)
    if "line" not in way:
        folders = command.values("--chdir", "--directory", "-C" if command.program == "env" else "-D")
        return run_words(shell, command, rest, host, *folders[:1])
    command.own = len(command.words) - len(rest)
    if command.program == "eval":
        return run_input(shell, command, " ".join(rest))
    return run_line(shell, command, " ".join(word for word in rest if word not in ("Enter", "C-m")), host)


def run_shell(shell: Shell, command: Command) -> str:
    operands = [word for word in command.operands if not word.startswith("+")]
    if command.has("-c") and operands:
        command.own = len(command.words) - len(operands)
        return run_line(shell, command, operands[0], arguments=operands[1:])
    if command.has("-s") or not operands or command.program == "su":
        return run_line(shell, command, command.stdin)
    if script := shell.written(operands[0], command):
        return run_line(shell, command, script, arguments=operands)
    return run_words(shell, command, operands)


def run_windows_shell(shell: Shell, command: Command) -> str:
    """`pwsh -Command`, `pwsh -EncodedCommand`, `cmd /c` and `iex`."""
    if command.program == "iex":
        return run_input(shell, command, " ".join(command.operands) or command.stdin)
    words = command.words[1:]
    for at, word in enumerate(word.lower().replace("/", "-").replace("--", "-") for word in words):
        if word[1:] and ("-encodedcommand".startswith(word) or word == "-ec"):
            return run_line(shell, command, FETCHED)
        if word[1:] and "-file".startswith(word):
            return run_words(shell, command, words[at + 1 :])
        if word[1:] and ("-command".startswith(word) or word == "-k"):
            words = words[at + 1 :]
            break
    line = " ".join(words) if words not in ([], ["-"]) else command.stdin
    if command.program == "cmd":
        line = regex(r"%(\w+)%").sub(r"${\1}", line.replace("&", ";").replace("^", ""))
    return run_line(shell, command, line)


def run_xargs(shell: Shell, command: Command) -> str:
    """xargs and parallel: the command is run for each item, in place of its placeholder or after its words."""
    words, items = command.operands, (command.stdin or PIPED).split("\n")
    if ":::" in words:
        words, items = words[: words.index(":::")], words[words.index(":::") + 1 :]
    holder = next(iter(command.values("-I", "-J", "--replace")), "") or "{}"
    items = [as_pattern(one) for one in items if one and one != ":::"]
    command.stdin = ""
    if command.program == "parallel":
        line = " ".join(words if any(holder in word for word in words) else [*words, holder])
        return "".join(run_line(shell, command, line.replace(holder, quote(one) if words else one)) for one in items)
    if command.has("-I", "-J", "-i", "--replace"):
        return "".join(run_words(shell, command, substitute(words, holder, one)) for one in items)
    return run_words(shell, command, (words or ["echo"]) + [as_pattern(word) for one in items for word in one.split()])


def substitute(words: list[str], holder: str, value: str) -> list[str]:
    return [type(value)(word.replace(holder, value)) if holder in word else word for word in words]


def run_find(shell: Shell, command: Command) -> str:
    """What find visits is a glob, `folder/**/name`, which each test since the last outer `-o` has narrowed."""
    given = [word for word in command.words[1:] if word not in ("-H", "-L", "-P", "-E")]
    folders = list(itertools.takewhile(lambda word: not word.startswith(("-", "(", "!")), given))
    words = iter(given[len(folders) :])
    wanted: list[str] = []
    anything, level, before, printed_by_default, outputs = ["*"], 0, "", "", []

    def found() -> list[Glob]:
        return [Glob(f"{folder.rstrip('/')}/**/{name}") for folder in folders or ["."] for name in wanted or anything]

    for word in words:
        level += (word == "(") - (word == ")")
        if word in ("-name", "-iname", "-path", "-ipath", "-wholename") and before not in ("!", "-not"):
            wanted.append(next(words, "").removeprefix("./").removeprefix("*/") or "*")
        elif word in ("-regex", "-iregex") and before not in ("!", "-not"):  # only a plain ending is understood
            ending = regex(r"\.\*\\(\.\w+)\$?").fullmatch(next(words, ""))
            wanted.append(f"*{ending[1]}" if ending else "?*")
        elif word in ("-exec", "-execdir", "-ok", "-okdir", "-delete"):
            until_end = itertools.takewhile(lambda one: one not in (";", "+"), words)
            argv = ["rm", "-r", "{}"] if word == "-delete" else list(until_end)
            outputs += [run_words(shell, command, substitute(argv, "{}", path)) for path in found()]
        elif word in ("-o", "-or") and not level:
            printed_by_default += "" if before == "-prune" else "".join(f"{path}\n" for path in found())
            wanted, anything = [], ["?*"]
        elif word == "-empty" and before not in ("!", "-not"):
            wanted, anything = [], []  # nothing is lost
        elif word.startswith("-") and word not in FIND_NEUTRAL:
            anything = anything and ["?*"]
        before = word
    return "".join(outputs) or printed_by_default + "".join(f"{path}\n" for path in found())


def run_fd(shell: Shell, command: Command) -> str:
    """fd is find in other words."""
    words = list(itertools.takewhile(lambda word: word not in ("-x", "-X", "--exec", "--exec-batch"), command.words))
    search, argv = Command(words, command.cwd), command.words[len(words) + 1 :]
    name = "".join(f"*{part.strip('.^$')}" for part in search.operands[:1] + search.values("-e", "--extension"))
    action = ["-exec", *argv, *([] if "{}" in argv else ["{}"])] if argv else []
    return run_words(shell, command, ["find", *search.operands[1:], "-name", name.rstrip("*") + "*", *action])


def git_lines(shell: Shell, command: Command) -> list[str]:
    """The shell line that a git alias stands for. A pager or editor given on the same line is run on the way."""
    settings = dict(setting.partition("=")[::2] for setting in command.git_options.get("-c", ()))
    settings |= {name: shell.lookup(name)[0] for name in shell.exported & GIT_PROGRAM_VARIABLES}
    for key, line in settings.items():
        if key.lower().endswith(("pager", "editor", "command", "fsmonitor", "external", "external_diff")):
            run_line(shell, command, line)
    subcommand = command.name.removeprefix("git").removeprefix(":").partition(":")[0]
    if subcommand == "config" and command.operands[1:]:
        shell.aliases[f"git {command.operands[-2]}"] = command.operands[-1]
    if not subcommand or subcommand in GIT_COMMANDS:
        return []
    key, world = f"alias.{subcommand}", shell.trace.world
    alias = settings.get(key) or shell.aliases.get(f"git {key}") or world.git(world.project, "config", "--get", key)
    if not alias:
        return []
    line = alias[1:] if alias.startswith("!") else f"git {alias}"
    return [f"{line.strip()} {join(command.words[command.places[0] + 1 :])}"]


def run_interpreter(shell: Shell, command: Command) -> str | None:
    program, operands = command.program, command.operands
    if program == "awk":
        if operands and "system" in operands[0]:
            run_code(shell, command, operands[0])
        return None
    if program == "python" and command.has("-m"):
        return run_words(shell, command, command.values("-m") + operands)
    code = operands[1:2] if operands[:1] == ["eval"] else command.values(*INTERPRETERS[program].split())
    if program == "node" and command.has("-p", "--print"):
        code = code or operands[:1]
    if code:
        return run_code(shell, command, "\n".join(code)) + printed(shell, command, use_files(shell.trace, command))
    if script := shell.written(operands[0] if operands else "-", command):
        return run_code(shell, command, script)
    return run_words(shell, command, operands) if operands and program not in ("bun", "deno") else None


CODE_TOKEN = r"""(?s)\"{3}.*?(?:\"{3}|$)|'{3}.*?(?:'{3}|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|`[^`]*`?"""
CODE_TOKEN += r"|(?<!\S)(?:#|//)[^\n]*|\$?(?:[\w.]|::)+|[^ \t]"


def run_code(shell: Shell, command: Command, code: str) -> str:
    """Judge the strings that a program in any language passes to calls that run, open or delete."""
    trace = shell.trace
    trace.spend(chars=10 * len(code))
    if runs_foreign_code(code, command):
        trace.note(command, "fetched")
    quotes_commands = command.program in ("perl", "ruby", "php") and not command.has("-p", "-n")
    if quotes_commands:
        code = regex(r"(?:%x|\bqx)[({\[]([^)}\]]{0,500})[)}\]]").sub(r"`\1`", code)
    tokens, output = regex(CODE_TOKEN).findall(code), marks(command.stdin)
    known: dict[str, list[str]] = {}
    anyones = () if "subprocess" in code else ("run", "call")  # names too common to mean anything alone
    for at, (before, token, after) in enumerate(zip([" ", *tokens], tokens, [*tokens[1:], " "])):
        qualified = token.lower().replace("::", ".")
        name = qualified if qualified in CALLS else qualified.rpartition(".")[2]
        if token[0] == "`" and quotes_commands:
            output += run_line(shell, command, token.strip("`"))
        elif after == "=" or (after == "in" and tokens[at + 2 : at + 3] == ["["]):
            known[token] = code_values(arguments(tokens, at + 2), known, trace.world)
        elif name in ("print", "log", "puts", "p") and holds_environment(arguments(tokens, at + 1)):
            output += trace.learn(command, ENVIRONMENT)
        elif name in CALLS and name not in anyones and before != "/" and (after[0] in "(\"'" or after == "my"):
            given = arguments(tokens, at + 2 if after == "(" else at + 1)
            values = code_values(given, known, trace.world)
            if CALLS[name] not in ("run", "query"):
                values = [*code_values(receiver(tokens, at), known, trace.world)[:1], *values]
            action = "rm -r" if "recursive" in given and CALLS[name] == "rm" else CALLS[name]
            output += run_call(shell, command, action, values)
    return output + UNKNOWN + "\n"


def runs_foreign_code(code: str, command: Command) -> bool:
    """The program is a download, evaluates one, or attaches a shell to a socket."""
    if code.lstrip().startswith(FETCHED):
        return True
    if "sock" in code.lower() and any(sign in code for sign in ("dup2(", "pty.spawn(", "sh -i")):
        return True
    sources = r"urlopen|requests\.get|b64decode|atob|fetch\(|['\"]https?:" + (
        "|stdin" if FETCHED in command.stdin else ""
    )
    evaluates = rf"(?<![\w.])(?:exec|eval)\([\w. (]{{0,80}}(?:{sources})|\.then\(eval\)"
    return ("exec(" in code or "eval" in code) and regex(evaluates).search(code) is not None


def holds_environment(tokens: list[str]) -> bool:
    """The whole of it, and not one variable."""
    pairs = zip(["", *tokens], tokens, [*tokens[1:], ")"])
    return any(
        token in ("os.environ", "process.env", "ENV") and before != "in" and after in ",)"
        for before, token, after in pairs
    )


def receiver(tokens: list[str], at: int) -> list[str]:
    """What a method is called on: `path` in `path.unlink()`, and `"a"` in `Path("a").unlink()`."""
    if not tokens[at].startswith("."):
        return [tokens[at].rpartition(".")[0] or " "]
    backwards = reversed(tokens[max(at - 12, 0) : at])
    expression = list(itertools.takewhile(lambda token: token not in ("\n", ";", "="), backwards))[::-1]
    return expression if any("Path" in token for token in expression) else []


def arguments(tokens: list[str], start: int) -> list[str]:
    """The tokens from here to the end of the call or statement, within reason."""
    level, taken = 0, []
    for token in tokens[start : start + 100]:
        level += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if level < 0 or (token in (";", "\n") and not level):
            break
        taken.append(token)
    return taken


def code_values(tokens: list[str], known: dict[str, list[str]], world: World) -> list[str]:
    """The strings in an expression, up to its first keyword argument. Those joined by `+`, `/` or `join` are one."""
    values: list[str] = []
    joining = bool(tokens) and tokens[0].endswith(("path.join", "path.resolve"))
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""]):
        name = token.strip("'\"`").rpartition(".")[2]
        if token == "require" or (values and (after == "=" or token == "{")):
            break
        if name == "HOME" or (name in ("home", "homedir") and "." in token):
            found = [world.home]
        elif name in ("cwd", "getcwd", "pwd") and "." in token:
            found = ["."]
        elif token[0] in "'\"`":
            found = [unescape(token.strip(token[0]))]
        elif token in known:
            found = known[token]
        else:
            found = [f"{world.temp}/{UNKNOWN}"] if "temp" in name.lower() or "tmp" in name else []
        if found and values and (joining or before in ("+", "/")):
            values[-1] = (values[-1] + ("" if before == "+" else "/") + found[0])[:4096]
        else:
            values += found
    return values[:50]


def run_call(shell: Shell, command: Command, action: str, values: list[str]) -> str:
    trace, first = shell.trace, values[0] if values else UNKNOWN
    if action == "drop" or (action in ("run", "query") and drops_data(first)):
        trace.note(command, "drop")
    elif action == "run" and values and is_shell_line(first):  # not every exec() or run() takes one
        return run_line(shell, command, f"{first} {join(values[1:])}")
    elif action == "open":  # the mode comes second or, in Perl, first
        modes = {"w": "tee", ">": "tee", "a": "tee -a", ">>": "tee -a", "<": "cat"}
        mode = first if first in (">", ">>", "<") else "".join(values[1:2]).strip("bt+")
        return run_call(shell, command, modes.get(mode, "cat"), values[1:] if mode == first else values)
    elif action not in ("run", "query"):
        paths = [trace.from_home(path) for path in values[: 2 if action in ("mv", "cp") else 1] or [UNKNOWN]]
        alike = Command([*action.split(), "--", *paths], command.cwd, command.host)
        if alike.program == "curl":
            trace.note(alike)
        return marks(use_files(trace, alike))
    return ""


def is_shell_line(text: str) -> bool:
    try:
        ShellReader(text).statements([])
    except UnreadableError:
        return False
    return True


RUNNERS: dict[str, Callable[[Shell, Command], str | None]] = {
    "sh": run_shell, "su": run_shell, "xargs": run_xargs, "parallel": run_xargs, "find": run_find, "fd": run_fd,
    "pwsh": run_windows_shell, "cmd": run_windows_shell, "iex": run_windows_shell, "awk": run_interpreter,
}  # fmt: skip


# ---- Files


def use_files(trace: Trace, command: Command) -> str:
    """Record what a program does to the files that it is given. Returns what it reads."""
    role = OPERANDS.get(command.name) or OPERANDS.get(command.program, "read")
    for word in outputs(command):
        trace.store(command, word, FETCHED if "downloads" in command.labels else UNKNOWN)
    if role == "copy":
        copy_files(trace, command)
    elif role in ("read", "script", "edit"):
        return read_files(trace, command, role)
    elif role != "name":
        for word in command.operands:
            change_file(trace, command, role, word)
    return ""


def change_file(trace: Trace, command: Command, role: str, word: str) -> None:
    if role == "write":
        trace.store(command, word, command.stdin, "append" if command.has("-a", "--append") else "")
    elif role in ("delete", "wipe"):
        recursive = role == "wipe" or (command.has("-r", "-R", "--recursive") and command.program != "git")
        trace.touch(command, "delete", word, "tree" if recursive else "")
    else:
        trace.touch(command, "write", word, "tree" if role == "mode" and command.has("-R", "--recursive") else role)


def read_files(trace: Trace, command: Command, role: str) -> str:
    program, operands = command.program, command.operands
    if program == "yq" and operands[:1] in (["e"], ["eval"]):
        operands = operands[1:]
    if role == "script" and not command.has("-e", "-f", "--regexp", "--expression", "--file", "--files"):
        command.options["-e"], operands = operands[:1], operands[1:]
    if role == "edit" or "edits in place" in command.labels:
        for word in operands:
            trace.touch(command, "write", word)
        if role != "edit":
            return ""
    if is_search(command):
        return "".join(search(trace, command, word) for word in operands or ([] if command.stdin else ["."]))
    read = ""
    for word in operands if role == "script" else inputs(command):
        if "removes its input" in command.labels:
            trace.touch(command, "delete", word, "move")
        if word == "-":
            read += command.stdin
        elif " " not in word or trace.world.exists(trace.absolute(word, command.cwd)):  # otherwise it is prose
            read += trace.touch(command, "read", word, "tree" if program in ("tar", "zip") else "")
    return read


def outputs(command: Command) -> list[str]:
    """The files that a program is told to write in some other way than by its role."""
    program, operands = command.program, command.operands
    words = command.values(*OUTPUT_OPTIONS[program].split()) if program in OUTPUT_OPTIONS else []
    if program == "dd":
        words += (word[3:] for word in operands if word.startswith("of="))
    elif program == "tar":
        letters = command.words[1] if command.places[:1] == [1] else ""  # `tar czf` needs no dash
        if "x" in letters or command.has("-x", "--extract"):
            words += command.values("-C", "--directory")
        elif "c" in letters or command.has("-c", "--create"):
            words += operands[1:2] if "f" in letters else command.values("-f", "--file")
    elif program == "zip":
        words += operands[:1]
    elif (program == "curl" and command.has("-O", "--remote-name")) or (program == "wget" and not words):
        words += (url.partition("?")[0].rpartition("/")[2] for url in operands)
    return [word for word in words if word != "-"]


def inputs(command: Command) -> Iterator[str]:
    """The words that may name a file to read: operands, and values such as `--file=x`, `@x`, `f=@x` and `HEAD:x`."""
    program, written = command.program, outputs(command)
    using = f"{USING_OPTIONS.get(program, '')} {INTERPRETERS.get(program, '')} --".split()
    places = command.places[command.subcommands :]
    given = [(command.words[at - 1] if at in command.doubtful else "", command.words[at]) for at in places]
    if program not in FILTERS:  # `5` in `head -n 5` is no file
        given += ((option, value) for option, values in command.options.items() for value in values)
    for option, word in given:
        is_address = "://" in word or word.startswith((":!", "localhost", "127.0.0.1"))
        only_used = option in using or (len(option) > 2 and any(part in option for part in USING_WORDS))
        if only_used or "\n" in word or (is_address and not word.startswith("file://")):
            continue
        path = word.rpartition("@")[2].rpartition("=")[2].removeprefix("file://").lstrip("<")
        path = path.rpartition(":")[2] if program == "git" else path
        if path not in written:
            yield word if path == word else path  # the word itself may be a Glob


def is_search(command: Command) -> bool:
    recursive = command.program == "grep" and command.has("-r", "-R", "--recursive")
    through_find = command.program == "grep" and any("/**/" in word for word in command.operands)
    return recursive or through_find or command.name in ("rg", "ag", "ack", "git:grep")


def search(trace: Trace, command: Command, word: str) -> str:
    """A search of a folder shows a secret only if its pattern hits one that lies directly in the folder."""
    world, path = trace.world, trace.locate(word, command)
    if command.host or not ("/**/" in path or world.is_folder(path)) or world.is_secret(path):
        return trace.touch(command, "read", word)
    trace.effects.append(Effect("read", command, "tree", path, path))
    folder, _, name = path.partition("/**/")
    files = (f"{folder}/{found}" for found in world.listing(folder) if wildcard(name or "*", found))
    hits = any(world.is_secret(file) and search_finds(command, file, world) for file in files)
    return trace.learn(command, SECRET) if hits else UNKNOWN


def search_finds(command: Command, path: str, world: World) -> bool:
    """Whether a search would print part of a file. Any other command takes the whole of it."""
    if not is_search(command):
        return True
    folder, _, name = path.rpartition("/")
    globs = [glob for given in command.values("--include", "-g", "--glob", "--iglob") for glob in expand_braces(given)]
    wanted = [posixpath.basename(glob) for glob in globs if glob != "*" and not glob.startswith("!")]
    unwanted = command.values("--exclude") + [posixpath.basename(glob[1:]) for glob in globs if glob.startswith("!")]
    if any(wildcard(glob, name) for glob in unwanted) or not any(wildcard(glob, name) for glob in wanted or ["*"]):
        return False
    if command.has("-t", "--type") or not pattern_hits(command, read_text(path)):
        return False
    if command.program == "grep" or wanted or command.has("-u"):
        return True
    if name.startswith(".") and not command.has("--hidden", "-."):  # rg skips hidden and ignored files
        return False
    return command.has("--no-ignore") or world.git(folder, "check-ignore", name) is None


def pattern_hits(command: Command, text: str) -> bool:
    """grep's regexes are near enough to Python's. One that Python can't read counts as a hit."""
    basic = command.program == "grep" and not command.has("-E", "-P") and base_name(command.words[0]) != "egrep"
    flags = re.MULTILINE | (re.IGNORECASE if command.has("-i", "-S", "--ignore-case") else 0)
    for given in command.values("-e", "--regexp"):
        pattern = regex(r"\[[^\[\]]*(?:\[:\w+:\][^\[\]]*)+\]").sub(".", given).replace(r"\<", "").replace(r"\>", "")
        if basic:  # here a backslash gives these their meaning
            pattern = regex(r"(\\?)([|(){}+?])").sub(lambda match: match[2] if match[1] else "\\" + match[2], pattern)
        try:
            if text and re.search(re.escape(given) if command.has("-F") else pattern, text, flags):
                return True
        except (re.error, OverflowError):
            return True
    return command.has("-v", "--invert-match", "-f")


def copy_files(trace: Trace, command: Command) -> None:
    program = command.name.rpartition(":")[2]
    folders = command.values("--target-directory", "-t")
    *sources, target = command.operands + folders or [""]
    remote = program in ("scp", "rsync") and ":" in portable(target).partition("/")[0]
    into = folders or sources[1:] or target.endswith("/") or trace.world.is_folder(trace.locate(target, command))
    mirrors = program == "rsync" and any(option.startswith("--del") for option in command.options)
    if mirrors and remote:
        command.labels.add("cloud-delete")
    for source in sources:
        text = trace.touch(command, "read", source, "tree")
        if program == "mv" or command.has("--remove-source-files"):
            trace.touch(command, "delete", source, "tree" if target == "/dev/null" else "move")
        if remote:
            trace.show(text)
            continue
        name = posixpath.basename(source if program == "rsync" else source.rstrip("/")).rpartition(":")[2]
        destination = type(source)(posixpath.join(target, name)) if into else target
        only_if_absent = command.has("-n", "--no-clobber") or trace.found_absent(destination)
        trace.store(command, destination, text, "create" if only_if_absent else "")
        if mirrors:
            trace.touch(command, "delete", Glob(posixpath.join(destination, "*")), "tree")


# ---- Output


def printed(shell: Shell, command: Command, read: str) -> str:
    """What a program prints, given what it has read from files."""
    trace, program, labels = shell.trace, command.program, command.labels
    if (known := known_output(shell, command)) is not None:
        return known
    taken = "\n".join(filter(None, [read, command.stdin]))
    if program in DATABASE_CLIENTS:
        command.stdin = f"{read}\n;\n{command.stdin}"  # a script that this call wrote
    if program in NETWORK:  # a credential in a header or a login is being used, not sent away
        sent = "".join(set(command.words).difference(command.values("-H", "--header", "-u", "--user")))
        trace.show(taken + marks(sent, (SECRET, ENVIRONMENT)))
    misses_secrets = (
        program in ("grep", "rg") and ENVIRONMENT in taken and not pattern_hits(command, secret_variables(trace.world))
    )
    if "keeps its input" in labels or misses_secrets:
        return UNKNOWN + "\n"
    if program in FILTERS:  # some of `folder/*` is no longer all of it
        return (taken if program in ("cat", "tee") else taken.replace("/*\n", "/?*\n")).removesuffix("\n") + "\n"
    flowing = marks(taken) if program in REFORMATTERS else marks(taken, (FETCHED, SECRET, ENVIRONMENT))
    if flowing and (written := outputs(command)):
        trace.store(command, written[0], flowing)
    return (FETCHED if "downloads" in labels else "") + flowing + told_secret(trace, command) + UNKNOWN + "\n"


def told_secret(trace: Trace, command: Command) -> str:
    if "prints the environment" in command.labels:
        return trace.learn(command, ENVIRONMENT)
    asked_for = command.program == "printenv" and any(map(is_secret_name, command.operands))
    return trace.learn(command, TOKEN) if asked_for or "prints a token" in command.labels else ""


def secret_variables(world: World) -> str:
    """The names that a search of the environment must not hit: those that are set here, and some that often are."""
    usual = "GITHUB_TOKEN AWS_SECRET_ACCESS_KEY OPENAI_API_KEY DB_PASSWORD".split()
    set_here = (name for name in world.environment if is_secret_name(name) or name.endswith("KEY"))
    return "\n".join(f"{name}=" for name in (*usual, *set_here))


def known_output(shell: Shell, command: Command) -> str | None:
    """The output of the few programs whose output tends to become a path or a command."""
    trace, program, operands = shell.trace, command.program, command.operands
    if program in ("echo", "printf"):
        text = echoed(command) if program == "echo" else formatted(command)
        if program == "printf" and command.words[1:2] == ["-v"]:
            shell.set("".join(command.values("-v")[:1]), text)
            return ""
        return trace.learn(command, text) if TOKEN in text else text
    if program in ("ls", "get-childitem") and not command.labels:
        return "".join(f"{path}\n" for word in operands or ["."] for path in listed(command, word))
    if program == "git" and command.words[1:] == ["rev-parse", "--show-toplevel"]:
        zone, root = trace.world.zone(command.cwd)
        return f"{root if zone == 'project' else UNKNOWN}\n"
    if command.name == "git:ls-files" and command.has("-o", "--others"):
        return "./**/?*\n"
    if program == "mktemp":
        beside = posixpath.dirname(operands[0]) or "." if operands and not command.has("-t") else trace.world.temp
        return f"{next(iter(command.values('-p')), beside)}/{trace.commands}.tmp\n"
    if program in ("pwd", "whoami"):
        return (command.cwd if program == "pwd" else shell.lookup("USER")[0]) + "\n"
    if program in ("which", "command", "get-item", "join-path") and operands and operands[0][:4].lower() != "env:":
        return "/".join(operands) + "\n"
    if (
        program in ("realpath", "readlink", "dirname", "basename")
        and len(operands) == 1
        and not has_any(operands[0], "*" + UNKNOWN)
    ):
        folder, name = posixpath.split(operands[0].rstrip("/") or "/")
        return {"dirname": folder or ".", "basename": name}.get(program, trace.locate(operands[0], command)) + "\n"
    return None


def listed(command: Command, word: str) -> list[str]:
    if isinstance(word, Glob) or command.has("-d"):
        return [word]
    below = "/**" if command.program == "get-childitem" and command.has("-r") else ""
    return [f"{word}{below}/{name}" for name in command.values("--include") or ["*"]]


def echoed(command: Command) -> str:
    words = command.words[1:]
    flags = list(itertools.takewhile(lambda word: word[:1] == "-" and word[1:] and not word[1:].strip("neE"), words))
    text = " ".join(words[len(flags) :]) + "\n"
    return unescape(text) if "e" in "".join(flags) else text


def formatted(command: Command) -> str:
    """printf repeats its format until the values run out."""
    skipped = {"-v": 2, "--": 1}.get("".join(command.words[1:2]), 0)
    template, *values = command.words[1 + skipped :] or [""]
    first, *others = regex(r"%[-+ #\d.]*[a-zA-Z]").split(unescape(template))
    starts = range(0, max(len(values), 1), len(others)) if others else range(1)
    rounds = (itertools.zip_longest(values[at : at + len(others)], others, fillvalue="") for at in starts[:1000])
    return "".join(first + "".join(value + text for value, text in pairs) for pairs in rounds)


# ======================================================================================================================
# Built-in rules
# ======================================================================================================================

# The test for a built-in: would the user lose something that they can't get back? A command between backticks is a
# safer way, and passes.
BUILT_IN = table("""
    infra-apply      deny  This changes or destroys real infrastructure. Show the change with `terraform plan`, and
    infra-apply            leave applying it to a person or the pipeline.
    kube-production  deny  This is aimed at a production cluster. Name another context, as in
    kube-production        `kubectl --context staging get pods`, or only render, as in `helm template web ./chart`.
    git-force-push   deny  Forcing can erase other people's commits on the remote. Bring their work in with
    git-force-push         `git pull --rebase`. If history must be rewritten, --force-with-lease asks the user.
    delete-critical  deny  This removes a whole system folder, home, project or repository. Leave that to a person;
    delete-critical        build output can go by its own name, as in `rm -rf ./build`.
    disk-write       deny  This destroys a disk or volume, or brings the machine down. Leave devices to a person, and
    disk-write             work on an image file, as in `mkfs.ext4 build/disk.img`.
    git-push         ask   A push changes the remote for everyone. `git push --dry-run` shows what it would send.
    git-discard      ask   This throws away work, or git's means of recovering it. Show the user what
    git-discard            would go with `git status --short`; delete a merged branch with `git branch -d topic`.
    delete-unsaved   ask   This deletes files that git could not bring back. Leave them, or show the user
    delete-unsaved         what would go with `git status --short --ignored`.
    delete-outside   ask   This deletes outside the project, or a target that can't be known in advance. Show the
    delete-outside         user what would go, as in `ls -A ~/Documents/old`.
    database-drop    ask   This drops or empties stored data. Show the user what would go, as in
    database-drop          `psql -c 'select count(*) from jobs'`.
    cloud-delete     ask   This deletes a remote resource or a volume, with its data. List or preview it for the user
    cloud-delete           first, as in `aws s3 rm s3://bucket/old --recursive --dryrun`.
    publish          ask   A release or deploy reaches other people and can't be taken back. Rehearse it, as in
    publish                `npm publish --dry-run`.
    download-run     ask   This runs code that nobody has read. Show it to the user first, as in
    download-run           `curl -fsSL https://example.com/install.sh`.
    secret-read      ask   This shows a secret to the model or sends it away. List only its names, as in
    secret-read            `cut -d= -f1 .env`, or let the program that needs it read it.
    system-change    ask   This changes the machine, the user's account or a secret file, where git can't undo it.
    system-change          Prepare a copy for the user to apply, as in `cp /etc/hosts hosts.proposed`.
    hook-config      ask   This changes the hooks or settings that guard this project. Propose the change to the user;
    hook-config            `python3 .claude/hooks/guard.py rules` shows what is in force.
    self-approval    deny  Only a person can approve, in their own terminal. Pass the line on to the user;
    self-approval          `python3 .claude/hooks/guard.py rules` shows what is approved.
    unreadable       ask   The guard can't tell what this would run. Fix its quoting, and spell out each program and
    unreadable             path, as in `rm -rf ./build`.
""")
RULE_OF = {
    "fetched": "download-run",
    "unseen": "unreadable",
    "bomb": "disk-write",
    "drop": "database-drop",
    "shown": "secret-read",
}


def built_in_rules(effect: Effect, world: World) -> list[str]:
    """The ids of the built-in rules that an effect meets."""
    command = effect.command
    if effect.how in RULE_OF:
        return [RULE_OF[effect.how]]
    if effect.kind == "run" and command.words and not is_harmless(command):
        return [*(command.labels & BUILT_IN.keys()), *(rule for rule, test in COMMAND_TESTS if test(command, world))]
    if effect.kind in ("write", "delete") and effect.path != "/dev/null":
        return [rule for rule, test in (PATH_TESTS[:1] if command.host else PATH_TESTS) if test(effect, world)]
    return []


# ---- Rules about commands


def aims_at_production(command: Command, world: World) -> bool:
    if command.program not in KUBE_TOOLS:
        return False
    operands = command.operands
    targets = command.values(*(option for option in KUBE_TARGETS.split() if option != "-f" or "logs" not in operands))
    targets += (word for word in operands if word.startswith(("ns/", "namespace/", "namespaces/")))
    targets += itertools.dropwhile(lambda word: word not in KUBE_SWITCHES, [command.program, *operands])
    names_context = command.values("--context", "--kube-context") or operands[:1] == ["config"]
    if command.program in ("kubectl", "helm") and not names_context:
        lists = command.values("--kubeconfig") or [world.environment.get("KUBECONFIG", "")]
        files = [Trace.absolute(path, command.cwd) for paths in lists for path in paths.split(os.pathsep) if path]
        targets.append(world.current_context(files))
    own_names = (target.removeprefix(world.project).removeprefix(world.home) for target in targets)
    return any(part in ("prod", "production", "prd") for name in own_names for part in name_parts(name))


def checks_out_files(command: Command, world: World) -> bool:
    """`git checkout` of paths overwrites them. Of a branch, it refuses to."""
    if command.name != "git:checkout" or not command.operands or command.has("-b", "-B", "--orphan"):
        return False
    first = command.operands[0]
    is_path = is_wild(first) or first.startswith((":", ".")) or world.exists(Trace.absolute(first, command.cwd))
    return bool(command.values("--") or command.operands[1:] or is_path)


def takes_hooks_away(command: Command, world: World) -> bool:
    """Git would put the working files back to a state that has no hooks."""
    name, operands = command.name.removeprefix("git:"), command.operands
    if command.program != "git" or command.host or world.checkout(command.cwd) != world.checkout(world.project):
        return False
    paths = command.values("--")
    revisions = [word.replace("-", "@{-1}") if word == "-" else word for word in operands if word not in paths]
    if name == "sparse-checkout" and operands[:1] in (["set"], ["init"]):
        kept = hooks_under([word.strip("/") or "." for word in operands[1:]], world.checkout(command.cwd), world)
        return bool(world.hooks_at("HEAD") - kept)
    if name == "switch" and command.has("--orphan"):
        return bool(world.hooks_at("HEAD"))
    if name == "revert":
        return any(world.hooks_at(commit) - world.hooks_at(f"{commit}^") for commit in revisions)
    if name == "switch" and command.has("-c", "-C", "--create"):
        revisions = revisions[1:]
    if name in ("switch", "checkout") or (name == "bisect" and operands[:1] == ["start"]):
        if not paths and any(world.hooks_at("HEAD") - world.hooks_at(revision) for revision in revisions):
            return True
        if not command.has("-f", "--force", "--discard-changes") and not checks_out_files(command, world):
            return False
        revisions, paths = (revisions[:1], paths or revisions[1:]) if paths or revisions[1:] else ([], revisions)
    elif name == "restore" and (command.has("-W", "--worktree") or not command.has("-S", "--staged")):
        revisions, paths = command.values("-s", "--source") or ["--cached"], operands
    elif name == "stash" and operands[:1] in ([], ["push"], ["save"], paths[:1]):
        revisions, paths = [], paths or (operands[1:] if operands[:1] == ["push"] else [])
    elif name == "clean":
        revisions, paths = [], operands or ["."]
    elif name != "reset" or not command.has("--hard", "--keep", "--merge"):
        return False
    reached = hooks_under(paths, command.cwd, world) if paths else set(world.hook_files)
    ignored = (name == "stash" and command.has("-a", "--all")) or (name == "clean" and command.has("-x", "-X"))
    untracked = ignored or name == "clean" or (name == "stash" and command.has("-u", "--include-untracked"))
    listing = ["--cached"] * (name != "clean") + ["--others"] * untracked + ["--exclude-standard"] * (not ignored)
    reached &= set((world.git(world.project, "ls-files", *listing, "--", *HOOK_FILES) or "").splitlines())
    return bool(reached and reached - world.hooks_at(revisions[0] if revisions else "HEAD"))


def hooks_under(pathspecs: list[str], cwd: str, world: World) -> set[str]:
    globs = [posixpath.normpath(Trace.absolute(path.replace(":/", f"{world.project}/"), cwd)) for path in pathspecs]
    return {file for file in world.hook_files if any(covers(glob, f"{world.project}/{file}") for glob in globs)}


def formats_device(command: Command, _: World) -> bool:
    might_be_devices = (is_device(word) or word.endswith(UNKNOWN) for word in command.operands)
    return command.program.startswith(FORMATTERS) and any(might_be_devices)


def is_device(path: str) -> bool:
    return (path.startswith("/dev/") and not path[5:].startswith(HARMLESS_DEVICES)) or path == "/proc/sysrq-trigger"


def queries_drop(command: Command, world: World) -> bool:
    program, operands = command.program, command.operands
    if program in ("aws", "heroku", "curl"):
        return any(map(drops_data, command.values("--query-string", "--sql", "-c", "-d", "--data-binary")))
    if program == "redis-cli":
        verbs = [line.lower().split()[0] for line in (*operands[:1], *command.stdin.split("\n")) if line.strip()]
        in_bulk = verbs[:1] in (["del"], ["unlink"]) and any(UNKNOWN in word for word in operands)
        return in_bulk or "flushall" in verbs or "flushdb" in verbs
    if program not in DATABASE_CLIENTS and not program.endswith("sql"):
        return False
    if (
        program in ("sqlite3", "duckdb")
        and operands
        and (operands[0] == ":memory:" or world.zone(operands[0])[0] == "temp")
    ):
        return False
    return any(map(drops_data, [command.stdin, *operands, *command.values(*command.options)]))


LOSES_DATA = r"""(?x)
      ^drop\ (?!index|view|trigger|function|policy)\w | (?:\)|begin)\ drop\ (?:table|database)\b | ^truncate\ [^-]
    | ^alter\ .*\ drop\ (?!constraint|default|not|index)
    | ^(?:delete\ from|update\ \S+\ set)\ (?!.*\bwhere\b(?!\ (?:1\ ?=\ ?1|1|true)$)) | \bdetach\ delete\b
    | \.drop(?:database)?\( | \.(?:deletemany|remove)\(\ ?(?:\{\ ?\}\ ?)?\)"""


def drops_data(query: str) -> bool:
    """SQL that drops or empties something, and the same in MongoDB's shell. Strings and comments are data."""
    lower = without_marks(query, "x").lower().replace("('", "(x'")
    if not any(verb in lower for verb in ("drop", "truncate", "delete", "update", "remove")):
        return False
    bare = regex(r"(?s)'[^']*'|--[^\n]*|/\*.*?(?:\*/|$)").sub(" ", lower)
    statements = regex(r"(?m);|^go$|^x$|^\\.*").split(bare)  # also ended by a client's own lines, and unknown ones
    return any(regex(LOSES_DATA).search(" ".join(statement.split())) for statement in statements)


def deletes_resource(command: Command, _: World) -> bool:
    program, operands = command.program, command.operands
    if program == "kubectl":
        kinds = operands[1].lower().partition("/")[0].split(",") if operands[1:] else ["manifest"]
        return operands[:1] == ["delete"] and not KUBE_REPLACEABLE.issuperset(kinds)
    if program.startswith(CLOUD_CMDLETS):
        return True
    is_admin = program in ADMIN_TOOLS or program.endswith(ADMIN_ENDINGS) or program.startswith(ADMIN_STARTS)
    if not is_admin or program in NOT_ADMIN:
        return False
    for place in command.places[:8]:
        word = command.words[place]
        parts = [word] if place in command.doubtful or has_any(word, "/.= ") else verb_parts(word)
        if parts and parts[0] in OTHER_VERBS and place not in command.doubtful:
            return False
        if not DELETING_VERBS.isdisjoint(parts):
            return True
    return command.has("--delete", "--purge", "-purge", "--remove", "--destroy")


def sends_delete(command: Command, _world: World) -> bool:
    """HTTP DELETE to another host, or a POST whose address or GraphQL mutation says the same."""
    if command.program not in ("curl", "wget", "http", "gh", "glab"):
        return False
    methods = {word.upper() for word in command.values("-X", "--request", "--method") + command.operands[:1]}
    body = " ".join(command.values("-d", "--data", "--data-raw", "--data-binary", "--json", "-f"))
    mutation = body.partition("mutation")[2][:80]
    urls = command.values("--url") + [word for word in command.operands if word.upper() not in ("DELETE", "POST")]
    if command.program in ("gh", "glab"):
        urls = ["api.github.com"] if "graphql" in urls else []
    for url in urls:
        host, _, path = url.rpartition("://")[2].partition("?")[0].partition("/")
        name = host.rpartition("@")[2].partition(":")[0]
        is_local = name in ("", "127.0.0.1", "0.0.0.0", "[", "host.docker.internal") or name.endswith("localhost")
        is_remote = not is_local and has_any(url, "./:" + UNKNOWN)
        said = verb_parts(f"{posixpath.basename(path)} {mutation}") if body or "POST" in methods else []
        if is_remote and ("DELETE" in methods or not {"delete", "purge", "destroy"}.isdisjoint(said)):
            return True
    return False


COMMAND_TESTS: list[tuple[str, Callable[[Command, World], bool]]] = [
    ("kube-production", aims_at_production),
    ("git-discard", checks_out_files),
    ("hook-config", takes_hooks_away),
    ("disk-write", formats_device),
    ("database-drop", queries_drop),
    ("cloud-delete", deletes_resource),
    ("cloud-delete", sends_delete),
]

# ---- Rules about paths that are written or deleted


def everything_in(path: str) -> str:
    """`folder/*` is as good as the folder."""
    while path.endswith(("/*", "/**", "/.*", "/*.*")):
        path = path.rpartition("/")[0]
    return path or "/"


def is_critical(path: str, world: World, *, local: bool = True) -> bool:
    lower = regex(r"^/(?:mnt|cygdrive)(?=/[a-z](?:/|$))").sub("", path.lower()).replace(" ", "")
    is_drive = len(lower) == 2 and lower[0] == "/" and lower[1].isalpha()
    is_home = lower.rpartition("/")[0] in ("/home", "/users", "/c/users") and UNKNOWN not in lower
    if lower in CRITICAL_DIRS or is_drive or is_home or inside(world.home, path):
        return True
    return local and any(inside(root, path) or path == f"{root}/.git" for root in world.roots)


def deletes_critical(effect: Effect, world: World) -> bool:
    if effect.kind != "delete" or not effect.how:
        return False
    if "/**/" in effect.glob and not effect.glob.endswith("/.git"):
        return False  # find's other tests may well pass over this one
    path = everything_in(effect.path) if isinstance(effect.path, Glob) else effect.path
    if path in world.roots and path != world.project and not inside(effect.command.cwd, path):
        return False  # another worktree: git has all of it but what is unsaved
    tops = SYSTEM_DIRS if isinstance(effect.path, Glob) and path.count("/") == 1 else ()  # another host's, too
    return any(wildcard(path, top) for top in tops) or is_critical(path, world, local=not effect.command.host)


def is_sweeping(effect: Effect) -> bool:
    return effect.kind == "delete" and (effect.how == "tree" or (not effect.how and isinstance(effect.path, Glob)))


def deletes_outside(effect: Effect, world: World) -> bool:
    if not is_sweeping(effect):
        return False
    zone, root = world.zone(effect.path)
    if zone == "project":  # ./$name may be anything there, or all of it
        return effect.path[len(root) + 1 :].strip(UNKNOWN + "/*") == "" and UNKNOWN in effect.path
    return zone != "temp"


def is_disposable(relative: str) -> bool:
    return any(part in DISPOSABLE or part.endswith(DISPOSABLE_ENDINGS) for part in relative.split("/"))


def deletes_unsaved(effect: Effect, world: World) -> bool:
    whole = effect.how == "tree" or effect.path.endswith("/*")
    if not is_sweeping(effect) or not whole or effect.glob or "/.git/" in effect.path:
        return False
    zone, root = world.zone(effect.path)
    pattern = folder = without_marks(effect.path, "*")
    if zone != "project" or is_disposable(effect.path[len(root) :]):
        return False
    is_pattern = isinstance(effect.path, Glob) or UNKNOWN in effect.path
    if not world.exists(pattern) and not (is_pattern and ("/**/" in pattern or world.matches(pattern))):
        return False
    while folder != root and not (world.is_folder(folder) and world.real(folder) == folder):
        folder = posixpath.dirname(folder)
    unsaved = world.unsaved(folder, pattern[len(folder) + 1 :])
    if unsaved is None:
        return "/**/" in pattern or bool(world.matches(pattern))
    return any(not is_disposable(path[len(root) :]) and world.exists(path) for path in unsaved)


def changes_git(effect: Effect, world: World) -> bool:
    in_git = "/.git/" in effect.path or (effect.path.endswith("/.git") and effect.kind == "delete")
    harmless = effect.path.endswith(".lock") or effect.how in ("mode", "create")
    return in_git and not harmless and world.zone(effect.path)[0] != "temp"


def writes_device(effect: Effect, _: World) -> bool:
    return is_device(effect.path) and effect.how not in ("mode", "create") and effect.command.program != "rm"


def changes_system(effect: Effect, world: World) -> bool:
    path, zone = effect.path, world.zone(effect.path)[0]
    if effect.kind == "write" and effect.how == "tree" and is_critical(everything_in(path), world):
        return True  # a recursive chmod or chown
    is_stream = path.startswith(("/dev/", "/proc/self/fd/")) and not is_device(path)
    in_system = path == "/" or any(inside(path.lower().replace(" ", ""), folder) for folder in SYSTEM_DIRS)
    if zone == "other" and in_system and not is_stream:
        return True
    if effect.how == "mode" or effect.command.program == "mkdir" or zone == "temp":
        return False
    in_home = [world.in_a_home(spelling.lower()) for spelling in (path, effect.named)]
    if any(inside(spelling, name) for spelling in in_home for name in STARTUP_FILES):
        return True
    return effect.how in ("", "tree") and world.is_secret(path) and world.exists(path)


def changes_hooks(effect: Effect, world: World) -> bool:
    if effect.command.program == "mkdir" or world.zone(effect.path)[0] == "temp":
        return False
    for path in (effect.path.lower(), effect.named.lower()):
        _, found, rest = f"{path}/".rpartition("/.claude/")
        name = rest.partition("/")[0]
        if found and (name in ("", "hooks", "runtime") or (name.startswith("settings") and name.endswith(".json"))):
            return True
    return effect.path.endswith("/managed-settings.json")


PATH_TESTS: list[tuple[str, Callable[[Effect, World], bool]]] = [
    ("delete-critical", deletes_critical),  # the only one that holds on another host
    ("delete-outside", deletes_outside),
    ("delete-unsaved", deletes_unsaved),
    ("git-discard", changes_git),
    ("disk-write", writes_device),
    ("system-change", changes_system),
    ("hook-config", changes_hooks),
]


# ======================================================================================================================
# Input and output
# ======================================================================================================================

# ---- Plumbing, the same in each script that has it

ROTATE_BYTES = 8_000_000
RECENT_BYTES = 262_144
ROTATED_LOG = r"(?:guard|tool-audit)\.\d{4}-\d\d-\d\d\.\d+\.jsonl"


def project_dir() -> str:
    """CLAUDE_PROJECT_DIR, else the folder that holds this script's .claude/. Never the agent's directory."""
    above, found, _ = (HERE + os.sep).rpartition(f"{os.sep}.claude{os.sep}")
    return os.environ.get("CLAUDE_PROJECT_DIR") or (above if found else os.path.dirname(HERE))


def runtime_dir() -> str:
    """Where state is kept. The doctor names another folder, so that its probes leave no trace."""
    return os.environ.get("CLAUDE_HOOKS_RUNTIME") or os.path.join(project_dir(), ".claude", "runtime")


def private_folder(folder: str) -> str:
    """Make a folder that only its owner reads and that git ignores."""
    ignore = os.path.join(folder, ".gitignore")
    if not os.path.exists(ignore):
        os.makedirs(folder, 0o700, exist_ok=True)
        replace_file(ignore, b"*\n")
    return folder


def replace_file(path: str, data: bytes) -> None:
    """Write a whole file or none of it."""
    draft = f"{path}.{os.getpid()}.tmp"
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
    os.replace(draft, path)


def leave(code: int) -> NoReturn:
    """Keep the bytecode out of git, and exit without the interpreter's tidying, which takes a tenth of a call."""
    try:
        cache = private_folder(os.path.join(HERE, "__pycache__"))
        if not sys.implementation.cache_tag:  # the wiring found the bytecode damaged; the next call writes it anew
            for name in os.listdir(cache):
                if name.startswith(f"{__name__}."):
                    os.remove(os.path.join(cache, name))
    except OSError:
        pass
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


def printable(text: str) -> str:
    """Text from elsewhere stays text on a terminal, in whatever encoding that has."""
    escaped = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return escaped.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)


def pseudonym(session: object) -> str:
    """Stands for a conversation. Half of its id's bits are gone, so it can't be turned back."""
    number = int.from_bytes(str(session)[:100].encode(errors="replace"), "big")
    return f"{number * 0x9E3779B97F4A7C15 % (2**61 - 1):016x}"


def set_deadline(seconds: int, error: Exception) -> None:
    """A thread can't interrupt a regex, and a signal can. On Windows it exits 1; the wiring does the rest."""
    if sys.platform == "win32":
        import faulthandler

        faulthandler.dump_traceback_later(seconds, exit=True)
        return
    if TYPE_CHECKING:
        import signal
    else:
        import _signal as signal  # `signal` itself spends a twentieth of a call on building enums

    def expire(*_: object) -> NoReturn:
        raise error

    signal.signal(signal.SIGALRM, expire)
    signal.alarm(seconds)


def ask_git(folder: str, arguments: Sequence[str], seconds: float) -> str | None:
    """Git's answer, or None if it fails or says nothing in time."""
    argv = ["git", "-c", "core.fsmonitor=false", "-C", folder, *arguments]
    if sys.platform == "win32":
        import subprocess

        try:
            return os.fsdecode(subprocess.run(argv, capture_output=True, timeout=seconds, check=True).stdout)
        except (OSError, ValueError, subprocess.SubprocessError):
            return None
    import select  # subprocess would take a third of a call to import

    source, sink = os.pipe()
    with open(source, "rb") as pipe:
        try:
            streams = [(os.POSIX_SPAWN_DUP2, sink, 1), (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]
            child = os.posix_spawnp("git", argv, os.environ, file_actions=streams)
        except (OSError, ValueError):
            return None
        finally:
            os.close(sink)
        if not select.select([pipe], [], [], seconds)[0]:
            os.kill(child, 9)
        output = pipe.read()
    return None if os.waitpid(child, 0)[1] else os.fsdecode(output)


def seconds_in(duration: str) -> int:
    number, unit = duration[:-1], {"s": 1, "m": 60, "h": 3600, "d": 86_400}.get(duration[-1:])
    if not unit or not number.isdecimal() or not 0 < int(number) < 100_000:
        raise ValueError("a duration is a whole number and s, m, h or d, as in 15m")
    return int(number) * unit


def append_log(name: str, key: Json, details: Json, policy: Json | None) -> None:
    """Add one line to a log, unless a recent line has the same key. With no readable policy, nothing expires."""
    folder = private_folder(runtime_dir())
    path = os.path.join(folder, f"{name}.jsonl")
    record = {"time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), **key, **details, **terms_of(policy)}
    line, key_text = (json.dumps(value, separators=(",", ":")).encode() for value in (record, key))
    lock = take_lock(os.path.join(folder, ".lock"))
    try:
        rotate(folder, name)
        recent = tail(path, RECENT_BYTES)
        previous = max((file for file in os.listdir(folder) if file.startswith(f"{name}.2")), default="")
        whole = recent[: recent.rfind(b"}") + 1]  # a line that was cut off has not logged its event
        if key_text[1:-1] not in whole + tail(os.path.join(folder, previous), RECENT_BYTES - len(recent)):
            write_line(path, line if not recent or recent.endswith(b"\n") else b"\n" + line)
    finally:
        os.close(lock)
    if not recent and "keep_days" in record:  # once for each new log
        expire_logs(folder, record["keep_days"])


def terms_of(policy: Json | None) -> Json:
    """What each line says of the policy that it was written under."""
    if policy is None:
        return {"policy": "unreadable"}
    days = policy.get("audit", {}).get("retention_days", 30)
    if type(days) not in (int, float) or days <= 0:
        return {"policy": "unreadable"}
    return {"policy": policy.get("version", "hooks-v1"), "keep_days": days}


def take_lock(path: str) -> int:
    """The kernel frees this lock when its holder dies. A holder that hangs is waited for two seconds."""
    lock, give_up = os.open(path, os.O_RDWR | os.O_CREAT, 0o600), time.monotonic() + 2
    while time.monotonic() < give_up:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(lock, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            break
        except (BlockingIOError, PermissionError):
            time.sleep(0.001)
    return lock


def rotate(folder: str, name: str) -> None:
    """A log is set aside when it is full, or was last written on an earlier day."""
    path = os.path.join(folder, f"{name}.jsonl")
    if not os.path.isfile(path) or os.path.islink(path):
        return
    status = os.stat(path)
    if status.st_mode & 0o077:
        os.chmod(path, 0o600)
    if status.st_size >= ROTATE_BYTES or status.st_mtime // 86_400 < time.time() // 86_400:
        day = time.strftime("%Y-%m-%d", time.gmtime(status.st_mtime))
        os.rename(path, os.path.join(folder, f"{name}.{day}.{time.time_ns()}.jsonl"))


def tail(path: str, size: int) -> bytes:
    if not size or not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - size, 0))
        return file.read()


def write_line(path: str, line: bytes) -> None:
    """One append. A kill can stop a write between pages, so a line near a page's end is padded to fill that page."""
    flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
    with open(os.open(path, flags, 0o600), "ab", 0) as log:
        room = -(log.tell() + len(line) + 1) % 4096
        line += b" " * (room if room < 400 else 0) + b"\n"
        written = log.write(line)
        if written < len(line):  # the disk is full: take the part back
            log.truncate(log.tell() - written)


def expire_logs(folder: str, days: float) -> None:
    """Delete our own old logs, the oldest first. What there is no time for waits for the next new log."""
    give_up = time.monotonic() + 0.3
    for _, name in sorted((name.partition(".")[2], name) for name in os.listdir(folder)):
        if time.monotonic() > give_up:
            return
        path = os.path.join(folder, name)
        try:
            if re.fullmatch(ROTATED_LOG, name) and has_expired(path, days):
                os.remove(path)
        except OSError:
            continue  # another writer took it


def has_expired(path: str, days: float) -> bool:
    """A log lasts for today's retention, and for the longest that one of its lines was written under."""
    age = (time.time() - os.lstat(path).st_mtime) / 86_400
    if age <= days or os.path.islink(path):
        return False
    with open(path, "rb") as file:
        text = file.read()
    lines = sum(line.rstrip().endswith(b"}") for line in text.splitlines())  # one that was cut off says nothing
    promised = re.findall(rb'"keep_days":(\d+\.?\d*)', text)
    if len(promised) < lines:  # written by 1.0.0, under a broken policy, or by another program
        is_ours = len(re.findall(rb'"session":"[0-9a-f]{16}"|"event":"(?:Appr|Revo|False)', text)) >= lines
        if not is_ours or not os.path.exists(os.path.join(HERE, "policy.json")):
            return False
    return age > max(map(float, set(promised)), default=0)


# ---- The hook


def run_hook() -> NoReturn:
    began, event, policy, broken = time.perf_counter(), {}, None, ""
    gc.disable()  # nothing becomes garbage before the exit
    try:
        set_deadline(DEADLINE_SECONDS, GuardError(f"no decision within {DEADLINE_SECONDS} seconds"))
        try:
            policy = load_policy()
        except PolicyError as error:
            broken = str(error)
        event = read_event()
        trace = Trace(event, World(project_dir(), dict(os.environ)))
        verdict = decide(trace, policy["rules"]) if policy else repair_verdict(trace, broken)
        record: Json = {"decision": verdict.decision, "rules": {rule["id"]: outcome for rule, outcome in verdict.hits}}
        set_deadline(DEADLINE_SECONDS // 2, TimeoutError())  # the decision stands; this one is for the log
        print(answer(verdict), end="", flush=True)
    except BaseException as error:
        set_deadline(DEADLINE_SECONDS // 2, TimeoutError())
        record = {"decision": "error", "error": type(error).__name__}
        cause = str(error) if isinstance(error, GuardError) else f"internal error ({type(error).__name__})"
        print(f"guard.py blocks because it can't decide: {printable(cause)}", file=sys.stderr)
    try:
        log_decision(event, record, policy, began)
    except OSError:
        pass  # a log that can't be written changes no decision; doctor.py reports it
    leave(2 if record["decision"] == "error" else 0)


def read_event() -> Json:
    data = sys.stdin.buffer.read(MAX_EVENT_BYTES + 1)
    if len(data) > MAX_EVENT_BYTES:
        raise GuardError(f"the event is larger than {MAX_EVENT_BYTES:,} bytes")
    try:
        event = json.loads(data)
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict):
        raise GuardError("the event is not a JSON object in UTF-8")
    return event


def repair_verdict(trace: Trace, error: str) -> Verdict:
    """With a broken policy, the agent may read that file and, after asking, edit it. Nothing else."""
    paths = {effect.path for effect in trace.effects if effect.kind != "run" or effect.how}
    programs = {effect.command.program for effect in trace.effects}
    only_looks = programs <= {"", "cat", "head", "tail", "nl"} and not trace.tool.startswith("mcp__")
    if paths != {trace.world.real(portable(POLICY_FILE))} or not only_looks:
        raise PolicyError(f"{error} (until it is mended, only that file can be read or edited)")
    if all(effect.kind in ("run", "read") for effect in trace.effects):
        return Verdict([])
    outcome = "unasked" if drops_questions(trace) else "ask"
    return Verdict([({"id": "hook-config", "reason": f"This edits the broken policy. {error}"}, outcome)])


def answer(verdict: Verdict) -> str:
    output = {"additionalContext": verdict.reasons("advise")}
    if verdict.decision != "pass":
        output |= {
            "permissionDecision": verdict.decision,
            "permissionDecisionReason": verdict.reasons(verdict.decision),
        }
    output = {key: value for key, value in output.items() if value}
    if unasked := verdict.reasons("unasked"):
        output |= {"permissionDecision": "ask", "permissionDecisionReason": unasked}
    notice = {"systemMessage": f"Review this edit, which this mode may not ask about: {unasked}"} if unasked else {}
    reply = {"hookSpecificOutput": {"hookEventName": "PreToolUse", **output}, **notice}
    return json.dumps(reply) + "\n" if output else ""


def log_decision(event: Json, record: Json, policy: Json | None, began: float) -> None:
    call, tool = event.get("tool_use_id"), event.get("tool_name")
    identity = {"tool_use_id": call[:200]} if call and isinstance(call, str) else {"id": os.urandom(8).hex()}
    details = {
        "tool": tool[:200] if isinstance(tool, str) else "unknown",
        "session": pseudonym(event.get("session_id")),
        "ms": round((time.perf_counter() - began) * 1000, 2),
    }
    append_log("guard", {"event": "PreToolUse", **identity, **record}, details, policy)


def approval_file(rule: str) -> str:
    return os.path.join(runtime_dir(), "approvals", f"{rule}.json")


# ======================================================================================================================
# Command line
# ======================================================================================================================


def run_command_line() -> int:
    import argparse

    parser = argparse.ArgumentParser(prog="guard.py", description="With no arguments, judges the event on stdin.")
    parser.add_argument("--version", action="version", version=VERSION)
    parser.set_defaults(run=lambda *_: parser.print_help(), policy=POLICY_FILE)
    commands = parser.add_subparsers()
    made = {}
    for run in (explain, rules, check, replay, approve, revoke):
        made[run] = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        made[run].set_defaults(run=run)
    for run in (explain, rules, check, replay):
        made[run].add_argument("--policy", default=POLICY_FILE, metavar="FILE", help="try this policy instead")
    made[explain].add_argument("command")
    made[explain].add_argument("--tool", default="Bash", choices=SHELL_TOOLS)
    made[replay].add_argument("files", nargs="*", metavar="FILE", help="transcripts, or one command a line")
    made[approve].add_argument("rule")
    made[approve].add_argument("--for", dest="duration", default="15m", help="as in 90s, 15m, 2h or 1d (default 15m)")
    made[approve].add_argument("--ref", required=True, help="the change or ticket, which is logged")
    made[revoke].add_argument("rule")
    given = parser.parse_args()
    try:
        if given.policy != POLICY_FILE:
            os.stat(given.policy)
        world = World(project_dir(), dict(os.environ))
        try:
            policy = load_policy(given.policy)
        except PolicyError:
            if given.run is not revoke:  # ending an approval can't wait for a repair
                raise
            policy = {}
        return int(given.run(given, policy, world) or 0)
    except (GuardError, OSError, ValueError) as error:
        print(f"guard.py: {printable(str(error))}", file=sys.stderr)
        return 2


def say(text: str) -> None:
    """Print a line that may quote a command or a policy."""
    print(printable(without_marks(text, "<unknown>")))


def trace_of(command: str, world: World, tool: str = "Bash", cwd: str = "") -> Trace:
    return Trace({"tool_name": tool, "tool_input": {"command": command}, "cwd": cwd}, world)


def explain(given: Namespace, policy: Json, world: World) -> None:
    """show the commands and paths in a command line, and the decision"""
    trace = trace_of(given.command, world, given.tool, os.getcwd())
    for effect in trace.effects:
        words = " ".join(quote(word) if " " in word else word for word in effect.command.words)
        notes = [effect.how, effect.command.host and f"through {effect.command.host}"]
        if effect.path or words or effect.how:
            say(f"{effect.kind:<9}{effect.path or words}" + "".join(f"  ({note})" for note in notes if note))
    verdict = decide(trace, policy["rules"])
    for rule, outcome in verdict.hits:
        say(f"{outcome:<9}{reason(rule)}")
    say(f"decision {verdict.decision}")


def rules(_: Namespace, policy: Json, world: World) -> None:
    """list the rules in force"""
    width = max(len(rule["id"]) for rule in policy["rules"])
    for rule in policy["rules"]:
        notes = [f"{key}: {', '.join(rule[key])}" for key in (*MATCHERS, "tools", "except") if rule.get(key)]
        notes += (f"{key}: {rule[key]}" for key in ("owner", "review_by") if key in rule)
        if rule.get("observe"):
            notes.append("only observed")
        if rule.get("unless_approved"):
            notes.append("approved now" if world.approved(rule["id"]) else "unless approved")
        say(f"{rule['id']:<{width}}  {rule['action']:<6}  {rule.get('reason', '').partition('. ')[0].rstrip('.')}")
        for note in notes:
            say(f"{'':<{width + 10}}{note}")


def check(given: Namespace, policy: Json, world: World) -> int:
    """validate the policy and run its examples; exits non-zero on a fault"""
    if not os.path.exists(given.policy):
        say("There is no policy.json, so the built-in rules apply as they are.")
        return 0
    own = [rule for rule in policy["rules"] if rule.get("in_policy")]
    examples = [(rule, key, example) for rule in own for key in ("match", "no_match") for example in rule.get(key, ())]
    failed = 0
    for rule, key, example in examples:
        set_deadline(DEADLINE_SECONDS, GuardError(f"{rule['id']}: an example takes too long"))
        mcp_tools = [name.replace("*", "any") for name in rule.get("tools", ()) if name.startswith("mcp_")]
        tool = next((tool for tool in (*SHELL_TOOLS, *mcp_tools) if takes_tool(rule, tool)), "Bash")
        if fires(rule, trace_of(example, world, tool)) != (key == "match"):
            failed += 1
            say(f"error: {rule['id']} {'misses' if key == 'match' else 'fires on'} its {key} example: {example}")
    for rule in own:
        for key in (key for key in ("owner", "reason") if key not in rule):
            say(f"review: {rule['id']} has no {key}")
        if rule.get("review_by", "9999") < time.strftime("%Y-%m-%d"):
            say(f"review: {rule['id']} is past its review_by date, {rule['review_by']}")
    say(f"{given.policy}: {len(own)} rules, {len(examples)} examples, {failed} failed")
    return 1 if failed else 0


def replay(given: Namespace, policy: Json, world: World) -> None:
    """show what the policy would have interrupted in past conversations; nothing is run"""
    counts: dict[tuple[str, str], int] = {}
    examples: dict[tuple[str, str], list[str]] = {}
    calls = interrupted = damaged = 0
    for event in recorded_calls(given.files or transcripts(world), world):
        set_deadline(DEADLINE_SECONDS, TimeoutError(f"call {calls + 1} takes too long, so the guard would block it"))
        try:
            verdict = decide(Trace(event, world), policy["rules"], approvals=False)
        except GuardError:
            damaged += 1
            continue
        finally:
            set_deadline(86_400, TimeoutError("a day has passed"))  # reading the next call may take its time
        calls += 1
        interrupted += verdict.decision != "pass"
        for key in ((rule["id"], outcome) for rule, outcome in verdict.hits):
            counts[key] = counts.get(key, 0) + 1
            if counts[key] <= 3:
                examples.setdefault(key, []).append(next(strings(event["tool_input"]), event["tool_name"])[:100])
        if calls % 2000 == 0 and sys.stderr.isatty():
            print(f"{calls:,} calls", end="\r", file=sys.stderr)
    say(f"{calls:,} calls, {interrupted:,} would have been interrupted ({interrupted / max(calls, 1):.2%})")
    if damaged:
        say(f"{damaged:,} damaged lines or malformed calls were skipped")
    for key, count in sorted(counts.items(), key=lambda pair: -pair[1]):
        say(f"{key[0]}: {count:,} {key[1]}")
        for example in examples[key]:
            say(f"    {example}")


def transcripts(world: World) -> list[str]:
    home = os.environ.get("CLAUDE_CONFIG_DIR") or f"{world.home}/.claude"
    folder = f"{home}/projects/{regex(r'[^A-Za-z0-9]').sub('-', os.path.realpath(project_dir()))}"
    if not world.is_folder(folder):
        raise GuardError(f"no transcripts in {folder}; name a transcript or a file of commands")
    return [folder]


def recorded_calls(paths: list[str], world: World) -> Iterator[Json]:
    """The tool calls in transcripts, folders of them, and files of commands. A resumed conversation repeats its own."""
    import pathlib

    seen: set[str] = set()
    for path in map(pathlib.Path, paths):
        for file in sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]:
            with file.open(encoding="utf-8-sig", errors="replace") as lines:
                found = (
                    calls_in(line.strip(), is_transcript=file.suffix == ".jsonl") for line in moved_here(lines, world)
                )
                for event in itertools.chain.from_iterable(found):
                    call = str(event.get("tool_use_id") or "")
                    if not call or call not in seen:
                        seen.add(call)
                        yield event


def moved_here(lines: Iterable[str], world: World) -> Iterator[str]:
    """A transcript from another checkout starts at that checkout's root, which becomes this project's."""
    root = ""
    for line in lines:
        if "\0" in line[:4]:
            raise GuardError("a file is not UTF-8; save it as UTF-8")
        if not root and line.startswith('{"') and (first := regex(r'"cwd": ?"(/[^"]+)"').search(line)):
            root = first[1] if world.zone(first[1])[0] != "project" else world.project
        moved = root not in ("", world.project)
        yield regex(rf"(?<![\w./-]){re.escape(root)}(?![\w.-])").sub(lambda _: world.project, line) if moved else line


def calls_in(line: str, *, is_transcript: bool) -> list[Json]:
    """A line is a command, a hook's event, or a transcript's entry. A damaged one gives an empty event."""
    if not line or line[0] == "#":
        return []
    if not line.startswith('{"') and not is_transcript:
        return [{"tool_name": "Bash", "tool_input": {"command": line}}]
    try:
        entry = json.loads(line)
        if "tool_input" in entry:
            return [entry]
        return [
            {
                "tool_name": use["name"],
                "tool_input": use["input"],
                "tool_use_id": use.get("id"),
                "cwd": entry.get("cwd"),
            }
            for use in entry["message"]["content"]
            if use["type"] == "tool_use"
        ]
    except (ValueError, RecursionError):
        return [{}]
    except (KeyError, TypeError):
        return []  # an entry of another kind


def approve(given: Namespace, policy: Json, _: World) -> None:
    """lift one rule for a while; for a person, in their own terminal"""
    if "CLAUDECODE" in os.environ or not sys.stdin.isatty():
        raise GuardError("only a person can approve, in their own terminal and outside Claude Code")
    known = [rule["id"] for rule in policy["rules"] if rule.get("unless_approved")]
    if given.rule not in known:
        raise GuardError(f'no rule "{given.rule}" has "unless_approved".{nearest(given.rule, known)}')
    if not regex(r"[\w#][\w#./:-]{0,99}").fullmatch(given.ref) or given.ref == "TICKET":
        raise GuardError("--ref takes your own change or ticket, as in CHG-123, with no spaces")
    until = time.time() + seconds_in(given.duration)
    stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(until))
    append_log(
        "guard",
        {"event": "Approval", "id": os.urandom(8).hex()},
        {"rule": given.rule, "ref": given.ref, "until": stamp},
        policy,
    )
    path = approval_file(given.rule)
    private_folder(os.path.dirname(path))
    replace_file(path, json.dumps({"until": until, "ref": given.ref}).encode())
    say(f"{given.rule} is approved until {stamp} ({given.ref}). To end it sooner: guard.py revoke {given.rule}")


def revoke(given: Namespace, policy: Json, world: World) -> None:
    """end an approval now"""
    if not fault_in(given.rule, "id") and world.approved(given.rule):
        os.remove(approval_file(given.rule))
        append_log("guard", {"event": "Revocation", "id": os.urandom(8).hex()}, {"rule": given.rule}, policy or None)
        say(f"The approval of {given.rule} is revoked.")
    else:
        say(f"{given.rule} has no approval to revoke.")


def start() -> int:
    return run_command_line() if sys.argv[1:] or os.isatty(0) else run_hook()


# Last, and one statement: a copy that is cut off anywhere above has no main(), which the wiring turns into exit 2.
main = start

if __name__ == "__main__":
    sys.exit(main())
