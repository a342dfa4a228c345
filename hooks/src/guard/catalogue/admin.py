"""Tools that administer a cloud, store, queue, vault or backup. Their verb says what they do."""

ADMIN_RECORDS = """
sysctl simctl pactl playwright-cli expo-cli cli:
    # named like the tools below, and none of them
(admin) cbt oci ibmcloud aliyun hcloud scw civo exo openstack s5cmd tea render amplify argocd flux kops tkn kn \
consul borgmatic kopia duplicity velero pgbackrest wal-g nats rpk pscale ceph rados rbd stripe twilio fastly akamai \
algolia circleci buildkite databricks modal temporal virsh skopeo sentry pd newrelic hf datadog-ci dog cloudflared \
confluent neon upstash minio juju kong flipt unleash sendgrid mailgun auth0 okta dokku duplicacy rustic barman \
chamber knife bosh rosa yc wandb dvc celery airflow qm pct govc vboxmanage pdnsutil cli53 mlflow dagster \
prefect *ctl *cli *admin *adm kafka-* pulsar-* rabbitmq* gitlab-* jenkins-*:
    dry-run --dry-run
    also administer
    cloud-delete if --delete|--purge|--remove|--destroy
    prints-token if ... token|tokens create|issue
"""
