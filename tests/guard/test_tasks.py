"""Package scripts, and the targets of make and just."""

import json
import sys

from tests.support import SceneTest


def package(name="shop", workspaces=(), **scripts):
    return json.dumps({"name": name, "workspaces": workspaces, "scripts": scripts})


MAKEFILE = """\
include mk/*.mk
TOOL ?= terraform
OUT := dist
ROOT := $(shell pwd)
export AWS_PROFILE = $(STAGE)
define release
\t@npm $(1)
endef

all: plan  # terraform destroy
plan:
\t$(TOOL) plan
\t@echo "terraform destroy"
destroy: plan
\t-@cd infra && \\
\t  ${TOOL} $@ -auto-approve
again: ; $(MAKE) destroy
clean:
\trm -rf $(ROOT)/$(OUT) $(UNSET)/*
ship:
ifeq ($(CONFIRM),yes)
\t$(call release,publish)
else
\techo no
endif
guarded:
ifeq ($(shell probe),yes)
\tterraform destroy
endif
tool-%:
\tterraform $*
scale:
\taws ecs update-service
live: STAGE = prod
live: scale
each:
\t$(foreach one,plan apply,terraform $(one);)
loop: loop
\t$(MAKE) loop
SITES = a b
images: $(foreach site,$(SITES),push-$(site))
push-%:
\t$(if $(V),,@)docker push acme/$*
maybe:
\tif [ "$(PUSH)" = 1 ]; then docker push acme/a; fi
"""
JUSTFILE = """\
import 'more.just'
tool := "terra" + "form"
alias d := destroy

# terraform destroy
default: (run "plan")

run verb="plan" *rest:
    {{tool}} {{ verb }} {{rest}}

destroy: (run "destroy")

[confirm]
careful:
    @terraform destroy

[unix]
ship v=(`cat V`):
    {{require('npm')}} publish

[windows]
ship:
    echo no

tidy:
    #!/usr/bin/env python3
    import os
    os.system("npm publish")
"""


class Packages(SceneTest):
    def test_scripts(self):
        scripts = {"ship": "npm run release", "release": "npm", "prerelease": "ls", "postseed": "dropdb a"}
        scripts |= {"seed": "ls", "test": "git push", "start": "dropdb a", "stop": "dropdb a", "loop": "pnpm loop"}
        scripts |= {"prepare": "git push", "postversion": "git push", "db:reset": "ls", "reboot": "ls"}
        self.repo.write({"package.json": package(**scripts)})
        self.expect("""
            [publish]
            npm run release -- publish
            pnpm release publish
            pnpm run release publish
            yarn release publish
            pnpm run vercel deploy
            pnpm vercel deploy
            [database-drop]
            cd lib && npm run-script seed
            bun seed
            bun run seed
            yarn run seed
            node --run seed
            npm start
            npm stop
            run-s ship see*
            [git-push]
            npm t
            npm ci
            npm version patch
            [pass]
            npm run ship
            pnpm loop
            pnpm reboot
            npm run absent
            npm install left-pad
            docker exec web npm run seed
        """)
        self.assertIn("package.json's `test` runs `git push`.", self.reason("npm test"))

    def test_workspaces(self):
        self.repo.write(
            {"package.json": package(workspaces=["apps/*"]), "apps/web/package.json": package("web", go="ls")}
        )
        self.repo.write({"apps/db/package.json": package("@shop/db", go="dropdb a")})
        table = """
            [database-drop]
            npm run go -w apps/db
            npm run go --workspaces
            npm --prefix apps/db run go
            pnpm -F db go
            pnpm --filter './apps/*' run go
            pnpm -r go
            pnpm recursive run go
            yarn workspace @shop/db go
            yarn workspaces run go
            yarn workspaces foreach -A run go
            bun --filter '*' go
            turbo run go
            lerna run go
            [pass]
            npm run go
            pnpm --filter web go
            yarn workspace web go
            turbo run go --filter=web
            turbo run go --dry
            lerna run go --scope web
        """
        self.expect(table)
        self.repo.write({"package.json": package(), "pnpm-workspace.yaml": "packages:\r\n  - 'apps/**' # all\r\n"})
        self.expect(table)

    def test_only_the_entry_is_compared(self):
        self.repo.stage({"package.json": package(old="rm -rf ideas", edited="ls", test="dropdb a")})
        self.repo.write({"package.json": package(old="rm -rf ideas", edited="rm -rf ideas", test="dropdb a")})
        self.expect("[pass]\nnpm run old\nnpm test\n[delete-unsaved]\nnpm run edited")


class Make(SceneTest):
    def setUp(self):
        super().setUp()
        self.repo.write({"Makefile": MAKEFILE, "mk/db.mk": "reset:\n\tdropdb a\ntest: reset\n.DEFAULT_GOAL := all"})

    def test_targets(self):
        self.expect("""
            [pass]
            make
            make -j4 plan clean loop absent
            make -n destroy
            make destroy TOOL=echo
            make ship
            make maybe
            make tool-plan
            make scale
            make -C lib destroy
            [infra-apply]
            make destroy
            make again
            make tool-apply
            make each
            cd lib && make -f ../Makefile destroy
            [publish]
            make ship CONFIRM=yes
            CONFIRM=yes make ship
            make images
            make maybe PUSH=1
            [production-change]
            make live
            [database-drop]
            make test
            [delete-unsaved]
            make clean OUT=ideas
        """)
        self.assertIn("Makefile:15's `destroy` runs `terraform destroy -auto-approve`.", self.reason("make destroy"))
        self.assertEqual([self.repo.judge(f"make {goal}").decision for goal in ("destroy", "guarded")], ["deny", "ask"])

    def test_a_reviewed_test_may_reset_its_database(self):
        self.repo.git("add", "Makefile", "mk")
        self.repo.git("commit", "-qm", "Add targets")
        self.expect("[pass]\nmake test\n[database-drop]\nmake reset\n[delete-unsaved]\nmake clean OUT=ideas")


class Just(SceneTest):
    def test_recipes(self):
        self.repo.write({"justfile": JUSTFILE, "more.just": "reset:\n  dropdb a\n", "other": "a:\n  npm publish\n"})
        self.expect("""
            [pass]
            just
            just run
            just run show apply
            just --dry-run destroy
            just tool=echo destroy
            [infra-apply]
            just run apply
            just d
            cd lib && just default destroy
            [database-drop]
            just reset
            [publish]
            just tidy
            just ship
            just -f other
        """)
        self.assertEqual([self.repo.judge(f"just {name}").decision for name in ("destroy", "careful")], ["deny", "ask"])


class Limits(SceneTest):
    def test_each_target_of_a_long_rule_has_its_recipe(self):
        self.repo.write({"Makefile": " ".join(f"part{number}" for number in range(3000)) + ":\n\tnpm publish\n"})
        self.expect("[publish]\nmake part0\nmake part2999")

    def test_past_the_limit_a_new_file_asks_and_a_reviewed_one_passes(self):
        swollen = f"A={'x' * 40_000}\nB={'$A' * 20_000}\nbig:\n\techo $B\n"
        self.repo.stage({"Makefile": "-include local.mk\n"}, unsaved={"local.mk": swollen})
        self.expect("[unreadable]\nmake big")
        self.repo.commit()
        self.expect("[pass]\nmake big")

    def test_recipes_that_multiply_end_at_the_limit(self):
        steps = [f'r{n} a: (r{n + 1} a) (r{n + 1} "{n}")\n' for n in range(3000)]
        self.repo.write({"justfile": "".join(steps)})
        self.expect("[unreadable]\njust r0 a")


class OrdinaryUse(SceneTest):
    def test_make(self):
        self.repo.write({"Makefile": "PARTS := $(sort $(wildcard mk/*.mk))\ninclude $(PARTS)\n"})
        self.repo.write({"mk/a.mk": "ship:\n\tnpm publish\nifeq ($(wildcard lib),)\n\tdropdb a\nendif\n"})
        self.expect("[publish]\nmake -j 8\nmake --jobs 2 -l 1.5\nmake -j ship\nmake -j8 -Onone")

    def test_just(self):
        here, other = ("macos", "linux") if sys.platform == "darwin" else ("linux", "macos")
        recipes = f"[private, {here}]\nship *rest:\n  npm publish\n[{other}]\nship:\n  ls\n"
        self.repo.write({"justfile": recipes + "[group('windows')]\nreset:\n  dropdb a\n"})
        self.expect(
            "[publish]\njust ship --list -n\njust ship -c ls\n[database-drop]\njust reset\n[pass]\njust -n ship"
        )

    def test_packages(self):
        scripts = {"ship:web": "npm publish", "prebuild": "dropdb a", "build": "ls", "preinstall": "dropdb a"}
        self.repo.write({"package.json": package(workspaces=["apps/*"], **scripts), "apps/a/package.json": package()})
        self.expect("""
            [publish]
            concurrently -k "pnpm:ship:web --tag next" ls
            npx conc 'npm:ship:*'
            cd apps/a && pnpm --workspace-root ship:web
            cd apps/a && yarn run -T ship:web
            npm run ship:web --ignore-scripts
            [database-drop]
            npm run build --ignore-scripts=false
            [pass]
            cd apps/a && pnpm ship:web
            npm run build --ignore-scripts
            pnpm install --frozen-lockfile --ignore-scripts
        """)
