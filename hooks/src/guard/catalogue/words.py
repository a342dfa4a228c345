"""Words that mean the same to many programs."""

from __future__ import annotations

from common.tables import kinds

DELETING_VERBS = """delete del destroy terminate purge forget rm rb remove drop prune erase wipe uninstall deregister \
unregister truncate expire undefine clear flush deletetable unregistervm"""
READING_VERBS = """list ls get describe show view status info inspect read cat diff help checks watch tail output \
filter plan wait size print search logs version query scan head lookup validate check"""
OTHER_VERBS = """cp copy create put set add edit comment checkout merge exec install upgrade apply close ready review \
clone start stop restart enable disable cancel update deploy run ssh generate export restore resume attach invoke \
reset suspend pause resize rename move execute submit call publish rollback scp undelete upload download modify \
scale write migrate import promote reboot unset"""
VERSION_WORDS = ("--version", "-version", "version", "-v", "-V")
LOCAL_VERBS = "download export generate clone checkout ssh"  # these change nothing at the other end
TARGET_OPTIONS = """--profile --project --project-id --project-ref --env --environment --stage --stack --app --host \
--hostname --inventory --subscription --resource-group --cluster --account --configuration --workspace --org --url \
--uri --database --dbname --db --database-url --db-url --settings --address --server --bootstrap-server --target"""
REVEALING_VERBS = "get show list create generate print export"
SECRET_NOUNS = """-token -password -secret-value -credential -credentials -connection-string -connection-strings \
-access-key -api-key -key-string generate-sas"""
DATA_STORE_PORTS = "2379 5984 6333 7474 7700 8086 8108 8123 8200 8500 8529 8983 9200 15672 19530"

SCRIPT_ENDINGS = kinds("""
sh      .sh .bash .zsh
pwsh    .ps1
python  .py
ruby    .rb
perl    .pl
php     .php
node    .js .mjs .cjs .ts .mts
""")
QUERY_FILE_ENDINGS = (".sql", ".cql", ".js")
SHELL_ESCAPES = ("\\!", ".shell", ".system")
FILE_ESCAPES = ("\\i", "\\ir", "\\include", ".read", "source", "\\.")
