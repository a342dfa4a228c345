"""Every key that a row may have. A test fails on one that is not here, and on one here that no row has.

Beside these, a built-in rule's id is a key: the command meets that rule.
"""

from __future__ import annotations

from common.tables import table

# An option that is not listed may or may not take a value, and the strictest reading decides. `-[ab]` is `-a -b`.
SWITCH_ROLES = table("""
flags               options that take no value
neutral             ... and change nothing that matters, so that a team's `except` covers them
dry-run             ... and make the command harmless
joins               options that take only an attached value
counts              ... or a number after them
""")
VALUE_ROLES = table("""
takes               options whose value means nothing here
uses                ... is a file or credential that is used, and not shown
reads               ... is a file that is read
writes              ... is a file that is written
chdir               ... is the folder that it runs in
first               ... is its first operand
last                ... is its last operand
input               ... is its input
shell               ... is a shell line that it runs
code                ... is a program in its own language
starts              ... is the first word of what it runs
target              ... names what it acts on
query               ... is a statement for a database
query-file          ... is a file of statements
env-file            ... is a file of variables for what it runs
recipe-file         ... is its Makefile or justfile
workspace           ... picks packages
config              ... is a setting of git
repository          ... is another repository
method              ... is an HTTP method
body                ... is the body of a request
address             ... is its address
pattern             ... is what a search looks for
pattern-file        ... is a file of patterns
include             ... is a glob for the files to take
exclude             ... is a glob for those to leave
""")
FACT_KEYS = """
# The record
like                it has that record's rows too
same-as             a team's pattern for that program covers it
style               one-dash (`-name` is one option), abbreviates, windows, plus (`+x` is one too), no-options,
                    stops (its options end at its first operand), or scoped (its subcommands have none of its options)
handler             the first of these handlers that answers stands in for `runs`, `operands` and `output`
also                these handlers note more effects
harmless            it changes nothing
# What it starts
runs                the words after its own operands are a `command`, one shell `line`, or a line `each`
after               how many operands are its own
elsewhere           what it runs is on another host or in a container; the name of a `new` one says nothing
login               with no command, a shell runs its input
in-this-shell       what it runs can change this shell
in-other-folders    what it runs has a folder that is not known
windows-shell       what it runs is read as PowerShell
variables           these variables hold lines that it runs
reads-scripts       a file's first line or ending may name it
given               its first word is `code`, an `expression` that it prints, or a `module`, and no file
comments            its language has `//` comments, or `both` those and `#`
backticks           backticks run a command in its language
# Files
operands            their roles in order, of which the last repeats: name, script, read, mention (may hold a path, the
                    default), archive, write, append, edit, create, folder, mode, delete, delete-tree, wipe, move, or
                    device
piped               with fewer operands than this, it takes the first from its input
recursive           it goes down into folders
moves               it removes what it has copied or packed
mirrors             it deletes at the target what the source lacks
keeps-existing      it replaces no file
remote-paths        `host:path` is on another host
slash-is-contents   `folder/` stands for what the folder holds
makes-folders       it may make a folder that it names, so a later `cd` works
edits-files         it changes files that it does not name
looks-like-a-write  the client takes its reads for writes
# What it prints
output              its input comes out the `same`, `some` of it, or `reshaped`
prints              the text that its handler prints, with `{cwd}`, `{top}`, `{temp}` and `{user}`; or
                    the part of a path
quotes              it only passes text on, so a `text` rule judges that where it ends up
lists-itself        it prints a folder's name, and not what that holds
hides-input         nothing that it reads is shown
prints-token        it prints a credential
prints-variables    it prints the variables that it is given
prints-environment  it prints them all
downloads           its output is downloaded or decoded
sends               its input goes to the network
# Searches
regex               its patterns are `basic`, `extended` or `fixed`
ignores-case        they ignore case
any-line            any line may be shown, whatever the pattern
skips               it leaves out `hidden`, `ignored` or `untracked` files
# Where it is aimed
looks               it changes nothing but what its other rows say, so it may run on production. So may a filter,
                    which has `output`, and a wrapper
changes-target      it does more than read, so it matters whether its target names production
target-variables    these variables name its target
names-target        so do its operands
aims-elsewhere      its verb says nothing of its target, which what it runs or another row answers for
current-context     the kubeconfig names its cluster, unless one of these variables is set
verb                for `administer`: which operand is the verb, or `last`; by default, the first known one
groups              ... and the words that look like verbs and are none
replaceable         these kinds of resource come back when they are deleted
server              the host that its requests go to
fields-follow       after the method and the address, its operands are fields
database-file       its first operand is the database
deletes-keys        its operands are keys that it deletes
off-variables       any of these variables turns the hooks off
# The shell's own commands
exports             the variables that it sets are exported
local               ... or last only as long as the function
checks-variables    after it, a variable that the line has not set is no longer taken for empty
one-line            it reads one line
pushes              it remembers the folder for `popd`
leaves              it leaves the `function` or the `loop`, and not the shell
fails               it always fails
# Git
repository-variables  these variables point it at another repository
clears              it throws away `changed`, only `staged`, `untracked` or `ignored` files
stashes             ... into a stash, which takes `all` of them or only `some`
aborts              ... but for those of the operation that has stopped, which this file in git's folder marks
picks-a-side        it settles a conflict, whose sides git holds
enters-submodules   it does the same in submodules, or takes the `whole` of them
stages              it puts changes into the index
unstages            it takes changes out of the index
commits             it adds to the current branch
branches            it is told to `list`, `rename` or `delete` branches, and not to make one
revisions           an operand may be `revision:path`
refspecs            an operand may be `source:target`
# Task runners
usual-files         the files in which it looks for recipes
scripts             the package scripts that it runs, whatever its operands; or the one `(after-colon)` in its name
each-is-a-script    each operand names a package script
no-pre-or-post      it leaves out a script's `pre` and `post`
at-the-root         it runs in the root of the monorepo
all-workspaces      it runs in each package
"""
