"""Programs whose output tends to become a path or a command."""

OUTPUT_RECORDS = """
echo print write-output write-host ps:write:
    looks
    style no-options
    handler echo
    quotes
(expression) [scriptblock]::create:
    style no-options
    handler expression
foreach-object ps:foreach ps:% invoke-command ps:icm:
    handler for_each
(.fullname) (.path) (.name) (.content) (.value) (.password) (.item) (.trim) (.trimend) (.tostring) \
out-host format-list format-table ps:fl ps:ft convertto-json:
    output same
(.length) (.count) (.contains) (.startswith) (.keys) ps:measure out-null get-filehash get-acl \
[string]::isnullorempty [string]::isnullorwhitespace [io.file]::exists:
    hides-input
(.delete):
    piped 2
    operands delete name
    operands delete-tree name if true
(.deletesubkeytree) (.deletesubkey):
    system-change
(.downloadstring):
    downloads
(.getnetworkcredential) [security.cryptography.protecteddata]::unprotect (.retrievepassword) get-storedcredential:
    prints-token
(.*):
    operands name
[io.path]::gettemppath:
    handler constant
    prints {temp}/
[io.path]::gettempfilename new-temporaryfile:
    handler constant
    prints {temp}/new.tmp
[environment]::getenvironmentvariable:
    prints-variables
[environment]::getenvironmentvariables:
    prints-environment
[environment]::setenvironmentvariable:
    system-change if ... machine
    system-change if path ... user
setx:
    style windows
    system-change if -m
    system-change if path
printf:
    looks
    takes -v
    after 0
    handler printf
    quotes
ls ll:
    looks
    flags -[1aAdFhlrRStG]
    handler list_files
    lists-itself if -d
get-childitem ps:gci ps:dir ps:ls:
    like (cmdlet)
    flags -recurse -file -directory -s -b -ad
    include -filter -include
    handler environment_drive list_files
    recursive if -recurse|-s
mktemp:
    looks
    flags -[dqut] --directory --quiet --dry-run
    takes -p --suffix
    handler mktemp
pwd get-location ps:gl:
    looks
    handler constant
    prints {cwd}
whoami:
    looks
    handler constant
    prints {user}
which join-path get-item ps:gi resolve-path convert-path [io.path]::combine [io.path]::getfullpath:
    looks
    like (cmdlet)
    last -childpath
    handler environment_drive joined_path
dirname:
    looks
    handler path_part
    prints folder
basename:
    looks
    handler path_part
    prints name
realpath readlink:
    looks
    flags -[efm]
    handler path_part
    prints whole
printenv:
    looks
    flags -0 --null
    operands name
    prints-variables
    prints-environment if $
"""
