"""Databases."""

DATABASES_RECORDS = """
psql pgcli:
    like (sql-client)
    flags -[01aAbeEHlnqsStwWxXz] --csv
    takes -[FpPRTUv] --port --username --set --variable
    target -d -h --dbname --host
    target-variables PGHOST PGDATABASE PGSERVICE
    query -c --command
    query-file -f --file
mysql|mariadb mycli:
    like (sql-client)
    takes -[PSu] --port --socket --user
    target -D -h --database --host
    target-variables MYSQL_HOST
    joins -p
    query -e --execute --init-command
sqlcmd:
    like (sql-client)
    takes -[HPUv]
    target -d -S
    query -Q -q
    query-file -i
sqlite3|sqlite litecli duckdb:
    like (sql-client)
    takes -newline -nullvalue -separator
    database-file
*sql mysqlsh sqlplus cqlsh clickhouse clickhouse-client cockroach trino mongo mongosh cypher-shell invoke-sqlcmd \
beeline hive:
    like (sql-client)
snow bq influx turso:
    like (admin)
    like (sql-client)
(sql-client):
    looks if !@query-file
    also sql
    names-target
redis-cli|valkey-cli|keydb-cli:
    looks if $
    looks if ping|info|get|mget|keys|scan|ttl|type|exists|dbsize|?len|lrange|hget*|smembers|?range|?card|slowlog
    looks if config|client|memory get|list|usage|stats
    flags -[23cex] --tls --insecure --raw --csv --json --scan
    takes -[adinprs] --user --pass --pattern --cacert --cert --key
    target -h -u
    changes-target if set|del|unlink|hset|hdel|expire|rename|lpush|rpush|sadd|srem|zadd|zrem|incr|eval|shutdown
    also redis
    deletes-keys if del|unlink
    database-drop if flushall|flushdb
    database-drop if --cluster=call ... flushall|flushdb
    database-drop if eval *call(?flush*|*call(?del*call(?keys*|*call(?keys*call(?del*
    prints-token if config get requirepass|masterauth
dropdb dropuser pg_dropcluster:
    dry-run -? -V --version
    database-drop
pg_dump pg_dumpall pg_isready mysqldump mongodump:
    looks
pg_resetwal:
    dry-run -n --dry-run
    database-drop
mysqladmin|mariadb-admin:
    database-drop if ... drop
pg_restore:
    takes -[fFIjLnNpPStTU]
    target -d -h
    changes-target
    dry-run -l --list
    database-drop if -c|--clean
mongorestore mongoimport:
    dry-run --dryRun
    changes-target
    database-drop if --drop
rails|rake:
    looks if db:migrate:status|db:version|routes|about
    dry-run -[DhnPTW] --dry-run --tasks --describe
    database-drop if ... db:drop*|db:reset*|db:purge*|db:truncate_all|db:migrate:reset|db:seed:replant
    database-drop if ... db:schema:load*|db:structure:load
    database-drop if db:migrate ... version=0
    like (migrations)
    changes-target if ... db:migrate|db:rollback|db:seed|db:migrate:up|db:migrate:down|db:migrate:redo|db:prepare
    prints-token if credentials:show|credentials:fetch
    publish if release
    db dbconsole:
        like (sql-client)
manage.py|django-admin|django-admin.py|django:
    looks if showmigrations|check|version
    like (migrations)
    dry-run -h --plan --check
    changes-target if migrate|loaddata
    database-drop if flush|reset_db|reset_schema
    database-drop if migrate * zero !--fake
    prints-token if diffsettings
    dbshell:
        like psql
    shell shell_plus:
        code -c --command
        handler interpreter
artisan:
    looks if *:status|*:list|about
    like (migrations)
    dry-run -h --pretend
    changes-target if migrate|migrate:rollback|db:seed
    database-drop if migrate:fresh|migrate:reset|migrate:refresh|db:wipe
    prints-token if config:show app|database|services
prisma:
    looks if migrate status
    dry-run -h
    like (migrations)
    changes-target if migrate deploy|dev|resolve
    changes-target if db push|seed|execute
    database-drop if migrate reset
    database-drop if db push --accept-data-loss|--force-reset
    database-drop if --shadow-database-url !--shadow-database-url=*shadow*|*[!a-z]test* !$*shadow*  # it is emptied
    database-drop if dev rm
    cloud-delete if platform * delete
    prints-token if platform apikey|servicetoken create
    db:
        execute:
            like (sql-client)
            query-file --file
drizzle-kit:
    dry-run -h
    like (migrations)
    changes-target if push|push:*|migrate
    database-drop if push --force
alembic:
    looks if current|history|heads
    like (migrations)
    dry-run -h --sql
    changes-target if upgrade|downgrade|stamp
    database-drop if downgrade base|*@base
sequelize|sequelize-cli typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm console:
    like (migrations)
    dry-run --dump-sql
    changes-target if db:migrate|db:migrate:undo|db:seed*|migration:run|migration:revert|migration:up|*:migrate
    database-drop if db:drop|db:migrate:undo:all|db:seed:undo:all|schema:drop|schema:fresh|migration:fresh
    database-drop if doctrine:*:drop|d:d:d|doctrine:fixtures:load !--append
knex:
    like (migrations)
    changes-target if migrate:latest|migrate:up|migrate:down|migrate:rollback|seed:run
    database-drop if migrate:rollback --all
flyway liquibase:
    target -url -environment
    changes-target if ... migrate|update|undo|repair|rollback*
    database-drop if ... clean|dropall|drop-all
diesel sqlx:
    database-drop if database|db drop|reset
dbmate goose migrate:
    style one-dash
    like (migrations)
    names-target
    target -database
    changes-target if ... up|down|migrate|rollback
    harmless if new|create
    database-drop if ... drop|reset
    database-drop if ... down -all
    database-drop if ... down-to 0
wp:
    like (sql-client)
    database-drop if db|site reset|clean|drop|empty
    prints-token if config get *password|*_key|*_salt
db2:
    like (sql-client)
    database-drop if ... drop
atlas:
    like (admin)
    database-drop if ... reset|clean|drop
(migrations):
    target-variables DATABASE_URL DB_HOST PGHOST RAILS_ENV APP_ENV DJANGO_SETTINGS_MODULE
drush sqlite-utils:
    database-drop if sql-drop|sql:drop|sql:create|site:install|si|drop-table
"""
