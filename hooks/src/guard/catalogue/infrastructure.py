"""Infrastructure."""

INFRASTRUCTURE_RECORDS = """
terraform|tofu|opentofu|tf|tflocal:
    style one-dash
    dry-run -h -help -dry-run
    flags -json
    infra-apply if apply|destroy
    target-variables TF_WORKSPACE AWS_PROFILE
    target -chdir -var-file
    changes-target if import|taint|untaint|force-unlock
    changes-target if state mv|replace-provider
    cloud-delete if state push|rm|remove
    cloud-delete if workspace delete
    prints-token if state pull
    prints-token if -show-sensitive
    prints-token if output|show $ -json
    prints-token if output *password|*secret|*token|*private_key*|*secret*key|*kube*config|*connection_string
terragrunt:
    like terraform
    infra-apply if ... apply|destroy|apply-all|destroy-all
    cloud-delete if backend delete
    run|run-all:
        like terraform
        operands name
pulumi:
    like (admin)
    target -s
    dry-run -h --preview-only
    harmless if config|plugin rm|remove|rm-all
    publish if up|update|watch
    cloud-delete if down|dn
    cloud-delete if stack import
    prints-token if --show-secrets
    prints-token if env open
    prints-token if config get *password|*secret|*token|*key
kubectl|oc|k|kubecolor:
    looks if get|describe|logs|top|events|version|cluster-info
    looks if rollout status|history
    takes -l -o -c -v --user --selector --output --container --request-timeout --field-selector --as --template
    target -n -f -k -s --namespace --context --cluster --kubeconfig --filename --kustomize --server
    uses --from-file
    target-variables KUBECONFIG
    dry-run -h --dry-run
    also kubernetes
    current-context if !--context
    names-target if * ns|namespace|namespaces
    names-target if project
    names-target if cp ... *pr*d*/*:*  # a namespace
    harmless if kustomize|completion|explain|options|plugin|help
    harmless if version --client
    cloud-delete if apply --prune
    cloud-delete if replace --force
    prints-token if create token
    prints-token if whoami -t|--show-token
    prints-token if view-secret
    prints-token if extract secret* --to=-
    logs:
        flags -f
    exec debug run rsh:
        flags -[iqt] --stdin --tty --rm
        after 1
        runs command
        elsewhere
    get:
        prints-token if --raw=*/secrets*
        prints-token if ... secret|secrets|secret/*|secrets/*|secret*,*|*,secret* \
-o|--output=*yaml|json*|*template*|custom-columns* !-o|--output=*.metadata.name*
        prints-token if ... secret|secrets|secret/*|secrets/* -o|--output|--template=*.data*
    delete:
        flags -[AiR] --all --force --now --wait --ignore-not-found
        takes --grace-period --timeout
        also kubernetes_delete
        replaceable pod pods po job jobs
        cloud-delete if --all|-A|--all-namespaces
    config:
        current-context HOME
        names-target if use-context|use
        harmless if get-contexts|current-context|get-clusters|view !--raw|--flatten
        prints-token if view --raw|--flatten
kubectx kubens:
    also kubernetes
    names-target
helm:
    like (admin)
    takes -o --set --output
    uses --set-file
    flags --debug
    dry-run -h
    target -n -f --namespace --kube-context --kubeconfig --kube-apiserver --values
    target-variables KUBECONFIG HELM_NAMESPACE HELM_KUBECONTEXT
    verb 1
    aims-elsewhere  # at a cluster, which has a rule of its own
    also kubernetes
    current-context HELM_KUBECONTEXT if !--kube-context
    harmless if template|lint|show|inspect|search|repo|registry|dependency|dependencies|dep|package|pull|fetch|verify
    harmless if create|version|env|completion|plugin|help
    cloud-delete if un
    prints-token if get all|manifest|values
    publish if push
helmfile:
    like (admin)
    target -e -f -n --environment --file --namespace --kube-context
    target-variables HELMFILE_ENVIRONMENT
    aims-elsewhere
    also kubernetes
    harmless if template|lint|deps|repos|cache|version
"""
