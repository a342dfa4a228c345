"""What is known of the client."""

BLOCKING_EVENTS = """PreToolUse PermissionRequest UserPromptSubmit UserPromptExpansion PostToolBatch Stop SubagentStop
    TaskCreated TaskCompleted TeammateIdle ConfigChange PreCompact Elicitation ElicitationResult""".split()
OTHER_EVENTS = """SessionStart SessionEnd Setup InstructionsLoaded MessageDisplay PostToolUse PostToolUseFailure
    PermissionDenied Notification SubagentStart StopFailure CwdChanged DirectoryAdded FileChanged WorktreeCreate
    WorktreeRemove PostCompact""".split()
TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied")
READS_STDOUT = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion", "WorktreeCreate", "PreCompact")
TOOLS = """Bash PowerShell Monitor Read Write Edit NotebookEdit Grep Glob WebFetch WebSearch Agent Task Skill LSP
    AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree TodoWrite TaskCreate TaskGet TaskList
    TaskUpdate TaskOutput TaskStop CronCreate CronDelete CronList ListAgents ReportFindings ScheduleWakeup SendMessage
    ToolSearch Workflow ListMcpResourcesTool ReadMcpResourceTool""".split()
RETIRED_TOOLS = ("MultiEdit", "NotebookRead", "LS", "BashOutput", "KillShell")  # harmless beside a live one
SESSION_SOURCES = ["startup", "resume", "clear", "compact", "fork"]
HOOK_FIELDS = {"command": "command", "http": "url", "prompt": "prompt", "agent": "prompt", "mcp_tool": "tool"}
