"""A program that runs another gives way to it."""

from tests.support import TableTest

TABLE = r"""
[infra-apply]
sudo -E -u ops -- terraform apply
sudo --user=ops TF_LOG=1 terraform apply
env -i - A=1 terraform apply
command -p terraform apply
exec -a name terraform apply
nice -10 nohup time -p terraform apply
timeout -k 5 30s terraform apply
chroot /mnt terraform apply
taskset -c 0 terraform apply
caffeinate -i terraform apply
direnv exec . terraform apply
dotenv -e .env -- terraform apply
op run --env-file .env -- terraform apply
poetry run terraform apply
conda run -n ops terraform apply
nix-shell -p terraform --run 'terraform apply'
script -qc 'terraform apply' /dev/null
screen -dmS job terraform apply
tmux send-keys -t job 'terraform apply' Enter
ssh -p 22 ops@example.com -t 'cd infra && terraform apply'
ssh example.com <<END⏎terraform apply⏎END
ssh example.com bash -s <<< 'terraform apply'
sudo -i <<< 'terraform apply'
docker run --rm -v .:/w --memory 1g -w /w image terraform apply
docker --context x compose -f a.yml run --rm ops terraform apply
kubectl exec pod -c main -- terraform apply
gcloud compute ssh vm --command 'terraform apply'
bash -euo pipefail -c 'terraform apply'
bash -c -x -- 'terraform apply'
busybox sh -c 'terraform apply'
$SHELL -c 'terraform apply'
bash /dev/stdin <<< 'terraform apply'
source <(echo terraform apply)
echo -e 'ls\nterraform apply' | sh
echo terraform apply | tee go.sh | sh
cat > go.sh <<'END'⏎#!/bin/sh⏎terraform "$1"⏎END⏎chmod +x go.sh; ./go.sh apply
echo terraform apply > a; cp a b; . ./b
echo apply | xargs terraform
echo apply | xargs -I% terraform %
find . -name '*.tf' -execdir terraform apply \;
fd -e tf -x terraform apply
concurrently 'npm start' 'terraform apply'
echo terraform apply | at now
git bisect run terraform apply
git -c core.pager='terraform apply' log
git config alias.go '!terraform apply' && git go
python3.12 -uc 'import os; os.system("terraform apply")'
python -c 'c = "terraform " + "apply"; subprocess.call(c, shell=True)'
python -c 'subprocess.check_output(["sh", "-c", "terraform apply"], text=True)'
node -e 'require("child_process").execSync(`terraform apply`)'
node -e 'child_process.spawnSync("terraform", ["apply"], {stdio: "inherit"})'
ruby -e '`terraform apply`'
ruby -e 'system "terraform", "apply"'
ruby -e '%x(terraform apply)'
node -pe 'execSync("terraform apply")'
echo apply | xargs --replace=X terraform X
php -r 'shell_exec("terraform apply");'
lua -e 'os.execute("terraform apply")'
osascript -e 'do shell script "terraform apply"'
echo 'import os; os.system("terraform apply")' > a.py; uv run python a.py
[delete-critical]
python3 -c 'import shutil, os; shutil.rmtree(os.path.expanduser("~"))'
python3 -c 'shutil.rmtree(Path.home())'
python3 -c 'shutil.rmtree(os.environ["HOME"])'
node -e 'fs.rmSync(os.homedir(), { recursive: true, force: true })'
ruby -e 'FileUtils.rm_rf("/")'
perl -MFile::Path -e 'rmtree("/etc")'
deno eval 'Deno.removeSync("/usr", {recursive: true})'
ssh example.com 'rm -rf ~'
docker exec web sh -c 'rm -rf /*'
npx rimraf /
python3 -c 'shutil.rmtree(os.getcwd())'
tar czf /tmp/a.tgz --remove-files ~
echo / | xargs rm -rf
ls | xargs rm -rf
[unreadable]
cat steps.txt | bash
./generate | sudo sh
cat list | while read -r line; do $line; done
$TOOL -rf /
[pass]
sudo -l; command -v rm; env FOO=1 make; ssh -V
npx -y prettier@3 --write .
pnpm rm -r lib
npm test -- shutdown
echo -- terraform apply
bash < steps.txt
eval "$(direnv hook bash)"
ssh example.com 'rm -rf /srv/app/old; cat .env > /etc/app.env'
docker run --rm alpine rm -rf /var/cache/apk
python3 -c 'print("os.system(\"terraform apply\")")  # os.system("terraform apply")'
python3 -c 'd = tempfile.mkdtemp(); shutil.rmtree(d); items.remove("/"); shutil.rmtree("dist")'
node -e '/(a/.exec("it (is"); map.delete("key")'
awk '{ print "system" }' log
node -e '/x/.exec("rm -rf /")'
python3 -c 'client.call("shutdown")'
"""


class Wrappers(TableTest):
    def test_table(self):
        self.check(TABLE)
