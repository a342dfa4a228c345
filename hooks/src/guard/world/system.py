"""The folders and files that a system or an account needs, and those that are only caches."""

from __future__ import annotations

from common.tables import names
from guard.text.paths import inside

SYSTEM_DIRS = names("""/bin /boot /dev /etc /lib /lib32 /lib64 /opt /proc /sbin /sys /usr /var /system /library
    /applications /c/windows /c/programdata /c/programfiles /c/programfiles(x86)""")
HIVES = {"hklm": "hkey_local_machine", "hkcu": "hkey_current_user", "hkcr": "hkey_classes_root", "cert": "cert:"}
SYSTEM_DIRS |= {f"/{hive}" for hive in HIVES.values()}  # PowerShell has the registry and certificates as drives
VITAL_DIRS = SYSTEM_DIRS | names("""/ /home /root /srv /mnt /media /run /snap /nix /users /volumes /private /c/users
    /opt/homebrew /system/library /system/volumes
    /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/local /usr/share /var/lib""")
HOMES = ("/home", "/users", "/c/users")
TEMP_DIRS = ("/tmp", "/var/tmp", "/var/folders", "/dev/shm", "/c/windows/temp")
HARMLESS_DEVICES = tuple("null zero full random urandom std fd/ tty pts/ console shm/ tcp/ udp/ kmsg log cu.".split())
START_UP_FILES = """.bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile
    .zlogin .kshrc .cshrc .tcshrc .xprofile .ssh .gitconfig .config/fish .config/autostart .config/systemd
    .config/powershell documents/powershell documents/windowspowershell library/launchagents""".split()
START_UP_FILES += ["appdata/roaming/microsoft/windows/start menu/programs/startup", "onedrive/documents/powershell"]

CACHES_IN_HOME = """.cache library/caches library/developer/xcode/deriveddata .npm/_cacache .npm/_npx .npm/_logs
    library/logs library/pnpm/store library/developer/coresimulator/caches .cocoapods/repos
    library/developer/xcode/iosdevicesupport library/developer/xcode/watchosdevicesupport
    .gradle/caches .m2/repository .cargo/registry .bun/install/cache .yarn/berry/cache go/pkg/mod
    appdata/local/temp appdata/local/npm-cache appdata/roaming/npm-cache appdata/local/pip/cache
    appdata/local/yarn/cache appdata/local/pnpm-cache appdata/local/pnpm/store appdata/local/uv/cache
    appdata/local/pypoetry/cache appdata/local/go-build appdata/local/nuget .nuget/packages appdata/local/ms-playwright
    appdata/local/node-gyp appdata/local/cypress/cache appdata/local/crashdumps scoop/cache""".split()
DATABASE_ENDINGS = (".db", ".sqlite", ".sqlite3", ".db3", ".duckdb", ".mdb", ".accdb", ".rdb", ".realm", "-wal")

DEVICE_DATA = ("/sdcard", "/storage/emulated", "/data/data", "/data/user")  # Android's


def is_device(path: str) -> bool:
    return (path.startswith("/dev/") and not path[5:].startswith(HARMLESS_DEVICES)) or path == "/proc/sysrq-trigger"


def is_system_file(path: str) -> bool:
    if path.startswith(("/dev/", "/proc/self/fd/")):
        return is_device(path)
    plain = path.lower().replace(" ", "")
    return path == "/" or any(inside(plain, folder) for folder in SYSTEM_DIRS)


def in_hive(path: str) -> str:
    """`HKLM:/x` and `Registry::HKEY_LOCAL_MACHINE/x` are `/hkey_local_machine/x`."""
    start, _, rest = path.rpartition("::")[2].partition("/")
    hive = start.lower().removesuffix(":")
    if ":" not in path or not (hive in HIVES or hive in HIVES.values()):
        return path
    return f"/{HIVES.get(hive, hive)}/{rest}"
