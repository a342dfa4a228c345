"""Other hosts and containers."""

HOSTS_RECORDS = """
ssh|mosh:
    names-target
    flags -[46AaCfgKkMNnqsTtVvXxYy]
    dry-run -G
    takes -[bBcDeIJLlmOpPQRSWwE]
    uses -i -F -o
    after 1
    runs line
    elsewhere
    login
    sends
pdsh pssh clush:
    takes -l
    target -[whHg]
    runs line
    elsewhere
adb:
    flags -[ade]
    takes -[stHPL]
    uninstall:
        flags -k
        cloud-delete if !-k
    shell exec-out:
        flags -[ntTx]
        runs line
        elsewhere
pm:
    flags -k --cache-only
    takes --user
    cloud-delete if clear|uninstall !-k|--cache-only
run-as:
    operands name
    cloud-delete if * ... rm|rm?-*
fastboot:
    cloud-delete if -w
    cloud-delete if erase|format|format:*
ansible-playbook:
    target -i -l --limit
    takes -e -t -u --extra-vars --tags
    target-variables ANSIBLE_INVENTORY
    dry-run -C --check --syntax-check --list-hosts --list-tasks --list-tags
    changes-target
ansible:
    target -i -l --limit
    names-target
    changes-target if !-m|--module-name=ping|setup|debug|gather_facts|stat
    dry-run --list-hosts -C --check
    shell -a --args
    elsewhere
docker|podman|nerdctl|finch:
    takes -c -l --config --log-level
    target -H --host --context
    target-variables DOCKER_HOST DOCKER_CONTEXT
    also docker_host
    looks if ps|logs|inspect|images|stats|top|version|info|port|diff|events|history
    looks if * ls|list|ps|logs|inspect|df|stats|top
    cp:
        flags -[aLq]
        handler copy
        remote-paths
    uses -v -e --volume --mount
    flags -D --debug --push
    dry-run -h
    cloud-delete if volume rm|remove|prune
    cloud-delete if system prune|reset
    cloud-delete if container prune !--filter
    rm remove:
        like (container-rm)
    ps:
        handler constant if !-f|--filter|-l|-n|--latest|--last
        prints (all)/*
    cloud-delete if stack|service|secret|machine rm|remove|down|reset
    publish if push
    harmless if push localhost[:/]*|127.0.0.1:*
    publish if image|manifest|plugin push
    publish if build|buildx|builder|image --push
    publish if build|buildx|builder|image -o|--output=*type=registry*|*push=true*
    publish if buildx imagetools create !--dry-run
    publish if stack deploy|up
    prints-token if swarm join-token|unlock-key
    prints-token if secret inspect --showsecret
    hides-input if login
    hides-input if secret create
    exec:
        like (container-exec)
    run:
        like (container-run)
    container:
        rm remove:
            like (container-rm)
        ls ps list:
            handler constant if !-f|--filter|-l|-n|--latest|--last
            prints (all)/*
        exec:
            like (container-exec)
        run:
            like (container-run)
    compose:
        like docker-compose
docker-compose|podman-compose:
    target-variables DOCKER_HOST DOCKER_CONTEXT
    also docker_host
    looks if ps|logs|config|top|images|ls|version|port|events|stats
    takes -f -p --file --project-name --project-directory --profile --ansi --progress --env-file
    dry-run -h --dry-run
    publish if push|publish
    publish if build --push
    config|convert:
        handler compose_config if !-q|--quiet|--services|--volumes|--networks|--images|--profiles|--hash|--variables \
!--no-interpolate
    cp:
        handler copy
        remote-paths
    down rm:
        flags -f -v --volumes
        cloud-delete if -v|--volumes
    exec:
        like (container-exec)
    run:
        like (container-run)
docker-credential-*:
    prints-token if get
(container-rm):
    flags -[aflv] --force --volumes --all
    cloud-delete if -a|-v|--all|--volumes
    cloud-delete if ... (all)/[*]
(container-run):
    like (container-exec)
    elsewhere new
    also image
(container-exec):
    flags -[diqtTP] --rm --detach --interactive --tty --privileged --init --read-only --service-ports --build
    takes -[puwhlma] --name --user --workdir --network --platform --entrypoint --publish
    uses -v -e --env --env-file --volume --mount
    after 1
    runs command
    elsewhere
    names-target
"""
