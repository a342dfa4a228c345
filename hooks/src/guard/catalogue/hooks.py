"""The hooks themselves."""

HOOKS_RECORDS = """
guard.py|guard:
    self-approval if approve
undo.py|undo:
    operands name
    restore:
        operands edit
    hook-config if forget
install.py:
    hook-config if --uninstall|--without
claude|claude-code:
    dry-run -h --dry-run
    operands name
    also hooks_off
    off-variables CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE
    hook-config if --safe-mode|--restricted
    # With -p and no permission, nothing that it asks to do is granted.
    hook-config if --bare !-p|--print
    hook-config if --bare --*dangerously*|--allowed*|--permission-prompt-tool
    hook-config if --bare --permission-mode=acceptedits|auto|bypass*
    hook-config if --bare --settings=*permissions*|*.json
    hook-config if --setting-sources !--setting-sources=*project*
    hook-config if --settings=*disableallhooks":true*|*disableallhooks":?true*
    hook-config if plugin|plugins disable|uninstall|remove
    hook-config if plugin|plugins marketplace remove|rm
    cloud-delete if purge !-p|--print
    cloud-delete if project purge
    prints-token if setup-token
"""
