"""Files."""

FILES_RECORDS = """
rm|grm unlink:
    style abbreviates
    flags -[dfiIrRv] --recursive --force
    operands delete
    operands delete-tree if -r|-R|--recursive
remove-item ps:ri ps:rm ps:rd ps:rmdir:
    like (cmdlet)
    flags -recurse -s -q -rf -fr
    piped 1
    operands delete
    operands delete-tree if -recurse|-s|-rf|-fr
    include -include -filter
    recursive if -recurse|-s
    handler remove_filtered if @include|-exclude
ps:del ps:erase:
    like remove-item
    flags -f -a -p
    handler remove_filtered if -s ... *[*]*
[io.file]::delete:
    operands delete name
[io.directory]::delete:
    operands delete-tree name
rimraf trash trash-put del-cli:
    operands delete-tree
shred srm wipe:
    takes -s -n --size --iterations
    operands wipe
sdelete|sdelete64:
    style windows
    flags -[qrs] -nobanner -accepteula
    takes -p
    dry-run -c -z  # these only overwrite free space
    operands wipe
gio:
    trash:
        operands move
    remove:
        operands delete
cp|gcp ln install:
    style abbreviates
    flags -[abdfilnpPrRsuvxDLHTZ] --no-clobber --recursive --force --archive --verbose --parents --symbolic
    takes -S -m -o -g --suffix --mode --owner --group
    last -t --target-directory
    handler copy
    keeps-existing if -n|--no-clobber
    keeps-existing if --update=none*
    makes-folders
    looks-like-a-write
mv|gmv:
    like cp
    moves
copy-item ps:cpi ps:cp ps:copy xcopy [io.file]::copy:
    like (cmdlet)
    flags -recurse
    last -destination -newname
    piped 2
    handler copy
move-item rename-item ps:mi ps:mv ps:move ps:rni ps:ren [io.file]::move [io.directory]::move:
    like copy-item
    moves
robocopy:
    style windows
    flags -mir -purge -mov -move -xd -xf -xo -mt -np -nfl -ndl -njh -njs -log -copy -dcopy -copyall
    dry-run -l
    handler robocopy
    mirrors if -mir|-purge
    moves if -mov|-move
scp:
    flags -[346ABCOpqrRsTv]
    takes -[cDJlPSX]
    uses -i -F -o
    handler copy
    remote-paths
rsync:
    flags -[aAbcCdDEFgHhiIJkKlLmNoOpPqrRsStuUvWxXyz0468] --delete --archive --recursive --verbose --progress \
--compress --partial --stats --checksum --update --human-readable --itemize-changes --remove-source-files
    takes -[BfMT] --exclude --include --filter --exclude-from --include-from --files-from --bwlimit --timeout --port \
--chmod --chown --rsync-path --link-dest --backup-dir --log-file --max-size --max-delete
    uses -e --rsh --password-file
    dry-run -n --dry-run --list-only
    handler copy
    remote-paths
    slash-is-contents
    makes-folders
    keeps-existing if --ignore-existing
    mirrors if --del|--delete* !--max-delete=0
    moves if --remove-source-files
dd|gdd|dcfldd:
    handler dd
tar|gtar|bsdtar:
    skips ignored if -X|--exclude-from|--exclude-vcs-ignores
    looks
    style abbreviates
    flags -[acxtruzjJkmvhpPOS] --create --extract --remove-files --to-stdout --gzip --verbose
    exclude --exclude
    takes -[bfgHIKNTVX] --file --exclude-from --files-from --strip-components --transform
    chdir -C --directory
    shell --to-command
    operands archive
    handler tar
    keeps-existing if -k|--keep-old-files|--skip-old-files
    moves if --remove-files
zip:
    flags -[rqjmd] --move
    takes -[bnPt]
    exclude -x --exclude
    dry-run -sf --show-files
    operands write archive
    operands edit name if -d|--delete
    moves if -m|--move
7z|7za|7zr|7zz:
    style one-dash
    a u:
        operands write archive
        moves if -sdel
unzip:
    takes -P
    writes -d
    operands read name
    operands read edit if -o !-x|-d
    operands read if -p|-c
    makes-folders
tee sponge:
    flags -a -i --append
    operands write
    operands append if -a|--append
    output same
set-content out-file clear-content ps:clc tee-object [io.file]::writealltext [io.file]::writealllines:
    like (cmdlet)
    input -value -inputobject
    flags -append -nonewline
    operands write name
    operands append name if -append
add-content ps:ac [io.file]::appendalltext:
    like set-content
    operands append name
truncate fallocate:
    takes -s -r -l --size --reference
    operands write
sudoedit patch vi vim nvim nano emacs ed ex dos2unix visudo:
    dry-run --dry-run
    operands edit
touch mkfifo:
    takes -d -r -t --date --reference
    operands create
set-itemproperty new-itemproperty remove-itemproperty clear-itemproperty ps:sp ps:rp:
    like (cmdlet)
    operands mode name
icacls takeown:
    style windows
    flags -grant -deny -remove -reset -setowner
    operands mode name if -grant|-deny|-remove|-reset|-setowner|-f
    recursive if -t|-r
new-item ps:ni:
    like (cmdlet)
    takes -itemtype -type -value
    handler new_item
    operands create
    operands edit if -force !-itemtype|-type=d*|container
    makes-folders
mkdir rmdir ps:md:
    takes -m
    operands folder
    makes-folders
chmod chown chgrp chattr chflags setfacl:
    style abbreviates
    flags -R --recursive
    operands mode
    recursive if -R|--recursive
dir tree stat file du df type man locate sleep : seq lsof getfacl lsattr namei cmp eza exa lsd:
    operands name
    looks
kill code open xdg-open ssh-copy-id keytool:
    operands name
test-path:
    like (cmdlet)
    handler test_path
wc md5 md5sum shasum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum ssh-add pbcopy measure-object:
    looks
    operands name
    hides-input
ssh-keygen:
    like wc
    first -f
    operands write name if -t !-y|-l|-p|-R|-F|-e|-s|-Y
(cmdlet):
    style windows
    first -path -literalpath -lp -filepath
    takes -erroraction -ea -encoding -exclude -depth
    flags -force -confirm -verbose
    dry-run -whatif
"""
