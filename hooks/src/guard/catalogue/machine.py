"""Disks and the machine."""

MACHINE_RECORDS = """
mkfs* mkswap mkdosfs blkdiscard pvcreate cfdisk cgdisk:
    operands device
mke2fs mkfs.ext2 mkfs.ext3 mkfs.ext4 mkntfs mkfs.ntfs:
    dry-run -n
    operands device
mkfs.xfs newfs*:
    dry-run -N
    operands device
fdisk gdisk sfdisk:
    dry-run -[dFgJlnsVx] --list --list-details --list-free --dump --json --verify --no-act --show-size
    operands device
parted:
    flags -[jms] --script --json --machine
    takes -a --align
    dry-run -l --list
    operands device
    harmless if * print|p $
    harmless if * print|p free|all|list|devices $
    harmless if * unit * print|p $
    harmless if * unit * print|p free|all $
    harmless if * align-check * * $
sgdisk:
    dry-run -P --pretend
    operands device
    harmless if -[bivpO]|--backup|--info|--verify|--print !-[AcdeghGlmnNorRstuUzZ]|--zap*|--delete|--*new|--clear|\
--load-backup|--replicate|--typecode|--change-name|--*mbr*|--randomize-guids
wipefs:
    flags -[afq]
    dry-run -n --no-act
    operands device if -a|--all|-o|--offset
lvremove vgremove pvremove lvreduce:
    dry-run -t --test
    disk-write
diskpart format-volume clear-disk remove-partition initialize-disk remove-virtualdisk remove-storagepool:
    like (cmdlet)
    disk-write
lvm:
    disk-write if lvremove|vgremove|pvremove|lvreduce
zfs:
    dry-run -n
    disk-write if destroy|rollback
zpool:
    dry-run -n
    disk-write if destroy|labelclear|create
gpart:
    disk-write if destroy|delete
badblocks:
    disk-write if -w
btrfs:
    disk-write if sub*|dev* del*|remove
diskutil:
    disk-write if erase*|zerodisk|randomdisk|secureerase|partitiondisk|reformat|splitpartition|mergepartitions
    disk-write if ap|apfs|cs|corestorage|ar|appleraid delete*|erase*|create
cryptsetup:
    disk-write if luksformat|erase|lukserase|lukskillslot|luksremovekey
    prints-token if --dump-volume-key|--dump-master-key
mdadm:
    disk-write if --zero-superblock|--create|-C
dmsetup:
    disk-write if remove|remove_all|wipe_table
    prints-token if --showkeys
nvme:
    disk-write if format|sanitize|delete-ns|write|write-zeroes|write-uncor
hdparm:
    disk-write if --security-erase*|--trim-sector-ranges*|--write-sector
format:
    disk-write if ?[:]
ps top htop pgrep pidof pstree uptime free vmstat iostat mpstat sar w who last id groups uname nproc lscpu lsblk \
lsmod findmnt getent ss netstat traceroute mtr nvidia-smi lsb_release column strings hexdump paste comm wait ulimit \
json.tool:
    looks
hostname hostnamectl timedatectl mount swapon fail2ban-client:
    looks if $
    looks if status
date:
    looks if !-s|--set
dmesg:
    looks if !-c|-C|--clear|--read-clear
journalctl:
    looks if !--vacuum*|--rotate|--flush
ip:
    flags -[46s] -br -brief
    looks if * $
    looks if * show|list|get
iptables ip6tables:
    looks if -L|-S|--list|--list-rules
nginx httpd apachectl apache2ctl:
    looks if -[tTvV]
    looks if configtest|status
service:
    looks if --status-all
    looks if * status
pm2 nft ufw certbot caddy apt apt-cache dnf yum pip pip3:
    looks if list|ls|status|logs|show|describe|info|jlist|certificates|validate|version|freeze|policy|search
dpkg rpm:
    looks if -l|-L|-s|-q|--list|--status
shutdown:
    dry-run -c -k --show
    system-change
reboot halt poweroff useradd adduser usermod userdel deluser chpasswd:
    system-change
passwd:
    system-change if !-S|--status
launchctl:
    system-change if reboot
    getenv:
        prints-variables
    asuser:
        after 1
        runs command
systemctl loginctl:
    flags -[alq] --all --full --failed --user --quiet
    takes -[npt] --type --state --lines --property
    looks if $
    looks if status|show*|cat|is-*|list-*|get-default
    dry-run --dry-run
    system-change if poweroff|reboot|soft-reboot|halt|kexec
init telinit:
    system-change if 0|6
crontab:
    looks if -l
    takes -u
    system-change if !-[ehlnTV]  # with no file, it takes its input
reg:
    system-change if delete|import|restore
    system-change if add hklm*|hkey_local_machine*|*currentversion?run*|*environment
    secret-read if save|export *?sam|*?security
stop-computer restart-computer new-localuser set-localuser remove-localuser disable-localuser remove-localgroup* \
add-localgroupmember remove-aduser set-adaccountpassword remove-service unregister-scheduledtask clear-eventlog \
set-mppreference add-mppreference disable-bitlocker clear-recyclebin remove-secret remove-storedcredential:
    like (cmdlet)
    system-change
net:
    system-change if user|localgroup ... /add|/del*|/active:*|//add|//del*
    system-change if user * * $
    harmless if user * /domain $
sc:
    like set-content
    system-change if delete|create|config
schtasks bcdedit cmdkey:
    style windows
    flags -delete -deletevalue -set
    system-change if -delete|-deletevalue|-set
vssadmin wbadmin:
    disk-write if delete
wmic:
    disk-write if shadowcopy ... delete
manage-bde:
    style one-dash
    prints-token if -protectors -get
netsh:
    prints-token if ... key=clear
get-secret get-azkeyvaultsecret convertfrom-securestring:
    like (cmdlet)
    prints-token if -asplain*
get-azaccesstoken get-azstorageaccountkey get-secsecretvalue:
    prints-token
"""
