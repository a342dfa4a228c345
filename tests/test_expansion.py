"""What is known is expanded, and the strictest reading decides."""

from tests.support import TableTest

TABLE = r"""
[delete-critical]
a=/u b=sr; rm -rf $a$b
a=/us; a+=r; rm -rf "$a"
a=(dist /usr); rm -rf "${a[@]}"
a=(dist /usr); rm -rf "${a[1]}"
a=/usr/x; rm -rf "${a%/*}"
a=x/usr; rm -rf "${a#x}"
: "${a:=/usr}"; rm -rf "$a"
a=; rm -rf "$a/"
test -d x && a=dist; rm -rf "$a"/*
a=dist; unset a; rm -rf "$a"/*
a=dist; true || a=/usr; rm -rf $a
a=/usr; false && a=dist; rm -rf $a
a=/usr; (a=dist); rm -rf $a
a=/usr; a=dist | cat; rm -rf $a
if x; then a=/usr; else a=dist; fi; rm -rf $a
declare -r a=~; rm -rf "$a"
printf -v a %s /usr; rm -rf $a
set -- dist /usr; shift; rm -rf "$1"
wipe() { rm -rf "$@"; }; wipe dist /usr
sh -c 'rm -rf "$1"' _ /usr
A=/usr sh -c 'rm -rf $A'
env A=/usr sh -c 'rm -rf $A'
rm -rf "${HOME:?}"/*
rm -rf ~root
rm -rf ~+
rm -rf $(echo /usr)
rm -rf "$(dirname "$PWD")"
rm -rf "$(realpath .)"
rm -rf /home/$USER
rm -rf /{tmp/a,{etc,x}}
rm -rf /[e]tc
rm -rf !(dist)
cd; rm -rf *
cd /tmp; cd -; rm -rf *
pushd /tmp; popd; rm -rf ./*
cd no-such-folder; rm -rf *
cd no-such-folder || true; rm -rf *
f() { local a=dist; }; a=/usr; f; rm -rf $a
env -C / rm -rf usr
$(which rm) -rf /
$(command -v rm) -rf /
alias r=rm⏎r -rf /
cmd="rm -rf /"; eval "$cmd"
[delete-outside]
rm -rf $TARGET
rm -rf "$BUILD"/*
rm -rf "./$name"
rm -rf "$(cat list)"
a=dist; sh -c 'rm -rf "$a"/'
[pass]
a=/usr; a=dist; rm -rf $a
a=/usr true; a=dist; rm -rf $a
t=$(mktemp -d); cd "$t"; rm -rf "$t" "$t"/*
t=$(mktemp -d /tmp/x.XXXX) && rm -rf "$t"
trap 'rm -rf "$t"' EXIT; t=$(mktemp -d)
clean() { rm -rf "$1"; }; clean dist
rm -rf "${OUT_DIR:-dist}" "${TMPDIR:-/tmp}/x" /tmp/run-$$ dist/$name
rm -rf '~' '$HOME' "*" '/{usr,etc}/../../tmp/x'
cd no-such-folder && rm -rf *
cd no-such-folder || exit 1; rm -rf *
set -e; cd no-such-folder; rm -rf *
make && t=$(mktemp -d) && ls; rm -rf "$t"
t=$(mktemp -d); cd "$t"; rm -rf ./*; echo A=1 > .env
pushd lib; pushd /usr; popd; popd; rm -rf dist
git clone url /tmp/new; cd /tmp/new; rm -rf .git
mkdir -p /tmp/new/a; cd /tmp/new; rm -rf *
for i in {1..100000}; do rm -rf /tmp/run-$i; done
$EDITOR . ; "$PYTHON" -m pytest .
"""


class Expansion(TableTest):
    def test_table(self):
        self.check(TABLE)
