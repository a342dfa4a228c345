"""Clouds."""

CLOUDS_RECORDS = """
aws|aws2|aws-cli|awslocal:
    like (admin)
    takes --profile --region --output --query
    query --query-string --sql
    dry-run --dryrun --generate-cli-skeleton
    target-variables AWS_PROFILE AWS_DEFAULT_PROFILE AWS_VAULT
    verb 2
    aims-elsewhere if configure|sts|sso  # at this machine
    aims-elsewhere if eks update-kubeconfig
    aims-elsewhere if * start-query|start-query-execution|start-live-tail|start-session
    aims-elsewhere if s3 cp|sync s3:* * $ !--delete
    changes-target if s3 cp|sync|mv ... * s3:*
    changes-target if * reboot-*|send-*|register-*|associate-*|disassociate-*|detach-*|authorize-*|revoke-*|change-*
    publish if --acl=public-read*
    publish if * delete-public-access-block
    publish if * modify-*-attribute --values-to-add|--group-names=all
    harmless if ... help $
    harmless if * delete-tags|remove-tags*|delete-*-tagging|list-*-credentials|get-change-token|flush-*-cache
    harmless if apigateway get-api-key !--include-value
    cloud-delete if * schedule-key-deletion|close-account|release-address|execute-fast-reset
    cloud-delete if route53 change-resource-record-sets --change-batch=*"delete"*|*action=delete*
    publish if cloudformation deploy
    publish if lambda update-function-code|publish-layer-version
    prints-token if * assume-*|decrypt*|*initiate-auth|*-auth-challenge|refresh-token|exchange-*-token
    prints-token if * create-key-pair|*-default-key-pair|create-keys-and-*|create-provisioning-claim|get-password-data
    prints-token if * get-*-data-access|get-data-access|get-instance-access*|get-compute-access|get-session-endpoint
    prints-token if * request-*-credentials|reset-*-credential|register-client|open-tunnel|rotate-*-token
    prints-token if * create-user-pool-client|describe-user-pool-client|*-registry-login|*get-stream-key
    prints-token if kms generate-data-key|generate-data-key-pair|generate-random|derive-shared-secret|*capsulate
    prints-token if * create-presigned-notebook-url|create-provisioning-profile|transfer-domain-to-*
    prints-token if acm export-certificate
    prints-token if s3api create-session
    prints-token if s3 cp *.env|*.env.*|*.pem|*.key|*.tfstate [-]
    prints-token if appsync list-api-keys
    prints-token if apigateway --include-values
    prints-token if ssm get-parameter* --with-decryption
    prints-token if configure get *secret*|*token*
az:
    like (admin)
    dry-run -h --dryrun
    takes -n -o --name --output
    target -g
    method -m --method
    verb last
    elsewhere
    harmless if config|extension|alias|cache|tag
    harmless if account clear
    harmless if afd|cdn endpoint purge
    harmless if aks ... get-credentials !-f=- !--file=-
    harmless if sql|mysql|postgres|mariadb * show-connection-string  # a template
    cloud-delete if rest @method=delete
    cloud-delete if deployment group create --mode=complete !--what-if|-w
    cloud-delete if storage blob sync !--delete-destination=false
    publish if webapp|functionapp|containerapp up|deploy
    publish if ... deployment source config-zip
    publish if --public-access=blob|container
    prints-token if keyvault|containerapp ... secret show|download
    prints-token if ... keys|admin-key|query-key|shared-key|appsettings|connection-string|secrets list|show|renew
    prints-token if ... credential reset|renew|generate
    prints-token if ... list-keys|list-*-keys|get-shared-keys|regenerate*|show-secret|list-publishing-profiles
    prints-token if acr|appconfig credential show|list
    prints-token if signalr|eventgrid ... key list|renew
    prints-token if ad sp create-for-rbac
    prints-token if keyvault key decrypt
    prints-token if --show-values|--expose-token
gcloud:
    like (gcloud)
    alpha beta preview:
        like (gcloud)
(gcloud):
    names-target if compute ssh
    names-target if compute scp ... * *:*
    like (admin)
    dry-run -h
    takes --project --zone
    target-variables CLOUDSDK_CORE_PROJECT CLOUDSDK_ACTIVE_CONFIG_NAME
    publish if ... add-iam-policy-binding --member=allusers|allauthenticatedusers
    groups run deploy logs deploy-* restore-* *-run *-restore *-search *-checks *-keys \
    *-configs *-associations *-requests *-add-ons
    shell --command
    elsewhere
    harmless if components
    harmless if config list|get|set|unset|get-value|configurations
    harmless if ... get-credentials|remove-labels|remove-tags
    cloud-delete if --delete-unmatched-destination-objects
    database-drop if sql backups restore
    publish if app|run|functions|workflows deploy
    publish if docker push
    publish if run jobs|worker-pools deploy
    prints-token if secrets versions access
    prints-token if config config-helper
    prints-token if ... reset-windows-password|reset-admin-password|get-auth-string
    prints-token if kms *decrypt --plaintext-file=-
    prints-token if storage hmac create
gsutil:
    like (admin)
    cloud-delete if rsync -d !-n
    publish if iam|acl ch|set ... allusers*|public-read*
    prints-token if hmac create
s3cmd azcopy mc b2:
    like (admin)
    harmless if alias|config
    cloud-delete if --delete-removed|--delete-destination !--delete-destination=false
rclone:
    like (admin)
    dry-run -n -h
    verb 1
    cloud-delete if sync|bisync|cleanup|deletefile|rmdirs
    cloud-delete if dedupe !--dedupe-mode=list
    prints-token if config dump|show|string
    prints-token if authorize|reveal
heroku:
    like (admin)
    dry-run -h
    target -a -r --app --remote
    target-variables HEROKU_APP
    verb 1 if *:*|local|ps
    groups buildpacks:* apps:favorites:* accounts:* pipelines:remove  # what these remove can be added again
    changes-target if buildpacks:add|buildpacks:set|buildpacks:remove|buildpacks:clear
    prints-token if auth:token|git:credentials|config|config:get|ci:config|ci:config:get
    prints-token if releases:info !--json
    prints-token if *:credentials:url|redis:credentials|pg:backups:url|spaces:vpn:config
    prints-token if redis|redis:info -j|--json
    prints-token if authorizations:create|authorizations:info|authorizations:rotate|authorizations:update
    prints-token if clients:create|clients:info|clients:rotate
    prints-token if webhooks:add !-s|--secret
    cloud-delete if config:unset|ci:config:unset|authorizations:revoke
    database-drop if pg:reset|pg:copy|pg:backups:restore
    publish if container:release|pipelines:promote|releases:rollback|rollback
    run run:detached ps:exec:
        aims-elsewhere
        runs line
        elsewhere
    run:inside container:run:
        after 1
        runs line
        elsewhere
    local:run:
        runs command
    rake:
        like rails
    pg:psql|psql data:pg:psql:
        like (sql-client)
        query -c --command
        query-file -f --file
    redis:cli:
        also redis
fly|flyctl:
    like (deployer)
    takes --name --org
    target -a -c --config
    harmless if deploy --build-only !--push
    hides-input if secrets|secret import
    publish if launch !--no-deploy
    publish if storage|tigris create|update --public
    prints-token if auth token
    prints-token if tokens|token attenuate
    prints-token if redis status|create|reset
    prints-token if postgres|pg|mpg create|attach
    prints-token if mpg status -j|--json
    prints-token if storage|tigris|mysql create
    prints-token if extensions|ext storage|tigris|mysql|supabase|kafka|vector create
    cloud-delete if secrets|secret unset
    cloud-delete if tokens|token revoke
    cloud-delete if ips|ip release
    database-drop if postgres|pg import --clean
    database-drop if litefs-cloud|lfsc import|restore
    ssh console:
        flags -s
        shell -C --command
        elsewhere
    machine|machines|m:
        exec:
            aims-elsewhere
            runs each  # the machine's id may be left out
            elsewhere
    postgres|pg mpg:
        connect:
            like (sql-client)
    redis:
        connect:
            also redis
vercel|vc:
    like (deployer)
    takes -S --scope --project
    method -X --method
    verb 1 if link|init|switch|curl
    harmless if build|pull|ls|list|logs|inspect|telemetry
    harmless if promote|rollback status
    harmless if cache purge|invalidate
    hides-input if env add|update
    publish if --prod
    publish if !-v|-V|--version $
    publish if promote|rollback|redeploy|.|./*
    publish if rolling-release|rr start|approve|complete
    prints-token if tokens add
    prints-token if project|projects|connect token
    prints-token if ai-gateway|flags api-keys|sdk-keys create|add
    prints-token if global-config|edge-config tokens --add
    prints-token if webhooks|webhook create|add
    prints-token if blob signed-token|presign
    prints-token if env pull /dev/stdout
    cloud-delete if blob empty-store
    cloud-delete if connect|kms revoke-tokens|revoke-key
    cloud-delete if api @method=delete
wrangler:
    like (deployer)
    like (sql-client)
    harmless if kv|r2 --local
    publish if pages|versions|triggers deploy|publish
    publish if rollback
    database-drop if d1 time-travel restore
    prints-token if auth token
supabase:
    like (admin)
    dry-run -h
    verb 2
    harmless if network-bans remove
    changes-target if db|config|migration|migrations push|up|repair
    database-drop if db|migration|migrations reset|down
    database-drop if backups restore
    cloud-delete if stop --no-backup
    cloud-delete if secrets unset
    cloud-delete if encryption update-root-key
    publish if functions deploy
    prints-token if projects api-keys
    prints-token if branches get
    prints-token if encryption get-root-key
    prints-token if gen signing-key|bearer-jwt
    db:
        query:
            like (sql-client)
            query-file -f --file
        dump:
            flags --dry-run
            prints-token if --dry-run  # a script, with the password in it
firebase:
    like (deployer)
    database-drop if database:set /
    cloud-delete if firestore:bulkdelete|hosting:disable
    publish if hosting:channel:deploy|hosting:clone
    prints-token if login:ci|*:secrets:access|functions:config:get
netlify|ntl:
    like (deployer)
    verb 1 if *:*|link|init|database|db
    harmless if completion:*
    prints-token if env:get
    prints-token if env:* --plain|--json
    prints-token if api getenvvar|getenvvars|getsiteenvvars
    prints-token if database|db status --show-credentials
    cloud-delete if env:unset|env:clone|env:migrate
    cloud-delete if env:import -r|--replace-existing
    database-drop if database|db reset
    dev|develop:
        shell -c --command
    dev:exec:
        takes --context
        runs command
    database|db:
        connect:
            like (sql-client)
            query -q --query
railway:
    like (deployer)
    takes -p --project --service --environment
    verb 1 if link|init|connect
    verb 2 if * new|link
    publish if up
    publish if functions|function|func|funcs|fn|fns push
    cloud-delete if down
    prints-token if bucket|buckets credentials
    prints-token if environment|env config --json
    variable|variables|vars|var:
        prints-token if $ !--set|--set-from-stdin
        prints-token if list|ls
        hides-input if --stdin|--set-from-stdin
    run|local:
        runs command
    ssh:
        takes -d -i --identity-file
        runs line
        elsewhere
        login
    connect:
        like (sql-client)
        also redis
azd:
    like (deployer)
    publish if up
    cloud-delete if down
    prints-token if env get-values
serverless|sls cdk cdktf sam eb kamal sst copilot convex:
    like (deployer)
(deployer):
    like (admin)
    target -e -s -P
    dry-run -h
    publish if deploy|publish
cf:
    like (admin)
    publish if push
crane oras:
    like (admin)
    publish if push
vagrant lxc incus multipass:
    names-target if exec|ssh|shell
    aims-elsewhere if exec|ssh|shell
    like (admin)
    shell -c --command
    elsewhere
restic borg:
    like (admin)
    dry-run -n
    cloud-delete if compact
nomad:
    like (admin)
    style one-dash
    cloud-delete if -purge
tarsnap:
    cloud-delete if -d|--nuke
splunk:
    like (admin)
    cloud-delete if clean
kubeadm talosctl deck:
    like (admin)
    cloud-delete if ... reset
rabbitmqctl:
    like (admin)
    cloud-delete if reset|force_reset
hdfs hadoop:
    like (admin)
    cloud-delete if dfs|fs -r
kafka-consumer-groups kafka-consumer-groups.sh:
    like (admin)
    cloud-delete if --reset-offsets --execute
aws-nuke cloud-nuke kafka-delete-records kafka-delete-records.sh remove-az* remove-ec2* remove-s3* remove-rds* \
remove-gc* remove-vm*:
    like (cmdlet)
    cloud-delete
"""
