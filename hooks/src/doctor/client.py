"""The client's events, and its kinds of hook."""

BLOCKING_EVENTS = """PreToolUse PermissionRequest UserPromptSubmit UserPromptExpansion PostToolBatch Stop SubagentStop
    TaskCreated TaskCompleted TeammateIdle ConfigChange PreCompact Elicitation ElicitationResult""".split()
OTHER_EVENTS = """SessionStart SessionEnd Setup InstructionsLoaded MessageDisplay PostToolUse PostToolUseFailure
    PermissionDenied Notification SubagentStart StopFailure CwdChanged DirectoryAdded FileChanged WorktreeCreate
    WorktreeRemove PostCompact""".split()
TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied")
READS_STDOUT = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion", "WorktreeCreate", "PreCompact")
SESSION_SOURCES = ["startup", "resume", "clear", "compact", "fork"]
HOOK_FIELDS = {"command": "command", "http": "url", "prompt": "prompt", "agent": "prompt", "mcp_tool": "tool"}
