"""Secrets."""

SECRETS_RECORDS = """
openssl:
    looks if x509|s_client|verify
    style one-dash
    writes -out -keyout
    downloads if -d
    downloads if s_client
    hides-input if x509|req|genrsa|genpkey|dgst|verify
    hides-input if -pubout|-noout !-text
gpg|gpg2:
    takes -[ru]
    writes -o --output
    cloud-delete if --delete-secret-*
    prints-token if --export-secret-*|-d|--decrypt|--show-session-key
    hides-input if --import|-e|--encrypt|-c|--symmetric
    hides-input if -b|--detach-sign|--verify|--show-keys
age|rage:
    uses -i
    writes -o --output
    prints-token if -d|--decrypt
    hides-input if !-d|--decrypt
security:
    operands name
    system-change if add-trusted-cert|set-keychain-password
    prints-token if find-generic-password|find-internet-password -w|-g
    prints-token if dump-keychain -d
    cloud-delete if delete-*
    export:
        writes -o
        prints-token if !-t=certs|pubkeys
secret-tool keyring:
    prints-token if lookup|search|get
    hides-input if store|set
    cloud-delete if clear|del
sops ansible-vault:
    writes --output
    prints-token if -d|--decrypt
    prints-token if decrypt|view
    hides-input if -e|--encrypt
    hides-input if encrypt|updatekeys|rekey|rotate|set|unset|filestatus|groups
    hides-input if -i|--in-place|--set
    exec-env exec-file:
        after 1
        runs line
vault|bao:
    like (admin)
    style one-dash
    flags -accessor
    takes -field -format -mount -namespace
    target -address
    target-variables VAULT_ADDR
    dry-run -h -help
    verb 2 if kv patch|enable-versioning
    changes-target if kv patch
    harmless if read sys/health|sys/seal-status|sys/leader|sys/mounts*|sys/auth*|sys/polic*|auth/*/role/*
    harmless if read secret/metadata/*|kv/metadata/*|pki*/cert/*|pki*/roles/*|database/roles/*|aws/roles/*
    harmless if operator init|rekey|generate-root -status
    prints-token if read|print|unwrap
    prints-token if kv get
    prints-token if token lookup|renew !-accessor
    prints-token if login !-no-print
    prints-token if operator init|rekey|generate-root
    prints-token if write auth/*/secret-id|auth/*/login|auth/*/login/*|auth/token/create*|sys/wrapping/unwrap
    prints-token if write */issue/*|*/decrypt/*|*/datakey/plaintext/*|*/generate/exported|aws/sts/*|aws/creds/*
    cloud-delete if lease|token revoke
    cloud-delete if secrets|auth|audit disable
    database-drop if operator raft snapshot restore
op:
    like (admin)
    dry-run -h
    takes --vault --account
    writes -o --out-file
    harmless if account|plugin forget|clear
    harmless if item|document delete|remove|rm --archive
    prints-token if read|inject
    prints-token if document|environment get|read
    prints-token if signin --raw
    prints-token if service-account|events-api create
    item:
        operands name
        prints-token if get|create|edit --reveal|--otp
        prints-token if get|create|edit --format=json
        prints-token if share
        prints-token if get --share-link
    run:
        env-file --env-file
        runs command
bw:
    like (admin)
    dry-run -h --check
    operands name
    writes --output
    prints-token if get item|password|totp|notes|attachment|send
    prints-token if list|edit items|item
    prints-token if login|unlock !--quiet
    prints-token if export !--format=encrypted_json
    prints-token if receive
    prints-token if send get|list|receive
bws:
    like (admin)
    dry-run -h
    prints-token if secret get|list|edit !-o=none !--output=none
    prints-token if get|list secret|secrets
    run:
        runs line
lpass:
    operands name
    hides-input if add|edit
    prints-token if show !-c|--clip|--username|--url|--id|--name
    prints-token if generate !-c|--clip
    prints-token if export
    prints-token if ls --format=*%ap*
    cloud-delete if rm
    cloud-delete if share rm
pass:
    like (password-store)
    prints-token if grep|generate !-c|--clip
    prints-token if git show|diff  # git is set up to decrypt
    prints-token if git log -p|--patch
gopass:
    like (password-store)
    flags -[eps] --print --password --symbols
    harmless if audit|fsck|sync|setup|config|mounts|recipients|templates|update|pwgen|completion|create|new
    prints-token if cat|process
    prints-token if generate|history -p|--print|--password
    env:
        after 1
        runs command
(password-store):
    flags -[cfr] --clip --force --recursive
    dry-run -h
    operands name
    harmless if ls|list|find|search|help|version|init
    harmless if show|git $
    harmless if */ $  # a folder is listed
    harmless if show */ $
    hides-input if insert|add
    prints-token if * $ !-c|--clip
    prints-token if show|otp|*/* !-c|--clip
    cloud-delete if rm|remove|delete
doppler:
    like (admin)
    dry-run -h
    takes -[cp] --config --project
    prints-token if configure get ... token
    prints-token if configure debug
    prints-token if configure $ --all|--json
    cloud-delete if configs tokens revoke
    secrets:
        target -c --config
        writes --output
        prints-token if $ !--only-names
        prints-token if get|substitute
        prints-token if download --no-file
        prints-token if upload !--silent  # it answers with all of them
        hides-input if upload --silent
    run:
        shell --command
        runs command
infisical:
    like (admin)
    dry-run -h
    prints-token if secrets|export $
    prints-token if secrets get
    prints-token if login --plain|--method !--method=user
    prints-token if user get token
    prints-token if service-token|token create|renew
    prints-token if dynamic-secrets lease create
    export:
        writes -o --output-file
    run:
        shell -c --command
        runs command
"""
