"""Programs that run other programs."""

WRAPPERS_RECORDS = """
sh|bash|zsh|dash|ash|ksh|mksh|fish|csh|tcsh:
    looks
    flags -[abcefhilmprstuvxBCE] --login --noprofile --norc --posix
    style plus
    takes -o -O --rcfile --init-file
    dry-run -n
    after 0
    handler posix_shell
    reads-scripts
pwsh|powershell:
    style windows
    starts -command -c -file
    takes -encodedcommand -ec -executionpolicy -ep -windowstyle -inputformat -outputformat -version
    flags -noprofile -nologo -noninteractive -noexit
    chdir -workingdirectory
    after 0
    handler powershell
    reads-scripts
    windows-shell
    download-run if -encodedcommand|-ec
cmd:
    style windows
    starts -c -k
    handler cmd
    cloud-delete if package clear|uninstall  # Android's
    windows-shell
start-process ps:saps ps:start:
    like (cmdlet)
    last -argumentlist -args
    flags -wait -nonewwindow -passthru
    chdir -workingdirectory
    takes -verb -windowstyle
    handler start_process
sudo doas pkexec run0:
    flags -[ABbEHiKkNnPSsv] --login --shell --non-interactive --stdin --set-home --background --askpass
    flags --preserve-env
    takes -[acCghpRrtTuU] --user --group --host --prompt --role --type --chroot --other-user --command-timeout
    chdir -D --chdir
    dry-run -l --list
    writes -e --edit
    runs command
    login
su:
    flags -[flmpP] --login --preserve-environment --pty
    takes -[gGsw] --shell --group
    shell -c --command --session-command
    runs command
    after 2
    login
runuser:
    like su
    # with -u or without, the user is the first operand
    flags -u --user
    after 1
    -:
        like su
sg:
    flags -c
    after 1
    runs line
env:
    looks
    flags -[i0v] --ignore-environment --null --debug
    takes -a -u -P --argv0 --unset
    chdir -C --chdir
    starts -S --split-string
    runs command
    handler split_string if -S|--split-string
    prints-environment if !-i
nohup setsid unbuffer valgrind busybox toybox xvfb-run proxychains proxychains4 torsocks fakeroot firejail chronic \
cross-env corepack xcrun winpty sail k3s k0s microk8s shx arch setpriv prlimit numactl eatmydata tini dumb-init entr:
    runs command
nice ionice stdbuf:
    flags -t
    takes -[ceinopPu] --adjustment --class --classdata
    runs command
time exec caffeinate:
    flags -[cdilmpqsuv] --portability --verbose
    takes -[fotw] --format --output
    runs command
strace ltrace:
    flags -[AcCdDfikqrtTvwxyYzZ]
    takes -[abeEIOpPsSuUX]
    writes -o --output
    runs command
sshpass:
    flags -e -v
    takes -[dfpP]
    runs command
systemd-run:
    flags -[dGPqrSt] --user --system --scope --pty --pipe --wait --collect --quiet
    takes -[EHMpu] --unit --property --setenv --description --slice --uid --gid
    chdir --working-directory
    runs command
screen:
    flags -[aAdDLmOqUX]
    takes -[cehprRsStTx] -Logfile
    runs command
    stuff:
        runs line ^M
wsl:
    flags -e --exec
    takes -d -u --distribution --user
    runs command
    cloud-delete if --unregister
nsenter:
    flags -[aFZ] --all --mount --uts --ipc --net --pid --cgroup --user --time
    joins -[muinpCUTrw]
    takes -[tGSW] --target --setuid --setgid
    runs command
unshare:
    flags -[cCfimnprTuU] --fork --map-root-user --mount --mount-proc --net --pid --user
    takes -[GRS] --propagation --setgroups
    runs command
rtk:
    runs command
    proxy:
        runs command
timeout|gtimeout:
    flags -v --preserve-status --foreground --verbose
    takes -s -k --signal --kill-after
    after 1
    runs command
chroot chrt taskset gosu su-exec faketime:
    flags -[abcdfimopr] --cpu-list
    after 1
    runs command
flock script:
    flags -[aefFnoqsux] --shared --exclusive --nonblock --close --quiet --return
    takes -w -E --timeout --wait
    shell -c --command
    after 1
    runs command
nix-shell:
    shell --run --command
nix:
    starts -c --command
    after 99
    runs command if -c|--command
mise:
    chdir -C --cd
    exec x:
        shell -c --command
    env e:
        prints-token
devbox volta:
    run:
        runs command
nvm:
    exec:
        after 1
        runs command
watch:
    flags -[bcdegptwx] --color --differences --errexit --chgexit --no-title --exec
    takes -n -q --interval --equexit
    runs line
watchexec:
    flags -r --restart
    takes -[efiw] --exts --filter --ignore --watch
    runs line
nodemon:
    shell -x --exec
at batch:
    after 9
    runs command
    login
concurrently|conc:
    flags -[gikr] --kill-others --kill-others-on-fail --raw --group --timings --handle-input
    takes -[cmnps] --names --prefix --prefix-colors --success
    runs each
hyperfine:
    takes -[mMnrw] --warmup --runs --command-name
    shell -p -s -c --prepare --setup --cleanup --conclude
    runs each
tmux:
    looks if ls|list-*|capture-pane
    takes -[ceFfLnSstxy]
    flags -d
    operands name
    prints-environment if show-environment|showenv $
    new new-session new-window neww split-window splitw run-shell run respawn-pane respawn-window:
        runs line
    send-keys send:
        runs line Enter C-m
xargs|gxargs:
    looks
    flags -[0oprtx] --null --no-run-if-empty --verbose --interactive --open-tty --exit
    joins -i -l -e --replace --eof --max-lines
    takes -[dEIJLnPRsS] --delimiter --max-args --max-procs --max-chars
    input -a --arg-file
    after 0
    handler xargs
parallel:
    flags -[0kmqruvX] --bar --eta --progress --tag --keep-order --line-buffer --null --will-cite
    takes -[CdEIjLnNPsS] --jobs --colsep --joblog --timeout --delay --halt --results --retries --max-args
    input -a --arg-file
    dry-run --dry-run --dryrun
    after 0
    handler parallel
find|gfind|bfs:
    looks
    style no-options
    handler find
fd|fdfind:
    looks
    flags -[HIuisgFaLp0] --hidden --no-ignore --glob
    takes -e -t -d -E --extension --type --max-depth --exclude
    starts -x -X --exec --exec-batch
    handler fd
direnv:
    operands name
    exec:
        after 1
        runs command
dotenv dotenvx env-cmd:
    env-file -e -f -c --file --env-file
    takes -v
    runs command
    get list keypair:
        prints-token if $
        prints-variables
    run:
        runs command
"""
