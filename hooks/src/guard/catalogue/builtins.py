"""The shell's own commands."""

BUILTINS_RECORDS = """
cd|chdir ps:cd ps:chdir ps:sl set-location:
    like (cmdlet)
    flags -d -l -p
    handler change_directory
pushd push-location:
    like cd
    pushes
popd pop-location:
    handler pop_directory
export:
    like declare
    exports
local:
    like declare
    local
declare typeset readonly:
    flags -[aAfFgilnprtuxTU]
    operands name
    also declare
    prints-variables if -p
    exports if -x
    prints-environment if !-f|-F|-a|-A|-i|-r|-n $
read:
    flags -[ers]
    takes -[adinNptu]
    handler read_variables
    one-line
mapfile readarray:
    flags -t
    takes -[cCdnOsu]
    handler read_variables
unset:
    handler unset
shift:
    handler shift
set:
    flags -[aefuvxE]
    takes -o
    operands name
    also set_options
    prints-environment if !-* !@dashes $
alias:
    handler alias
trap:
    handler trap
exit die:
    handler jump
return:
    handler jump
    leaves function
break continue:
    handler jump
    leaves loop
source .:
    after 0
    handler source
eval iex invoke-expression:
    style no-options
    handler evaluate
true:
    handler status
false:
    handler status
    fails
test [ [[:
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
