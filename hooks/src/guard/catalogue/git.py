"""Git."""

GIT_RECORDS = """
git|hub:
    style scoped abbreviates
    flags -p -P --paginate --bare --literal-pathspecs
    takes --namespace --config-env --attr-source
    repository --git-dir --work-tree
    repository-variables GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR
    enters-submodules if --recurse-submodules
    enters-submodules if @config=submodule.recurse|submodule.recurse=true
    chdir -C
    config -c
    variables GIT_PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_SSH_COMMAND GIT_EXTERNAL_DIFF
    operands name
    also git_settings
    after 0
    handler git_alias
    check-ignore describe fetch for-each-ref help ls-remote ls-tree merge-base rev-list shortlog show-ref \
status symbolic-ref:
        looks
    remote:
        looks if $
        looks if show|get-url
    apply:
        edits-files
    cherry-pick:
        commits
        also git_abort if --abort|--skip
        aborts CHERRY_PICK_HEAD
        clears staged
    am commit pull:
        takes -m -F --message --file
        commits
    merge:
        flags --ff --ff-only --squash
        takes -[mFsX] --message --file
        commits
        also git_hold if * !--squash|--no-commit
        also git_abort if --abort
        aborts MERGE_HEAD
        clears staged
    tag:
        looks if $
        looks if -l|--list
        flags -[afs]
        takes -[mFu] --message --file
        also git_branch if !-d|-l|-v|--delete|--list|--verify|--contains|--points-at|--merged
    add stage:
        stages
    clone init:
        makes-folders
    config:
        looks if -l|--list|--get*
        looks if * $ !--unset*
        also git_config
    credential credential-store credential-cache credential-osxkeychain credential-manager:
        prints-token if fill|get
    rev-parse:
        looks
        handler constant if --show-toplevel
        prints {top}
    ls-files:
        looks
        handler constant if -o|--others
        prints ./**/?*
    grep:
        like grep
        recursive
        skips untracked if !--no-index|--untracked
    blame annotate:
        looks
        operands mention
    cat-file:
        looks
        operands mention
        revisions
        hides-input if -e|-s|-t
    show diff:
        looks
        takes -S -G -n --grep --author --format
        operands mention
        revisions
        hides-input if --*stat|--name-*|--summary|--raw|-q|--quiet|-s|--no-patch !-p|-u|-U|--patch*|--unified
    log whatchanged diff-tree diff-index diff-files:
        looks
        takes -S -G -n --grep --author --format
        reads -L
        operands mention
        revisions
        hides-input if !-p|-u|-U|-L|-c|--cc|--patch*|--unified
    push send-pack:
        neutral -[uqv] --set-upstream --quiet --verbose --progress
        flags -f -d --force --mirror --tags --all --delete --prune --atomic --follow-tags --porcelain
        takes -o --push-option --repo --receive-pack --exec --recurse-submodules
        dry-run -n --dry-run -h
        refspecs
        git-push
        git-force-push if -f|--force|--mirror
        git-force-push if ... +*
        git-force-push if @config=remote.*.mirror|remote.*.mirror=true|remote.*.push=+*
    subtree svn:
        git-push if push|dcommit
    lfs:
        git-push if push
        git-discard if migrate import|export
    checkout:
        flags -[dflpqmt] --recurse-submodules --force --patch --ours --theirs --detach --track --quiet --merge
        takes -b --orphan --conflict --pathspec-from-file
        target -B
        also git_checkout
        clears changed if -f|--force|-p|--patch|--pathspec-from-file
        picks-a-side if --ours|--theirs
    switch:
        flags -[fdqmt] --recurse-submodules --force --discard-changes --detach --track --quiet --merge
        takes -c --create --orphan --conflict
        target -C --force-create
        also git_switch
        clears changed if -f|--force|--discard-changes
    restore:
        flags -[SWpq] --recurse-submodules --staged --worktree --ours --theirs
        takes -s --source --conflict
        also git_restore if !-S|--staged
        also git_restore if -W|--worktree
        unstages if -S|--staged !-W|--worktree
        picks-a-side if --ours|--theirs
        clears changed
    reset:
        flags -q --recurse-submodules --hard --merge --keep --soft --mixed
        also git_reset if --hard|--merge|--keep
        clears changed if --hard|--merge
        unstages if !--hard|--merge|--keep
    clean:
        flags -[dfiqxX] --force
        exclude -e --exclude
        dry-run -n --dry-run -h
        also git_clean
        clears untracked
        clears untracked ignored if -x
        clears ignored if -X
        recursive if -d
        recursive if *
    stash:
        looks if list|show
        flags -[aukpqS] --all --include-untracked --keep-index --staged
        takes -m --message
        handler git_stash if $
        handler git_stash if @dashes
        stashes all
        clears changed
        clears changed untracked if -u|--include-untracked
        clears changed untracked ignored if -a|--all
        stashes some if -k|-p|-S|--keep-index|--staged|--patch
        git-discard if clear
        drop:
            also git_stash_drop
        apply:
            also git_hold
            edits-files
        pop branch:
            edits-files
        push save:
            handler git_stash
    revert:
        also git_revert
        also git_abort if --abort|--skip
        aborts REVERT_HEAD
        clears staged
    rebase difftool:
        takes -s -X --onto
        shell -x --exec --extcmd
        flags --abort --skip
        also git_rebase
        commits if !--abort|--skip
        also git_abort if --abort|--skip
        aborts rebase-*
        clears changed
    bisect:
        start:
            also git_bisect
        run:
            runs command
    sparse-checkout:
        set init:
            also git_sparse_checkout
    branch:
        looks if $ !-d|-D|-m|-M|-u
        looks if -l|--list|--contains|--merged
        flags -[dDfqr] --delete --force
        also git_branch if !-m|-c|--move|--copy
        branches list if -a|-d|-l|-r|-u|--list|--delete|--contains|--merged|--no-merged|--points-at
        branches rename if -M|-C
        branches delete if -D !-r|--remotes
        branches delete if -d|--delete -f|--force !-r|--remotes
    rm:
        flags -[rfq] --force --cached
        dry-run -n --dry-run
        also git_rm if !--cached
        unstages if --cached
        clears changed if -f|--force
        enters-submodules whole
    mv:
        like mv
        dry-run -n --dry-run
    worktree:
        looks if list
        flags -f --force
        makes-folders
        remove:
            also git_worktree_remove
    submodule:
        flags -f --force
        update:
            also git_submodules if -f|--force
            enters-submodules
        deinit:
            also git_submodules if -f|--force
            enters-submodules whole
        foreach:
            runs line
            in-other-folders
    checkout-index:
        git-discard if -f|--force
    read-tree:
        dry-run -n --dry-run
        git-discard if -u --reset
    prune filter-repo:
        dry-run -n --dry-run --analyze -h
        git-discard
    filter-branch:
        shell --tree-filter --index-filter
        dry-run -h
        git-discard
    reflog:
        looks if $
        looks if show
        dry-run -n --dry-run
        git-discard if expire|delete|drop
    gc:
        git-discard if --prune=now|all|0*
        git-discard if @config=gc.*expire*=now|gc.*expire*=all
    update-ref:
        git-discard if -d|--stdin
git-filter-repo bfg:
    dry-run --dry-run --analyze -h --version
    git-discard
jj:
    dry-run --dry-run -h
    git-push if git push
gh glab:
    like (admin)
    takes -R -q -t -b --repo --jq --title --body --search
    verb 2
    makes-folders
    harmless if search|alias|extension|extensions|ext|cache|help
    harmless if config clear-cache
    hides-input if auth|secret login|set
    prints-token if config get *token
    prints-token if token rotate
    prints-token if variable export
    prints-token if auth token
    prints-token if auth status -t|--show-token
    git-push if pr|mr merge|accept !--disable-auto
    git-push if repo create|new --push
    git-push if mr create|new --push|--fill
    cloud-delete if repo archive
    cloud-delete if repo sync --force
    publish if release create|new|upload
    publish if release edit --draft=false
    publish if gist create|new -p|--public
    publish if repo edit --visibility=public
    publish if repo create|new --public --push
    api:
        method -X --method
        body -f -F --field --raw-field
        also http
        server api.github.com
        git-push if */merge @method=put
        git-push if */merges @body
        publish if @body=private=false|visibility=public
"""
