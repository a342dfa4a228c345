"""Infrastructure, clusters, databases, clouds and releases."""

from tests.support import TableTest

TABLE = r"""
[infra-apply]
terraform apply plan.out
terraform apply -destroy -var a=b
docker run --rm hashicorp/terraform:1.9 apply
terraform.exe -chdir=a destroy
terragrunt run --all destroy
terragrunt --working-dir a apply
[kube-production]
kubectl get pods --namespace=production
kubectl --context arn:aws:eks:eu:1:cluster/PRD-1 get pods
kubectl --kubeconfig ~/.kube/prod get pods
kubectl apply -f deploy/app.prod.yaml
kubectl -n prod exec web -- ls
kubectl delete namespace/prod
kubectl config set-context --current --namespace prod
export KUBECONFIG=prod.yaml; kubectl get pods
HELM_NAMESPACE=prod helm list
helm upgrade web . -f values-prod.yaml
oc project prod
kustomize build overlays/prod | kubectl apply -f -
k3s kubectl -n prod get pods
kubectx prod
[database-drop]
psql -d shop --command='drop schema public cascade'
psql <<END⏎begin;⏎-- tidy⏎DELETE⏎FROM users;⏎END
psql <<'END'⏎\c shop⏎drop table a⏎END
psql -c 'alter table users drop column email'
psql -c 'update users set admin = true'
psql -c 'delete from users where 1=1'
psql -c "delete from users /* where id = 1 */"
echo 'drop table a' > a.sql && psql -f a.sql
echo 'drop table a' > a.sql && mysql shop < a.sql
mysql -uroot -e"TRUNCATE TABLE a"
mysqladmin -u root drop shop
sqlcmd -Q 'DROP DATABASE shop'
clickhouse-client --query 'drop table a'
cqlsh -e 'DROP KEYSPACE shop'
mongosh --eval 'db.users.deleteMany({})'
mongosh --eval "db.getCollection('users').drop()"
redis-cli -h cache flushdb async
echo FLUSHALL | redis-cli
redis-cli --scan | xargs redis-cli del
pg_restore --clean -d shop dump
bundle exec rake db:migrate db:reset
python manage.py flush --noinput
php artisan migrate:fresh --seed
npx prisma@6 migrate reset
mix ecto.reset
dotnet ef database drop
wrangler d1 execute shop --command 'DROP TABLE a'
python3 -c 'db.execute("DROP TABLE users")'
[cloud-delete]
aws --profile read --region eu-west-1 ec2 terminate-instances --instance-ids i-1
aws s3 rb s3://a --force
aws s3 rm s3://a --recursive
aws ecr batch-delete-image --repository-name a
aws kms schedule-key-deletion --key-id a
aws sqs purge-queue --queue-url a
aws logs delete-log-group --log-group-name a
gcloud --project a run services delete web
gcloud storage rm -r gs://a
gsutil rsync -d a gs://a
bq rm -r -f dataset
az storage blob delete-batch -s a
az keyvault purge --name a
doctl compute droplet delete 1
fly volumes destroy vol
firebase firestore:delete --all-collections
wrangler kv namespace delete --binding a
railway down
supabase projects delete a
cdk destroy
serverless remove
terraform state rm a.b
terraform workspace delete a
eksctl delete cluster a
argocd app delete web
helm delete web
kubectl delete pvc data
kubectl delete pods --all
kubectl delete -f app.yaml
gh release delete v1
gh secret delete A
glab repo delete a
docker volume prune -f
docker compose -f a.yml down -v
podman system reset
etcdctl del --prefix /
consul kv delete -recurse a
vault secrets disable kv
borg prune --keep-last 1 repo
mc rb --force store/a
rabbitmqadmin delete queue name=a
rsync -a --delete-after dist/ host:site
curl --request DELETE "$API/users/1"
curl -X POST https://search.example.com/logs/_delete_by_query
wget --method=DELETE https://example.com/a
http DELETE example.com/a
npm unpublish a@1
java -jar jenkins-cli.jar delete-job a
gh api graphql -f query='mutation { deleteIssue(input: {}) }'
python3 -c 'requests.delete("https://example.com/a")'
[publish]
pnpm -r publish
yarn npm publish
yarn workspace web publish
uv publish
python -m twine upload dist/*
gem push a.gem
./mvnw clean deploy
dotnet nuget push a.nupkg
docker buildx build --push .
gh release create v1
npx vercel --prod
netlify deploy
gcloud app deploy
wrangler pages deploy dist
pulumi up
[pass]
terraform fmt; terraform init; terraform show apply; terraform apply -help; terraform state list
kubectl get pods -n products; kubectl -n preprod get pods; kubectl logs prod-debugger
kubectl kustomize overlays/prod; helm lint -f values-prod.yaml; kubectl config get-contexts
kubectl delete job migrate; kubectl delete ns a --dry-run=server; kubectl auth can-i delete pods
psql -c 'select 1' -c '\dt' -c 'drop index a' -c "update a set b = 'c' where id = 1"
psql -c 'explain select truncate(1.5)'; psql -f schema.sql; pg_dump --clean shop
sqlite3 :memory: 'create table a(b); drop table a'
mongosh --eval 'db.a.deleteMany({ old: true })'; redis-cli del one; grep 'DROP TABLE' a.sql
rails db:migrate; npx prisma migrate dev; python manage.py migrate
aws ec2 describe-instances --filters Name=state,Values=terminated; aws s3 cp delete s3://a; aws s3 rm help
aws ec2 terminate-instances --dry-run; aws s3 sync a s3://a; gcloud --project delete-me projects list
gh pr merge 1 --delete-branch; gh pr checkout remove-x; gh pr edit 1 --remove-label a; gh search issues delete
gh pr review 1 -b delete; gh workflow run delete.yml; helm repo remove a; gh extension remove a
docker compose down; docker image prune; docker volume ls; docker build -t a .; systemctl stop app
curl -X DELETE localhost:3000/a; curl -X DELETE http://127.0.0.1/a; curl https://example.com/delete
gh pr checks remove-old; terraform output deletion_protection; sqlite3 /tmp/a.db 'delete from a'
npm pack; npm install publish; cargo publish --dry-run; vercel dev; vercel --version; mvn install
"""


class Services(TableTest):
    def test_table(self):
        self.check(TABLE)
