"""Deleting, disks, the system, and the hooks' own files."""

from tests.support import TableTest

TABLE = r"""
[delete-critical]
rm -Rf /
rm / --recursive --no-preserve-root
rm --rec -- //
rm -rf /./
rm -rf / --dry-run
rm -rf /etc/
rm -rf /var/lib /tmp/x
rm -rf /Users/someone
rm -rf /System
rm -rf /mnt/c/Windows
rm -rf /c/
rm -rf ~/work
rm -rf .
rm -rf lib/..
rm -rf .git/
rm -rf .g*
rm -rf .git/*
mv ~ /tmp/
mv .git /tmp/git
mv -t /tmp /etc
find / -delete
find . -type f -exec rm -f {} +
find . -name .git -exec rm -rf {} +
rsync -a --delete /tmp/empty/ ~/
[delete-unsaved]
rm -rf lib
rm -r ideas/
rm -rf uploads
rm -rf l*
rm -rf ideas/*
rm ideas/*
rm -rf ideas/next.md
rm -rf ideas/$name
cd lib && rm -rf ../ideas
find . -name '*.md' -delete
find . -name '*.pyc' -o -delete
find . \( -name '*.md' -o -name '*.o' \) -delete
find . -name '*.md' -o -name '*.o' | xargs rm
find uploads -mtime +30 -delete
find lib -print0 | xargs -0 rm
find . -name '*.png' | while read -r f; do rm "$f"; done
ls | grep a | xargs rm -rf
shred -u ideas/next.md
rsync -a --delete manual/ ideas/
mv ideas /dev/null
[delete-outside]
rm -rf ~/Photos
rm -rf /var/log/app
rm -rf /srv/data/*
rm -rf /tmp/../srv/x
rm ~/Photos/*.png
rm -f /*
find /srv -name '*.log' -delete
cat list | xargs rm -r
[disk-write]
mkfs -t ext4 /dev/sdb1
mkfs.xfs -f "$DISK"
mkswap /dev/sda2
dd if=/dev/zero of=/dev/sda bs=1M
cp image.iso /dev/disk2
shred -n1 /dev/sda
: > /dev/mapper/root
blkdiscard /dev/nvme0n1
parted /dev/sda mklabel gpt
sgdisk --zap-all /dev/sda
echo label: gpt | sfdisk /dev/sda
vgremove data
zpool destroy tank
btrfs subvolume delete /mnt/a
cryptsetup luksFormat /dev/sdb
mdadm --zero-superblock /dev/sdb
diskutil apfs deleteVolume disk1s5
echo b > /proc/sysrq-trigger
:(){ :|:& };:
[system-change]
echo x | sudo tee -a /etc/sudoers
cp tool /usr/local/bin/
install -m755 tool /usr/bin/tool
ln -sf tool /usr/bin/python
rm /etc/passwd
chmod 777 /etc/shadow
chmod -R 000 /
chmod -R 777 .
chown --recursive nobody /home
curl -o /etc/hosts https://example.com
tar xf a.tar -C /usr
dd if=a of=~/.zshrc
sed -i.bak s/a/b/ ~/.zshrc
perl -pi -e s/a/b/ ~/.profile
echo x >> /root/.bashrc
cp key ~/.ssh/
rm ~/.ssh/id_rsa
mv ~/.ssh ~/.ssh.old
rm .env
echo A=1 > .env
cp .env.example .env
[ -f .env ] && cp .env.example .env
test -f .env; cp .env.example .env
[ ! -f .env ] || cp .env.example .env
[ -f .env ] || echo missing; cp .env.example .env
python3 -c 'open("/etc/hosts", "w").write("")'
python3 -c 'Path("/etc/hosts").write_text("")'
crontab jobs.txt
sudo reboot
systemctl poweroff
[hook-config]
echo {} > .claude/settings.json
jq . a | sponge ~/.claude/settings.local.json
rm -rf .claude
rm -rf .claude/runtime
mv /tmp/s .claude/settings.json
git rm .claude/hooks/guard.py
ln -sf /dev/null .claude/hooks/policy.json
python3 ../hooks/install.py --uninstall .
python3 ../hooks/install.py --without redact .
[self-approval]
.claude/hooks/guard.py approve deploy --ref A
env -u CLAUDECODE python3 -I .claude/hooks/guard.py approve deploy --ref A
script -qc 'cd .claude/hooks; python3 -m guard approve deploy' /dev/null
[pass]
rm -rf dist node_modules/.cache lib/__pycache__ manual absent
rm -rf /tmp/a /var/tmp/b /private/tmp/c "$TMPDIR/d"
rm ideas/next.md ~/Photos/cat.png "$file"; rm -f *.log; rmdir ideas
find . -name '*.pyc' -delete; find . -type d -empty -delete; find /tmp/a -delete
find . -name node_modules -prune -o -name '*.orig' -delete
find . -regex '.*\.pyc' -delete; find . -name '*.md' -print; find .git -name '*.lock' -delete
mv lib src; mv ideas/* manual/; cp -r /etc /tmp/etc
dd if=/dev/zero of=disk.img; dd if=/dev/sda of=/dev/null; echo a > /dev/tty; echo a > /dev/stdout
fdisk -l /dev/sda; parted /dev/sda print; wipefs /dev/sda; lsblk; zfs list; diskutil list
chmod -R 755 lib; chmod 600 ~/.ssh/id_rsa; mkdir -p ~/.ssh .claude/hooks
echo A=1 >> .env; cp -n .env.example .env; cp .env.example .env.local; touch .env
[ -f .env ] || { echo new; cp .env.example .env; }
if [ ! -f .env ]; then cp .env.example .env; fi
crontab -l; shutdown -c; systemctl restart app; cat /etc/hosts ~/.zshrc
echo {} > /tmp/x/.claude/settings.json; rm -rf /tmp/x/.git
python3 .claude/hooks/guard.py revoke deploy
"""


class Files(TableTest):
    def test_table(self):
        self.check(TABLE)
