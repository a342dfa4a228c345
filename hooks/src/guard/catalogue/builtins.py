"""The shell's own commands."""

BUILTINS_RECORDS = """
cd|chdir ps:cd ps:chdir ps:sl set-location:
    looks
    like (cmdlet)
    flags -d -l -p
    handler change_directory
pushd push-location:
    like cd
    pushes
popd pop-location:
    looks
    handler pop_directory
export:
    like declare
    exports
local:
    like declare
    local
declare typeset readonly:
    looks
    flags -[aAfFgilnprtuxTU]
    operands name
    also declare
    prints-variables if -p
    exports if -x
    prints-environment if !-f|-F|-a|-A|-i|-r|-n $
read:
    looks
    flags -[ers]
    takes -[adinNptu]
    handler read_variables
    one-line
mapfile readarray:
    looks
    flags -t
    takes -[cCdnOsu]
    handler read_variables
unset:
    looks
    handler unset
shift:
    looks
    handler shift
set:
    checks-variables if -u
    looks
    flags -[aefuvxE]
    takes -o
    operands name
    also set_options
    prints-environment if !-* !@dashes $
alias:
    looks
    handler alias
trap:
    looks
    handler trap
exit die:
    looks
    handler jump
return:
    looks
    handler jump
    leaves function
break continue:
    looks
    handler jump
    leaves loop
source .:
    checks-variables
    looks
    after 0
    handler source
eval iex invoke-expression:
    checks-variables
    looks
    style no-options
    handler evaluate
true:
    looks
    handler status
false:
    looks
    handler status
    fails
test [ [[:
    checks-variables
    looks
    style no-options
    handler test
command:
    like builtin
    flags -p -v -V
    handler joined_path if -v|-V
builtin noglob nocorrect:
    runs command
    in-this-shell
repeat:
    like builtin
    after 1
"""
