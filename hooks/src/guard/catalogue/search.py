"""Reading and searching."""

SEARCH_RECORDS = """
cat:
    operands read
    output same
    quotes
get-content ps:gc ps:cat ps:type [io.file]::readalltext [io.file]::readalllines [io.file]::readallbytes:
    like (cmdlet)
    flags -raw
    takes -totalcount -tail
    handler environment_drive
    piped 1
    operands read
    output same
head tail tac nl:
    takes -n -c
    operands read
    output some
uniq:
    takes -[fsw]
    operands read write
    output some
diff colordiff:
    looks
    takes -[xXI] --exclude --exclude-from --label
    reads --from-file --to-file
    operands read
    hides-input if -q|--brief
sort:
    takes -k -t
    writes -o --output
    operands read
    output some
sort-object ps:sort out-string:
    operands name
    output some
select-object ps:select:
    style windows
    like sort-object
    hides-input if name|key $
    hides-input if -expandproperty=name|key
where-object ps:where ps:?:
    like sort-object
    handler where
od fold less more envsubst kustomize ytt:
    output reshaped
tr:
    operands name
    output reshaped
cut:
    takes -d -f -c -b --delimiter --fields
    output reshaped
    hides-input if -d|--delimiter== -f|--fields=1 !--complement
base64 base32 basenc:
    writes -o --output
    output reshaped
    downloads if -d|-D|--decode
xxd:
    output reshaped
    downloads if -r
gzip xz bzip2 zstd:
    looks if $
    looks if -c|--stdout
    downloads if -d|--decompress
gunzip zcat xzcat bzcat zstdcat uudecode rev [convert]::frombase64string:
    output reshaped
    downloads
sed|gsed:
    style abbreviates
    flags -[nErsuz] --quiet --silent --regexp-extended
    joins -i -I --in-place
    pattern -e --expression
    pattern-file -f --file
    operands script read
    operands script edit if -i|-I|--in-place
    output reshaped
    hides-input if s?=.[*+]/*|s?=.[*+]$/*
    hides-input if @pattern=s?=.[*+]/*
    looks-like-a-write
sd:
    takes -f -n
    operands name name edit
    operands name name read if -p|--preview
jq yq gojq jaq:
    flags -[acCeijMnPrRsS] --inplace --in-place --raw-output --compact-output --null-input --exit-status
    takes -o --indent
    pattern-file -f --from-file
    operands script read
    operands script edit if -i|--inplace|--in-place
    output reshaped
    hides-input if keys|keys[[]]|length|type|empty
    prints-environment if ... env|$env
    prints-token if ... env.*token|env.*_key|env.*secret|$env.*token|$env.*_key|$env.*secret
    e eval ea eval-all:
        hides-input if keys|length|type
grep|fgrep|zgrep|ggrep|ugrep:
    like (search)
    flags -[EFGPiyvwxclLoqsbHhnTZzrRaIU] --recursive --color
    takes -[mABCdD] --exclude-from --directories --binary-files --label
    include --include
    exclude --exclude --exclude-dir
    regex basic
    regex extended if -E|-P|--extended-regexp|--perl-regexp
    regex fixed if -F|--fixed-strings
    recursive if -r|-R|--recursive|--dereference-recursive
    recursive if -d|--directories=recurse
    hides-input if -L
egrep:
    like grep
    same-as grep
    regex extended
rg:
    like (search)
    flags -[FHIPSUabcilLnNopqsuvwxz0.] --hidden --files --fixed-strings --smart-case
    takes -[dEmABCTrjM] --type-not --type-add --color --colors --sort --sortr --replace --encoding --engine --threads \
--max-columns --max-filesize --ignore-file
    include -g --glob --iglob -t --type  # as a glob, a type's name fits no secret file
    shell --pre
    regex extended
    regex fixed if -F|--fixed-strings
    recursive
    skips hidden if !-u|--unrestricted|--hidden|-.
    skips ignored if !-u|--unrestricted|--no-ignore|--no-ignore-vcs
    hides-input if --files
ag:
    like rg
    flags -[frtQ] --color
    takes -G --ignore --ignore-dir --depth
    ignores-case if !-s
    hides-input if -L|-g
ack:
    like grep
    regex extended
    recursive
select-string ps:sls findstr:
    like (cmdlet)
    pattern -pattern
    last -path -literalpath
    operands script read
    handler grep
    regex extended
    ignores-case
    output some
(search):
    flags --ignore-case --line-number --invert-match --only-matching
    takes --context --after-context --before-context --max-count --max-depth
    pattern -e --regexp
    pattern-file -f --file
    operands script read
    handler grep
    output some
    ignores-case if -i|-S|--ignore-case|--smart-case
    any-line if -v|--invert-match|--passthru|@pattern-file
    hides-input if -q|-c|-l|--quiet|--silent|--count*|--files-with*|--name-only
    # Only the names of settings: `^[^=]*`, `^[A-Z_]+=` and the like.
    hides-input if -o|--only-matching ^[[]^=]?|^[[]^=]?=|^[[]a-z_]?|^[[]a-z_]?=|^[[]a-z0-9_]?|^[[]a-z0-9_]?=
gcc cc clang pandoc:
    writes -o --output
"""
