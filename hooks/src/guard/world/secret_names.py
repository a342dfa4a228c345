"""The names and places of files and variables that hold secrets."""

from __future__ import annotations

from common.tables import listed, names
from guard.text.names import name_parts

SECRET_NAMES = names(""".env .dev.vars .netrc _netrc .pgpass .my.cnf .pypirc .git-credentials .vault-token .s3cfg .boto
    .envrc .terraformrc logins.json key4.db wallet.dat .htpasswd .dockercfg .secrets .credentials.json credentials.json
    credentials.toml credentials.tfrc.json kubeconfig secrets.json secrets.yml secrets.yaml secrets.toml
    application_default_credentials.json .mylogin.cnf .pg_service.conf pgpass.conf .authinfo .msmtprc .smbcredentials
    .passwd-s3fs rclone.conf .sentryclirc .vault_pass .vault_pass.txt .vault-password local.settings.json
    keystore.properties secrets.tfvars secrets.auto.tfvars""")
SECRET_STARTS = (".env.", ".env-", ".env_", ".dev.vars.", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "ssh_host_")
SECRET_ENDINGS = listed(""".env .key .pem .p12 .pfx .p8 .ppk .jks .keystore .kdbx .keytab .tfstate .tfstate.backup
    .kubeconfig .ovpn""")
SECRET_JSON = ("service-account", "service_account", "serviceaccount", "client_secret")
SECRET_IF_FILE = ("credentials", ".npmrc")
# In lower case, and without their spaces.
SECRET_IN_HOME = """.ssh .aws .gnupg .azure .kube .npmrc .docker/config.json .config/gcloud .config/gh/hosts.yml
    library/cookies library/safari library/containers/com.apple.safari library/preferences/netlify
    library/preferences/.wrangler/config library/preferences/helm/registry library/preferences/helm/repositories.yaml
    library/applicationsupport/google/chrome library/applicationsupport/chromium library/applicationsupport/firefox
    library/applicationsupport/bravesoftware library/applicationsupport/microsoftedge library/applicationsupport/arc
    library/applicationsupport/com.vercel.cli library/applicationsupport/doctl library/applicationsupport/sops
    library/applicationsupport/pypoetry/auth.toml library/applicationsupport/ngrok library/applicationsupport/glab-cli
    .config/hub .config/glab-cli .config/rclone .config/doctl .config/op .config/sops .config/containers/auth.json .oci
    .cargo/credentials .gem/credentials .m2/settings.xml .gradle/gradle.properties .password-store .codex/auth.json
    .cache/huggingface/token .local/share/keyrings library/keychains .config/heroku .config/az .config/google-chrome
    .config/chromium .mozilla .databrickscfg .claude.json .config/helm/registry .config/helm/repositories.yaml
    .composer/auth.json .config/composer/auth.json .config/pypoetry/auth.toml .bundle/config .yarnrc.yml .nuget/nuget
    .fly/config.yml .config/netlify .local/share/com.vercel.cli .wrangler/config .railway/config.json .cloudflared
    .config/configstore/firebase-tools.json .supabase/access-token .config/stripe .config/ngrok .config/hcloud
    .config/scw .config/linode-cli .config/openstack .aliyun .config/argocd .talos .mc/config.json .doppler
    .circleci/cli.yml .dbt/profiles.yml .snowsql/config .snowflake .kaggle .huggingface/token .config/github-copilot
    .cache/huggingface/stored_tokens .gemini/oauth_creds.json .local/share/opencode/auth.json
    .config/bitwardencli library/applicationsupport/bitwardencli appdata/roaming/bitwardencli .config/bws/state .bws
    .config/bitwarden library/applicationsupport/bitwarden appdata/roaming/bitwarden .op .config/1password
    library/groupcontainers/2bua8c4s2c.com.1password appdata/local/1password .lpass .local/share/lpass .config/lpass
    .local/share/gopass .config/gopass/age appdata/local/gopass .infisical .local/share/python_keyring .bao-token
    .local/share/kwalletd .netlify/config.json .now/auth.json .vercel/auth.json appdata/roaming/xdg.data/com.vercel.cli
    .config/.wrangler/config appdata/roaming/xdg.config/.wrangler/config .config/prisma-platform-cli
    library/preferences/prisma-platform-cli appdata/roaming/xdg.config/prisma-platform-cli
    .config/planetscale .config/turso library/applicationsupport/turso
    .render/cli.yaml .convex/config.json
    appdata/roaming/gcloud appdata/roaming/githubcli/hosts.yml appdata/roaming/nuget/nuget.config appdata/roaming/gnupg
    appdata/roaming/microsoft/credentials appdata/local/microsoft/credentials appdata/roaming/microsoft/protect
    appdata/local/microsoft/vault appdata/roaming/microsoft/usersecrets
    appdata/roaming/microsoft/windows/powershell/psreadline appdata/roaming/doctl appdata/roaming/sops
    appdata/roaming/composer/auth.json appdata/roaming/pypoetry/auth.toml appdata/roaming/netlify
    appdata/roaming/com.vercel.cli appdata/roaming/helm/repositories.yaml appdata/roaming/mozilla/firefox
    appdata/local/google/chrome/userdata appdata/local/microsoft/edge/userdata appdata/local/.identityservice""".split()
# These lie among keys, and hold none.
SETTINGS_IN_STORES = """.ssh/config .ssh/config.d .ssh/conf.d .ssh/allowed_signers .aws/config .aws/cli/alias
    *gnupg/*.conf .gnupg/pubring.* .gnupg/trustdb.gpg .gnupg/sshcontrol .kube/cache .kube/http-cache .kube/kuberc
    .azure/config .azure/clouds.config .azure/azureprofile.json gcloud/configurations gcloud/active_config
    .password-store/.gpg-id .cloudflared/config.y*ml firefox/profiles.ini firefox/installs.ini""".split()
UNDO_STORE = "claude-undo"  # where undo.py keeps its copies, those of secret files too
SECRET_IN_SYSTEM = listed("""/etc/shadow /etc/gshadow /etc/master.passwd /etc/ssl/private /run/secrets /var/run/secrets
    /var/db/dslocal /var/db/systemkey /etc/kcpassword /etc/kubernetes/admin.conf /etc/kubernetes/super-admin.conf
    /etc/rancher/k3s/k3s.yaml /etc/rancher/rke2/rke2.yaml /etc/wireguard /etc/mysql/debian.cnf /etc/apt/auth.conf""")
# A name with one of these parts holds no secret. With one of the second kind it holds none unless it also says "key".
PUBLIC_PARTS = names("example sample template tmpl tpl dist defaults schema pub public known authorized md ts js py")
CERTIFICATE_PARTS = names("cert certificate crt ca cacert chain fullchain csr bundle process meta")
SECRET_VARIABLES = listed("""TOKEN SECRET PASSWORD PASSWD DB_PASS _PAT APIKEY API_KEY ACCESS_KEY SECRET_KEY PRIVATE_KEY
    SIGNING_KEY MASTER_KEY ROLE_KEY ENCRYPTION_KEY""")
USUAL_SECRETS = ("GITHUB_TOKEN", "AWS_SECRET_ACCESS_KEY", "OPENAI_API_KEY", "DB_PASSWORD")


def is_secret_name(variable: str) -> bool:
    return variable.endswith(SECRET_VARIABLES) and variable.isidentifier()


def looks_secret(name: str) -> bool:
    """A quick first test of a lower-case file name."""
    return name.endswith(SECRET_ENDINGS) or name.startswith(LIKELY_STARTS) or name in SECRET_NAMES


LIKELY_STARTS = SECRET_STARTS + SECRET_JSON + SECRET_IF_FILE


def is_secret_file_name(name: str) -> bool:
    if name.startswith(SECRET_JSON):
        return name.endswith((".json", *SECRET_ENDINGS))
    has_ending = name.endswith(SECRET_ENDINGS) and not name.startswith(".")  # `.spec.key` is a query
    if not (has_ending or name in SECRET_NAMES or name.startswith(SECRET_STARTS)):
        return False
    parts = name_parts(name)
    return PUBLIC_PARTS.isdisjoint(parts) and ("key" in parts or CERTIFICATE_PARTS.isdisjoint(parts))
