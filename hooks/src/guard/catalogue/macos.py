"""macOS."""

MACOS_RECORDS = """
ditto:
    like cp
    flags -[ckVXz] --keepParent --sequesterRsrc --rsrc --norsrc
sandbox-exec taskpolicy:
    takes -[cDfnp]
    runs command
xattr mdls mdfind getfileinfo codesign:
    operands name
spctl:
    system-change if --master-disable|--global-disable
asr:
    disk-write if restore
startosinstall:
    disk-write if --eraseinstall
createinstallmedia:
    disk-write
gpt:
    disk-write if destroy|remove|create
tmutil:
    cloud-delete if delete*|thinlocalsnapshots
dscl:
    style no-options
    system-change if ... ?delete|?create|?append|?merge|?change*|?passwd
    system-change if ... delete|create|append|merge|change|passwd
dseditgroup:
    takes -o
    system-change if -o !-o=read !-o=checkmember
sysadminctl:
    style one-dash
    system-change if -addUser|-deleteUser|-resetPasswordFor|-newPassword|-secureTokenO*
csrutil fdesetup:
    system-change if ... disable|remove*|changerecovery
nvram:
    system-change if -c|-d|-f
    system-change if *=*
softwareupdate:
    system-change if -R|--restart
defaults:
    flags -currentHost -g -globalDomain
    system-change if write|delete|import|rename /library/*|/system/*
    delete-outside if delete * $ !-g|-globalDomain
    delete-outside if delete $
brew:
    delete-outside if --zap
altool:
    publish if --upload-app|--upload-package
"""
