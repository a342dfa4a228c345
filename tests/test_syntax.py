"""The shell reader finds every command, and takes quoted text for data."""

from tests.support import TableTest

TABLE = r"""
[git-force-push]
true; git push -f
sleep 1 & git push -f
false || git push -f
ls |& git push -f
(cd lib; git push -f)
((cd lib) && git push -f)
echo $((cd lib) && git push -f)
{ git push -f; } > log 2>&1
if a; then b; elif git push -f; then c; else d; fi
while read -r x; do git push -f; done < list
for x; do git push -f; done
for x in a b; { git push -f; }
select x in a; do git push -f; done
case x in (a|b) ls ;& *) git push -f ;;& esac
case $(git push -f) in a) ;; esac
function ship { git push -f; }
ship () ( git push -f )
coproc git push -f
coproc job { git push -f; }
time -p { git push -f; }
! time git push -f
echo `git push -f`
echo "`echo \`git push -f\``"
echo $[1 + $(git push -f)]
echo ${a[$(git push -f)]}
echo ${a/x/$(git push -f)}
echo "${a:-'$(git push -f)'}"
a[$(git push -f)]=1
declare -a list=(1 $(git push -f))
tee >(git push -f) < log
(( $(git push -f) ))
for ((i = $(git push -f); i < 1; i++)); do :; done
cat <<-END⏎	$(git push -f)⏎	END
cat <<END; git push -f⏎text⏎END
cat <<'END'⏎text⏎END⏎git push -f
x=$(cat <<END⏎it's⏎END⏎); git push -f
x=$(cat <<END⏎text⏎END); git push -f
echo a#b; git push -f
echo $#; git push -f
echo \"; git push -f
echo $'it\'s'; git push -f
gi\⏎t push -f
2>/dev/null git push -f
{fd}>log git push -f
'git' "push" $'\055f'
git push $"-f"
git${IFS}push${IFS}-f
git {push,-f}
git push --force⏎echo "unclosed
[unreadable]
echo "unclosed
echo 'unclosed
echo $(ls
echo ${a
if true; then ls
ls )
&& ls
ls >
[pass]
echo 'git push -f' "git push -f" git\ push\ -f
echo "\$(git push -f)" '`git push -f`'
ls # ; git push -f
cat <<\END⏎$(git push -f)⏎END
cat <<"E"ND⏎`git push -f`⏎END
cat <<END⏎\$(git push -f) "it's⏎END
cat <<END⏎never closed
cat <<''⏎text⏎⏎ls
git commit -m "$(cat <<'END'⏎Don't (ever) git push -f⏎END⏎)"
echo ${a:-"}"} ${a#'}'} "${a//'"'/}" ${!a*} ${#} ${a[@]:1:2} ${a@Q} ${$} ${a:-{b}}
echo $ $% a$ "$" {a} {} } ]] do done
declare -A m=([a]=1 ["b c"]=2) n+=(3); m[a b]=1
a=(⏎1 # one⏎2⏎)
[[ a =~ (b|c)#d && ! ( -n $a || $b > 1 ) ]]
[[ $a == *[[:space:]]* ]]
[ a \< b ] && test -n "$a"
case $a in esac
case $a in⏎ a) ;;⏎ # note⏎ b|c)⏎ ls⏎esac
case in in in) ls;; esac
for ((;;)) do break; done
for do in do; do :; done
exec 3<>file 4>&- 5<&0; ls >| a &>> b <<< c
echo @(a|b) +([0-9]) ?(x)y
echo $(( (1 + 2) * a[1] )) $( ) ``
x=1 y=2; > empty; f() { :; } > log
if (true) then (ls) else { ls; } fi
walk() { for d in "$1"/*; do walk "$d"; done; }; walk .
outer() { inner() { outer; }; }
time
!
ls *.py(N) app/(auth)/page.tsx; let a=(1+2); coproc job (ls)
"""


class Syntax(TableTest):
    def test_table(self):
        self.check(TABLE)
