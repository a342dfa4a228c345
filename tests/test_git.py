"""Pushes, and commands that throw work away."""

from tests.support import TableTest

TABLE = r"""
[git-force-push]
git push origin +main
git push origin -- +HEAD:main
git push --mirror backup
git push -qfu origin topic
git push --force-with-lease --force
git -C lib --no-pager -c a=b push -f
git push -o --dry-run -f
git push --dry-run --no-dry-run -f
hub push -f
[git-push]
git push --force-with-lease=main:abc origin main
git push --force-if-includes
git push --tags
git push origin :topic
git push -o ci.skip -of origin
git subtree push --prefix lib origin main
[git-discard]
git reset -q --hard HEAD~3
git reset HEAD~1 --hard
git checkout .
git checkout -- gone.txt
git checkout lib/main.py
git checkout '*.py'
git checkout --force main
git checkout -p
git checkout -f -b topic
git switch -f main
git restore .
git restore --source HEAD~1 --staged --worktree lib
git clean -fdx
git clean --force -e -n
git stash clear
git stash -q drop
git branch -fd topic
git branch -D topic
git rm -rf lib
git worktree remove -f ../topic
git submodule deinit --force --all
git reflog delete HEAD@{1}
git gc --aggressive --prune=all
git -c gc.pruneExpire=now gc
git prune
git update-ref -d refs/heads/topic
git read-tree --reset -u HEAD
git checkout-index -fa
git filter-branch --tree-filter 'rm a' HEAD
rm -rf .git/objects
rm .git/index
sed -i s/a/b/ .git/config
[pass]
cp hook .git/hooks/pre-commit
git push -n origin main
git push -f --dry
git push -h
git help push
git --no-pager log push
git fetch --force --prune
git pull --rebase
git reset --soft HEAD~1; git reset HEAD lib; git reset --keep main
git checkout main; git checkout -; git checkout -b topic main; git checkout -B topic; git checkout main --
git checkout --track origin/topic; git checkout --detach HEAD~1
git switch -c topic
git restore -S lib
git clean -nd; git clean --dry-run -f
git stash; git stash push -m drop; git stash list; git stash apply
git branch -d topic; git branch -M main; git branch --list
git commit --amend -m 'reset --hard'
git merge --abort; git cherry-pick --skip; git rebase -i main
git rm lib/main.py; git rm -rf --cached .
git gc --prune=2.weeks.ago; git worktree prune; git reflog; git tag v1
git diff --no-index a b; git add -f .; git config alias.undo 'reset --hard'
cat .git/HEAD; rm .git/refs/heads/main.lock
"""


class Git(TableTest):
    def test_table(self):
        self.check(TABLE)
