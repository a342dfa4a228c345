"""Languages and their package managers."""

LANGUAGES_RECORDS = """
python|python2|python3|pythonw|py|pypy|pypy3|ipython:
    looks
    flags -[bBdEiIOPqsSuvx3]
    takes -W -X
    starts -c -m
    after 0
    handler interpreter
    reads-scripts
    given code if -c
    given module if -m
node|nodejs|tsx|ts-node|zx:
    looks if !--run
    flags -p --print --test --watch --inspect --enable-source-maps
    takes -r -C --require --import --loader --conditions --input-type --env-file --env-file-if-exists
    code -e --eval
    flags --run
    after 0
    handler interpreter
    handler package_script interpreter if --run
    reads-scripts
    comments //
    given expression if -p|--print
deno:
    download-run if http:*|https:*
    comments //
    eval:
        flags -p --print
        after 0
        handler interpreter
        given code
        given expression if -p|--print
    run serve install:
        flags -A --allow-all
        after 0
        handler interpreter
    publish:
        dry-run --dry-run
        publish
perl ruby:
    flags -[0acnpsStTwWl]
    joins -i -F -M -m
    takes -I -r
    code -e -E
    after 0
    handler interpreter
    reads-scripts
    backticks if !-p|-n
    operands edit if -i
php:
    looks
    takes -d -c
    code -r
    after 0
    handler interpreter
    reads-scripts
    comments both
    backticks
osascript:
    like lua
    system-change if -e=*"system?events"*to?shut?down*
    system-change if -e=*"system?events"*to?restart*
    delete-outside if -e=*empty*trash*
lua rscript:
    code -e
    after 0
    handler interpreter
awk|gawk|mawk|nawk:
    takes -F -v -i
    pattern-file -f --file
    operands script read
    operands script edit if -i=inplace
    also awk
    output reshaped
    hides-input if -F== {print?$1}|{?print?$1?} !-f
java:
    takes -cp
    starts -jar
    runs command if -jar
npx bunx pnpx uvx:
    flags -y -q --yes --quiet --bun --no --offline --prefer-offline --isolated
    takes -p --package --from --with --python
    shell -c --call
    runs command
npm:
    looks if ls|list|outdated|view
    like (package-manager)
    workspace -w
    flags -g --global --workspaces -ws --if-present
    x:
        like npx
    stop:
        handler package_script
        scripts stop
    token:
        prints-token if create
    stage:
        publish if publish|approve
# To pnpm, yarn and bun, a word that is no subcommand names a script, or else a program.
pnpm:
    like (package-manager)
    flags -r -w --recursive --workspace-root --parallel --stream --sequential --if-present
    takes --resume-from --reporter --workspace-concurrency
    at-the-root if -w|--workspace-root
    handler package_script
    runs command
    run:
        handler package_script
        runs command
    dlx:
        like npx
    recursive multi m:
        after 0
        handler in_workspaces
    approve-builds cat-file cat-index deploy doctor env fetch find-hash ignored-builds import install-test it ll ln \
ls patch-remove rb root self-update setup store un uni uninstall up:
        # built in
yarn:
    like (package-manager)
    flags --verbose --offline --json --non-interactive --frozen-lockfile
    handler package_script
    runs command
    run:
        flags -B -T --binaries-only --top-level
        at-the-root if -T|--top-level
        handler package_script
        runs command
    dlx:
        like npx
    publish:
        # it has no dry run, and ignores the option
        publish
    npm:
        dry-run -n --dry-run
        publish if publish
    workspace:
        after 1
        handler in_workspaces
    workspaces:
        run:
            after 0
            handler in_workspaces
        foreach:
            flags -[AiptRvW] --all --parallel --interlaced --topological --topological-dev --recursive --verbose
            takes -j --jobs --from --include --exclude
            dry-run -n --dry-run
            after 0
            handler in_workspaces
    access autoclean check constraints explain generate-lock-entry global import plugin policies search stage tag \
team unplug up upgrade upgrade-interactive versions:
        # built in
bun:
    like (package-manager)
    like (bun)
    run:
        like (bun)
    x:
        like npx
    exec:
        runs line
    a build pm repl test upgrade:
        # built in
(bun):
    like node
    handler package_script interpreter
    flags -b -i --bun --hot --smol --if-present --workspaces --parallel --sequential
    takes -d -l --preload --define --port
(package-manager):
    takes --registry --loglevel
    workspace -F --filter --filter-prod --workspace
    all-workspaces if -r|-ws|--recursive|--workspaces
    chdir -C --prefix --dir --cwd
    flags -s --silent --ignore-scripts
    no-pre-or-post if --ignore-scripts
    operands mention
    exec:
        like npx
    test t tst:
        handler package_script
        scripts test
    start restart:
        handler package_script
        scripts start
    install i ci:
        flags --offline --prefer-offline --frozen-lockfile --production
        also package_script if $ !--ignore-scripts
        scripts install prepare
    version:
        also package_script if * !--ignore-scripts
        scripts version
    run run-script rum urn:
        handler package_script
        database-drop if db:reset|db:drop|db-reset|db-drop
        prints-environment if env
    publish pub:
        dry-run -h --dry-run
        publish
    unpublish deprecate:
        dry-run --dry-run
        cloud-delete
    config c:
        prints-token if get *_auth*|*authtoken|*_password
    get:
        prints-token if *_auth*|*_password
    access:
        publish if public
        publish if set status=public
    login:
        hides-input
    create init:
        makes-folders
    add audit bin cache dedupe help info licenses link list logout outdated owner pack patch patch-commit \
prune rebuild remove rm set unlink update view whoami why:
        # built in
npm-run-all npm-run-all2 run-s run-p:
    flags -[clnprs] --parallel --sequential
    handler package_script
    each-is-a-script
# As concurrently names a script.
npm:* pnpm:* yarn:* bun:* node:*:
    handler package_script
    scripts (after-colon)
turbo:
    workspace -F --filter
    dry-run --dry --dry-run
    handler package_script
    each-is-a-script
    all-workspaces
db:reset db:drop db-reset db-drop:
    database-drop
publish:
    publish
make|gmake:
    counts -j -l --jobs --load-average --max-load
    flags --warn-undefined-variables --print-directory
    flags -[bBdeikLmprRsSw] --always-make --environment-overrides --ignore-errors --keep-going --silent --quiet --trace
    takes -[EIoW] --eval --include-dir --old-file --assume-old --what-if --new-file --assume-new
    recipe-file -f --file --makefile
    usual-files GNUmakefile makefile Makefile
    also make
    chdir -C --directory
    dry-run -[hnqtv] --dry-run --just-print --recon --question --touch --version
    operands mention
    database-drop if ... db:reset|db:drop|db-reset|db-drop
just:
    style stops
    flags -[quv] --quiet --unsorted --verbose --yes --unstable
    takes --color --shell --shell-arg --set --group --tempdir
    uses -E --dotenv-path --dotenv-filename
    recipe-file -f --justfile
    usual-files justfile Justfile .justfile
    also just
    chdir -d --working-directory
    dry-run -[hlnsV] --dry-run --list --show --summary --dump --json --variables --groups --usage --version
    starts -c --command
    after 99
    runs command if -c|--command
    operands mention
    database-drop if ... db-reset|db-drop
uv:
    flags -[mnqsUv] --frozen --locked --isolated --offline --active --dev --script --module --exact --all-extras \
--all-groups --all-packages --quiet --verbose
    takes -p -w --with --with-requirements --with-editable --python --project --package --extra --group --index
    takes --env-file
    chdir --directory
    makes-folders
    prints-token if auth token
    run:
        runs command
    tool:
        run:
            like uvx
    publish:
        dry-run --dry-run
        publish
poetry pdm hatch rye pixi pipenv pipx:
    flags -q -v
    takes -e -p -P --environment --project --spec
    chdir -C --directory
    dry-run --dry-run
    publish if publish|upload
    run exec:
        runs command
conda mamba micromamba:
    flags --live-stream
    takes -n -p --name --prefix
    run:
        runs command
bundle|bundler rbenv pyenv asdf composer fnm:
    exec e:
        runs command
cargo:
    flags -q -v --locked --offline --frozen
    takes -p -Z --package --color --config --manifest-path
    dry-run -h -n --dry-run
    operands mention
    makes-folders
    publish if publish
    publish if +* publish
    publish if release -x|--execute
    cloud-delete if yank !--undo
    database-drop if sqlx database|db drop|reset
go:
    style one-dash
    writes -o
    operands mention
dotnet:
    operands mention
    publish if nuget push
    cloud-delete if nuget delete
    prints-token if user-secrets list
    ef:
        like dotnet-ef
dotnet-ef:
    dry-run --dry-run
    database-drop if database drop
    database-drop if database update 0
gem:
    publish if push
    cloud-delete if yank
gradle|gradlew:
    takes -p -x --project-dir --exclude-task --task --tests
    dry-run -m --dry-run
    publish if ... publish|*:publish|*publishtosonatype|*publishplugins|*tomavencentral*|*publish*repository
    database-drop if ... *flywayclean
mvn|mvnw:
    takes -f -pl -P -rf -s --file --projects
    publish if ... deploy|deploy:deploy*|release:perform
    database-drop if ... flyway:clean|liquibase:dropall
mix:
    dry-run --dry-run
    publish if hex.publish
    database-drop if ... ecto.drop|ecto.drop,|ecto.reset|ecto.reset,
    database-drop if ecto.rollback --all
"""
