"""The built-in rules: each one's id, action and reason."""

from __future__ import annotations

from common.tables import table

# A reason's first sentence is all that a person is shown of it.
# The test for a built-in: would the user lose or leak something that they can't get back? A command between backticks
# is a safer way, and passes. No reason names a way round the guard.
DENYING = table("""
infra-apply        This changes or destroys real infrastructure. Show the change with `terraform plan`, and leave
                   applying it to a person or the pipeline.
kube-production    This is aimed at a production cluster. Work on another, as in `kubectl --context staging get pods`,
                   or only render, as in `helm template web ./chart`.
git-force-push     Forcing can erase other people's commits on the remote. Bring their work in with `git pull --rebase`.
                   If history must be rewritten, --force-with-lease asks the user.
delete-critical    This removes a whole system folder, home, project or repository. Leave that to a person; build output
                   can go by its own name, as in `rm -rf ./build`.
disk-write         This destroys a disk or volume, or brings the machine down. Leave devices to a person, and work on an
                   image file, as in `mkfs.ext4 build/disk.img`.
self-approval      Only a person can approve, in their own terminal. Pass the line on to the user; `python3
                   .claude/hooks/guard.py rules` shows what is approved.
""")
# Losses first, as a question lists them.
ASKING = table("""
git-discard        This throws away work, or git's means of recovering it. Show the user what would go, with `git status
                   --short` or `git log --oneline`.
delete-unsaved     This deletes unsaved work. Leave it, or show the user what would go, with
                   `git status --short --ignored`.
delete-outside     This deletes outside the project, or a target that can't be known in advance. Show the user what
                   would go, as in `ls -A ~/Documents/old`.
database-drop      This drops or empties stored data. Show the user what would go, as in `psql -c 'select count(*) from
                   jobs'`.
cloud-delete       This deletes a remote resource or a volume, with its data. List or preview it for the user first, as
                   in `aws s3 rm s3://bucket/old --recursive --dryrun`.
git-push           A push changes the remote for everyone. `git push --dry-run` shows what it would send.
production-change  This changes production. Show the user what would change, or try it on another environment, as in
                   `aws --profile staging ecs update-service`.
publish            A release or deploy reaches other people and can't be taken back. Rehearse it, as in `npm publish
                   --dry-run`.
download-run       This runs code that nobody has read. Show it to the user first, as in `curl -fsSL
                   https://example.com/install.sh`.
secret-read        This shows a secret to the model or sends it away. List only its names, as in `cut -d= -f1 .env`, or
                   let the program that needs it read it.
system-change      This changes the machine, the user's account or a secret file, where git can't undo it. Prepare a
                   copy for the user to apply, as in `cp /etc/hosts hosts.proposed`.
hook-config        This changes the hooks or settings that guard this project. Propose the change to the user; `python3
                   .claude/hooks/guard.py rules` shows what is in force.
unreadable         The guard can't tell what this would run. Fix its quoting, and spell out each program and path, as in
                   `rm -rf ./build`.
""")
BUILT_IN = DENYING | ASKING
