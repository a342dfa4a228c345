"""The client's own tools."""

TOOLS = """Bash PowerShell Monitor Read Write Edit NotebookEdit Grep Glob WebFetch WebSearch Agent Task Skill LSP
    AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree TodoWrite TaskCreate TaskGet TaskList
    TaskUpdate TaskOutput TaskStop CronCreate CronDelete CronList ListAgents ReportFindings ScheduleWakeup SendMessage
    ToolSearch Workflow ListMcpResourcesTool ReadMcpResourceTool""".split()


RETIRED_TOOLS = ("MultiEdit", "NotebookRead", "LS", "BashOutput", "KillShell")  # harmless beside a live one
SHELL_TOOLS = ("Bash", "Monitor", "PowerShell")
ONLY_READING = "Read Grep Glob LSP WebFetch WebSearch ToolSearch AskUserQuestion TodoWrite".split()
