"""Secrets."""

SECRETS_RECORDS = """
openssl:
    style one-dash
    writes -out -keyout
    downloads if -d
    downloads if s_client
    hides-input if x509|req|genrsa|genpkey|dgst|verify
    hides-input if -pubout|-noout !-text
gpg|gpg2:
    writes -o --output
    cloud-delete if --delete-secret-*
    prints-token if --export-secret-*|-d|--decrypt
    hides-input if --import|-e|--encrypt|-c|--symmetric
age|rage:
    uses -i
    writes -o --output
    prints-token if -d|--decrypt
    hides-input if !-d|--decrypt
security:
    operands name
    system-change if add-trusted-cert|set-keychain-password
    prints-token if find-generic-password|find-internet-password -w|-g
    prints-token if dump-keychain|export
    cloud-delete if delete-*
secret-tool keyring:
    prints-token if lookup|search|get
    cloud-delete if clear|del
sops ansible-vault:
    prints-token if -d|--decrypt
    prints-token if decrypt|view
    hides-input if -e|--encrypt
    hides-input if encrypt|updatekeys|rekey
    exec-env exec-file:
        after 1
        runs line
vault|bao:
    like (admin)
    style one-dash
    target -address
    target-variables VAULT_ADDR
    dry-run -h -help
    prints-token if read|print|unwrap
    prints-token if kv get
    prints-token if token lookup
    prints-token if login !-no-print
    prints-token if operator init
    cloud-delete if lease|token revoke
    cloud-delete if secrets|auth|audit disable
op:
    like (admin)
    writes -o --out-file
    prints-token if read|inject
    prints-token if document get
    item:
        operands name
        prints-token if get --reveal|--otp
        prints-token if get --format=json
bw bws lpass:
    like (admin)
    prints-token if get|show|export|unlock
    prints-token if list items
    prints-token if secret get|list
pass gopass:
    like (admin)
    prints-token if show|grep|*/* !-c|--clip
doppler infisical:
    like (admin)
    shell --command
    prints-token if secrets get|download
    prints-token if secrets|export $ !--only-names
    prints-token if configure get token
"""
